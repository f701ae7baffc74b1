"""How each operation in a tree maps intervals to intervals, and where it breaks down."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from solverlab.floats import Mask
from solverlab.formula import interval_arithmetic as ia
from solverlab.formula.functions import FUNCTIONS, Function, Span
from solverlab.formula.interval_arithmetic import Bounds
from solverlab.formula.tree import E, Node


class Fault(NamedTuple):
    """The boxes where an operation may be undefined or jump, and where it is never defined."""

    rough: Mask
    empty: Mask | None = None


# A rule takes a list to add its faults to, then the bounds of its arguments.
Rule: TypeAlias = Callable[..., Bounds]

_EXACT_FUNCTIONS = {"relu"}
_LOGARITHMS = {"ln", "log2", "log10"}
_LARGEST_EXACT_WHOLE = 2**53


def rule_for(part: Node) -> Rule:
    """The rule for a node that has arguments, specialized to those of them that are numbers."""
    match part.op:
        case "add":
            return lambda _, *terms: reduce(ia.add, terms)
        case "neg":
            return lambda _, a: ia.negate(a)
        case "mul":
            return _product_rule(part.args)
        case "div":
            return _quotient_rule(*part.args)
        case "pow":
            return _power_rule(*part.args)
    return partial(_call, part.op)


def _exact_float(part: Node) -> float:
    """The node's value if a float holds it exactly, and otherwise 0."""
    if part.ratio is None:
        return 0.0
    value = float(part.ratio)
    return value if value.as_integer_ratio() == part.ratio.as_integer_ratio() else 0.0


def _product_rule(factors: tuple[Node, ...]) -> Rule:
    if paired := _power_and_logarithm(factors):
        return partial(_product_with_logarithm, *paired)
    if factor := _exact_float(factors[0]):
        return lambda _, __, *rest: ia.scale(factor, reduce(ia.multiply, rest))
    return lambda _, *bounds: reduce(ia.multiply, bounds)


def _power_and_logarithm(factors: tuple[Node, ...]) -> tuple[int, int, float, float] | None:
    """The places of ±uᵖ and log u among the factors, with that sign and p > 0."""
    logs = [(j, log.args[0]) for j, log in enumerate(factors) if log.op in _LOGARITHMS]
    for (j, u), (i, factor) in product(logs, enumerate(factors)):
        sign, size = (-1.0, factor.args[0]) if factor.op == "neg" else (1.0, factor)
        if size is u or (size.op == "sqrt" and size.args[0] is u):
            return i, j, sign, 1.0 if size is u else 0.5
        if size.op == "pow" and size.args[0] is u and (size.args[1].ratio or 0) > 0.001:
            return i, j, sign, min(size.args[1].value, 1.0)
    return None


def _product_with_logarithm(
    i: int, j: int, sign: float, exponent: float, _: list[Fault], *bounds: Bounds
) -> Bounds:
    """Near u = 0, plain intervals see only 0 × ∞ in w log u, where w = uᵖ.

    But ln w ≥ −1/√w, so in base 2, e or 10 the product is more than −2√w / p.
    """
    w = np.maximum(ia.scale(sign, bounds[i]), 0.0)
    pair = ia.multiply(w, bounds[j])
    pair[0] = np.minimum(np.maximum(pair[0], -2 / exponent * np.sqrt(w[1])), pair[1])
    rest = (each for place, each in enumerate(bounds) if place not in {i, j})
    return reduce(ia.multiply, rest, ia.scale(sign, pair))


def _quotient_rule(top: Node, bottom: Node) -> Rule:
    if divisor := _exact_float(bottom):
        return lambda _, a, __: ia.outward((a if divisor > 0 else a[::-1]) / divisor)
    if factor := _exact_float(top):
        return lambda faults, _, b: ia.scale(factor, _reciprocal(faults, b))
    return lambda faults, a, b: ia.multiply(a, _reciprocal(faults, b))


def _reciprocal(faults: list[Fault], a: Bounds) -> Bounds:
    return ia.reciprocal(a, _note_zeros(faults, a))


def _note_zeros(faults: list[Fault], a: Bounds) -> Mask:
    at_zero = ia.holds_zero(a)
    if np.count_nonzero(at_zero):
        faults.append(Fault(at_zero, at_zero & (a[0] == a[1])))
    return at_zero


def _power_rule(base: Node, exponent: Node) -> Rule:
    ratio = exponent.ratio
    if base is E:
        return lambda faults, _, b: _call("exp", faults, b)
    if ratio is None:
        return _own_power if base is exponent else _any_power
    if ratio == 0:
        return lambda _, a, __: np.ones_like(a)
    if ratio < 0:
        size = ia.enclose(-ratio)
        return lambda faults, a, _: _fixed_power(-ratio, faults, _reciprocal(faults, a), size)
    return partial(_fixed_power, ratio)


def _fixed_power(ratio: Fraction, faults: list[Fault], a: Bounds, exponent: Bounds) -> Bounds:
    """a to a positive power that was typed as a fraction."""
    if ratio.denominator == 1 and ratio.numerator <= _LARGEST_EXACT_WHOLE:
        return a if ratio.numerator == 1 else ia.whole_power(a, ratio.numerator)
    if ratio.denominator % 2 == 0:
        return ia.power(_restrict(faults, a, Span(0)), exponent)
    if ratio.numerator % 2 == 0:
        return ia.power(ia.magnitude(a), exponent)
    above = ia.power(np.maximum(a, 0.0), exponent)
    below = ia.negate(ia.power(np.minimum(a, 0.0), exponent))
    return np.where(np.array([a[0] < 0, a[1] <= 0]), below, above)


def _any_power(faults: list[Fault], a: Bounds, b: Bounds) -> Bounds:
    if not np.count_nonzero(a[0] <= 0):
        return ia.power(a, b)
    # A negative base has a power only at whole exponents, and then it may have either sign.
    whole = (a[0] < 0) & ia.holds_whole(b)
    exponents = np.array([np.ceil(b[0]), np.floor(b[1])])
    size = ia.power(np.minimum(a, 0.0), exponents)
    either = np.array([-size[1], size[1]])
    one_sign = np.where(exponents[0] % 2 == 1, ia.negate(size), size)
    below = np.where(exponents[0] == exponents[1], one_sign, either)
    above = ia.power(np.maximum(a, 0.0), np.where(a[1] > 0, b, np.maximum(b, 0.0)))
    never_above = (a[1] < 0) | ((a[1] == 0) & (b[1] < 0))
    rough = ((a[0] < 0) & ~(whole & (b[0] == b[1]))) | (ia.holds_zero(a) & (b[0] <= 0))
    faults.append(Fault(rough, never_above & ~whole))
    below = np.where(whole, below, above)
    return ia.hull(np.array([below, np.where(never_above, below, above)]))


def _own_power(faults: list[Fault], a: Bounds, b: Bounds) -> Bounds:
    """Near 0, plain intervals see only 0⁰ in uᵘ. But it is at least 1 + u ln u > 1 − 2√u."""
    bounds = _any_power(faults, a, b)
    least = np.minimum(1 - 1e-15 - 2 * np.sqrt(np.maximum(a[1], 0.0)), bounds[1])
    bounds[0] = np.where(a[0] > -1, np.maximum(bounds[0], least), bounds[0])
    return bounds


def _restrict(faults: list[Fault], a: Bounds, domain: Span) -> Bounds:
    """The part of each interval that lies in the domain, or the domain's nearest end."""
    beyond = np.less_equal if domain.open else np.less
    for edge, side in ((domain.low, 0), (domain.high, 1)):
        if math.isfinite(edge):
            outside = beyond(edge, a) if side else beyond(a, edge)
            if np.count_nonzero(outside):
                faults.append(Fault(outside[side], outside[1 - side]))
                a = np.minimum(a, edge) if side else np.maximum(a, edge)
    return a


def _call(name: str, faults: list[Fault], a: Bounds, *others: Bounds) -> Bounds:
    function = FUNCTIONS[name]
    bounds: Bounds
    match function.shape:
        case "pair":
            bounds = function.array(a, *others)
        case "steps":
            bounds = function.array(a)
            faults.append(Fault(bounds[0] != bounds[1]))
        case "wave":
            bounds = ia.wave(function.array, function.peak, a)
        case "branches":
            bounds = _between_poles(faults, a, math.pi / 2, function.array(a))
        case "reciprocal" if FUNCTIONS[function.of].shape == "branches":
            bounds = _between_poles(faults, a, 0.0, function.array(a[::-1]))
        case "reciprocal":
            bounds = _reciprocal(faults, _call(function.of, faults, a))
        case _ if name in _EXACT_FUNCTIONS:
            bounds = function.array(a)
        case "valley" if function.breaks:
            bounds = ia.magnitude(a)
        case _:
            bounds = _monotonic(function, _restrict(faults, a, function.domain))
    return bounds


def _between_poles(faults: list[Fault], a: Bounds, pole: float, ends: Bounds) -> Bounds:
    at_pole = ia.passes(a, pole, math.pi)
    faults.append(Fault(at_pole))
    return np.where(at_pole, ia.EVERYTHING, ia.loosen(ends))


def _monotonic(function: Function, a: Bounds) -> Bounds:
    if function.shape != "rising":
        a = ia.magnitude(a) if function.shape == "valley" else a[::-1]
    ends = function.array(a)
    if function.domain.open:  # The function has a pole at each end of an open domain.
        ends = np.where(np.isnan(ends), np.where(a == function.domain.low, -np.inf, np.inf), ends)
    bounds = ia.loosen(ends)
    if function.range.low > -math.inf:
        np.maximum(bounds, function.range.low, out=bounds)
    if function.range.high < math.inf:
        np.minimum(bounds, function.range.high, out=bounds)
    return bounds
