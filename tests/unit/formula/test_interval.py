"""Enclosures hold the true value, as mpmath computes it, and are tight enough to be of use."""

import math
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solverlab.formula import parse_expression
from solverlab.formula.derivative import derivative
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.interval import interval_function
from solverlab.formula.tree import PI, E, fold, name, node, number

mp = mpmath.mp.clone()
mp.prec = 1200  # Enough to add the largest float to 1.
X, Y = name("x"), name("y")
ORACLES = {
    "add": lambda *terms: mp.fsum(terms),
    "mul": lambda *factors: mp.fprod(factors),
    "neg": lambda u: -u,
    "div": lambda u, v: u / v,
    "abs": abs,
    "min": min,
    "max": max,
    "log2": lambda u: mp.log(u, 2),
    "cbrt": lambda u: mp.sign(u) * mp.cbrt(abs(u)),
    "round": lambda u: mp.sign(u) * mp.floor(abs(u) + 0.5),
    "softplus": lambda u: mp.log1p(mp.exp(u)),
    "relu": lambda u: max(u, mp.zero),
}
EXPONENTS = [0, 1, 2, 3, 4, 7, -1, -2, -3, "1/2", "1/3", "2/3", "-1/3", "-1/2", "5/3", "2.5"]
SPECIAL = [0, 1, -1, 0.5, -0.5, 2, -2, math.pi, math.pi / 2, 1e-9, 1e9, 709.8, -745, 5e-324, 1e300]
GROWING = {"pow", "exp", "sinh", "cosh", "sech", "csch", "tanh", "coth", "sigmoid", "softplus"}


class UndefinedError(Exception):
    pass


def true_power(base, exponent, ratio):
    if base < 0 and ratio is not None and ratio.denominator % 2:
        return (-1) ** (ratio.numerator % 2) * (-base) ** exponent
    return base**exponent


def true_value(tree, x):
    """The value, nan if undefined, or None if it is too vast to compute."""

    def combine(part, args):
        if part.op == "number":
            return mp.mpf(part.exact.numerator) / part.exact.denominator
        if not args:
            return {X: mp.mpf(x), PI: +mp.pi, E: +mp.e}[part]
        if abs(args[-1]) > (1e5 if part.op in GROWING else mp.mpf("1e320")):
            raise OverflowError
        if part.op == "pow":
            value = true_power(*args, part.args[1].ratio)
        else:
            value = (ORACLES.get(part.op) or getattr(mp, part.op))(*args)
        if mp.im(value) or not mp.isfinite(value):
            raise UndefinedError
        return mp.re(value)

    try:
        return fold(tree, combine)
    except (UndefinedError, ZeroDivisionError):
        return mp.nan
    except OverflowError:
        return None


def random_boxes(rng, count):
    def end():
        kind = rng.random()
        if kind < 0.35:
            return float(rng.choice(SPECIAL))
        return rng.uniform(-4, 4) * (1 if kind < 0.8 else 10 ** rng.uniform(-12, 12))

    starts = [end() for _ in range(count)]
    others = [rng.choice([a, end(), a + abs(a) * 10 ** rng.uniform(-16, 0)]) for a in starts]
    return np.sort([starts, others], axis=0)


def check(tree, rng, count):
    boxes = random_boxes(rng, count)
    found = interval_function(tree, ["x"])(boxes)
    assert not np.isnan([found.low, found.high]).any()
    for (a, b), low, high, empty, smooth in zip(boxes.T.tolist(), *found, strict=True):
        for x in {a, b, min(max(rng.uniform(a, b), a), b), min(max(float(round(a)), a), b)}:
            value = true_value(tree, x)
            if value is None:
                continue
            if mp.isnan(value):
                assert not smooth, (a, b, x)
            else:
                assert not empty, (a, b, x)
                assert float(low) <= value <= float(high), (a, b, x)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_every_function_is_enclosed(function):
    args = (X, node("neg", X))[: FUNCTIONS[function].arity]
    check(node(function, *args), random.Random(function), 60)


@pytest.mark.parametrize("exponent", EXPONENTS)
def test_every_kind_of_power_is_enclosed(exponent):
    check(node("pow", X, number(Fraction(exponent))), random.Random(exponent), 60)


def grow(trees):
    unary = [key for key, function in FUNCTIONS.items() if function.arity == 1]
    return st.one_of(
        st.builds(node, st.sampled_from([*unary, "neg"]), trees),
        st.builds(node, st.sampled_from(["add", "mul", "div", "pow", "min", "max"]), trees, trees),
        st.builds(node, st.sampled_from(["add", "mul"]), trees, trees, trees),
        st.builds(
            node, st.just("pow"), trees, st.sampled_from(EXPONENTS).map(Fraction).map(number)
        ),
    )


LEAVES = st.sampled_from([X, X, X, X, E, *map(number, [0, 1, 2, -3, 0.1, 0.5, 1e-20])])


@settings(max_examples=250)
@given(st.recursive(LEAVES, grow, max_leaves=6), st.integers(0, 999))
def test_any_formula_is_enclosed(tree, seed):
    check(tree, random.Random(seed), 8)


def enclose(tree, low, high):
    return [part.item() for part in interval_function(tree, ["x"])(([low], [high]))]


@pytest.mark.parametrize("function", [key for key, f in FUNCTIONS.items() if f.arity == 1])
def test_a_point_has_a_narrow_enclosure(function):
    x = 1.7 if function == "acosh" else 0.7
    low, high, empty, smooth = enclose(node(function, X), x, x)
    assert (high - low < 2e-14, empty, smooth) == (True, False, True)


@pytest.mark.parametrize(
    ("tree", "box", "empty", "smooth"),
    [
        (node("tan", X), (1, 2), False, False),
        (node("cot", X), (1, 2), False, True),
        (node("floor", X), (0.5, 1), False, False),
        (node("floor", X), (1, 1.5), False, True),
        (node("sqrt", node("add", X, number(-1))), (1, 2), False, True),
        (node("sqrt", X), (-2, -1), True, False),
        (node("ln", X), (-1, 0), True, False),
        (node("mul", number(0), node("ln", X)), (-2, -1), True, False),
        (node("add", X, node("div", number(1), number(0))), (1, 2), True, False),
        (node("pow", X, X), (-1.9, -1.1), True, False),
    ],
)
def test_poles_jumps_and_domains_are_flagged(tree, box, empty, smooth):
    assert enclose(tree, *box)[2:] == [empty, smooth]


def test_a_typed_decimal_is_enclosed_and_not_rounded():
    low, high, *_ = enclose(number(0.1), 0, 1)
    assert low < Fraction(1, 10) < high


def test_the_slope_at_a_kink_holds_both_sides():
    assert enclose(derivative(node("abs", X), "x"), -1, 1)[:2] == [-1, 1]


def test_each_tree_has_its_own_flags_and_the_shape_of_the_boxes():
    grid = np.arange(6.0).reshape(2, 3)
    f = interval_function([node("mul", X, Y), node("ln", Y), PI], ["x", "y"])
    product, log, constant = f((grid, grid + 1), (-grid - 2, -grid - 1))
    assert product.smooth.all()
    assert log.empty.all()
    assert constant.low.shape == (2, 3)
    assert product.low == pytest.approx(-(grid + 1) * (grid + 2))


@pytest.mark.parametrize(
    "formula",
    [
        "x ln x",
        "-x log2 x",
        "3 ln(x) sqrt(x)",
        "x^2 log10 x",
        "(1-x) ln(1-x)",
        "x^0.01 ln x",
        "x^x",
    ],
)
def test_zero_times_a_logarithm_is_enclosed_and_bounded(formula):
    tree = parse_expression(formula).tree
    check(tree, random.Random(formula), 200)
    assert np.isfinite(enclose(tree, 0, 1)[:2]).all()
