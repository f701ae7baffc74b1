"""Seeded random arrays, without the download that numpy.random costs in a browser."""

import math
from random import Random

import numpy as np

from solverlab.answers.minimize.objective import Array


class Dice:
    """A stream of random numbers that depends only on its seed."""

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
