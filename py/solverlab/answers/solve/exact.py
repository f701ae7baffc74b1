"""A formula at a point such as 1/3, √2 or 3π/2, with no rounding at all.

Decimals cannot hold such a point, so they cannot prove that a touching root or a hole is there.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias

from solverlab.answers.solve import decimal_math
from solverlab.answers.solve.findings import Stretch
from solverlab.answers.solve.precise import precise
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.interval import interval_function
from solverlab.formula.tree import PI, Node, names, node, number, walk


class Unit(NamedTuple):
    """A power of π, times the square root of a number that has no square factor."""

    pi: int = 0
    under_root: int = 1


Exact: TypeAlias = dict[Unit, Fraction]  # A sum of nonzero multiples of units. Empty is zero.

_RATIONAL, _PI = Unit(), Unit(pi=1)
_LARGEST_PART = 100_000  # Of a denominator that is recognized, or a number under a root.
_MOST_TERMS, _MOST_BITS, _HIGHEST_POWER = 12, 2_000, 16
_SQUARED_SINES = {0: 0, 30: 1, 45: 2, 60: 3, 90: 4}  # In quarters, by degrees.


def recognize(x: Decimal, within: Stretch) -> Exact | None:
    """The simple number in the stretch that agrees with x to 35 digits, if there is one."""
    if (q := _simple(x)) is not None:
        return _sum([(_RATIONAL, q)]) if within.low <= q <= within.high else None
    with localcontext(prec=60):
        margin = abs(x).scaleb(-34)
        if not Decimal(within.low) + margin <= x <= Decimal(within.high) - margin:
            return None
        if q := _simple(x / decimal_math.pi()):
            return {_PI: q}
        if q := _simple(x * x):
            return _times(_square_root(q), {_RATIONAL: Fraction(1 if x > 0 else -1)})
    return None


def _simple(x: Decimal) -> Fraction | None:
    q = Fraction(x).limit_denominator(_LARGEST_PART)
    return q if abs(q - Fraction(x)) <= abs(q) / 10**35 else None


def is_zero(tree: Node, x: Exact, within: Stretch) -> bool | None:
    """True if the tree is surely zero at x, and False if it is surely undefined; else None."""

    def is_defined(part: Node) -> bool:
        return bool(interval_function(part, names(tree) or ["x"])(within).smooth)

    values: dict[Node, Exact | None] = {}
    for part in walk(tree):
        args = [values[arg] for arg in part.args]
        try:
            value = x if part.op == "name" else _apply(part, args)
        except ZeroDivisionError:
            return False
        if value is None and part.op == "mul" and {} in args:  # Zero times any number is zero.
            unknown = (arg for arg in part.args if values[arg] is None)
            value = {} if all(map(is_defined, unknown)) else None
        elif value is None and part.op == "div" and args[0] == {} and is_defined(part):
            value = {}
        values[part] = value if value is None or _is_small(value) else None
    return True if values[tree] == {} else None


def _is_small(value: Exact) -> bool:
    bits = (max(abs(q.numerator), q.denominator).bit_length() for q in value.values())
    return len(value) <= _MOST_TERMS and max(bits, default=0) <= _MOST_BITS


def _apply(part: Node, args: list[Exact | None]) -> Exact | None:
    """The operation's value, or None if it is not a number of this kind."""
    if part.ratio is not None:
        return _sum([(_RATIONAL, part.ratio)])
    if part.op == "div":
        return _times(args[0], _inverse(args[1]))
    known = [arg for arg in args if arg is not None]
    if part.op == "constant" or len(known) < len(args):
        return {_PI: Fraction(1)} if part is PI else None
    if part.op in {"add", "neg"}:
        sign = -1 if part.op == "neg" else 1
        return _sum((unit, sign * q) for arg in known for unit, q in arg.items())
    if part.op == "mul":
        return reduce(_times, args)
    times = part.args[-1].ratio
    if part.op == "pow" and times and times.denominator == 1 and abs(times) <= _HIGHEST_POWER:
        return reduce(_times, [args[0] if times > 0 else _inverse(args[0])] * abs(int(times)))
    return _call(part.op, *known)


def _call(function: str, u: Exact, *others: Exact) -> Exact | None:
    if function in {"tan", "cot"}:
        sine, cosine = _call("sin", u), _call("cos", u)
        top, bottom = (sine, cosine) if function == "tan" else (cosine, sine)
        return _times(top, _inverse(bottom))
    if function in FUNCTIONS and FUNCTIONS[function].shape == "reciprocal":
        return _inverse(_call(FUNCTIONS[function].of, u))
    if function in {"sin", "cos"} and set(u) <= {_PI}:
        return _sine(180 * u.get(_PI, Fraction(0)) + 90 * (function == "cos"))
    if any(set(arg) - {_RATIONAL} for arg in (u, *others)):
        return None
    numbers = [arg.get(_RATIONAL, Fraction(0)) for arg in (u, *others)]
    if function == "sqrt":
        return _square_root(numbers[0])
    if max(map(abs, numbers)) > _LARGEST_PART:
        return None
    value = precise(node(function, *map(number, numbers))).at(Decimal(0))
    if value.exact and value.undefined:
        raise ZeroDivisionError
    fits = value.exact and abs(value.number.adjusted()) < _MOST_BITS
    return _sum([(_RATIONAL, Fraction(value.number))]) if fits else None


def _sine(degrees: Fraction) -> Exact | None:
    acute = min(degrees % 180, -degrees % 180)
    if acute.denominator > 1 or int(acute) not in _SQUARED_SINES:
        return None
    half = Fraction(1 if degrees % 360 < 180 else -1, 2)
    return _times({_RATIONAL: half}, _square_root(Fraction(_SQUARED_SINES[int(acute)])))


def _square_root(q: Fraction) -> Exact | None:
    whole = q.numerator * q.denominator
    if not 0 < whole <= _LARGEST_PART:
        return None if whole else {}
    outside = max(k for k in range(1, math.isqrt(whole) + 1) if whole % (k * k) == 0)
    return {Unit(under_root=whole // outside**2): Fraction(outside, q.denominator)}


def _sum(terms: Iterable[tuple[Unit, Fraction]]) -> Exact:
    total: Exact = defaultdict(Fraction)
    for unit, q in terms:
        total[unit] += q
    return {unit: q for unit, q in total.items() if q}


def _times(first: Exact | None, second: Exact | None) -> Exact | None:
    if first is None or second is None or not (_is_small(first) and _is_small(second)):
        return None
    return _sum(
        (Unit(a.pi + b.pi, a.under_root * b.under_root // common**2), p * q * common)
        for a, p in first.items()
        for b, q in second.items()
        for common in [math.gcd(a.under_root, b.under_root)]
    )


def _inverse(value: Exact | None) -> Exact | None:
    if value == {}:
        raise ZeroDivisionError
    if value is None or len(value) > 1:
        return None
    ((unit, q),) = value.items()
    return {Unit(-unit.pi, unit.under_root): 1 / (q * unit.under_root)}
