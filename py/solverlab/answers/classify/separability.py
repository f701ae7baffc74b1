"""Whether some weighted sum of the inputs puts every point on its own class's side.

The answer is exact for the numbers as they are written in decimals, however narrow the gap.
"""

import math
from collections.abc import Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from solverlab.answers.classify.cone import Vectors, direction, reach
from solverlab.answers.classify.inputs import Points, Term
from solverlab.floats import Array
from solverlab.work import Work


class Relation(Enum):
    """How two classes lie. The logistic loss has a minimum only if they overlap.

    That is the theorem of Albert and Anderson (1984).
    """

    SEPARABLE = auto()
    TOUCHING = auto()  # A boundary has no point on the wrong side, but must run through some.
    OVERLAPPING = auto()


class Separation(NamedTuple):
    """The relation, with its proof.

    For separable classes, `weights` give a boundary in x/`units[0]` and y/`units[1]`. Otherwise
    `witnesses` are a few points that cannot be separated even on their own.
    """

    relation: Relation
    witnesses: list[int]
    weights: Array | None = None
    units: tuple[float, float] = (1.0, 1.0)


def separation(points: Points, terms: Sequence[Term]) -> Work[Separation]:
    """How the classes lie, for a classifier with these inputs. There must be at least one point."""
    units = _unit(points.x), _unit(points.y)
    rounded = Points(points.x / units[0], points.y / units[1], points.sides).signed(terms)

    @cache
    def inputs(index: int) -> list[Fraction]:
        x = Fraction(repr(float(points.x[index]))) / Fraction(units[0])
        y = Fraction(repr(float(points.y[index]))) / Fraction(units[1])
        return [int(points.sides[index]) * term.at(x, y) for term in terms]

    # Gordan's theorem: no weights work just when some average of the signed inputs is zero.
    averaged = Vectors(
        np.column_stack([rounded, np.ones(len(rounded))]),
        cache(lambda index: _whole([*inputs(index), Fraction(1)])),
    )
    witnesses, wall = yield from reach(averaged, [0] * len(terms) + [1])
    if wall is not None:
        return Separation(Relation.SEPARABLE, [], direction(wall[:-1]), units)
    if len(witnesses) > len(terms):  # They surround zero, so every boundary gets one wrong.
        return Separation(Relation.OVERLAPPING, witnesses)
    # Stiemke's theorem: they overlap just when a sum with every weight above zero is zero.
    distinct = np.unique(np.column_stack(points), axis=0, return_index=True)[1].tolist()
    total = [Fraction(0)] * len(terms)
    for count, index in enumerate(distinct, 1):
        total = [part - each for part, each in zip(total, inputs(index), strict=True)]
        if count % 200 == 0:
            yield count / len(distinct)
    vectors = Vectors(rounded[distinct], lambda index: _whole(inputs(distinct[index])))
    _, wall = yield from reach(vectors, _whole(total))
    return Separation(Relation.OVERLAPPING if wall is None else Relation.TOUCHING, witnesses)


def _unit(values: Array) -> float:
    """A power of two near the largest value: dividing by it is exact, and squares stay finite."""
    return math.ldexp(0.5, math.frexp(float(np.abs(values).max()))[1])


def _whole(vector: list[Fraction]) -> list[int]:
    multiple = math.lcm(*(number.denominator for number in vector))
    return [number.numerator * (multiple // number.denominator) for number in vector]
