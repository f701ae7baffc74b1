"""The record of a descent, and what is known of the point where it stopped."""

from typing import NamedTuple

import numpy as np

from solverlab.answers.minimize.terrain import Box, Terrain
from solverlab.floats import EPSILON, Array


class Path:
    """The points of a descent so far, and their values."""

    def __init__(
        self, terrain: Terrain, box: Box, start: Array, scale: Array | None = None
    ) -> None:
        self.terrain, self.box = terrain, box
        # A length that is typical of each variable, if the work that chose the start knows one.
        self.scale = scale
        # Whether that was a search of the whole box, which leaves no level ground unexplored.
        self.searched = False
        self.points = [start]
        self.values = [terrain.value(start)]

    @classmethod
    def after_search(cls, terrain: Terrain, box: Box, start: Array) -> "Path":
        """A path from the best point that a search of the box found."""
        path = cls(terrain, box, start, box.high / 100 - box.low / 100)
        path.searched = True
        return path

    @property
    def x(self) -> Array:
        """The latest point."""
        return self.points[-1]

    @property
    def value(self) -> float:
        """The latest value."""
        return self.values[-1]

    @property
    def travel(self) -> Array:
        """How far each variable is from its start."""
        travel: Array = np.abs(self.x - self.points[0])
        return travel if self.scale is None else travel + self.scale

    @property
    def fall(self) -> float:
        """How far the value is below that at the start."""
        return self.values[0] - self.value

    @property
    def units(self) -> Array:
        """A length that is typical of each variable, for want of a better: how far it has gone."""
        travel = np.maximum(np.ptp(self.points, axis=0), self.travel)
        if self.scale is None and self.fall <= 4 * EPSILON * abs(self.value):
            travel *= 0  # A move that the values cannot see says nothing of the scale.
        guess = np.minimum(travel.max() or 1.0, self.box.high - self.box.low)
        units: Array = np.where(travel > 1e3 * EPSILON * np.abs(self.x), travel, guess)
        return np.maximum(units, 1e6 * EPSILON * np.abs(self.x) + 1e-200)

    @property
    def escaped(self) -> bool:
        """Whether the point or its value is near the end of the floating-point numbers."""
        return self.value < -1e290 or max(map(abs, self.x.tolist())) > 1e100

    def move(self, x: Array, value: float) -> None:
        """Go on to another point."""
        self.points.append(x)
        self.values.append(value)

    def go_back(self, index: int) -> None:
        """Forget the points after this one."""
        del self.points[index + 1 :], self.values[index + 1 :]


class Rest(NamedTuple):
    """What the derivatives say of the point where a descent stopped."""

    # The slope is zero and the curvature clearly positive, bounds aside.
    firm: bool
    # The size in each variable of the step that Newton's method would still take.
    error: Array
    # The principal axes as rows, the softest first.
    axes: Array
    # How far the value may be above the minimum, rounding aside.
    slack: float = 0.0
