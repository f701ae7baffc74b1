"""A point of the plane as two plain floats.

On two numbers, the cost of calling numpy far exceeds the arithmetic. An elementwise method takes
the same steps on pairs in under half the time, which lets a race keep up with a slider.
"""

from math import sqrt
from typing import Any


class Pair:
    """A vector with just the operators that elementwise methods use."""

    __slots__ = ("x", "y")

    def __init__(self, x: float, y: float) -> None:
        self.x, self.y = x, y

    def __add__(self, other: Any) -> "Pair":
        if type(other) is Pair:
            return Pair(self.x + other.x, self.y + other.y)
        return Pair(self.x + other, self.y + other)

    def __sub__(self, other: "Pair") -> "Pair":
        return Pair(self.x - other.x, self.y - other.y)

    def __rmul__(self, factor: float) -> "Pair":
        return Pair(factor * self.x, factor * self.y)

    def __mul__(self, other: "Pair") -> "Pair":
        return Pair(self.x * other.x, self.y * other.y)

    def __truediv__(self, other: Any) -> "Pair":
        if type(other) is Pair:
            return Pair(self.x / other.x, self.y / other.y)
        return Pair(self.x / other, self.y / other)

    def __pow__(self, power: float) -> "Pair":
        if power == 0.5:
            return Pair(sqrt(self.x), sqrt(self.y))
        return Pair(self.x**power, self.y**power)
