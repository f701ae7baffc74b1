"""Descent on a few rows of data at a time, as neural networks are trained."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from solverlab.methods import arrows, explanations
from solverlab.methods.base import SEED, Method, Moment, Step, Vector
from solverlab.notation import count
from solverlab.settings import Number


def mini_batch_descent(
    gradient_on: Callable[[Vector, Any], Vector],
    rows: int,
    x: Vector,
    rng: "np.random.Generator",
    rate: float,
    batch_size: float,
    growth: float,
) -> Iterator[Step]:
    """Step down the slope of a few random rows, taking ever more so that the noise dies away."""
    every = np.arange(rows)
    while True:
        batch_size = min(batch_size, rows)
        chosen = rng.choice(rows, int(batch_size), replace=False) if batch_size < rows else every
        g = gradient_on(x, chosen)
        yield Step(x, gradient=g, rows=len(chosen))
        x = x - rate * g
        batch_size *= 1 + growth


def _explain(moment: Moment) -> list[str]:
    rule, *numbers = explanations.gradient_descent(moment)
    rows = count(moment.step.parts["rows"], "random row")
    return [rf"{rule} \quad \text{{on {rows}}}", *numbers]


MINI_BATCH = Method(
    "mini-batch",
    "Mini-batch descent",
    mini_batch_descent,
    (
        Number("rate", "Rate", 0.01, slider=(1e-5, 10), limits=(0, 1e300), log=True),
        Number("batch-size", "First batch", 5, slider=(1, 50), limits=(1, 1e6), whole=True),
        Number("growth", "Growth", 0.01, slider=(0, 0.05), limits=(0, 1)),
        SEED,
    ),
    color=2,
    marker=4,
    explain=_explain,
    arrows=arrows.downhill,
    summary="Steps downhill as a few random rows see it: cheap, but noisy until the batch grows.",
)
