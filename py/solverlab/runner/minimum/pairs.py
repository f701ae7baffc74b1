"""Points of the plane as two plain floats.

On two numbers, the cost of calling numpy far exceeds the arithmetic. An elementwise method takes
the same steps on these pairs in half the time, which lets a race keep up with a slider.
"""

from collections.abc import Callable
from math import sqrt
from typing import Any

from solverlab.methods.bounds import Bounds
from solverlab.runner.objective import FormulaObjective


class Pair(tuple[float, float]):
    """A vector with just the operators that elementwise methods use."""

    __slots__ = ()

    def __add__(self, other: Any) -> "Pair":
        x, y = self[0], self[1]
        return Pair((x + other[0], y + other[1]) if type(other) is Pair else (x + other, y + other))

    def __sub__(self, other: "Pair") -> "Pair":
        return Pair((self[0] - other[0], self[1] - other[1]))

    def __rmul__(self, factor: Any) -> "Pair":
        return Pair((factor * self[0], factor * self[1]))

    def __mul__(self, other: Any) -> "Pair":
        return Pair((self[0] * other[0], self[1] * other[1]))

    def __truediv__(self, other: Any) -> "Pair":
        x, y = self[0], self[1]
        return Pair((x / other[0], y / other[1]) if type(other) is Pair else (x / other, y / other))

    def __pow__(self, power: float) -> "Pair":
        x, y = self[0], self[1]
        return Pair((sqrt(x), sqrt(y)) if power == 0.5 else (x**power, y**power))


class PairBounds:
    """`Bounds` for pairs."""

    def __init__(self, bounds: Bounds) -> None:
        (left, bottom), (right, top) = bounds.low.tolist(), bounds.high.tolist()

        def clip(at: Pair) -> Pair:
            return Pair((min(max(at[0], left), right), min(max(at[1], bottom), top)))

        self.clip: Callable[[Pair], Pair] = clip if bounds.binding else lambda at: at


def in_pairs(problem: dict[str, Any], objective: FormulaObjective) -> dict[str, Any]:
    """The same problem of two variables, for an elementwise method to solve in pairs."""
    slopes = objective.slopes

    def gradient(at: Pair) -> Pair:
        objective.evaluations += 1
        return Pair(slopes(at[0], at[1]))

    start, bounds = Pair(problem["x"].tolist()), PairBounds(problem["bounds"])
    return problem | {"x": start, "bounds": bounds, "gradient": gradient}
