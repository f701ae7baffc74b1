"""Derivatives are right, short, and worked rule by rule."""

import math
import random

import numpy as np
import pytest
import sympy

import solverlab as sl
from harness.exercises import TEXTBOOK, WRAPPERS, nested
from harness.formulas import X, exact_value, formula
from solverlab.formula import parse_expression
from solverlab.formula.derivative import derivative
from solverlab.formula.numeric import array_function
from solverlab.formula.tree import size


@pytest.mark.parametrize(
    ("function", "slope"),
    {
        "7": "0",
        "x": "1",
        "e^x": "exp(x)",
        "x^2": "2*x",
        "1/x": "-1/x^2",
        "ln x": "1/x",
        "x + 2y": "1",
        "x^2 + 2xy + y^2": "2*x + 2*y",
        "1/e^x": "-exp(-x)",
        "x^n": "n*x^(n - 1)",
        "x^x": "x^x*(ln(x) + 1)",
        "0.3x^2": "0.6*x",
        "x|x|": "2*abs(x)",
        "ln|x|": "1/x",
        "sqrt(x^2)": "x/abs(x)",
        "ln(sin x)": "cot(x)",
        "sin^2 x + cos^2 x": "0",
        "x/(1 + x^2)": "(1 - x^2)/(x^2 + 1)^2",
        "ln(x + sqrt(x^2 + 1))": "1/sqrt(x^2 + 1)",
        "sigmoid(x)": "sigmoid(x)*(1 - sigmoid(x))",
        "x(x - 1)^3": "(x - 1)^2*(4*x - 1)",
        "e^(3 ln x)": "3*x^2",
        "cos(asin x)": "-x/sqrt(1 - x^2)",
        "sin(asin x)": "1",
        "9^9^9^9 x": "9^(9^(9^9))",
    }.items(),
)
def test_written_as_a_textbook_would(function, slope):
    assert sl.differentiate(function, "x").formula == slope


def test_partial_and_higher_derivatives():
    assert sl.differentiate("x + 2y", "y").formula == "2"
    assert sl.differentiate("x^3 y^2", ["x", "y"]).formula == "6*x^2*y"
    assert sl.differentiate("x e^x", order=10).formula == "exp(x)*(x + 10)"
    square = sl.differentiate("x^2 + 2xy + y^2")
    assert square.held == ("y",)
    assert square.gradient(x=1, y=1) == {"x": 4, "y": 4}
    assert square.gradient(x=10, y=-20) == {"x": -20, "y": -20}
    assert any("$y$ is held constant" in step.explanation for step in square.steps)


def test_the_chain_rule_shows_its_inner_outer_and_product():
    result = sl.differentiate("1/e^x", "x")
    chain, outer, inner, product = result.steps
    assert chain.rule == "Chain rule"
    assert "u = e^{x}" in chain.explanation
    assert r"\frac{1}{u}" in chain.explanation
    assert (outer.sides[-1], inner.sides[-1]) == (r"-\frac{1}{u^{2}}", "e^{x}")
    assert product.sides[1] == r"\left(-\frac{1}{u^{2}}\right) \cdot e^{x}"
    assert product.sides[-1] == "-e^{-x}"
    assert result.at(x=1) == pytest.approx(-1 / math.e)


def test_the_inner_letter_is_not_one_of_the_formula():
    assert "$v = " in sl.differentiate("sin(u x)").steps[0].explanation


def test_agreement_with_sympy():
    rng, compared = random.Random(4), 0
    for _ in range(120):
        (typed, exact), x, y = formula(rng), rng.uniform(-2, 2), rng.uniform(-2, 2)
        true = exact_value(exact.diff(X), x, y)
        if true is not None and math.isfinite(sl.evaluate(typed, x=x, y=y)):
            ours = sl.evaluate(sl.differentiate(typed, "x").formula, x=x, y=y)
            assert ours == pytest.approx(true, rel=1e-7, abs=1e-9), typed
            compared += 1
    assert compared > 60


FORMS = [
    *[
        "(#)*(#)",
        "(#)/(#)",
        "# + #",
        "# - (#)",
        "(#)^2",
        "(#)^3",
        "(#)^-2",
        "-(#)",
        "2(#)",
        "(#)/4",
    ],
    *["sqrt(#)", "cbrt(#)", "(#)^(2/3)", "(#)^(3/2)", "(#)^(-1/4)", "(#)^n", "(#)^(n+1)", "2^(#)"],
    *["abs(#)", "sign(#)", "max(#, #)", "exp(#)", "ln(#)", "sigmoid(#)", "sin(#)", "cos(#)"],
    *["tan(#)", "sec(#)"],
]


def awkward_formula(rng, depth):
    """Roots, powers and signs of things that may be negative, with many repeated parts."""
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["x", "x", "x", "y", "1-x", "x-1", "2"])
    form = rng.choice(FORMS[:4] if rng.random() < 0.35 else FORMS)
    first, *rest = form.split("#")
    return first + "".join(awkward_formula(rng, depth - 1) + piece for piece in rest)


def simplification_faults(typed):
    tree, rng = parse_expression(typed).tree, np.random.default_rng(0)
    trees = [tree, derivative(tree, "x"), sl.differentiate(typed, "x").tree]
    values = array_function(trees, "xyn")(*rng.uniform(-2.5, 2.5, (2, 12)), rng.integers(1, 4, 12))
    height, plain, simplified = values
    ordinary = (abs(height) < 1e6) & (abs(plain) < 1e6)
    return np.count_nonzero(ordinary & ~np.isclose(plain, simplified, rtol=1e-6, atol=1e-7))


def test_simplifying_keeps_every_value():
    rng = random.Random(5)
    formulas = [awkward_formula(rng, 3) for _ in range(600)]
    assert [typed for typed in formulas if simplification_faults(typed)] == []


def test_textbook_exercises_are_right_and_no_longer_than_sympy_writes_them():
    ours = theirs = 0
    for typed in TEXTBOOK:
        result, true = sl.differentiate(typed), sympy.sympify(typed).diff(X)
        assert result.check(str(true).replace("log", "ln")).correct, typed
        ours += sympy.count_ops(sympy.sympify(result.formula))
        theirs += min(map(sympy.count_ops, (true, sympy.simplify(true))))
    assert ours <= 1.2 * theirs


@pytest.mark.parametrize("wrappers", [WRAPPERS, *([wrapper] for wrapper in WRAPPERS)])
def test_thirty_nested_functions_do_not_blow_up(wrappers):
    typed = nested(30, wrappers)
    result, tree = sl.differentiate(typed), parse_expression(typed).tree
    assert size(result.tree) < 40 * size(tree)
    assert len(result.steps) < 30 * 10
    assert result.at(x=0.3) == pytest.approx(array_function(derivative(tree, "x"), "x")(0.3))


def test_the_deepest_formula_allowed():
    assert len(sl.differentiate("sin(" * 200 + "x" + ")" * 200).steps) == 3 * 199 + 1


def test_bad_requests():
    with pytest.raises(sl.InputError, match="order"):
        sl.differentiate("x", order=0)
    with pytest.raises(sl.InputError, match="too long"):
        sl.differentiate("".join(f"(x+{k})" for k in range(1000)))
    with pytest.raises(sl.InputError, match="value for y"):
        sl.differentiate("xy").at(x=1)


def test_the_variable_is_found_at_the_start_of_a_pair_of_letters():
    assert sl.differentiate("uv", "u").formula == "v"
    assert sl.differentiate("uu + u", "u").formula == "1"
    assert sl.differentiate("vo + `uv` + u", ["u"]).formula == "1"


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("e^(V/0.026)", "exp(V/0.026)/0.026"),
        ("x/(2*0.37^2)", "0.5/0.1369"),
        ("x/0.3", "10/3"),
    ],
)
def test_a_decimal_that_was_divided_by_stays_as_typed(typed, written):
    assert sl.differentiate(typed).formula == written
