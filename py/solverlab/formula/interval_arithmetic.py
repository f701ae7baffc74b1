"""Arithmetic on batches of intervals, rounded outward.

A batch is one array of shape (2, n), lows above highs, so that one numpy call serves both ends.
A low is never +inf, a high is never -inf, and neither is nan. Callers silence numpy's warnings.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from solverlab.floats import Array, Mask

Bounds: TypeAlias = Array
Curve: TypeAlias = Callable[[Bounds], Bounds]

# All that is assumed of the math library: exp, sin, pow and the rest err by less than this
# fraction of their result, which is 4 to 8 units in the last place.
LIBRARY_ERROR = 2.0**-50

EVERYTHING: Bounds = np.array([[-np.inf], [np.inf]])
_SLACK = np.array([[-LIBRARY_ERROR], [LIBRARY_ERROR]])


def enclose(number: Fraction) -> Bounds:
    """The narrowest interval of floats around an exact number."""
    try:
        nearest = float(number)
    except OverflowError:
        nearest, excess = (math.inf, 1) if number > 0 else (-math.inf, -1)
    else:
        top, bottom = nearest.as_integer_ratio()
        excess = top * number.denominator - number.numerator * bottom
    low = nearest if excess <= 0 else math.nextafter(nearest, -math.inf)
    high = nearest if excess >= 0 else math.nextafter(nearest, math.inf)
    return np.array([[low], [high]])


def outward(rounded: Bounds) -> Bounds:
    """Sure bounds from correctly rounded ones, as + − × ÷ give."""
    return np.nextafter(rounded, EVERYTHING)


def loosen(approximate: Bounds) -> Bounds:
    """Sure bounds from ones that the math library computed."""
    bounds = outward(approximate)
    bounds += np.abs(bounds) * _SLACK
    return bounds


def _outward_but_zero(rounded: Bounds) -> Bounds:
    """For operations that cannot underflow, where a zero is exact and may be a domain's edge."""
    np.nextafter(rounded, EVERYTHING, out=rounded, where=rounded.astype(bool))
    return rounded


def add(a: Bounds, b: Bounds) -> Bounds:
    """a + b."""
    return _outward_but_zero(a + b)


def negate(a: Bounds) -> Bounds:
    """−a."""
    return -a[::-1]


def scale(factor: float, a: Bounds) -> Bounds:
    """a times an exact, nonzero float."""
    product = factor * (a if factor > 0 else a[::-1])
    return _outward_but_zero(product) if abs(factor) >= 1 else outward(product)


def multiply(a: Bounds, b: Bounds) -> Bounds:
    """a × b."""
    corners = a[:, None] * b
    corners[np.isnan(corners)] = 0.0  # An infinite bound stands for finite numbers, so 0 × ∞ = 0.
    return outward(hull(corners))


def hull(corners: Bounds) -> Bounds:
    """The least and greatest of a (2, 2, n) array of values at the corners of boxes."""
    rows = corners.reshape(4, corners.shape[2])
    bounds = np.empty((2, rows.shape[1]))
    np.minimum.reduce(rows, out=bounds[0])
    np.maximum.reduce(rows, out=bounds[1])
    return bounds


def holds_zero(a: Bounds) -> Mask:
    """Which intervals contain zero."""
    inside: Mask = (a[0] <= 0.0) & (a[1] >= 0.0)
    return inside


def holds_whole(a: Bounds) -> Mask:
    """Which intervals contain a whole number."""
    inside: Mask = np.ceil(a[0]) <= a[1]
    return inside


def reciprocal(a: Bounds, at_zero: Mask) -> Bounds:
    """1/a over the nonzero numbers in a, given which intervals hold zero."""
    bounds = outward(1.0 / a[::-1])
    if np.count_nonzero(at_zero):
        bounds[0, at_zero & ((a[0] < 0.0) | (a[1] == 0.0))] = -np.inf
        bounds[1, at_zero & ((a[1] > 0.0) | (a[0] == 0.0))] = np.inf
    return bounds


def magnitude(a: Bounds) -> Bounds:
    """|a|, which is exact."""
    low, high, mirrored = a[0], a[1], -a
    bounds = np.empty_like(a)
    np.maximum(np.maximum(low, mirrored[1]), 0.0, out=bounds[0])
    np.maximum(high, mirrored[0], out=bounds[1])
    return bounds


def power(a: Bounds, exponent: Bounds) -> Bounds:
    """a ** exponent, for a ≥ 0. It is monotonic in each, so its extremes are at corners."""
    return np.maximum(loosen(hull(np.abs(a)[:, None] ** exponent)), 0.0)


def whole_power(a: Bounds, exponent: int) -> Bounds:
    """a ** exponent, for a positive exponent that a float holds exactly."""
    if exponent % 2:
        return loosen(a ** float(exponent))
    size = magnitude(a)
    return np.maximum(outward(size * size) if exponent == 2 else loosen(size ** float(exponent)), 0)


def passes(a: Bounds, phase: float, period: float) -> Mask:
    """Which intervals may contain phase + k × period, for some whole k."""
    turns = (a - phase) / period
    turns += (np.abs(turns) + 1.0) * _SLACK  # Covers three roundings, and those of π itself.
    return holds_whole(turns)


def wave(curve: Curve, crest: float, a: Bounds) -> Bounds:
    """The range of sin or cos, which peaks at `crest` and then every 2π."""
    ends = curve(a)
    bounds = np.empty_like(a)
    np.minimum(ends[0], ends[1], out=bounds[0])
    np.maximum(ends[0], ends[1], out=bounds[1])
    bounds = loosen(bounds)
    bounds[0][passes(a, crest - math.pi, math.tau)] = -1.0
    bounds[1][passes(a, crest, math.tau)] = 1.0
    return np.minimum(np.maximum(bounds, -1.0), 1.0)
