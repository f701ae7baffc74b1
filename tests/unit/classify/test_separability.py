"""The separability test against linear programming, and on gaps too fine for floating point."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from solverlab.answers.classify.inputs import CURVED, PRODUCT, STRAIGHT, X_SQUARED, Points
from solverlab.answers.classify.separability import Relation, separation
from solverlab.work import finish


def points_of(rows):
    return Points(*np.array(rows, dtype=float).T)


def relation(rows, terms=STRAIGHT):
    return finish(separation(points_of(rows), terms)).relation


def by_linear_programming(signed):
    free = {"A_ub": -signed, "bounds": (None, None)}
    if linprog(np.zeros(signed.shape[1]), b_ub=-np.ones(len(signed)), **free).status == 0:
        return Relation.SEPARABLE
    widest = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    return Relation.TOUCHING if widest.fun < -1e-7 else Relation.OVERLAPPING


ON_A_GRID = st.tuples(st.integers(-2, 2), st.integers(-2, 2), st.sampled_from([-1, 1]))


@settings(max_examples=300)
@given(
    st.lists(ON_A_GRID, min_size=1, max_size=14),
    st.sampled_from([STRAIGHT, (*STRAIGHT, PRODUCT), (*STRAIGHT, X_SQUARED), CURVED]),
)
def test_agrees_with_linear_programming_and_proves_it(rows, terms):
    points = points_of(rows)
    found, signed = finish(separation(points, terms)), points.signed(terms)
    assert found.relation is by_linear_programming(signed)
    if found.relation is Relation.SEPARABLE:
        scaled = Points(points.x / found.units[0], points.y / found.units[1], points.sides)
        assert (scaled.signed(terms) @ found.weights > 0).all()
    else:
        assert by_linear_programming(signed[found.witnesses]) is not Relation.SEPARABLE


@pytest.mark.parametrize(
    ("height", "expected"),
    [
        (0.3000000000000001, Relation.SEPARABLE),
        (0.3, Relation.TOUCHING),
        (0.2999999999999999, Relation.OVERLAPPING),
    ],
)
def test_the_last_digit_decides(height, expected):
    assert relation([(0, 0.1, -1), (0.3, 0.7, -1), (1, 0, -1), (0.1, height, 1)]) is expected


@pytest.mark.parametrize(("size", "shift"), [(1, 0), (1e-200, 0), (1e200, 0), (1, 1e12)])
def test_xor_needs_the_product_in_any_units(size, shift):
    corners = [(shift + size * x, size * y, x * y) for x in (-1, 1) for y in (-1, 1)]
    assert relation(corners) is Relation.OVERLAPPING
    assert relation(corners, (*STRAIGHT, PRODUCT)) is Relation.SEPARABLE


def test_one_stray_among_many_points_is_found():
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    sides = np.sign(x + 2 * y)
    assert finish(separation(Points(x, y, sides), STRAIGHT)).relation is Relation.SEPARABLE
    stray = int(np.abs(x + 2 * y - 0.1).argmin())
    sides[stray] = -1
    assert stray in finish(separation(Points(x, y, sides), STRAIGHT)).witnesses
