"""The box that a method must stay in."""

import numpy as np
from numpy.typing import ArrayLike

from solverlab.floats import Array, Mask
from solverlab.methods.base import Vector


class Bounds:
    """The least and the greatest value of each variable. Either may be infinite."""

    def __init__(self, low: ArrayLike, high: ArrayLike) -> None:
        self.low: Vector = np.array(low, dtype=float, ndmin=1)
        self.high: Vector = np.array(high, dtype=float, ndmin=1)
        self.binding = bool(np.isfinite(self.low).any() or np.isfinite(self.high).any())

    @classmethod
    def none(cls, size: int) -> "Bounds":
        """Bounds that allow every point."""
        return cls([-np.inf] * size, [np.inf] * size)

    def clip(self, x: Array) -> Array:
        """The nearest point inside."""
        return np.minimum(np.maximum(x, self.low), self.high) if self.binding else x

    def free(self, x: Vector, gradient: Vector) -> Mask:
        """Which variables can move downhill without leaving."""
        return ~((x <= self.low) & (gradient > 0) | (x >= self.high) & (gradient < 0))

    def region(self, x: Vector) -> tuple[Vector, Vector]:
        """The corners of a finite box to search: the bounds, or else a wide margin around x."""
        margin = 2 * np.maximum(abs(x), 1)
        low = np.where(np.isfinite(self.low), self.low, x - margin)
        high = np.where(np.isfinite(self.high), self.high, x + margin)
        return low, high
