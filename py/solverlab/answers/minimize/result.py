"""The answer to a minimization, and its headline."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from solverlab.notation import listing, short
from solverlab.outcomes import Outcome


class Kind(StrEnum):
    """The kind of place where the search ended."""

    MINIMUM = "minimum"
    VALLEY = "valley"  # One of many neighboring points that are equally low.
    EDGE = "edge"  # A minimum on the edge of where the function is defined.
    PLATEAU = "plateau"
    UNREACHED = "unreached"  # The function jumps, or has a hole, just where it would be lowest.
    ASYMPTOTE = "asymptote"
    UNBOUNDED = "unbounded"
    POLE = "pole"
    OVERFLOW = "overflow"
    RUNAWAY = "runaway"  # Far away and still falling.
    UNFINISHED = "unfinished"
    UNDEFINED = "undefined"


_OUTCOMES = {
    Kind.MINIMUM: Outcome.CONVERGED,
    Kind.VALLEY: Outcome.CONVERGED,
    Kind.EDGE: Outcome.CONVERGED,
    Kind.PLATEAU: Outcome.STALLED,
    Kind.UNREACHED: Outcome.STALLED,
    Kind.ASYMPTOTE: Outcome.DIVERGED,
    Kind.UNBOUNDED: Outcome.DIVERGED,
    Kind.POLE: Outcome.DIVERGED,
    Kind.OVERFLOW: Outcome.DIVERGED,
    Kind.RUNAWAY: Outcome.DIVERGED,
    Kind.UNFINISHED: Outcome.OUT_OF_STEPS,
    Kind.UNDEFINED: Outcome.UNDEFINED,
}

_HEADLINES = {
    Kind.MINIMUM: "{Minimum} {value} at {point}{bounds}.",
    Kind.VALLEY: "{Minimum} {value} at {point}{bounds}, and at other points beside it.",
    Kind.EDGE: "{Minimum} {value} at {point}, on the edge of where the function is defined.",
    Kind.PLATEAU: "A plateau: the function is level at {value} around {point}, "
    "so no slope leads to a {minimum}.",
    Kind.UNREACHED: "No {minimum} here: the function {falls} toward {value} near {point}, "
    "but does not take that value there.",
    Kind.ASYMPTOTE: "No {minimum} this way: the function levels off toward {value} {heading}, "
    "and never reaches it.",
    Kind.UNBOUNDED: "No {minimum}: the function {falls} without limit {heading}.",
    Kind.POLE: "No {minimum}: the function {falls} without limit near {point}.",
    Kind.OVERFLOW: "No {minimum} found: near {point} the function {falls} past the largest "
    "number that can be stored.",
    Kind.RUNAWAY: "No {minimum} found: the function keeps {falling} {heading}, past {value}.",
    Kind.UNFINISHED: "No {minimum} found: the function was still {falling} at {point}, "
    "where it is {value}.",
    Kind.UNDEFINED: "The function has no finite value at {point}.",
}
_WORDS = {
    False: {"Minimum": "Minimum", "minimum": "minimum", "falls": "falls", "falling": "falling"},
    True: {"Minimum": "Maximum", "minimum": "maximum", "falls": "rises", "falling": "rising"},
}


@dataclass(frozen=True)
class Minimum:
    """Where a search ended. It is a minimum (or maximum) only if `outcome` is converged."""

    at: Mapping[str, float]
    value: float
    kind: Kind
    # The headline, with only digits that are right: "Minimum 0 at x = 1, y = 1."
    sentence: str
    # What else the reader should know, such as how far the result is proven. It may be empty.
    note: str = ""
    # No point within the bounds is better by more than 1e-6, or the rounding of a huge value.
    proven: bool = False
    # Other points within the bounds that were found to be just as good. There may be more.
    ties: tuple[Mapping[str, float], ...] = ()
    maximum: bool = field(default=False, repr=False)

    @property
    def outcome(self) -> Outcome:
        """How the search ended."""
        return _OUTCOMES[self.kind]

    def as_local(self) -> "Minimum":
        """The same result, worded so that it claims nothing about other basins."""
        if self.outcome is not Outcome.CONVERGED:
            return self
        return replace(self, sentence=f"Local {self.sentence[0].lower()}{self.sentence[1:]}")

    def __str__(self) -> str:
        return f"{self.sentence} {self.note}".strip()


def headline(
    kind: Kind,
    maximum: bool,
    value: str,
    parts: list[str],
    *,
    bounded: list[str],
    heading: Mapping[str, float],
) -> str:
    """The sentence for a result, whose point has `parts` such as "x = 1".

    `heading` gives the sign in which each runaway variable went.
    """
    moves = [f"{name} {'grows' if sign > 0 else 'decreases'}" for name, sign in heading.items()]
    return _HEADLINES[kind].format(
        **_WORDS[maximum],
        value=value,
        point=", ".join(parts[:6]) + (" and so on" if len(parts) > 6 else ""),
        bounds=_bounds_phrase(bounded, len(parts)),
        heading=f"as {listing(moves)}" if 0 < len(moves) <= 3 else "far from the start",
    )


def _bounds_phrase(bounded: list[str], variables: int) -> str:
    if not bounded:
        return ""
    if variables == 1:
        return ", on a bound"
    if len(bounded) > 3:
        return f", with {len(bounded)} variables on their bounds"
    return f", with {listing(bounded)} on {'its bound' if len(bounded) == 1 else 'their bounds'}"


def tidiest(value: float, error: float) -> float:
    """The number with the fewest digits that lies within the error of the value."""
    if abs(value) <= error:
        return 0.0
    for digits in range(16):
        if abs((rounded := float(f"{value:.{digits}e}")) - value) <= error:
            return rounded
    return value


def sure_digits(value: float, error: float, change: float) -> str:
    """Six digits, or more if the change from the start needs them, or fewer if they are unsure."""
    if not math.isfinite(value) or not value:
        return short(value)
    if abs(value) <= error:
        return "0"
    size = math.floor(math.log10(abs(value)))
    hidden = abs(value) > 1e5 * max(change, 1.0) and change > 0
    wanted = size + 4 - math.floor(math.log10(change)) if hidden else 6
    sure = size + 1 - math.ceil(math.log10(2 * error)) if error > 0 else 15
    return short(value, max(1, min(wanted, sure, 15)))
