"""What is said of a function, and of a reader's answer, is true."""

import math
import random

import pytest

import solverlab as sl
from harness.formulas import formula
from solverlab.formula import parse_expression
from solverlab.formula.derivative import derivative
from solverlab.formula.text import text


@pytest.mark.parametrize(
    ("function", "places"),
    {
        "|x|": {0: "corner"},
        "|x - 100|": {100: "corner"},
        "|x^2 - 2|": {-math.sqrt(2): "corner", math.sqrt(2): "corner"},
        "max(x, x^2)": {0: "corner", 1: "corner"},
        "sqrt(x^2 - 2x + 1)": {1: "corner"},
        "sign(x)": {0: "jump"},
        "x^2/x": {0: "undefined"},
        "x^(1/3)": {0: "vertical"},
        "|x|^0.99": {0: "vertical"},
        "sqrt(x)": {0: "end"},
        "asin x": {-1: "end", 1: "end"},
        **{
            key: {} for key in ["x|x|", "|x|^1.01", "relu(x)^2", "cos|x|", "sqrt(x^4)", "cbrt(x)^3"]
        },
        **{key: {} for key in ["sqrt(x^2 + 1e-20)", "floor(x) sin(pi x)^2", "1/(1 + e^-x)"]},
    }.items(),
)
def test_where_there_is_no_derivative(function, places):
    result = sl.differentiate(function)
    found = result.smoothness()
    assert found.complete
    assert {place.x: place.kind for place in found.places} == places
    assert all(math.isnan(result.at(x=x)) for x in places)


def test_places_that_repeat():
    for function, kind in [("tan x", "undefined"), ("asin(sin x)", "corner")]:
        places = sl.differentiate(function).smoothness((0, 5)).places
        assert [(p.x, p.kind) for p in places] == [(math.pi / 2, kind), (3 * math.pi / 2, kind)]


def test_sentences():
    assert sl.differentiate("|x|").smoothness().sentence() == (
        "No derivative at x = 0, where f has a corner, with slope −1 on the left and 1 on the "
        "right. The derivative exists everywhere else."
    )
    assert "undefined for x ≤ 0" in sl.differentiate("ln x").smoothness().sentence()
    assert "x = π/2 and 3π/2," in sl.differentiate("tan x").smoothness((0, 5)).sentence()
    assert "may be other" in sl.differentiate("|sin(1/x)|").smoothness().sentence()


def test_values_where_the_formula_would_mislead():
    assert sl.differentiate("x|x|").at(x=0) == 0
    assert sl.differentiate("x sign(x)^2").at(x=0) == 1
    assert math.isnan(sl.differentiate("x|x|", order=2).at(x=0))
    assert math.isnan(sl.differentiate("ln x").at(x=-1))
    assert sl.differentiate("|xy|").gradient(x=0, y=0) == {"x": 0, "y": 0}


@pytest.mark.parametrize(
    ("function", "linear"),
    [
        *((f, True) for f in ["2x + 3", "5", "x + 2y", "(x+1)^2 - x^2", "relu(x) - relu(-x)"]),
        *((f, False) for f in ["x^2", "xy", "|x|", "floor(x)", "x^2/x", "x + relu(x - 500)"]),
        ("x + 1e-9 x^3", False),
    ],
)
def test_linear(function, linear):
    assert sl.differentiate(function).linear is linear


@pytest.mark.parametrize(
    ("function", "answer"),
    [
        ("1/e^x", "-e^x/(e^x)^2"),
        ("1/e^x", "f'(x) = sinh x - cosh x"),
        ("sin^2 x", "dy/dx = SIN(2X)"),
        ("|x|", "x/|x|"),
        ("ln x", "1/|x|"),
        ("(x - 1)^7", "7x^6 - 42x^5 + 105x^4 - 140x^3 + 105x^2 - 42x + 7"),
        ("sqrt(1 - (x - 100)^2)", "(100 - x)/sqrt(1 - (x - 100)^2)"),
        ("5", "sin^2 x + cos^2 x - 1"),
        ("x^2 y", "2yx"),
    ],
)
def test_right_answers_are_accepted(function, answer):
    assert sl.differentiate(function).check(answer).correct is True


@pytest.mark.parametrize(
    ("function", "answer"),
    [
        ("1/e^x", "-e^x/e^(x^2)"),
        ("|x|", "1"),
        ("x^3/9", "0.333333333x^2"),
        ("relu(x - 5000)", "0"),
        ("x^2/2", "sqrt(x)^2"),
        ("1e-20 x^2", "3e-20 x"),
        ("x", "1 + exp(-(x - 700)^2)"),
        ("x", "1 + sin(pi x)"),
        ("x^2 y", "2x"),
        ("|x - 1|", "1"),
        ("floor(x)", "1"),
        ("|x - 1e14|", "-1"),
        ("x", "1 + relu(1e-6 - |x - 7.3|)"),
    ],
)
def test_wrong_answers_get_a_point_that_shows_it(function, answer):
    result = sl.differentiate(function)
    check = result.check(answer)
    assert check.correct is False
    assert math.isfinite(result.at(**check.at))
    assert sl.evaluate(answer, **check.at) != result.at(**check.at)


def test_an_answer_that_is_right_in_its_other_reading_gets_a_hint():
    assert sl.differentiate("sqrt x").check("1/2√x").sentence.endswith("Did you mean 1/(2√x)?")
    assert "mean" not in sl.differentiate("sqrt x").check("1/3√x").sentence


@pytest.mark.parametrize(
    ("function", "order", "words"),
    [
        ("x^(2/3)", 1, "f has a cusp."),
        ("x^(1/3)", 1, "f has a vertical tangent."),
        ("x^(4/3)", 2, "f′ has a vertical tangent."),
        ("x^(5/3)", 2, "f′ has a cusp."),
        ("sqrt(relu(x))", 1, "a vertical tangent on one side."),
    ],
)
def test_a_cusp_is_told_from_a_vertical_tangent(function, order, words):
    assert words in sl.differentiate(function, order=order).smoothness().sentence()


def test_nothing_is_marked_where_nothing_can_be_compared():
    assert sl.differentiate("sqrt(-1 - x^2)").check("7").correct is None


def test_generated_answers():
    rng, marked = random.Random(6), 0
    for _ in range(100):
        typed = formula(rng)[0]
        result, answer = sl.differentiate(typed, "x"), derivative(parse_expression(typed).tree, "x")
        right = result.check(text(answer)).correct
        assert right is not False, typed
        if right:
            marked += 1
            assert result.check(f"{text(answer)} + 1e-5 x").correct is False, typed
    assert marked > 85


@pytest.mark.parametrize(("function", "linear"), [("x + 9^9^9^9", True), ("x^2 + 9^9^9^9", False)])
def test_a_constant_that_overflows_does_not_change_the_shape(function, linear):
    assert sl.differentiate(function).linear is linear
