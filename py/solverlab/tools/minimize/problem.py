"""The problem that the page's controls describe."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from solverlab.errors import InputError
from solverlab.formula import Expression, parse_function
from solverlab.formula.typeset import latex, name_latex
from solverlab.methods.bounds import Bounds
from solverlab.notation import MINUS, count, listing, read_number
from solverlab.runner.objective import FormulaObjective

Limits = tuple[tuple[float, float], ...]

_OPEN = (-math.inf, math.inf)
_INFINITY = re.compile(r"([+-]?)\s*(?:∞|inf|infinity)", re.IGNORECASE)
_BETWEEN = re.compile(r"(?:(?P<low>[^<>]+)<)?\s*(?P<name>[^\W\d]\w*)\s*(?:<(?P<high>[^<>]+))?")
_NAMED = re.compile(r"(?P<name>[^\W\d]\w*)\s*(?:[:=∈]|\sin\b|\sfrom\b)(?P<pair>.*)")


class Problem(NamedTuple):
    """A function, the least and greatest value of each variable, and which way is better."""

    function: Expression
    limits: Limits
    maximize: bool

    @property
    def names(self) -> tuple[str, ...]:
        return self.function.names

    @property
    def sign(self) -> int:
        """The factor that makes lower better."""
        return -1 if self.maximize else 1

    @property
    def goal(self) -> str:
        return "maximum" if self.maximize else "minimum"

    @property
    def closed(self) -> bool:
        """Whether every variable is bounded on both sides."""
        return all(math.isfinite(high - low) for low, high in self.limits)

    def limits_by_name(self) -> dict[str, tuple[float, float]]:
        return dict(zip(self.names, self.limits, strict=True))

    def bounds(self) -> Bounds:
        return Bounds(*zip(*self.limits, strict=True))

    def objective(self) -> FormulaObjective:
        return FormulaObjective(self.function.tree, self.names, maximize=self.maximize)


def read_function(text: str) -> Expression:
    """The function, whose variables are in the order of its heading if it has one."""
    function = parse_function(text)
    if not function.names:
        raise InputError("This is a constant. Type a function of a variable, such as x^2 + y^2.")
    return function._replace(names=tuple(dict.fromkeys([*function.arguments, *function.names])))


def typeset(function: Expression) -> str:
    """The function's definition in LaTeX."""
    names = [*map(name_latex, function.names)]
    arguments = ", ".join(names if len(names) <= 6 else [names[0], r"\dots", names[-1]])
    return f"{name_latex(function.head)}({arguments}) = {latex(function.tree)}"


def read_limits(text: str, names: Sequence[str]) -> Limits:
    """Bounds for all variables ("-3, 3"), for each ("0 to 1; 2 to 5") or by name ("x > 0")."""
    typed = text.replace(MINUS, "-").replace("≤", "<").replace("≥", ">")
    typed = re.sub(r"([<>])=", r"\1", typed)
    # A comma also ends a part if the part is plainly complete.
    whole = r"(?<=[\])])\s*,(?=\s*[\[(])|,(?=[^,;]*(?:[<>:=∈]|\sin\b|\sfrom\b))|\sand\s"
    parts = [part.strip() for part in re.split(f";|{whole}", typed) if part.strip()]
    read = [_read_part(part) for part in parts]
    if read and not any(name for name, _ in read):
        if len(read) not in {1, len(names)}:
            each = f", or {count(len(names), 'range')} with ; between" * (len(names) > 1)
            raise InputError(f"Type one range such as -3, 3{each}.")
        return tuple(pair for _, pair in read) * (len(names) // len(read))
    limits = dict.fromkeys(names, _OPEN)
    for name, (low, high) in read:
        if name not in limits:
            raise InputError(f"Say which of {listing(names[:6], 'or')} each range is for.")
        limits[name] = _ordered(max(low, limits[name][0]), min(high, limits[name][1]))
    return tuple(limits.values())


def _read_part(part: str) -> tuple[str, tuple[float, float]]:
    part = "<".join(part.split(">")[::-1]) if "<" not in part else part
    if "<" in part and (found := _BETWEEN.fullmatch(part.strip())):
        return found["name"], _ordered(_end(found["low"], -1), _end(found["high"], 1))
    name, pair = named.group("name", "pair") if (named := _NAMED.fullmatch(part)) else ("", part)
    pair = pair.strip()
    pair = pair[1:-1] if pair[:1] in {"(", "["} and pair[-1:] in {")", "]"} else pair
    splits = (re.split(mark, pair.strip()) for mark in (r"\sto\s|\.\.+", r",\s", ",", r"\s+"))
    ends = next((ends for ends in splits if len(ends) == 2), None)
    if ends is None:
        raise InputError(f"“{part[:40]}” is not a range. Type one such as -3, 3 or x > 0.")
    return name, _ordered(_end(ends[0], -1), _end(ends[1], 1))


def _end(text: str | None, side: int) -> float:
    if text is None or not text.strip():
        return side * math.inf
    if infinite := _INFINITY.fullmatch(text.strip()):
        return float(f"{infinite[1]}inf")
    return read_number(text)


def _ordered(low: float, high: float) -> tuple[float, float]:
    if not low < high:
        raise InputError("A range must run from a lower number to a higher one.")
    return low, high
