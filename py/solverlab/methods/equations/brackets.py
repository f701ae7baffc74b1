"""Methods that keep a root trapped between a negative error and a positive one.

They cannot lose their way. But the sign also changes across a pole or a jump, and they close in
on those just as surely.
"""

from collections.abc import Iterator
from math import ulp

from solverlab.methods.base import Step
from solverlab.methods.equations.simple import Curve


def straddle(one: float, other: float) -> bool:
    """Whether zero lies between two errors."""
    return one <= 0 <= other or other <= 0 <= one


def bisection(error: Curve, low: float, high: float) -> Iterator[Step]:
    """Try the middle of the bracket, and keep the half in which the sign changes.

    Each step gains one binary digit, whatever the curve.
    """
    low_miss, high_miss = error(low), error(high)
    while True:
        m = (low + high) / 2
        miss = error(m)
        yield Step(m, miss, bracket=(low, high))
        if miss == 0 or m in (low, high) or not straddle(low_miss, high_miss):
            return
        if straddle(low_miss, miss):
            high, high_miss = m, miss
        else:
            low, low_miss = m, miss


def chandrupatla(error: Curve, low: float, high: float) -> Iterator[Step]:
    """Bisect, but aim along a parabola when the last three points show that to be safe.

    Chandrupatla (1997). The bracket runs from a, the newest point, to b.
    """
    a, b, fa, fb, share = low, high, error(low), error(high), 0.5
    while True:
        m = a + share * (b - a)
        miss = error(m)
        yield Step(m, miss, bracket=(a, b), share=share)
        if miss == 0 or m in (a, b) or not straddle(fa, fb):
            return
        if straddle(fa, miss):  # The sign changes between a and m, so the other end goes.
            a, b, fa, fb = b, a, fb, fa
        dropped, dropped_miss = a, fa
        a, fa = m, miss
        share = aim(a, b, dropped, fa, fb, dropped_miss)
        margin = min(2 * ulp(m) / abs(b - a), 0.5)  # Never aim at an end.
        share = min(max(share, margin), 1 - margin)


def aim(a: float, b: float, c: float, fa: float, fb: float, fc: float) -> float:
    """How far from a to b the sideways parabola through three points meets zero.

    If that parabola turns back within the bracket it cannot be trusted, so this is one half.
    """
    if fc == fb:  # Both ends of the bracket were roots.
        return 0.5
    along, up = (a - b) / (c - b), (fa - fb) / (fc - fb)
    if up * up < along and (1 - up) * (1 - up) < 1 - along:
        return fa / (fb - fa) * fc / (fb - fc) + (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb)
    return 0.5
