"""Simpler formulas that between them have all of a formula's zeros.

A product is zero only where a factor is, so (x − 1)²e⁻ˣ needs only x − 1 searched: no touching root
and no underflow. A sum of fractions is zero only where its numerator is, which has no poles. The
price is that a factor may be zero where the formula is undefined, so each root is checked after.
"""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import (
    ONE,
    PI,
    TWO,
    ZERO,
    Node,
    add,
    call,
    div,
    fold,
    mul,
    neg,
    node,
    number,
    power,
    sub,
    walk,
)

_ZERO_ONLY_AT_ZERO = {
    *("neg", "abs", "sign", "sqrt", "cbrt"),
    *("asin", "atan", "sinh", "tanh", "asinh", "atanh", "erf"),
}
_NEVER_ZERO = {"exp", "cosh", "sigmoid", "softplus", "sec", "csc", "sech", "csch", "coth"}
_QUOTIENTS = {"tan": ("sin", "cos"), "cot": ("cos", "sin")}
_HIGHEST_POWER = 64
_MOST_CLEARED = 40  # Denominators in one sum. The product of many more would overflow.


def factors(tree: Node) -> list[Node]:
    """Formulas such that wherever the tree is zero, one of them is."""
    found: list[Node] = []
    waiting, seen = [tree], set()
    while waiting:
        part = waiting.pop()
        if part not in seen:
            seen.add(part)
            pieces = _pieces(part)
            if pieces == (part,):
                found.append(part)
            else:
                waiting += pieces
    return found


def _pieces(part: Node) -> tuple[Node, ...]:
    if part.ratio or part.op == "constant" or part.op in _NEVER_ZERO:
        return ()
    if part.op == "mul":
        return part.args
    if part.op == "pow":
        exponent = part.args[1].ratio
        return () if exponent is not None and exponent <= 0 else part.args[:1]
    if part.op == "div" or part.op in _ZERO_ONLY_AT_ZERO:
        return part.args[:1]
    if part.op == "add" and (shorter := _collected(part)) is not part:
        return (shorter,)
    if part.op == "add" and fold(part, _sign):
        return ()
    return (_half_angle(part) or _numerator(part),)


def _collected(total: Node) -> Node:
    """The sum with its numbers added up and opposite terms canceled, as in 25 + e⁻ˣ = 25.

    Rounding would lose a small term beside those. A sum that cancels altogether is kept, because
    its domain is all that there is to find.
    """
    terms, waiting = [], [(total, 1)]
    while waiting:
        part, sign = waiting.pop()
        if part.op in {"add", "neg"} and part.ratio is None:
            waiting += [(arg, -sign if part.op == "neg" else sign) for arg in reversed(part.args)]
        else:
            terms.append((part, sign))
    times: Counter[Node] = Counter()
    for part, sign in terms:
        times[part] += sign
    fixed = [part for part in times if part.ratio is not None]
    sides = {part.ratio * times[part] > 0 for part in fixed if part.ratio}
    if len(times) == len(terms) and len(sides) < 2 and ZERO not in times:
        return total
    scaled = {part: mul(number(count), part) for part, count in times.items()}
    level = add(*map(scaled.pop, fixed))
    shorter = add(*scaled.values(), level)
    return shorter if shorter.mask and level.ratio is not None else total


def _half_angle(part: Node) -> Node | None:
    """A wave that crosses zero just where c ± c·sin u or c ± c·cos u only touches it.

    For instance, 1 − cos u is 2 sin²(u/2).
    """
    if part.op != "add":
        return None
    level = sum(term.ratio or 0 for term in part.args)
    terms = [term for term in part.args if term.ratio is None]
    if len(terms) != 1:
        return None
    height, wave = _multiple(terms[0])
    if wave.op not in {"sin", "cos"} or not wave.mask or not 0 < abs(height) == abs(level):
        return None
    half = div(wave.args[0], TWO)
    angle = half if wave.op == "cos" else sub(half, div(PI, number(4)))
    return call("cos" if height == level else "sin", angle)


def _multiple(term: Node) -> tuple[Fraction, Node]:
    """The term as a number times something else."""
    sign, term = (-1, term.args[0]) if term.op == "neg" else (1, term)
    if term.op == "mul" and len(term.args) == 2 and term.args[0].ratio is not None:
        return sign * term.args[0].ratio, term.args[1]
    return Fraction(sign), term


def _sign(part: Node, signs: list[int]) -> int:
    """1 or −1 if the part has that sign wherever it is defined, however tiny it gets; else 0."""
    if part.ratio is not None:
        return (part.ratio > 0) - (part.ratio < 0)
    if part.op in {"constant", "exp", "cosh", "sech", "sigmoid", "softplus"}:
        return 1
    if part.op == "neg":
        return -signs[0]
    if part.op in {"mul", "div"}:
        return 0 if 0 in signs else -1 if signs.count(-1) % 2 else 1
    if part.op == "pow":
        return int(signs[0] == 1)
    if part.op == "add":
        leanings = {sign or _leaning(arg) for sign, arg in zip(signs, part.args, strict=True)}
        return leanings.pop() if len(leanings) == 1 and any(signs) else 0
    return 0


def _leaning(part: Node) -> int:
    """1 if the part is never negative, and −1 if never positive; else 0."""
    sign, part = (-1, part.args[0]) if part.op == "neg" else (1, part)
    if part.op == "pow":
        exponent = part.args[1].ratio
        return sign if exponent is not None and exponent.numerator % 2 == 0 else 0
    return sign if part.op in FUNCTIONS and FUNCTIONS[part.op].range.low >= 0 else 0


def _numerator(part: Node) -> Node:
    if any(map(_may_divide, walk(part))):
        return fold(part, _as_fraction).top
    return part


def _may_divide(part: Node) -> bool:
    if part.op in FUNCTIONS:
        return part.op in _QUOTIENTS or FUNCTIONS[part.op].shape == "reciprocal"
    return (part.op == "div" and part.args[1].mask != 0) or _whole_exponent(part) < 0


class _Fraction(NamedTuple):
    """`top` over the product of `bottom`'s parts, each to its power."""

    top: Node
    bottom: Counter[Node]


def _product(powers: Counter[Node]) -> Node:
    return mul(*(power(base, number(times)) for base, times in powers.items()))


def _as_fraction(part: Node, args: list[_Fraction]) -> _Fraction:
    if not part.mask:
        return _Fraction(part, Counter())
    if part.op in _QUOTIENTS:
        top, bottom = (call(function, *part.args) for function in _QUOTIENTS[part.op])
        return _Fraction(top, Counter([bottom]))
    if part.op in FUNCTIONS and FUNCTIONS[part.op].of in {"sin", "cos", "sinh", "tanh"}:
        return _Fraction(ONE, Counter([call(FUNCTIONS[part.op].of, *part.args)]))
    if part.op == "div" and part.args[1].mask:
        return _multiply([args[0], _invert(args[1])])
    if part.op == "pow":
        return _raise(part, args[0])
    if any(arg.bottom for arg in args):
        return _combine(part, args)
    tops = (arg.top for arg in args)  # A quotient of quotients may have lost its denominator.
    return _Fraction(node(part.op, *tops) if part.op in {"add", "mul", "neg"} else part, Counter())


def _combine(part: Node, args: list[_Fraction]) -> _Fraction:
    match part.op:
        case "neg":
            return _Fraction(neg(args[0].top), args[0].bottom)
        case "div":
            return _Fraction(node("div", args[0].top, part.args[1]), args[0].bottom)
        case "mul":
            return _multiply(args)
        case "add" if len({below for arg in args for below in arg.bottom}) <= _MOST_CLEARED:
            return _sum(args)
    return _Fraction(part, Counter())


def _sum(terms: list[_Fraction]) -> _Fraction:
    """Added by halves, which keeps the numerator far shorter than adding one term at a time."""
    if len(terms) == 1:
        return terms[0]
    halves = _sum(terms[: len(terms) // 2]), _sum(terms[len(terms) // 2 :])
    common = halves[0].bottom | halves[1].bottom
    return _Fraction(add(*(mul(top, _product(common - bottom)) for top, bottom in halves)), common)


def _multiply(args: list[_Fraction]) -> _Fraction:
    return _Fraction(mul(*(arg.top for arg in args)), sum((arg.bottom for arg in args), Counter()))


def _invert(fraction: _Fraction) -> _Fraction:
    bottom: Counter[Node] = Counter()
    for part in fraction.top.args if fraction.top.op == "mul" else (fraction.top,):
        times = _whole_exponent(part)
        bottom[part.args[0] if times > 0 else part] += max(times, 1)
    return _Fraction(_product(fraction.bottom), bottom)


def _whole_exponent(part: Node) -> int:
    ratio = part.args[1].ratio if part.op == "pow" else None
    return int(ratio) if ratio and ratio.denominator == 1 and abs(ratio) <= _HIGHEST_POWER else 0


def _raise(part: Node, base: _Fraction) -> _Fraction:
    times = _whole_exponent(part)
    if times < 0:
        base = _invert(base)
    if not (times and base.bottom):
        return _Fraction(part, Counter())
    powers = Counter({bottom: count * abs(times) for bottom, count in base.bottom.items()})
    return _Fraction(power(base.top, number(abs(times))), powers)
