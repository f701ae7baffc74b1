"""The answer to an equation, and the sentences that say just what is known."""

import math
from dataclasses import dataclass

from solverlab.answers.solve.findings import Stretch
from solverlab.answers.solve.precise import TRUSTED_DIGITS
from solverlab.notation import count, listing, short

_MOST_LISTED = 4


@dataclass(frozen=True)
class Solution:
    """The roots found `between` two numbers, in ascending order.

    Any other root there lies in a stretch that is `undecided`, or in one where the sides seem
    `equal` throughout. `exhausted` says that the search stopped at its budget, and `underflow`
    that the root listed as 0 is not 0, but too small for any other float.
    """

    unknown: str
    roots: list[float]
    between: Stretch
    undecided: list[Stretch]
    equal: list[Stretch]
    exhausted: bool
    underflow: bool = False

    @property
    def proven(self) -> bool:
        """Whether each of `roots` is certainly a root, and there is certainly no other."""
        return not (self.undecided or self.equal)

    @property
    def lists_every_root(self) -> bool:
        """Whether the headline gives each root, and not just their number."""
        return len(self.roots) <= _MOST_LISTED

    @property
    def headline(self) -> str:
        """The answer in a few words."""
        if not self.equal:
            return self._roots_in_brief()
        spans = listing([_span(stretch) for stretch in self.equal[:2]])
        if len(self.equal) > 2:
            spans += ", and more"
        elif self.equal[0].low <= self.between.low or self.equal[-1].high >= self.between.high:
            spans += ", and perhaps beyond"
        also = f" Also {self._roots_in_brief().removesuffix('.')}." if self.roots else ""
        return f"The sides agree for {self.unknown} {spans}.{also}"

    def _roots_in_brief(self) -> str:
        x = self.unknown
        if not self.roots:
            return "No root." if self.proven else "No root found."
        if not self.lists_every_root:
            first, last = told_apart(self.roots[0], self.roots[-1])
            return f"{count(len(self.roots), 'root')}, from {x} = {first} to {x} = {last}."
        return listing([f"{x} {self._sign(root)} {short(root, None)}" for root in self.roots], "or")

    def _sign(self, root: float) -> str:
        in_doubt = any(low <= root <= high for low, high in self.undecided)
        return "≈" if in_doubt or (self.underflow and not root) else "="

    @property
    def sentence(self) -> str:
        """What was searched, and what is proven or left open."""
        where = f"between {listing(told_apart(*self.between))}"
        tiny = " The root near 0 is not 0, but is too small for floating point." * self.underflow
        if self.proven:
            claims = ("There is no root", "This is the only root", "These are all the roots")
            return f"{claims[min(len(self.roots), 2)]} {where}.{tiny}"
        return " ".join([f"Searched {where}.", *self._doubts()]) + tiny

    def _doubts(self) -> list[str]:
        doubts = []
        if self.equal:
            spans = _spans(self.equal)
            doubts.append(
                f"The sides agree to {TRUSTED_DIGITS} digits at every point tried {spans}, "
                "so this looks like an identity there, wherever both are defined."
            )
        if self.exhausted and self.undecided:
            hull = Stretch(self.undecided[0].low, self.undecided[-1].high)
            doubts.append(
                f"The search reached its limit, so there may be more roots {_span(hull)}. "
                "A narrower interval gets further."
            )
        elif self.undecided:
            doubts += self._close_calls()
        if self.undecided and self.between not in self.undecided + self.equal:
            doubts.append(f"Elsewhere there is no {'other ' * bool(self.roots)}root.")
        return doubts

    def _close_calls(self) -> list[str]:
        met = [s for s in self.undecided if any(s.low <= root <= s.high for root in self.roots)]
        missed = [stretch for stretch in self.undecided if stretch not in met]
        doubts = []
        if met:
            doubts.append(
                f"The sides agree to {TRUSTED_DIGITS} digits {_spans(met)}, but that is no proof: "
                "in rounded arithmetic, a touching root looks like a near miss or a close pair."
            )
        if missed:
            doubts.append(f"Floating point cannot decide {_spans(missed)}, where none was found.")
        return doubts


def digits_to_show(size: float, detail: float) -> int:
    """Six digits, or as many as a number of this size needs to show a hundredth of the detail."""
    if not 0 < abs(detail) < abs(size) < math.inf:
        return 6
    return min(max(6, 3 + math.floor(math.log10(abs(size)) - math.log10(abs(detail)))), 17)


def told_apart(low: float, high: float) -> list[str]:
    """Two numbers for a sentence, which differ in print even if they are years or Unix times."""
    return [short(end, digits_to_show(end, high - low)) for end in (low, high)]


def _span(stretch: Stretch) -> str:
    low, high = (0.0 if abs(end) < 1e-200 else end for end in stretch)
    if high - low <= 1e-5 * abs(low):
        return f"near {short(low / 2 + high / 2)}"
    if low <= 0 <= high and high - low < 1e-3:
        return f"within {short(max(-low, high), 2)} of 0"
    return f"between {listing(told_apart(0 if abs(low) < 1e-13 * high else low, high))}"


def _spans(stretches: list[Stretch]) -> str:
    spans = [_span(stretch) for stretch in stretches[:3]]
    if len(stretches) > 3:
        spans.append(f"in {count(len(stretches) - 3, 'more place')}")
    return listing(spans)
