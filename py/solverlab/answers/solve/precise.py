"""A formula at one point, to far more digits than a float has.

This supplies a root's last digits, and a second opinion where floats cannot decide. A result is
`exact` if nothing that it rests on was rounded, and only then does it count toward a proof.
"""

import math
from decimal import (
    Context,
    Decimal,
    DivisionByZero,
    Inexact,
    InvalidOperation,
    Overflow,
    Underflow,
    localcontext,
)
from functools import cached_property, lru_cache
from typing import NamedTuple

from solverlab.answers.solve import decimal_math
from solverlab.answers.solve.decimal_math import DECIMAL_FUNCTIONS, rounded
from solverlab.answers.solve.findings import Stretch
from solverlab.formula.derivative import derivative
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import PI, E, Node, names, walk

TRUSTED_DIGITS = 45
_GUARD_DIGITS = 15
_MOST_DIGITS = 400
_WIDEST_EXPONENT = 99_999_999
_ZERO, _UNDEFINED = Decimal(0), Decimal("NaN")


class Value(NamedTuple):
    """A number, or NaN: the formula is `undefined` there, or else too vast to compute."""

    number: Decimal
    exact: bool
    undefined: bool = False

    @property
    def sign(self) -> int | None:
        return None if self.number.is_nan() else int(self.number.compare(0))


class Precise:
    """A tree with at most one name, ready to evaluate."""

    def __init__(self, tree: Node, digits: int) -> None:
        self.tree = tree
        self.parts = list(walk(tree))
        self.digits = digits
        self.noise = Decimal(f"1e-{digits}")
        self.context = Context(
            prec=digits + _GUARD_DIGITS,
            Emax=_WIDEST_EXPONENT,
            Emin=-_WIDEST_EXPONENT,
            traps=[InvalidOperation, DivisionByZero, Overflow, Underflow],
        )
        self.fixed: dict[Node, Value] = {}

    @cached_property
    def slope(self) -> "Precise":
        return Precise(derivative(self.tree, (*names(self.tree), "x")[0]), self.digits)

    def at(self, x: Decimal, *, snap: bool = True) -> Value:
        """The value. With `snap`, whatever cancels down to rounding noise counts as zero."""
        values = self.fixed.copy()
        with localcontext(self.context) as context:
            for part in self.parts:
                if part in values:
                    continue
                args = [values[arg] for arg in part.args]
                exact = all(arg.exact for arg in args)
                context.clear_flags()
                try:
                    number = self.apply(part, args, x, snap=(snap or not part.mask))
                except (Overflow, Underflow, OverflowError):
                    return Value(_UNDEFINED, exact=False)
                except ArithmeticError:
                    zero_divisor = part.op == "div" and args[1] == Value(_ZERO, exact=True)
                    return Value(_UNDEFINED, exact or zero_divisor, undefined=True)
                exact = exact and not context.flags[Inexact]
                values[part] = Value(number, exact or _is_annihilated(part, args))
                if not part.mask:
                    self.fixed[part] = values[part]
        return values[self.tree]

    def apply(self, part: Node, args: list[Value], x: Decimal, snap: bool) -> Decimal:
        numbers = [arg.number for arg in args]
        match part.op:
            case "name":
                return x
            case "number":
                return Decimal(part.exact.numerator) / part.exact.denominator
            case "constant":
                return decimal_math.pi() if part is PI else Decimal(1).exp()
            case "add":
                return self.total(numbers) if snap else sum(numbers, _ZERO)
            case "mul":
                return math.prod(numbers[1:], start=numbers[0])
            case "neg":
                return -numbers[0]
            case "div":
                return numbers[0] / numbers[1]
            case "pow":
                return _power(part, *numbers)
        return self.call(part.op, *numbers) if snap else _call(part.op, *numbers)

    def total(self, terms: list[Decimal]) -> Decimal:
        """The sum. Terms below the noise survive when the others cancel, as in 1 − 1 + 1e-99."""
        noise = self.noise * max(map(abs, terms))
        large = sum((term for term in terms if abs(term) > noise), _ZERO)
        if large and abs(large) <= noise:
            large = rounded(_ZERO)
        return sum((term for term in terms if abs(term) <= noise), large)

    def call(self, name: str, u: Decimal, *others: Decimal) -> Decimal:
        """The function, with an argument that is within noise of a special point taken as on it."""
        noise = self.noise * abs(u)
        if name in {"tan", "cot"}:
            sine, cosine = self.call("sin", u), self.call("cos", u)
            return sine / cosine if name == "tan" else cosine / sine
        if FUNCTIONS[name].shape == "reciprocal":
            return 1 / self.call(FUNCTIONS[name].of, u)
        if FUNCTIONS[name].shape == "wave":
            value = _call(name, u)
            return rounded(_ZERO) if 0 < abs(value) <= noise else value
        return _call(name, _nearest_half(u, noise), *others)

    def crossing(self, within: Stretch | tuple[Decimal, Decimal]) -> Decimal | None:
        """A point where the sign changes, by Newton's method kept inside a shrinking bracket."""
        low, high = map(Decimal, within)
        if self.at(x := simplest(low, high)).sign == 0:
            return x
        first, last = (self.at(end, snap=False).sign for end in (low, high))
        if first is None or last is None or first == last:
            return None
        with localcontext(self.context):
            x, stride = (low + high) / 2, high - low
            for _ in range(8 * self.context.prec):
                value = self.at(x, snap=False)
                if not value.sign:
                    return None if value.sign is None else x
                low, high = (x, high) if value.sign in {first, -last} else (low, x)
                slope = self.slope.at(x, snap=False)
                step = value.number / slope.number if slope.sign else stride
                if min(abs(step), high - low) <= abs(x) * self.noise.scaleb(-8):
                    break
                if not (low < x - step < high and abs(step) <= stride / 2):
                    step = x - (low + high) / 2
                x, stride = x - step, abs(step)
        return x


@lru_cache(maxsize=64)
def precise(tree: Node) -> Precise:
    """An evaluator with digits to spare beyond the longest number in the tree."""
    bits = max(
        max(part.exact.numerator.bit_length(), part.exact.denominator.bit_length())
        for part in walk(tree)
    )
    return Precise(tree, min(TRUSTED_DIGITS + bits // 3, _MOST_DIGITS))


def simplest(low: Decimal, high: Decimal) -> Decimal:
    """The number with the fewest digits from low to high, which is where exact roots tend to be."""
    if low <= 0 <= high:
        return _ZERO
    middle = Context(prec=40).add(low, high)
    for digits in range(1, 18):
        if low <= (short := Context(prec=digits).divide(middle, 2)) <= high:
            return short
    return low


def _nearest_half(u: Decimal, noise: Decimal) -> Decimal:
    """Domains end, and step functions jump, at whole numbers and halves."""
    half = (2 * u).to_integral_value() / 2
    return rounded(half) if 0 < abs(u - half) <= noise else u


def _is_annihilated(part: Node, args: list[Value]) -> bool:
    """Whether an exact zero makes the result zero, whatever rounding did to the other operands."""
    operands = args if part.op == "mul" else args[:1] if part.op in {"div", "pow"} else []
    if part.op == "pow" and part.args[0] is E:
        operands = args[1:]
    zero = Value(_ZERO, exact=True)
    return zero in operands and all(arg.exact or arg.number for arg in args)


def _call(name: str, *numbers: Decimal) -> Decimal:
    if FUNCTIONS[name].shape == "reciprocal":
        return 1 / _call(FUNCTIONS[name].of, *numbers)
    return DECIMAL_FUNCTIONS[name](*numbers)


def _power(part: Node, base: Decimal, exponent: Decimal) -> Decimal:
    ratio = part.args[1].ratio
    if part.args[0] is E:
        return exponent.exp()
    if not base and exponent <= 0:
        return 1 / base if exponent else Decimal(1)
    if ratio is not None and ratio.denominator == 2:
        return base.sqrt() ** ratio.numerator
    if base < 0 and ratio is not None and ratio.denominator % 2:
        return (-base) ** exponent * (-1 if ratio.numerator % 2 else 1)
    return base**exponent
