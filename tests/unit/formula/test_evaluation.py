"""Values, derivatives and printed forms agree with SymPy and with each other."""

import itertools
import math
import random
import re

import numpy as np
import pytest

import solverlab as sl
from harness.formulas import X, Y, exact_value, formula
from solverlab.formula import parse_expression, parse_function
from solverlab.formula.derivative import derivative, gradient, hessian
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.numeric import array_function, scalar_function
from solverlab.formula.text import python_name, python_source, text
from solverlab.formula.tree import name, walk
from solverlab.formula.typeset import latex, name_latex

CALLS = [f"{word}({'x, y' if FUNCTIONS[word].arity == 2 else 'x'})" for word in FUNCTIONS]
POWERS = [
    f"x^({exponent})"
    for exponent in ["y", "0", "2", "3", "4", "7", "-1", "-2", "1/2", "1/3", "-2/3", "3/5", "-2/5"]
]
OPERATIONS = [*CALLS, *POWERS, "x/y", "1^x", "0^x", "2^x", "e^x", "0*x", "x - y"]
EDGES = [
    0.0,
    1.0,
    -1.0,
    0.5,
    -2.5,
    3.0,
    800.0,
    -800.0,
    1e300,
    1e-300,
    math.inf,
    -math.inf,
    math.nan,
]


def read(typed):
    return parse_expression(typed).tree


def test_values_and_derivatives_agree_with_sympy():
    rng, compared = random.Random(2), 0
    for _ in range(100):
        typed, exact = formula(rng)
        tree, point = read(typed), (rng.uniform(0.2, 1.5), rng.uniform(0.2, 1.5))
        trees = [tree, *gradient(tree, "xy"), hessian(tree, "xy")[1][0]]
        ours = scalar_function(trees, "xy")(*point)
        if not math.isfinite(ours[0]):
            continue
        wanted = [exact, exact.diff(X), exact.diff(Y), exact.diff(X).diff(Y)]
        for value, expression in zip(ours, wanted, strict=True):
            if (true := exact_value(expression, *point)) is not None:
                assert value == pytest.approx(true, rel=1e-7, abs=1e-9), typed
                compared += 1
    assert compared > 280


@pytest.mark.parametrize("typed", OPERATIONS)
def test_floats_and_arrays_agree_and_nothing_swallows_undefined(typed):
    tree, points = read(typed), list(itertools.product(EDGES, EDGES))
    singly = [scalar_function(tree, "xy")(*point) for point in points]
    together = array_function(tree, "xy")(*np.transpose(points))
    np.testing.assert_allclose(singly, together, rtol=1e-14)
    for (x, y), value in zip(points, singly, strict=True):
        if math.isnan(x) or (math.isnan(y) and "y" in typed):
            assert math.isnan(value)


@pytest.mark.parametrize("typed", OPERATIONS)
def test_slopes_and_python_source(typed):
    tree = read(typed)
    f, slope = (array_function(part, "xy") for part in (tree, derivative(tree, "x")))
    x, y = np.array([-2.3, -0.6, 0.3, 0.8, 1.7]), 0.4
    defined = np.isfinite(f(x, y))
    estimate = (f(x + 1e-6, y) - f(x - 1e-6, y)) / 2e-6
    np.testing.assert_allclose(slope(x, y)[defined], estimate[defined], rtol=1e-6, atol=1e-8)
    exported = eval(python_source(tree), {"np": np, "x": x[defined], "y": y})  # noqa: S307
    np.testing.assert_allclose(exported, f(x, y)[defined], rtol=1e-13)


@pytest.mark.parametrize(
    "typed", ["1/(1/x)", "exp(ln x)", "sqrt(x - 1)^0", "min(1/x, 1)", "0 ln x", "atan(x^-1)"]
)
def test_undefined_parts_make_the_whole_undefined(typed):
    assert math.isnan(sl.evaluate(typed, x=0))
    assert np.isnan(sl.evaluate(typed, x=np.zeros(2))).all()


def test_one_undefined_result_spares_the_others():
    assert scalar_function([read("1/x"), read("x + 1")], "x")(0)[1] == 1


def test_a_power_law_has_a_slope_in_its_exponent_at_zero():
    slope = scalar_function(derivative(read("x^b"), "b"), "xb")
    assert (slope(0, 1.5), slope(2, 1)) == (0, 2 * math.log(2))


def test_results_have_the_full_shape_and_are_not_the_input():
    x = np.arange(3.0)
    same, constant = array_function([read("x"), read("2")], "xy")(x, np.zeros((2, 1)))
    assert same.shape == constant.shape == (2, 3)
    assert not np.shares_memory(array_function(read("x"), "x")(x), x)


@pytest.mark.parametrize("write", [text, latex])
def test_printed_forms_read_back(write):
    rng = random.Random(3)
    trees = [read(typed) for typed in OPERATIONS] + [read(formula(rng)[0]) for _ in range(150)]
    for tree in [*trees, *(derivative(tree, "x") for tree in trees[: len(OPERATIONS)])]:
        again = read(write(tree))
        values = array_function([tree, again], "xy")([-0.7, 0.3, 1.9], 0.6)
        np.testing.assert_allclose(*values, rtol=1e-9, atol=1e-12, err_msg=write(tree))


@pytest.mark.parametrize("word", ["mx", "e", "max", "a b", "50%", r"\href{x}", "$^~_", "lambda"])
def test_any_name_stays_a_name(word):
    assert read(text(name(word))) is name(word)
    assert python_name(word).isidentifier()
    inside = re.fullmatch(r"\\text\{(.*)\}", name_latex(word))
    unescaped = re.sub(r"\\text[a-z]+\{\}|\\[#$%&_{}]", "", inside[1] if inside else "")
    assert not re.search(r"[\\#$%&_{}^~]", unescaped)


@pytest.mark.parametrize(
    "typed",
    [
        "sin(1 - 2*" * 200 + "x" + "^2/3)" * 200,
        "x" + "^x" * 200,
        "+".join(f"{index}x" for index in range(1800)),
        "*".join(["x"] * 3000),
        "round(" * 200 + "x" + ")" * 200,
    ],
    ids=["nested", "tower", "sum", "product", "round"],
)
def test_everything_works_at_the_limits(typed):
    tree = read(typed)
    slope = derivative(tree, "x")
    trees = [tree, slope, derivative(slope, "x")]
    assert len(list(walk(*trees))) < 20 * len(typed)
    singly = scalar_function(trees, "x")(1.0)
    assert np.isfinite(singly).all()
    np.testing.assert_allclose(singly, array_function(trees, "x")(1.0))
    assert all(0 < len(write(tree)) < 12 * len(typed) for write in (latex, text, python_source))


def test_fifty_variables_stay_small():
    cosines = "*".join(f"cos(x{index}/{index + 1})" for index in range(50))
    function = parse_function(f"1 - {cosines}")
    entries = sum(hessian(function.tree, function.names), ())
    assert len(list(walk(*entries))) < 10 * 50**2
    at_zero = np.reshape(scalar_function(entries, function.names)(*[0] * 50), (50, 50))
    np.testing.assert_allclose(at_zero, np.diag(1 / np.arange(1, 51) ** 2))


def test_a_name_of_two_words_has_no_subscript():
    assert name_latex("Reaction_time") == r"\text{Reaction\_time}"
    assert name_latex("t_half") == r"t_{\mathrm{half}}"
