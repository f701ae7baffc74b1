"""Rounding, underflow and units make no minimum, and hide none."""

import math
import re

import pytest

import solverlab as sl

RASTRIGIN = "20 + x^2 + y^2 - 10cos(2 pi x) - 10cos(2 pi y)"


@pytest.mark.parametrize("hair", [1e-20, 1e-200, 5e-324])
@pytest.mark.parametrize(
    ("formula", "value"), [(RASTRIGIN, 0), ("x^2 + y^2", 0), ("cos x + cos y", -2)]
)
def test_a_start_a_hair_from_a_level_point_is_no_plateau(formula, value, hair):
    found = sl.minimize(formula, start={"x": hair, "y": hair})
    assert (found.kind, found.value) == ("minimum", value)


@pytest.mark.parametrize(
    ("formula", "start", "kind"),
    [
        ("1/(cos x - 1)", 1, "pole"),
        ("-1/(x^2 - 2x + 1)", 0, "pole"),
        ("ln(1 - cos x)", 1, "pole"),
        ("1/(1 - cos x - x^2/2)", 2, "pole"),
        ("tan(pi/2 + 2x)", 1, "pole"),
        ("ln(sigmoid(x))", 1, "runaway"),
        ("ln(1 - tanh x)", 1, "runaway"),
        ("exp(3/(x/3))", 1, "asymptote"),
        ("ln(1 + e^x) - x", 0, "asymptote"),
        ("-x ln x", 0.2, "unreached"),
        ("sqrt(0.3 - 3x)", 0, "edge"),
        ("|x - 3| + |x + 1|", 1, "valley"),
    ],
)
def test_the_kind_of_place(formula, start, kind):
    assert sl.minimize(formula, start={"x": start}).kind == kind


@pytest.mark.parametrize(
    ("formula", "x", "y"),
    [
        ("(x + y)^4 + y", 1.5, 3),
        ("(x - y)^4 - ln y", 1, 2),
        ("cosh(0.3x - y) - ln y", 1, 0.5),
        ("(x - y)^4 + e^-y", 1.5, 7),
        ("(x + 2y)^6 + tanh y", 7, 7),
        ("|x y - 1| + e^-y", 2, 2),
        ("|x| + 1/y", 0.5, 0.5),
        ("(x + y)^2 + 1/cosh y", 1, 2),
        ("relu(x + y) - y/(1 + y)", 1, 2),
        ("sqrt(1 + x^2) + (1 - sigmoid y)^2", 1, 7),
        ("tanh(x/(x + y))", 1, 2),
    ],
)
def test_a_floor_that_falls_on_unseen_has_no_minimum(formula, x, y):
    assert sl.minimize(formula, start={"x": x, "y": y}).outcome in {"diverged", "stalled"}


@pytest.mark.parametrize(
    "formula",
    [
        "x^4 + y^4 + e^(x - 100)",
        "1e20 x^2 + (y - 3)^2 + e^(-50y)",
        "ln(1 + e^(-30(x + y))) + (x + y - 2)^2",
        "(e^x - 1e-15 y)^2",
        "(1/x - 1e-10)^4 + y^2",
    ],
)
def test_a_saturated_part_that_is_not_to_blame_leaves_the_minimum(formula):
    assert sl.minimize(formula, start={"x": 1, "y": 2}).outcome == "converged"


@pytest.mark.parametrize("method", ["newton", "nelder-mead"])
@pytest.mark.parametrize("formula", ["(1 - sigmoid x)^2", "(1 - tanh x)^2"])
def test_a_run_does_not_converge_where_a_loss_rounds_to_zero(formula, method):
    assert sl.run(method, formula, start={"x": 1}).outcome == "stalled"


@pytest.mark.parametrize("power", [6, 8])
def test_a_flat_curved_valley_shows_only_right_digits(power):
    found = sl.minimize(f"100(y - sin x)^2 + (x - 1.234567)^{power}", start={"x": 3, "y": 0})
    shown = re.search(r"minimum 0 at x . ([\d.]+),", found.sentence)[1]
    assert abs(float(shown) - 1.234567) <= 10.0 ** -len(shown.partition(".")[2])


def test_the_point_named_in_a_valley_is_on_its_floor():
    sentence = sl.minimize("relu(1/x - 0.5)", start={"x": 1}).sentence
    assert float(re.search(r"x . ([\d.]+),", sentence)[1]) >= 2


def test_a_search_is_not_fooled_by_cancellation():
    bounds = {"x": (-2, 3)}
    assert sl.minimize("1/(cos x - 1)", bounds=bounds, prove=False).kind == "pole"
    found = sl.minimize("(cos x - 1)/x^2", bounds=bounds, prove=False)
    assert found.value == pytest.approx(-0.5, abs=1e-6)


def test_underflow_does_not_place_a_minimum():
    assert sl.minimize("x^100").sentence == "Local minimum 0 at x = 0."


def test_a_variable_of_large_units_is_no_asymptote():
    found = sl.minimize("(x/1e9 - 1)^6 + (y - 1)^4", start={"x": 1.001e9, "y": 1.7})
    assert (found.kind, found.at) == ("minimum", pytest.approx({"x": 1e9, "y": 1}))


def test_a_climb_that_rounding_hides_at_first_is_no_valley():
    formula = "(x/1e-9 - y/1e9)^2 + (x/1e-9 + y/1e9 - 2)^4"
    assert sl.minimize(formula, start={"x": 1e-9, "y": 1e9}).kind == "minimum"


@pytest.mark.parametrize(
    "function",
    [
        lambda x: (x - 1.234567) ** 4 + 5,
        lambda x: math.cosh(x - 1.234567) - (x - 1.234567) ** 2 / 2,
    ],
)
def test_a_flat_python_function_shows_only_right_digits(function):
    shown = sl.minimize(function, start={"x": 3}).sentence.partition("x ≈ ")[2].removesuffix(".")
    assert shown == f"{1.234567:.{len(shown) - 1}g}"


def test_with_no_start_one_is_found_where_the_function_is_defined():
    assert sl.minimize("-7 ln p - 3 ln(1 - p)").at == pytest.approx({"p": 0.7})


def test_entropy_is_proven_up_to_its_edge():
    assert sl.minimize("x ln x", bounds={"x": (0, 1)}).proven
