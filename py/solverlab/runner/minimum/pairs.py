"""A problem of two variables, posed in pairs of floats."""

from collections.abc import Callable
from typing import Any

from solverlab.methods.bounds import Bounds
from solverlab.runner.objective import FormulaObjective
from solverlab.runner.pair import Pair


class PairBounds:
    """`Bounds` for pairs."""

    def __init__(self, bounds: Bounds) -> None:
        (left, bottom), (right, top) = bounds.low.tolist(), bounds.high.tolist()

        def clip(at: Pair) -> Pair:
            return Pair(min(max(at.x, left), right), min(max(at.y, bottom), top))

        self.clip: Callable[[Pair], Pair] = clip if bounds.binding else lambda at: at


def in_pairs(problem: dict[str, Any], objective: FormulaObjective) -> dict[str, Any]:
    """The same problem of two variables, for an elementwise method to solve in pairs."""
    slopes = objective.slopes

    def gradient(at: Pair) -> Pair:
        objective.evaluations += 1
        across, up = slopes(at.x, at.y)
        return Pair(across, up)

    start, bounds = Pair(*problem["x"].tolist()), PairBounds(problem["bounds"])
    return problem | {"x": start, "bounds": bounds, "gradient": gradient}
