"""Four ways to solve an equation that need nothing but its error: prediction less target.

All but brute force assume that the error rises with m.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from solverlab.methods.base import Step

Curve: TypeAlias = Callable[[float], float]


def brute_force(error: Curve, m: float, step: float, close_enough: float) -> Iterator[Step]:
    """Add the step again and again, in the hope of landing on the answer."""
    while True:
        miss = error(m)
        yield Step(m, miss)
        if abs(miss) <= close_enough:
            return
        m += step


def jump_back(error: Curve, m: float, step: float) -> Iterator[Step]:
    """Go up one step, or down one if the prediction was too high."""
    while True:
        miss = error(m)
        yield Step(m, miss)
        m += -step if miss > 0 else step


def split_search(error: Curve, m: float, step: float, smallest_step: float) -> Iterator[Step]:
    """Go up one step. If the prediction was too high, halve the step and go down by it instead."""
    while True:
        miss = error(m)
        yield Step(m, miss, step=step)
        if step <= smallest_step:
            return
        if miss > 0:
            step /= 2
            m -= step
        else:
            m += step


def proportional(error: Curve, m: float, rate: float) -> Iterator[Step]:
    """Correct m by a fixed share of the error: a big miss, a big step.

    Near a root, each step multiplies the distance by 1 − rate × slope.
    """
    while True:
        miss = error(m)
        yield Step(m, miss)
        m -= rate * miss
