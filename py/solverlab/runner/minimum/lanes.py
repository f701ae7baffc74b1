"""An elementwise method on plain floats: one copy of its generator for each variable, in step.

On a few numbers, calling numpy and making each `Step` cost far more than the arithmetic. Without
them a run is several times as fast, which lets a race keep up with a slider.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from operator import pos
from types import FunctionType, SimpleNamespace
from typing import Any

from solverlab.methods.base import Method, Step, Vector
from solverlab.methods.bounds import Bounds
from solverlab.runner.objective import FormulaObjective

MOST_LANES = 6  # With more variables, arrays are as quick.


def in_lanes(
    method: Method,
    objective: FormulaObjective,
    start: Vector,
    bounds: Bounds,
    settings: Mapping[str, Any],
    *,
    with_parts: bool,
) -> Iterator[tuple[Any, ...]]:
    """For each step, every variable's value, or its own `Step` if the parts are wanted."""
    generator = method.generator
    scope = generator.__globals__ | {"np": math, "Step": Step if with_parts else _just_the_point}
    method = replace(method, generator=FunctionType(generator.__code__, scope))
    at, slopes_at = start.tolist(), objective.slopes
    yielded: list[Any] = [None] * len(at)
    slopes: tuple[float, ...] = ()

    def slope_along(index: int, following: Iterator[Any] | None) -> Callable[[float], float]:
        """A lane that asks for its slope brings the next to the same place. The last evaluates."""

        def slope(value: float) -> float:
            nonlocal slopes
            at[index] = value
            if following is None:
                objective.evaluations += 1
                slopes = slopes_at(*at)
            else:
                yielded[index + 1] = next(following)
            return slopes[index]

        return slope

    lane = None
    for index in reversed(range(len(at))):
        limits = _limits(float(bounds.low[index]), float(bounds.high[index]))
        problem = {"x": at[index], "bounds": limits, "gradient": slope_along(index, lane)}
        lane = method.begin(problem, settings)
    for yielded[0] in lane or ():
        yield tuple(yielded)


def _just_the_point(point: float, **_: float) -> float:
    return point


def _limits(low: float, high: float) -> SimpleNamespace:
    """`Bounds` for one float."""
    is_free = (low, high) == (-math.inf, math.inf)
    return SimpleNamespace(clip=pos if is_free else lambda x: min(max(x, low), high))
