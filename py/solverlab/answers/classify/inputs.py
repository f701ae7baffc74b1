"""The inputs that a linear classifier is given: 1, x and y, and perhaps their products."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from solverlab.floats import Array


class Term(NamedTuple):
    """The input x^i y^j, with the name of its weight."""

    i: int
    j: int
    weight: str

    def at(self, x: Any, y: Any) -> Any:
        """Its value, for numbers or arrays."""
        return x**self.i * y**self.j


STRAIGHT = (Term(0, 0, "b"), Term(1, 0, "w1"), Term(0, 1, "w2"))
X_SQUARED, Y_SQUARED, PRODUCT = Term(2, 0, "w3"), Term(0, 2, "w4"), Term(1, 1, "w5")
CURVED = (*STRAIGHT, X_SQUARED, Y_SQUARED, PRODUCT)


class Points(NamedTuple):
    """Points in the plane. `sides` is −1 for the first class and +1 for the second."""

    x: Array
    y: Array
    sides: Array

    def signed(self, terms: Sequence[Term]) -> Array:
        """A row of inputs for each point, times its side. Right weights make every row positive."""
        return np.column_stack([self.sides * term.at(self.x, self.y) for term in terms])
