"""Methods that stand a straight line in for the curve, and jump to where the line meets zero."""

from collections.abc import Iterator

from solverlab.methods.base import Step
from solverlab.methods.equations.simple import Curve


def newton(error: Curve, slope: Curve, m: float) -> Iterator[Step]:
    """Follow the tangent to where it meets zero.

    Near a simple root the correct digits double at each step: the order is 2.
    """
    while True:
        miss, tilt = error(m), slope(m)
        yield Step(m, miss, slope=tilt)
        m -= miss / tilt


def secant(error: Curve, m: float, spacing: float) -> Iterator[Step]:
    """Follow the line through the last two points to where it meets zero.

    It needs no derivative, and its order is the golden ratio, 1.618.
    """
    last, last_miss = m + spacing, error(m + spacing)
    while True:
        miss = error(m)
        yield Step(m, miss, last=last, last_miss=last_miss)
        tilt = (miss - last_miss) / (m - last)
        last, last_miss = m, miss
        m -= miss / tilt
