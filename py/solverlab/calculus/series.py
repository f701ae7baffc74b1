"""A formula just to one side of a point, as a series in the distance h > 0.

Orders need not be whole: √h and h^1.01 are told from h exactly, as no difference quotient can.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from solverlab.calculus.derivation import derive
from solverlab.formula.functions import FUNCTIONS, Break
from solverlab.formula.numeric import scalar_function
from solverlab.formula.tree import Node, call, fold, name
from solverlab.work import finish

Order = Fraction | float  # Exact, or else infinite.

_NOISE = 2e-14  # A sum this much smaller than its parts is zero.
_MOST_TERMS = 24
_U = name("u")


class UndefinedError(Exception):
    """The formula has no value there."""


class UndecidedError(Exception):
    """The series is too short, or its numbers too large, to go on."""


class Series(NamedTuple):
    """Coefficients by rising order. Nothing is known of the orders from `horizon` on."""

    terms: dict[Order, float]
    horizon: Order = math.inf

    @property
    def start(self) -> float:
        return self.terms.get(0, 0.0)

    @property
    def order(self) -> Order:
        return next(iter(self.terms), self.horizon)

    def sign(self) -> float:
        if not self.terms and self.horizon < math.inf:
            raise UndecidedError
        return math.copysign(1, self.terms[self.order]) if self.terms else 0.0


def _series(parts: Iterable[tuple[Order, float]], horizon: Order = math.inf) -> Series:
    groups: dict[Order, list[float]] = {}
    for order, coefficient in parts:
        groups.setdefault(order, []).append(coefficient)
    terms: dict[Order, float] = {}
    for order in sorted(groups):
        if order >= horizon or len(terms) == _MOST_TERMS:
            return Series(terms, min(order, horizon))
        total = sum(groups[order])
        if not math.isfinite(total):
            raise UndecidedError
        if abs(total) > _NOISE * max(map(abs, groups[order])):
            terms[order] = total
    return Series(terms, horizon)


def _fixed(value: float) -> Series:
    if math.isnan(value):
        raise UndefinedError
    return _series([(0, value)])


def _add(*parts: Series) -> Series:
    return _series((t for part in parts for t in part.terms.items()), min(p.horizon for p in parts))


def _times(a: Series, b: Series) -> Series:
    products = ((p + q, c * d) for p, c in a.terms.items() for q, d in b.terms.items())
    return _series(products, min(a.horizon + b.order, b.horizon + a.order))


def _scaled(a: Series, factor: float, order: Order = 0) -> Series:
    return _times(a, _series([(order, factor)]))


class Expansion:
    """Expands trees in one name, to `length` terms of each function's Taylor series."""

    def __init__(self, length: int) -> None:
        self.length = length

    def near(self, tree: Node, x: float, side: int) -> Series:
        """The tree at x + side·h. With side 0, that is its value at x."""
        try:
            return self.expand(tree, _series([(0, x), (1, side)]))
        except OverflowError:
            raise UndecidedError from None

    def expand(self, tree: Node, variable: Series) -> Series:
        return fold(tree, lambda part, args: variable if part.op == "name" else self.of(part, args))

    def of(self, part: Node, args: list[Series]) -> Series:
        match part.op:
            case "number" | "constant":
                return _fixed(part.value)
            case "add":
                return _add(*args)
            case "neg":
                return _scaled(args[0], -1)
            case "mul":
                return reduce(_times, args)
            case "div":
                return _times(args[0], self.power(args[1], -1, odd_root=True))
            case "pow":
                return self.any_power(part, *args)
            case "sqrt" | "cbrt":
                return self.power(
                    args[0], Fraction(1, 2 if part.op == "sqrt" else 3), part.op == "cbrt"
                )
            case "min" | "max":
                lead = _add(args[0], _scaled(args[1], -1))
                side = lead.sign() if lead.terms else 1.0
                chosen = args[FUNCTIONS[part.op].scalar(side, 0.0) != side]
                return chosen if lead.terms else _series(chosen.terms.items(), lead.horizon)
        return self.function(part.op, args[0])

    def taylor(self, coefficients: list[float], change: Series) -> Series:
        """A power series in something that tends to zero."""
        if change.order <= 0:
            raise UndecidedError
        change = change._replace(horizon=min(change.horizon, len(coefficients) * change.order))
        powers = [_fixed(1.0)]
        for _ in coefficients[1:]:
            powers.append(_series(_times(powers[-1], change).terms.items(), change.horizon))
        return _add(*map(_scaled, powers, coefficients), Series({}, change.horizon))

    def power(self, base: Series, exponent: Order, odd_root: bool, flips: bool = True) -> Series:
        """With an `odd_root`, a negative base has a power, which is negative if it `flips`."""
        if exponent == 0:
            return _fixed(1.0)
        if not base.terms and exponent > 0 and (odd_root or base.horizon == math.inf):
            return Series({}, base.horizon * exponent)
        sign = base.sign()
        if sign == 0 or (sign < 0 and not odd_root):
            raise UndefinedError
        lead = base.terms[base.order]
        ratio = _scaled(base, 1 / lead, -base.order)
        binomials = [1.0]
        for k in range(self.length):
            binomials.append(binomials[-1] * (exponent - k) / (k + 1))
        size = math.pow(abs(lead), exponent) * (sign if flips else 1)
        if size == 0:
            raise UndecidedError
        return _scaled(self.taylor(binomials, _change(ratio)), size, base.order * exponent)

    def any_power(self, part: Node, base: Series, exponent: Series) -> Series:
        if (ratio := part.args[1].ratio) is not None:
            return self.power(base, ratio, ratio.denominator % 2 == 1, ratio.numerator % 2 == 1)
        if _is_fixed(exponent):
            whole = exponent.start.is_integer()
            return self.power(base, Fraction(exponent.start), whole, exponent.start % 2 == 1)
        if base.sign() == 0 and exponent.start > 0:
            return base
        if base.sign() > 0 and base.order > 0:
            raise UndecidedError  # It would need powers of ln h.
        return self.function("exp", _times(exponent, self.function("ln", base)))

    def function(self, op: str, u: Series) -> Series:
        facts, change = FUNCTIONS[op], _change(u)
        if facts.breaks and (edge := _break_at(facts.breaks, u.start)) is not None:
            side = change.sign() if change.terms or facts.breaks.kind == "jump" else 1.0
            beside, there = facts.scalar(edge + side / 4), facts.scalar(edge)
            if facts.breaks.kind == "jump":
                return _fixed(beside)
            return _add(_fixed(there), _scaled(change, (beside - there) * 4 * side))
        for end, inward in ((facts.domain.low, 1), (facts.domain.high, -1)):
            if math.isfinite(end) and abs(u.start - end) <= _NOISE * abs(end):
                if facts.domain.open and change.sign() == inward:
                    raise UndecidedError
                if facts.domain.open or change.sign() == -inward:
                    raise UndefinedError
                return self.from_slope(op, end, change)
        if facts.of:
            return self.power(self.function(facts.of, u), -1, odd_root=True)
        if facts.shape == "branches" and not self.function("cos", u).start:
            raise UndecidedError if change.terms else UndefinedError
        values = _derivatives(op, self.length if change.terms else 1)(u.start)
        if math.isnan(values[0]):
            raise UndefinedError
        # sin π is 0 and not 1e-16: that is no more than rounding π could cause.
        blurs = [_NOISE * abs(u.start * slope) for slope in values[1:]]
        kept = [v if abs(v) > blur else 0.0 for v, blur in zip(values, blurs, strict=False)]
        return self.taylor([value / math.factorial(k) for k, value in enumerate(kept)], change)

    def from_slope(self, op: str, end: float, change: Series) -> Series:
        """At the end of its domain a function has no Taylor series, so integrate its slope."""
        there = _fixed(FUNCTIONS[op].scalar(end))
        if not change.terms:
            return there
        slope = self.expand(FUNCTIONS[op].slope(_U), _add(_fixed(end), change))
        rate = _series(((p - 1, c * p) for p, c in change.terms.items()), change.horizon - 1)
        area = _times(slope, rate)
        rise = _series(((p + 1, c / (p + 1)) for p, c in area.terms.items()), area.horizon + 1)
        return _add(there, rise)


def _change(u: Series) -> Series:
    return Series({order: c for order, c in u.terms.items() if order != 0}, u.horizon)


def _is_fixed(u: Series) -> bool:
    return _change(u) == Series({})


def _break_at(breaks: Break, u: float) -> float | None:
    turns = round((u - breaks.at) / breaks.every) if breaks.every else 0
    edge = breaks.at + turns * breaks.every
    return edge if abs(u - edge) <= _NOISE * abs(edge) else None


@lru_cache(maxsize=128)
def _derivatives(op: str, count: int) -> Callable[[float], tuple[float, ...]]:
    trees = [call(op, _U)]
    for _ in range(count):
        trees.append(finish(derive(trees[-1], "u")).result)
    return scalar_function(trees, "u")
