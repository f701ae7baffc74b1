"""What `sl.minimize` accepts: Python functions as well as formulas, and no bad input."""

import math

import numpy as np
import pytest

import solverlab as sl


@pytest.mark.parametrize(
    "function",
    [
        lambda y, x: (1 - x) ** 2 + 100 * (y - 2 * x**2) ** 2,
        lambda a, b: (1 - a) ** 2 + 100 * (b - 2 * a**2) ** 2,
        lambda p: np.sum((p - [1, 2]) ** 2),
        lambda x, y: abs(x - 1) + 3 * abs(y - 2 * x),
    ],
)
def test_a_function_takes_names_positions_or_one_array(function):
    found = sl.minimize(function, start={"x": -1.2, "y": 1})
    assert found.sentence == "Local minimum 0 at x = 1, y = 2."


@pytest.mark.parametrize("size", [1e-9, 1e9])
def test_differences_find_their_own_scale(size):
    found = sl.minimize(lambda x: size * math.cos(x / size + 1), start={"x": 0})
    assert found.at["x"] / size == pytest.approx(math.pi - 1)


def test_a_function_is_searched_within_its_bounds_and_never_proven():
    asked = []

    def function(x):
        asked.append(x)
        return x**4 - 3 * x**2 + x

    found = sl.minimize(function, bounds={"x": (-1, 3)})
    assert (found.at, found.outcome, found.proven) == ({"x": -1}, "converged", False)
    assert -1 <= min(asked) <= max(asked) <= 3


def test_a_domain_error_means_undefined_but_a_bug_is_raised():
    assert sl.minimize(math.sqrt, start={"x": 1}).kind == "edge"
    assert sl.minimize(math.log, start={"x": 1}).kind == "pole"
    with pytest.raises(ValueError, match="invalid literal"):
        sl.minimize(lambda x: x + int("one"), start={"x": 1})


def test_the_start_may_be_left_out():
    assert sl.minimize("(x-3)^2 + y^2").at == {"x": 3, "y": 0}


@pytest.mark.parametrize(
    ("function", "options", "words"),
    [
        ("x^2 + y^2", {"start": {"x": 1}}, "no value for y"),
        ("x^2 + y^2", {"bounds": {"x": (0, 1)}}, "two bounds for y"),
        ("x^2", {"start": {"t": 1}}, "has no t"),
        ("x^2", {"start": [1]}, "by variable name"),
        ("x^2", {"start": {"x": math.nan}}, "start of x"),
        ("x^2", {"bounds": {"x": (3, -3)}}, "from low to high"),
        ("x^2", {"bounds": {"x": 3}}, "must be a pair"),
        ("x^2", {"bounds": {"x": (0, 1)}, "seed": 0.5}, "whole number"),
        ("3", {}, "no variable"),
        (3, {}, "formula in a string"),
        (lambda x: [x, x], {"start": {"x": 1}}, "one number"),
        (lambda a, b: a + b, {"start": {"x": 1}}, "must take x"),
        (sum, {"start": {f"x{i}": 0 for i in range(51)}}, "the most is 50"),
    ],
)
def test_bad_input_is_explained(function, options, words):
    with pytest.raises(sl.InputError, match=words):
        sl.minimize(function, **options)


def test_rounding_far_down_a_trough_is_not_taken_for_a_minimum():
    found = sl.minimize(lambda x, y: x + (y - x) * (y - x), start={"x": 1, "y": 2})
    assert found.outcome == "diverged"


def test_differences_across_a_kink_do_not_pass_for_a_bowl():
    found = sl.minimize(lambda x, y: abs(x) + 3 * abs(y - 2 * x), start={"x": -2.5, "y": 1.5})
    assert found.sentence == "Local minimum 0 at x = 0, y = 0."
