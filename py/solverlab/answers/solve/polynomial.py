"""The roots of a polynomial with rational coefficients, in exact arithmetic.

Expanded polynomials cancel badly near multiple and clustered roots, where rounded intervals can
decide nothing. Sturm's theorem counts the distinct roots in any stretch with no rounding at all.
"""

import math
import struct
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import pairwise, zip_longest
from typing import TypeAlias

from solverlab.answers.solve.findings import Root, Stretch
from solverlab.formula.tree import ZERO, Node, add, mul, number, walk

# Coefficients from the constant term up, with no zero at the end.
Polynomial: TypeAlias = list[int]
_Scaled: TypeAlias = tuple[Polynomial, int]  # A polynomial over a positive whole denominator.

_HIGHEST_DEGREE = 40
_MOST_EFFORT = 60_000  # Degree squared times bits, which a Sturm chain's cost grows with.


def as_polynomial(tree: Node) -> Polynomial | None:
    """A positive multiple of the tree, if it is a polynomial that is small enough to expand."""
    expanded: dict[Node, _Scaled] = {}
    for part in walk(tree):
        result = _expand(part, [expanded[arg] for arg in part.args])
        if result is None or not _is_small(*result):
            return None
        expanded[part] = result
    return _primitive(expanded[tree][0])


def _is_small(polynomial: Polynomial, denominator: int) -> bool:
    degree, bits = len(polynomial) - 1, max(map(int.bit_length, [*polynomial, denominator]))
    return degree <= _HIGHEST_DEGREE and max(degree, 1) ** 2 * bits <= _MOST_EFFORT


def _expand(part: Node, args: list[_Scaled]) -> _Scaled | None:
    if part.ratio is not None:
        return _trimmed([part.ratio.numerator]), part.ratio.denominator
    last = part.args[-1].ratio if part.args else None
    match part.op:
        case "name":
            return [0, 1], 1
        case "neg":
            return _times(args[0], ([-1], 1))
        case "add":
            return reduce(_plus, args)
        case "mul" if sum(len(arg[0]) - 1 for arg in args) <= _HIGHEST_DEGREE:
            return reduce(_times, args)
        case "div" if last:
            return _times(args[0], ([(1 / last).numerator], (1 / last).denominator))
        case "pow" if last is not None and last.denominator == 1 and last >= 0:
            if last * max(len(args[0][0]) - 1, 1) <= _HIGHEST_DEGREE:
                return reduce(_times, [args[0]] * int(last), ([1], 1))
    return None


def _trimmed(polynomial: Polynomial) -> Polynomial:
    while polynomial and not polynomial[-1]:
        polynomial.pop()
    return polynomial


def _primitive(polynomial: Polynomial) -> Polynomial:
    common = math.gcd(*polynomial)
    return [coefficient // common for coefficient in polynomial]


def _plus(first: _Scaled, second: _Scaled) -> _Scaled:
    (p, m), (q, n) = first, second
    common = math.lcm(m, n)
    terms = [a * (common // m) + b * (common // n) for a, b in zip_longest(p, q, fillvalue=0)]
    return _trimmed(terms), common


def _times(first: _Scaled, second: _Scaled) -> _Scaled:
    (p, m), (q, n) = first, second
    product = [0] * (len(p) + len(q))
    for i, a in enumerate(p):
        for j, b in enumerate(q):
            product[i + j] += a * b
    return _trimmed(product), m * n


def _divide(p: Polynomial, q: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Positive multiples of the quotient and the remainder."""
    shifts = range(len(p) - len(q), -1, -1)
    rest, quotient = [a * abs(q[-1]) ** len(shifts) for a in p], []
    for shift in shifts:
        quotient.append(rest[shift + len(q) - 1] // q[-1])
        for i, b in enumerate(q):
            rest[shift + i] -= quotient[-1] * b
    return _primitive(quotient[::-1]), _primitive(_trimmed(rest))


def _sturm_chain(p: Polynomial) -> list[Polynomial]:
    """The Sturm chain of the polynomial that has each of p's roots just once."""
    chain = [p, [i * a for i, a in enumerate(p)][1:]]
    while rest := _divide(chain[-2], chain[-1])[1]:
        chain.append([-a for a in rest])
    return chain if len(chain[-1]) == 1 else [_divide(link, chain[-1])[0] for link in chain]


def _sign(p: Polynomial, x: float | Fraction) -> int:
    top, bottom = x.as_integer_ratio()
    total, scale = 0, 1
    for coefficient in reversed(p):
        total = total * top + coefficient * scale
        scale *= bottom
    return (total > 0) - (total < 0)


def _sign_changes(chain: list[Polynomial], x: float | Fraction) -> int:
    signs = [sign for link in chain if (sign := _sign(link, x))]
    return sum(a != b for a, b in pairwise(signs))


def _middle_float(low: float, high: float) -> float:
    """The float with as many floats on either side, so that 64 halvings reach any one of them."""
    if low < 0 < high:
        return 0.0
    ranks = struct.unpack("2q", struct.pack("2d", abs(low), abs(high)))
    middle: float = struct.unpack("d", struct.pack("q", sum(ranks) // 2))[0]
    return middle if high > 0 else -middle


def _narrow(p: Polynomial, low: float, high: float) -> Stretch:
    """The neighboring floats around the only root in (low, high]."""
    last = _sign(p, high)
    while last and low < (middle := _middle_float(low, high)) < high:
        sign = _sign(p, middle)
        low, high, last = (middle, high, last) if sign == -last else (low, middle, sign)
    return Stretch(low if last else high, high)


def polynomial_roots(p: Polynomial, x: Node, between: Stretch) -> Iterator[Root]:
    """The nearest float to each root, for a polynomial of degree 1 or more."""
    chain = _sturm_chain(p)
    largest = max(map(abs, chain[0]))
    simple = reduce(lambda q, a: add(mul(q, x), number(Fraction(a, largest))), chain[0][::-1], ZERO)
    low, high = math.nextafter(between.low, -math.inf), math.nextafter(between.high, math.inf)
    waiting = [(low, _sign_changes(chain, low), high, _sign_changes(chain, high))]
    while waiting:
        low, before, high, after = waiting.pop()
        if before - after > 1 and low < (middle := _middle_float(low, high)) < high:
            changes = _sign_changes(chain, middle)
            waiting += [(middle, changes, high, after), (low, before, middle, changes)]
        elif before > after:
            within = _narrow(chain[0], low, high) if before - after == 1 else Stretch(low, high)
            halfway = _sign_changes(chain, (Fraction(within.low) + Fraction(within.high)) / 2)
            if halfway < before:
                yield Root(within.low, within, simple)
            if halfway > after:
                yield Root(within.high, within, simple)
