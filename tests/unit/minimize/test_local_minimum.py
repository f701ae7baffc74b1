"""The local answer: right where there is a minimum, and truthful where there is none."""

import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
from scipy import optimize

import solverlab as sl

ROSENBROCK = "(1-x)^2 + 100(y-x^2)^2"


def local(formula, *start, **options):
    return sl.minimize(formula, start=dict(zip("xyz", start, strict=False)), **options)


@pytest.mark.parametrize(
    ("formula", "start", "sentence"),
    [
        (ROSENBROCK, (-1.5, 1), "Local minimum 0 at x = 1, y = 1."),
        ("x^4 - 3x^2 + x", (2,), "Local minimum −1.07023 at x = 1.1309."),
        ("x^4 - 3x^2 + x", (100,), "Local minimum −1.07023 at x = 1.1309."),
        ("x^4 - 3x^2 + x", (0.3,), "Local minimum −1.07023 at x = 1.1309."),
        ("sin(x)", (1.6,), "Local minimum −1 at x = 4.71239."),
        ("x^2/10 - exp(-10(x-3)^2)", (5,), "Local minimum −0.10895 at x = 2.97003."),
        ("x^3 + x^4", (1,), "Local minimum −0.105469 at x = −0.75."),
        ("x^4 + y^2", (1, 1), "Local minimum 0 at x = 0, y = 0."),
        ("x^4 - 4x^3 + 6x^2 - 4x + 1", (3,), "Local minimum 0 at x = 1."),
        ("(x+10y)^2 + (y-2z)^4 + (x-z)^4", (3, -1, 0), "Local minimum 0 at x = 0, y = 0, z = 0."),
        ("cosh(x)", (200,), "Local minimum 1 at x = 0."),
        ("(exp(-x) - 0.5)^2 + y^2", (1000, 1), "Local minimum 0 at x = 0.693147, y = 0."),
        ("x^x", (2,), "Local minimum 0.692201 at x = 0.367879."),
        ("(x - 1e9 - 0.5)^2", (1e9,), "Local minimum 0 at x = 1000000000.5."),
        ("|x| + |y|", (1, 2), "Local minimum 0 at x = 0, y = 0."),
        ("max(x, y, -x-y)", (3, 1), "Local minimum 0 at x = 0, y = 0."),
        ("100|y - x^2| + (1-x)^2", (-1.2, 1), "Local minimum 0 at x = 1, y = 1."),
        ("sqrt(x^2+y^2) + x/2 + (z-1)^2", (1, 2, 3), "Local minimum 0 at x = 0, y = 0, z = 1."),
        ("x + 1e-24/x", (1,), "Local minimum 2e−12 at x = 1e−12."),
        ("x + 1e-12/x^2", (1,), "Local minimum 0.000188988 at x = 0.000125992."),
        ("ceil(pi x) - pi x", (0.1,), "Local minimum 0 at x = 0.31831."),
        ("2|x| - x sign x", (1,), "Local minimum 0 at x = 0."),
        ("cot(x)^2", (1,), "Local minimum 0 at x = 1.5708."),
        ("|x| + (y + 0.7)^4", (0.5, 0.5), "Local minimum 0 at x = 0, y = −0.7."),
        ("x^(2/3)", (2,), "Local minimum 0 at x = 0."),
    ],
)
def test_finds_the_minimum_of_the_basin(formula, start, sentence):
    found = local(formula, *start)
    assert (found.sentence, found.outcome, found.proven) == (sentence, "converged", False)


@pytest.mark.parametrize(
    ("formula", "start", "kind", "words"),
    [
        ("x^3", (1,), "unbounded", "without limit as x decreases"),
        ("x^2 - y^2", (1, 0), "unbounded", "as y"),
        ("-ln(x)", (1,), "unbounded", "as x grows"),
        ("(y-x^2)(y-2x^2)", (0, 0), "unbounded", "without limit"),
        ("|x| - |y|", (1, 1), "unbounded", "limit as y grows"),
        ("ln(x)", (1,), "pole", "near x = 0"),
        ("tan(x)", (1,), "pole", "near x = −1.5708"),
        ("-1/(x^2+y^2)", (1, 2), "pole", "near x = 0, y = 0"),
        ("exp(x)", (1,), "asymptote", "toward 0 as x decreases"),
        ("(x+1)/x", (1,), "asymptote", "toward 1 as x grows"),
        ("(exp(x) + 3)^2 + cosh(y)", (60, 1), "asymptote", "toward 10 as x decreases"),
        ("exp(-|x|)", (1,), "asymptote", "toward 0"),
        ("x^2 + (x*y-1)^2", (1, 1), "runaway", "as y grows"),
        ("floor(x)^2 + floor(y)^2", (3.5, 2.5), "plateau", "level at 13"),
        ("-exp(-x^2)", (50,), "plateau", "level at 0"),
        ("floor(x) - x", (0.5,), "unreached", "toward −1 near x = 1"),
        ("-sin(x)/x", (1,), "unreached", "toward −1 near x = 0"),
        ("floor(x/4 + 0.5) - x/4", (-0.54,), "unreached", "toward −0.5 near x = 2"),
        ("floor(pi x) - pi x", (0.1,), "unreached", "toward −1 near x = 0.31831"),
        ("-sin(x+y)/(x+y)", (1, 0.5), "unreached", "toward −1"),
        ("(x^2+y^2)^2/(x^2+y^2)", (1, 2), "unreached", "toward 0 near x = 0, y = 0"),
        ("(cos(x + 0.7) - 1)/(x + 0.7)^2 + 3", (0.48,), "unreached", "toward 2.5 near x = −0.7"),
        ("ln(x)", (-1,), "undefined", "at x = −1"),
    ],
)
def test_says_why_there_is_no_minimum(formula, start, kind, words):
    found = local(formula, *start)
    assert found.kind == kind
    assert found.outcome != "converged"
    assert words in found.sentence


@pytest.mark.parametrize(
    ("formula", "start", "kind", "value"),
    [
        ("(x+y-2)^2", (5, 1), "valley", 0),
        ("(x^2+y^2-1)^2", (2, 1), "valley", 0),
        ("|x^2+y^2-1|", (3, 1), "valley", 0),
        ("|x-1| + |x+1|", (4,), "valley", 2),
        ("max(0, x)^2", (3,), "valley", 0),
        ("(x - 3.746 + 0.18(y + 0.7))^2", (3.879586337760911, 0.2800759013282732), "valley", 0),
        ("x + y + sqrt(4-x^2-y^2)", (1.09, -0.86), "edge", -math.sqrt(8)),
        ("sqrt(x) + (y-1)^2", (1, 3), "edge", 0),
        ("x + y + sqrt(1-x^2-y^2)", (0, 0), "edge", -math.sqrt(2)),
    ],
)
def test_names_valleys_and_edges(formula, start, kind, value):
    found = local(formula, *start)
    assert (found.kind, found.outcome) == (kind, "converged")
    assert found.value == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(
    ("formula", "start", "place", "value"),
    [
        ("sin(x)", (20.420352248333657,), "a maximum", -1),
        ("x^2 + y^4 - y^2", (0, 0), "a saddle point", -0.25),
        ("x^3 + x^4", (0,), "inflection", -27 / 256),
    ],
)
def test_a_level_start_is_named_and_left(formula, start, place, value):
    found = local(formula, *start)
    assert place in found.note
    assert found.value == pytest.approx(value)


@pytest.mark.parametrize(
    "shape", ["(X^2+Y-11)^2 + (X+Y^2-7)^2", "|X-3| + 2|Y-2|", "(X-3)^4+(Y-2)^2"]
)
def test_units_and_origin_do_not_matter(shape):
    sizes = [1e-9, 1, 1e9]
    for wide, tall, high in itertools.product(sizes, sizes, [1e-9, 1e9]):
        moved = shape.replace("X", f"(x/{wide} - 1000)").replace("Y", f"(y/{tall})")
        found = local(f"{high}*({moved}) + 1e9", 1002 * wide, tall)
        assert found.outcome == "converged"
        assert (found.at["x"] / wide - 1000, found.at["y"] / tall) == pytest.approx((3, 2))


def test_maximum():
    assert local("x exp(-x)", 3, maximize=True).sentence == "Local maximum 0.367879 at x = 1."
    assert "rises without limit" in local("x^2", 1, maximize=True).sentence


def test_a_minimum_on_a_bound_says_so():
    found = local("(x+1)^2 + (y-x-2)^2", 3, 0, bounds={"x": (0, None)})
    assert found.sentence == "Local minimum 1 at x = 0, y = 2, with x on its bound."


@pytest.mark.parametrize("seed", range(4))
def test_bounded_squares_and_absolute_errors_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    matrix, targets = rng.normal(size=(8, 4)).round(2), 3 * rng.normal(size=8).round(2)
    names = ["a", "b", "c", "d"]
    errors = [
        "+".join(f"({k})*{name}" for k, name in zip(row, names, strict=True)) + f"-({target})"
        for row, target in zip(matrix, targets, strict=True)
    ]
    options = {"start": dict.fromkeys(names, 0), "bounds": dict.fromkeys(names, (-1, 1))}
    squares = sl.minimize("+".join(f"({e})^2" for e in errors), local=True, **options)
    sizes = sl.minimize("+".join(f"abs({e})" for e in errors), local=True, **options)
    program = optimize.linprog(
        [0] * 4 + [1] * 16,
        A_eq=np.hstack([matrix, np.eye(8), -np.eye(8)]),
        b_eq=targets,
        bounds=[(-1, 1)] * 4 + [(0, None)] * 16,
    )
    least = optimize.lsq_linear(matrix, targets, (-1, 1), method="bvls")
    assert squares.value == pytest.approx(2 * least.cost, rel=1e-10)
    assert sizes.value == pytest.approx(program.fun, rel=1e-8)


def test_fifty_variables():
    chain = "+".join(f"(x{i + 1}-x{i}^2)^2 + (1-x{i})^2" for i in range(1, 50))
    found = sl.minimize(chain, start={f"x{i}": 0 for i in range(1, 51)})
    assert list(found.at.values()) == pytest.approx([1] * 50)


def test_the_local_answer_loads_no_random_numbers_and_intervals_only_at_an_edge():
    program = """
import sys
from solverlab.answers.minimize.local import local_minimum
from solverlab.formula import parse_function
from solverlab.work import finish
finish(local_minimum(parse_function("x^4 + |y|").tree, "xy", [1, 1]))
assert "solverlab.formula.interval" not in sys.modules
finish(local_minimum(parse_function("sqrt(x) + |y|").tree, "xy", [1, 1]))
assert "numpy.random" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("formula", ["x^2 y^2", "x^2 e^y", "(x - y)^2 (1 + x^2)", "(x y)^2 + 3"])
def test_a_descent_does_not_drift_along_a_level_floor(formula):
    start = {"x": 0.7, "y": 1.6}
    ball = sl.run("gradient-descent", formula, start, rate=0.02, steps=5000)
    assert sl.minimize(formula, start=start).at == pytest.approx(ball.at, abs=0.3)


@pytest.mark.parametrize("digits", [4, 8, 17])
def test_a_very_flat_minimum_is_found_again_from_its_own_answer(digits):
    start = {"x": round(10 / 11, digits) + 1e-9, "y": round(1 / 11, digits)}
    found = sl.minimize("(x + y - 1)^4 + 0.1 (x - 10y)^2", start=start)
    assert str(found) == "Local minimum 0 at x = 0.909091, y = 0.0909091."


@pytest.mark.parametrize(
    ("formula", "start", "end"),
    [
        ("x^3 - 3x", 50, 1),
        ("x - ln(x^2)", 100, 2),
        ("x - 2exp(-x^2)", 10, -0.2687),
        ("x^2/10 + sin(3x)", 20, 13.7506),
    ],
)
def test_a_long_descent_stops_in_the_first_dip(formula, start, end):
    found = sl.minimize(formula, start={"x": start})
    assert (found.outcome, found.at["x"]) == ("converged", pytest.approx(end, abs=1e-4))


@pytest.mark.parametrize(
    ("formula", "start", "end"),
    [
        ("x^3 - 1.5x + 3y^2", (13, 6.7), (0.5**0.5, 0)),
        ("x^3 + y^3 - 1.5x y", (4.9, 8), (0.5, 0.5)),
        ("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (5.9, 28.7), (3, 2)),
    ],
)
def test_a_far_start_ends_where_the_slope_itself_leads(formula, start, end):
    found = sl.minimize(formula, start=dict(zip("xy", start, strict=True)))
    assert tuple(found.at.values()) == pytest.approx(end)


@pytest.mark.parametrize(("formula", "start"), [("tanh x", -18.5), ("ln(1 + e^-x)", 36)])
def test_a_fall_within_rounding_makes_no_minimum_of_level_ground(formula, start):
    assert sl.minimize(formula, start={"x": start}).outcome != "converged"


def test_a_curve_that_rounding_levels_on_the_way_to_a_jump_has_no_minimum():
    assert sl.minimize("tanh(1/x)", start={"x": -1}).kind == "unreached"


def test_a_plunge_that_overflows_the_slope_is_a_pole():
    assert sl.minimize("e^-x + x/y", start={"x": 0, "y": 0.5}).kind == "pole"
