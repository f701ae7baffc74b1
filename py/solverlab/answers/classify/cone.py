"""Farkas's lemma, decided by the simplex method in whole numbers, so that nothing is rounded."""

from collections.abc import Callable, Sequence
from operator import mul
from typing import NamedTuple

import numpy as np

from solverlab.floats import Array
from solverlab.work import Work

_ROUNDING = 1e-14  # Far more than a sum of seven products of rounded numbers can lose.


class Vectors(NamedTuple):
    """Vectors as rows of floats, and a way to get any one exactly, up to a positive factor."""

    rounded: Array
    exact: Callable[[int], list[int]]


class Certificate(NamedTuple):
    """Either the vectors that add up to the target with positive weights, or else a wall.

    The wall's product is at least 0 with every vector, and under 0 with the target.
    """

    support: list[int]
    wall: list[int] | None


def reach(vectors: Vectors, target: Sequence[int]) -> Work[Certificate]:
    """Whether the target is a sum of the vectors with weights of 0 or more, with the proof."""
    size = len(target)
    # Each row holds a weight, then a row of the basis's inverse, all times the determinant. The
    # first basis is of stand-ins along the axes, whose weights the method drives to zero.
    rows = [
        [abs(goal), *((-1 if goal < 0 else 1) * (i == j) for j in range(size))]
        for i, goal in enumerate(target)
    ]
    basis: list[int | None] = [None] * size
    determinant = 1
    while True:
        stand_ins = [row for row, member in zip(rows, basis, strict=True) if member is None]
        if not any(row[0] for row in stand_ins):
            used = (member for row, member in zip(rows, basis, strict=True) if row[0])
            return Certificate(sorted(member for member in used if member is not None), None)
        _, *wall = (-sum(column) for column in zip(*stand_ins, strict=True))
        entering = yield from _behind(vectors, wall)
        if entering is None:
            return Certificate([], wall)
        vector = vectors.exact(entering)
        column = [sum(map(mul, row[1:], vector)) for row in rows]
        leaving = _leaving(rows, column)
        pivot, pivot_row = column[leaving], rows[leaving]
        # Edmonds (1967): each of these divisions comes out whole.
        rows = [
            [(a * pivot - b * entry) // determinant for a, b in zip(row, pivot_row, strict=True)]
            for row, entry in zip(rows, column, strict=True)
        ]
        rows[leaving], basis[leaving], determinant = pivot_row, entering, pivot
        yield None


def direction(wall: Sequence[int]) -> Array:
    """Whole numbers of any size as floats in proportion, the largest of size 1."""
    largest = max(map(abs, wall)) or 1
    return np.array([number / largest for number in wall])


def _behind(vectors: Vectors, wall: list[int]) -> Work[int | None]:
    """A vector on the wrong side of the wall. Floats settle all but the close cases."""
    rounded = direction(wall)
    products = vectors.rounded @ rounded
    doubt = _ROUNDING * (np.abs(vectors.rounded) @ np.abs(rounded)) + 1e-300
    worst = int(products.argmin())
    for tried, index in enumerate([worst, *np.flatnonzero(products <= doubt).tolist()], 1):
        if sum(map(mul, wall, vectors.exact(index))) < 0:
            return int(index)
        if tried % 200 == 0:
            yield None
    return None


def _leaving(rows: list[list[int]], column: list[int]) -> int:
    """The row with the least ratio. Ties go to later entries, which rules out cycling."""
    best, *others = (i for i, entry in enumerate(column) if entry > 0)
    for i in others:
        if [a * column[best] for a in rows[i]] < [a * column[i] for a in rows[best]]:
            best = i
    return best
