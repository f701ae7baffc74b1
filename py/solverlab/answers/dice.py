"""Seeded random arrays, without the download that numpy.random costs in a browser."""

import math
from random import Random

import numpy as np

from solverlab.floats import Array


class Dice:
    """A stream of random numbers that depends only on its seed, whatever the release of numpy."""

    def __init__(self, seed: int) -> None:
        self._bytes = Random(seed).randbytes

    def uniform(self, *shape: int) -> Array:
        """Numbers strictly between 0 and 1."""
        whole = np.frombuffer(self._bytes(4 * math.prod(shape)), "<u4").reshape(shape)
        fractions: Array = (whole + 0.5) * 2.0**-32
        return fractions

    def normal(self, *shape: int) -> Array:
        """Standard normal numbers, by the Box-Muller transform."""
        length, angle = self.uniform(2, *shape)
        bell: Array = np.sqrt(-2 * np.log(length)) * np.cos(2 * math.pi * angle)
        return bell

    def between(self, count: int, low: float, high: float) -> Array:
        """Numbers spread evenly between the limits."""
        return low + self.uniform(count) * (high - low)

    def scales(self, count: int, low: float, high: float) -> Array:
        """Numbers whose logarithms are spread evenly."""
        return np.exp(self.between(count, math.log(low), math.log(high)))

    def signs(self, count: int) -> Array:
        """Plus or minus one, leaning to plus as people's formulas do."""
        return np.where(self.uniform(count) < 0.6, 1.0, -1.0)
