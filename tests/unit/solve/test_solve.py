"""`solve` finds every root, reports nothing false, and claims a proof only when it has one."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import solverlab as sl
from solverlab.answers.solve import find_roots
from solverlab.answers.solve.precise import precise
from solverlab.formula import parse_expression
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import name, node
from solverlab.work import finish

mp = mpmath.mp.clone()
mp.dps = 60


def nearest(f, guess):
    return float(mp.findroot(f, guess))


def turns(*multiples):
    return [float(mp.pi * multiple) for multiple in multiples]


PROVEN = {
    "2m = 5": [2.5],
    "5 = 2m": [2.5],
    "m^2 = 5": [-math.sqrt(5), math.sqrt(5)],
    "cos x = x": [nearest(lambda x: mp.cos(x) - x, 1)],
    "x^3 - 2x + 2": [nearest(lambda x: x**3 - 2 * x + 2, -2)],
    "3 + 1/x = 0": [-1 / 3],
    "2^x = x^2": [nearest(lambda x: 2**x - x**2, -1), 2, 4],
    "x^x = 2": [nearest(lambda x: x**x - 2, 1.5)],
    "x^(1/3) = -2": [-8],
    # Far away, tiny, or lost in cancellation.
    "x = 1e6": [1e6],
    "ln x = 50": [float(mp.exp(50))],
    "(x - 1)(x - 399) = 0": [1, 399],
    "x^2 = 1e-18": [-1e-9, 1e-9],
    "e^x = 1 + 1e-9": [float(mp.log1p(mp.mpf("1e-9")))],
    "e^x - 1 = 1e-100": [1e-100],
    "x + 1e9 = 1e9 + 0.1": [0.1],
    "x = 10cos(90°)": [0],
    "cos(x + pi/2) = x": [0],
    "x = sin(pi) + e^-200": [float(mp.exp(-200))],
    "e^x = 1 + e^-200": [float(mp.exp(-200))],
    "ln(x + 2) = ln 2 + e^-120": [float(2 * mp.exp(-120))],
    "x = sqrt(4 + e^-600) - 2": [float(mp.exp(-600) / 4)],
    # Multiple and clustered.
    "x^2 - 2pi x + pi^2 = 0": turns(1),
    "x^2 - 2√2 x + 2 = 0": [math.sqrt(2)],
    "x^3 - x^2 = 0": [0, 1],
    "x^2 - 0.2x + 0.01 = 0": [0.1],
    "x^5 - 5x^4 + 10x^3 - 10x^2 + 5x = 1": [1],
    "x^2 - 2.000000000001x + 1.000000000001 = 0": [1, 1.000000000001],
    "(cos x - x)^2 = 0": [nearest(lambda x: mp.cos(x) - x, 1)],
    "e^x = x + 1": [0],
    "sin x = x": [0],
    "sin x = x - x^3/6": [0],
    # Holes, poles and jumps are not roots.
    "(x^2 - 1)/(x - 1) = 0": [-1],
    "(x^2 - 1)/(x - 1) = 2": [],
    "sin(x)/x = 1": [],
    "1/x = 0": [],
    "tan x = sec x": [],
    "(x^2 - 2)/(x^4 - 4) = 0": [],
    "(x - 1)/sin(pi x) = 0": [],
    "1/(x - 1) + 1/(x - 2) = 0": [1.5],
    "e^(1/x) = 2": [float(1 / mp.log(2))],
    "floor(x) = 0.5": [],
    "sign(x) = 0.5": [],
    "x ln x = 0": [1],
    "x ln x = -0.2": [nearest(lambda x: x * mp.log(x) + mp.mpf("0.2"), x) for x in (0.08, 0.8)],
    "x^x = 27": [3],
    "sqrt(x) log2(x) = -2": [],
    "erf(x/sqrt(2)) = 0.95": [float(mp.sqrt(2) * mp.erfinv(mp.mpf("0.95")))],
    "sin x = 1": turns(-1.5, 0.5, 2.5),
    "3 + 3sin x = 0": turns(-2.5, -0.5, 1.5),
    "sin x° = 0.5": [-330, -210, 30, 150],
    "cos x = 1": turns(-2, 0, 2),
    "-cos(x/2) = 1": turns(-2, 2),
    "(1 - cos x)/x = 0": turns(-2, 2),
    "x exp(-1/x^2) = 0": [],
    # The edge of the domain, and kinks.
    "sqrt(x) = 0": [0],
    "sqrt(3x - 1) = 1 - 3x": [1 / 3],
    "sqrt(x) = x": [0, 1],
    "cbrt(x) = x": [-1, 0, 1],
    "sqrt(x^2 - 2) = 0": [-math.sqrt(2), math.sqrt(2)],
    "sqrt(cos(acos x)) = 0": [0],
    "(x + 1) sqrt(x) = 0": [0],
    "abs(x - 1) + (x - 1)^2 = 0": [1],
    # Underflow and near misses.
    "e^-x = 0": [],
    "e^-x + e^(-2x) = 0": [],
    "x e^(-x^2) = 0": [0],
    "tanh x = 1": [],
    "x^2 + 1e-20 = 0": [],
    "x^4 - x^2 + 1 = 0": [],
    "1 + sin x + 1e-20 = 0": [],
    "x + 1 = x": [],
}


@pytest.mark.parametrize("equation", PROVEN)
def test_roots_are_the_nearest_floats_and_proven(equation):
    solution = sl.solve(equation)
    assert (solution.roots, solution.proven) == (PROVEN[equation], True)
    assert all(solution.between.low <= root <= solution.between.high for root in solution.roots)


@pytest.mark.parametrize(
    ("equation", "between", "roots"),
    [
        ("x^2 = 2", (5, 0), [math.sqrt(2)]),
        ("x/(x^2 - 6) = 0", (2.3, 2.7), []),
        ("x^3 = x", (-1, 1), [-1, 0, 1]),
        ("sin(pi x) = 0", (0, 10), list(range(11))),
        ("sin x = 0", (0, "2pi"), turns(0, 1, 2)),
        ("sin(x)/x = 0", (-4, 4), turns(-1, 1)),
        ("tan x = 0", (-4, 4), turns(-1, 0, 1)),
        ("cot x = 0", (0, 4), turns(0.5)),
        ("2 + sin x + sin^3 x = 0", (0, 12), turns(1.5, 3.5)),
        ("sin x + cos x = √2", (0, 7), turns(0.25)),
        ("tan 3x = tan x", (0, 4), turns(0, 1)),
        ("sqrt(sin x) e^x = 0", (1, 7), turns(1, 2)),
        ("sin(50x) = 0", (0, 10), turns(*(mp.mpf(k) / 50 for k in range(160)))),
        ("sin(1e9 x) = 0", (1e-9, 1e-8), turns(*(mp.mpf(k) / 10**9 for k in (1, 2, 3)))),
        ("x - floor(x) = 0.5", (0, 3), [0.5, 1.5, 2.5]),
        ("floor(x) = x", (-1.5, 1.5), [-1, 0, 1]),
        ("x e^(-x^2) = 0", (-1e9, 1e9), [0]),
    ],
)
def test_all_the_roots_in_an_interval(equation, between, roots):
    solution = sl.solve(equation, between=between)
    assert (solution.roots, solution.proven) == (roots, True)


@pytest.mark.parametrize(
    ("equation", "between", "roots"),
    [
        ("ln x = x/e", (0, 5), [math.e]),
        ("sin x + cos x = sqrt(2) + e^-200", (0, 1), turns(0.25)),
        ("cos x = 1 - 1e-20", (0, 1), [float(mp.acos(1 - mp.mpf("1e-20")))]),
        ("1 + sin x + e^(-x^2) = 0", (28, 31), []),
        ("sin(x - e)/tan(x - e) = 1", (0, 3), []),
        ("tanh x = 1", (0, 1e4), []),
    ],
)
def test_what_floats_cannot_decide_is_right_but_not_proven(equation, between, roots):
    solution = sl.solve(equation, between=between)
    assert (solution.roots, solution.proven) == (roots, False)
    assert solution.undecided
    assert "all the roots" not in solution.sentence


@pytest.mark.parametrize(
    ("equation", "stretch"),
    [
        ("sin^2 x + cos^2 x = 1", (-10, 10)),
        ("x = x", (-10, 10)),
        ("floor(x) = 50", (50, 51)),
        ("(|x| + x) sqrt(x + 3) = 0", (-3, 0)),
    ],
)
def test_an_identity_is_a_stretch_and_not_a_list(equation, stretch):
    solution = sl.solve(equation)
    assert (solution.roots, solution.proven) == ([], False)
    assert solution.equal == [pytest.approx(stretch)]


@pytest.mark.parametrize("equation", ["x = e^-800", "x^2 = sqrt(2 + e^-600) - sqrt(2)"])
def test_a_root_that_may_not_be_0_is_not_said_to_be(equation):
    assert sl.solve(equation).headline == "x ≈ 0"


def test_the_headline_gives_a_stretch_beside_a_root():
    headline = sl.solve("relu(x) (x - 3) = 0").headline
    assert headline == "The sides agree for x between −10 and 0, and perhaps beyond. Also x = 3."


def test_endless_roots_stop_at_the_budget_and_leave_a_stretch_open():
    solution = finish(find_roots(parse_expression("sin(1/x)").tree, "x", (0, 1), most_roots=100))
    assert solution.exhausted
    assert not solution.proven
    edge = solution.undecided[-1].high
    expected = [float(1 / (k * mp.pi)) for k in range(int(1 / (math.pi * edge)), 0, -1)]
    assert [root for root in solution.roots if root > edge] == expected


@settings(max_examples=40)
@given(st.lists(st.fractions(-9, 9, max_denominator=20), min_size=1, max_size=9))
def test_an_expanded_polynomial_gives_back_its_roots(roots):
    terms = [Fraction(1)]
    for root in roots + roots[:2]:
        terms = [a - root * b for a, b in zip([0, *terms], [*terms, 0], strict=True)]
    solution = sl.solve(" + ".join(f"({a}) x^{power}" for power, a in enumerate(terms)))
    assert (solution.roots, solution.proven) == (sorted(map(float, set(roots))), True)


@settings(max_examples=40)
@given(st.integers(1, 30), st.integers(-99, 99), st.integers(-9, 9))
def test_a_wave_has_the_same_roots_at_every_scale(speed, height, power):
    unit, angle = mp.mpf(10) ** power, mp.asin(mp.mpf(height) / 100)
    angles = [a + 2 * mp.pi * k for k in range(8) for a in (angle, mp.pi - angle)]
    solution = sl.solve(f"sin({speed} x / 1e{power}) = {height}/100", between=(0, f"1e{power}"))
    assert solution.roots == [float(a / speed * unit) for a in angles if 0 <= a <= speed]
    assert solution.proven


@pytest.mark.parametrize("function", [key for key, f in FUNCTIONS.items() if f.arity == 1])
@pytest.mark.parametrize("x", [-7.25, -0.375, 1e-30, 0.625, 2.5])
def test_precise_values_match_the_float_table_and_mpmath(function, x):
    value = precise(node(function, name("x"))).at(Decimal(x))
    expected = sl.evaluate(f"{function}(x)", x=x)
    assert float(value.number) == pytest.approx(expected, rel=1e-14, abs=0, nan_ok=True)
    if hasattr(mp, function) and function != "cbrt" and not value.undefined:
        assert mp.almosteq(mp.mpf(str(value.number)), getattr(mp, function)(x), 1e-50, 0)


def test_other_letters_take_values():
    assert sl.solve("y = m x", x=2, y=5).roots == [2.5]
    assert sl.solve("y = m x", unknown="x", m=0.1, y=0.3).roots == [3]


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (("2 = 3",), {}, "no unknown"),
        (("y = m x",), {"x": 2}, "this has m and y"),
        (("x = 1",), {"x": 2}, "Every letter"),
        (("x = 1",), {"unknown": "q"}, "not in the equation"),
        (("x = 1", (1, 1)), {}, "both 1"),
        (("x = 1", (0, math.inf)), {}, "finite"),
        (("x = 1", 5), {}, "two numbers"),
    ],
)
def test_bad_input_is_named(arguments, options, words):
    with pytest.raises(sl.InputError, match=words):
        sl.solve(*arguments, **options)


def test_a_sum_of_hundreds_of_fractions_is_not_multiplied_out():
    equation = " + ".join(f"1/(x - {k})" for k in range(1, 301)) + " = 0"
    assert sl.solve(equation, (150.1, 150.9)).roots == [150.5]


@pytest.mark.parametrize("given", [{"unknown": 5}, {"unknown": ["x"]}, {"parameters": [2]}])
def test_arguments_of_the_wrong_type_are_refused(given):
    with pytest.raises(sl.InputError):
        sl.run("secant", "x = 1", **given)


def test_a_run_says_where_there_is_no_root():
    assert sl.run("newton", "ln x = 1000", 1).verdict.sentence.endswith("−1e300 and 1e300.")


def test_a_sum_of_many_fractions_is_proven_across_its_poles():
    answer = sl.solve(" + ".join(f"1/(x - {k})^3" for k in range(1, 21)) + " = 0", (0, 21))
    assert answer.proven
    assert [math.floor(root) for root in answer.roots] == list(range(1, 20))


SHAPES = {
    "U^2 - 2": [-sympy.sqrt(2), sympy.sqrt(2)],
    "U exp(-U^2)": [0],
    "exp(-U^2)": [],
    "atan(U) - 1": [sympy.tan(1)],
    "U ln(U)": [1],
    "1/U - 3": [sympy.Rational(1, 3)],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_roots_follow_a_change_of_units_and_origin(shape):
    rng = random.Random(shape)
    for _ in range(12):
        unit, height, level = (f"7.3e{rng.randint(-9, 9)}" for _ in range(3))
        origin = rng.choice([0, -3, 10**3, 10**9])
        moved = shape.replace("U", f"(x/{unit} - {origin})")
        between = [float(unit) * (origin + end) for end in (-40, 41)]
        solution = sl.solve(f"{level} + {height} ({moved}) = {level}", between)
        roots = [float(sympy.N(sympy.Rational(unit) * (origin + u), 50)) for u in SHAPES[shape]]
        assert (solution.roots, solution.equal) == (roots, []), moved


def test_what_cancels_between_the_sides_hides_nothing():
    assert sl.solve("25 + 75 e^(-t/10) = 25").sentence.startswith("There is no root")
    assert sl.solve("x + e^-x = x").proven
    assert sl.solve("ln x + x + 1 = ln x").roots == []  # At −1 the logarithm has no value.


def test_the_ends_of_a_far_interval_differ_in_print():
    assert "1.7e9 and 1.7000006e9" in sl.solve("1/t = 0", (1.7e9, 1.7e9 + 600)).sentence
