"""Each method for equations takes the right steps, and each failure is named and mended."""

import math

import pytest

import solverlab as sl
from solverlab.methods.equations import METHODS
from solverlab.runner.equations import run_equation

QUARTERS = [step / 4 for step in range(11)]
THIRDS = [0.33 * step for step in range(9)]


@pytest.mark.parametrize(
    ("method", "equation", "settings", "points"),
    [
        ("brute-force", "2m = 5", {}, QUARTERS),
        ("brute-force", "5 = 2m", {}, QUARTERS),
        ("jump-back", "5 = 2m", {"steps": 19}, [*QUARTERS, *[2.75, 2.5] * 4, 2.75]),
        ("jump-back", "2m = 5", {"step": 0.33, "steps": 19}, [*THIRDS, *[2.31, 2.64] * 5, 2.31]),
        (
            "split-search",
            "2m = 5",
            {},
            [0, 1, 2, 3, 2.5, 3, 2.75, 2.625, 2.5625, 2.53125, 2.515625, 2.5078125],
        ),
        ("proportional", "2m = 5", {"start": 0.5, "steps": 9}, [2.5 - 2 / 2**n for n in range(10)]),
        ("proportional", "m^2 = 5", {"start": 0.5, "steps": 2}, [0.5, 1.6875, 2.2255859375]),
        ("newton", "m^2 = 2", {"start": {"m": 0.5}, "steps": 2}, [0.5, 2.25, 113 / 72]),
        ("secant", "m^2 = 2", {"start": 2, "spacing": -1, "steps": 3}, [2, 4 / 3, 7 / 5, 58 / 41]),
        ("bisection", "m^2 = 2", {"between": (0, 2), "steps": 3}, [1, 1.5, 1.25, 1.375]),
    ],
)
def test_worked_examples(method, equation, settings, points):
    run = sl.run(method, equation, **settings)
    assert [step.at["m"] for step in run.steps] == pytest.approx(points, abs=1e-12)


@pytest.mark.parametrize(
    ("method", "equation", "settings", "root", "within"),
    [
        ("brute-force", "2m = 5", {}, 2.5, 0),
        ("split-search", "2m = 5", {}, 2.5, 0.01),
        ("proportional", "m^2 = 5", {"start": 0.5, "steps": 9}, math.sqrt(5), 1e-8),
        ("newton", "m^2 = 2", {"start": 0.5, "steps": 9}, math.sqrt(2), 1e-15),
        ("newton", "x^3 - x^2 = 0", {}, 0, 0),
        ("newton", "x^3 - 3x^2 + 3x = 1", {}, 1, 1e-4),
        ("newton", "sin x = 0", {"start": 1000}, 318 * math.pi, 1e-8),
        ("newton", "x^2 = 1e-18", {"start": 1}, 1e-9, 1e-20),
        ("secant", "cos x = x", {}, 0.7390851332151607, 1e-12),
        ("bisection", "cos x = x", {}, 0.7390851332151607, 1e-12),
        ("bisection", "sin x = 0", {"between": (-1, 2)}, 0, 1e-12),
        ("chandrupatla", "x^2 = 4", {"between": (-2, 2)}, -2, 1e-11),
        ("chandrupatla", "x^9 = 2", {"between": (-10, 1e6)}, 2 ** (1 / 9), 1e-11),
        ("differential-evolution", "2m = 5", {"between": (0, 5), "steps": 50}, 2.5, 1e-7),
    ],
)
def test_convergence(method, equation, settings, root, within):
    run = run_equation(method, equation, **settings)
    assert run.outcome == "converged"
    assert abs(run.points[-1, 0] - root) <= within


EVOLVE = {"between": (0, 5), "steps": 50}
FAILURES = [
    ("brute-force", "2m = 5", {"step": 0.33}, "diverged", "from 2.31 to 2.64"),
    ("brute-force", "2m = 5", {"step": 0.1}, "diverged", "predicts 5.000000000000002"),
    ("brute-force", "2m = -5", {}, "diverged", "behind the start"),
    ("brute-force", "2m = 5000", {}, "out-of-steps", "10000 steps"),
    ("brute-force", "m^2 = 2", {}, "diverged", "Walked past"),
    ("brute-force", "sin m = 0.5", {}, "diverged", "past the root at 0.523599"),
    ("brute-force", "(m + 1)(m - 200) = 0", {}, "out-of-steps", "200 is 800 steps"),
    ("jump-back", "2m = 5", {"steps": 10}, "out-of-steps", "next step would leave it"),
    ("jump-back", "2m = 5", {}, "cycling", "between 2.5 and 2.75"),
    ("jump-back", "2m = 5", {"step": 0.33}, "cycling", "mean, 2.475"),
    ("jump-back", "-2m = 5", {}, "diverged", "the error falls"),
    ("split-search", "2m = -5", {}, "stalled", "−0.992188: its halving steps"),
    ("split-search", "2m = 5", {"start": 10}, "stalled", "9.00781: its halving steps"),
    ("split-search", "-2m = 5", {}, "diverged", "the error falls"),
    ("proportional", "8m = 5", {"start": 0.5}, "cycling", "rate × slope is 2 "),
    ("proportional", "9m = 5", {"start": 0.5}, "diverged", "rate × slope is 2.25"),
    ("proportional", "8.1m = 5", {"steps": 20}, "diverged", "ever wider"),
    ("proportional", "m^2 = 15.9", {"start": 0.5, "steps": 100}, "out-of-steps", "still"),
    ("proportional", "e^m = 10", {"start": 0.5, "steps": 100}, "cycling", "back and forth"),
    ("proportional", "-2m = 5", {"start": 0.5}, "diverged", "the error falls"),
    ("proportional", "cos m = m", {}, "diverged", "the error falls"),
    ("proportional", "m^2 = 17", {"start": 0.5}, "cycling", "between 3 and 5"),
    ("proportional", "m^2 = 36", {"start": 0.5}, "cycling", "Never settles"),
    ("proportional", "m^2 = 37", {"start": 0.5}, "diverged", "overshoots"),
    ("proportional", "2m = 5", {"steps": 9}, "out-of-steps", "still 0.0049"),
    ("proportional", "2m = 5", {"rate": 1e-10, "stop": "step-size"}, "stalled", "stop rule"),
    ("newton", "m^2 = 2", {}, "undefined", "tangent is level"),
    ("newton", "x^3 - 2x + 2 = 0", {}, "cycling", "between 0 and 1. The root is −1.76929"),
    ("newton", "3 + 1/x = 0", {"start": 0.1}, "diverged", "The root is −0.333333"),
    ("newton", "ln x = 0", {"start": 3}, "undefined", "has no value"),
    ("newton", "x e^-x = 0", {"start": 2}, "diverged", "Ran away"),
    ("newton", "|x| = 3", {}, "undefined", "no slope at x = 0"),
    ("newton", "sqrt x = 2", {}, "undefined", "no slope at x = 0"),
    ("newton", "e^x = 1000", {}, "diverged", "the error overflows"),
    ("newton", "tan x = x", {"start": 4}, "diverged", "There is a root at 4.49341"),
    ("secant", "x^2 = 2", {"spacing": 0}, "undefined", "a line needs two"),
    ("secant", "1/x = 3", {"start": -0.5}, "undefined", "the second point, x = 0"),
    ("bisection", "e^x = 5", {"between": (0, 2000)}, "undefined", "overflows at x = 1000"),
    ("bisection", "x^2 = 2", {"between": (-3, 3)}, "stalled", "same sign"),
    ("bisection", "tan x = 0", {"between": (1, 2)}, "stalled", "pole at x = 1.5708"),
    ("differential-evolution", "2m = 5", {**EVOLVE, "slip": True}, "stalled", "F·a + (b − c)"),
    ("differential-evolution", "2m = 5", {**EVOLVE, "weight": 1}, "stalled", "collapsed"),
]


@pytest.mark.parametrize(("method", "equation", "settings", "outcome", "words"), FAILURES)
def test_a_failure_is_named_and_its_remedy_works(method, equation, settings, outcome, words):
    verdict = run_equation(method, equation, **settings).verdict
    assert (verdict.outcome, words in verdict.sentence) == (outcome, True), verdict.sentence
    mended = run_equation(method, equation, **{**settings, **verdict.remedy.changes})
    if method == "jump-back":  # Its best is to dither, closer than before.
        assert abs(mended.value) <= 0.5
        assert "Dithers" in mended.verdict.sentence
    else:
        assert mended.outcome == "converged"


@pytest.mark.parametrize("method", ["bisection", "chandrupatla"])
@pytest.mark.parametrize(
    ("equation", "between", "words"),
    [
        ("x/(x^2 - 6) = 0", (2.3, 2.7), "pole at x = 2.44949"),
        ("1/x = 0", (-1, 1), "pole at x = 0"),
        ("floor(x) = 0.5", (0, 3), "jump at x = 1"),
        ("(x^2 - 1)/(x - 1) = 2", (0, 3), "hole at x = 1"),
    ],
)
def test_a_sign_change_with_no_root_is_not_convergence(method, equation, between, words):
    run = run_equation(method, equation, between=between)
    assert run.outcome != "converged"
    assert words in run.verdict.sentence


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("equation", ["x^4 - x^2 + 1", "e^-x", "x^2 + 1e-20", "1/x", "sqrt(x) + 1"])
def test_no_method_converges_where_there_is_no_root(method, equation):
    assert run_equation(method, f"{equation} = 0", 0.001, steps=900).outcome != "converged"


@pytest.mark.parametrize(
    ("method", "equation", "order", "factor"),
    [
        ("newton", "m^2 = 2", 2, None),
        ("secant", "m^2 = 2", 1.618, None),
        ("newton", "(m - 1)^3 = 0", 1, 2 / 3),
        ("proportional", "2m = 5", 1, 0.5),
        ("bisection", "m^2 = 2", 1, 0.5),
    ],
)
def test_the_order_of_convergence_is_measured(method, equation, order, factor):
    run = run_equation(method, equation, 0.5)
    measured = run.judge.order(run.trace)
    assert measured.order == pytest.approx(order, abs=0.1)
    assert factor is None or measured.factor == pytest.approx(factor, abs=0.01)


@pytest.mark.parametrize("method", METHODS)
def test_every_step_can_be_explained(method):
    run = run_equation(method, "m^2 = 5", 0.5, steps=6)
    lines = [METHODS[method].explain(run.moment(step)) for step in range(len(run.points))]
    assert all(lines)
    assert lines[0] != lines[3]


@pytest.mark.parametrize(
    ("equation", "settings"),
    [
        ("sin x = 0", {"start": 1e8, "steps": 1}),
        ("x = 1000.5", {"start": 1000, "stop": "step-size"}),
    ],
)
def test_starting_relatively_close_is_not_convergence(equation, settings):
    assert run_equation("proportional", equation, rate=1e-10, **settings).outcome != "converged"


def test_evaluations_count_the_slope_too():
    assert run_equation("newton", "m^2 = 2", 1, steps=3).evaluations.tolist() == [2, 4, 6, 8]


@pytest.mark.parametrize(
    ("method", "shape", "start", "settings"),
    [
        ("newton", "U^3 - 2U + 2", 0, {}),
        ("newton", "exp(-U)", 1, {}),
        ("newton", "U^2 - 2", 1, {}),
        ("secant", "U^2 - 2", 3.7, {"spacing": 0.5, "steps": 3}),
        ("jump-back", "2U - 5", 1, {"step": 0.25}),
        ("brute-force", "U^2 + 1", 1, {"step": 0.25}),
        ("split-search", "ln(U) - 1", 1.5, {"step": 1, "smallest_step": 1}),
    ],
)
@pytest.mark.parametrize(("unit", "origin"), [(2**-30, 0), (2**30, 0), (64, 2**30), (2**-20, 1)])
def test_outcomes_follow_a_change_of_units_and_origin(method, shape, start, settings, unit, origin):
    plain = sl.run(method, shape.replace("U", "(x)") + " = 0", start, **settings)
    moved = shape.replace("U", f"((x - {origin})/{unit})") + " = 0"
    scaled = {key: value if key == "steps" else value * unit for key, value in settings.items()}
    assert sl.run(method, moved, origin + start * unit, **scaled).outcome == plain.outcome


@pytest.mark.parametrize(
    "equation", ["x^2 = 2", "ln x = -1", "x^2 - 2.001x + 1.001 = 0", "sqrt(16 - x^2) = 1"]
)
def test_the_automatic_bracket_finds_a_sign_change_that_doubling_misses(equation):
    assert sl.run("bisection", equation, start=3).outcome == "converged"


def test_the_automatic_bracket_lies_in_the_domain_when_the_start_does_not():
    assert sl.run("bisection", "ln x = 0.5").outcome == "converged"


@pytest.mark.parametrize("method", ["bisection", "jump-back"])
def test_no_remedy_rests_on_landing_on_a_touching_root(method):
    assert sl.run(method, "x^2 = 0", start=1).verdict.remedy is None


def test_brute_force_is_judged_by_the_roots_that_it_passes():
    assert "past the root at 50.7891" in sl.run("brute-force", "sin x = 0.5", 50).verdict.sentence


def test_a_remedy_is_for_the_root_that_the_run_hovers_around():
    assert "rate" in sl.run("proportional", "x^2 = 17", start=-1).verdict.remedy.label


def test_a_pair_that_dithers_is_judged_by_the_root_between_them():
    assert "Their mean" in sl.run("jump-back", "x^4 - 5x^2 + 0.1 = 0").verdict.sentence


def test_a_run_that_leaves_the_interval_is_judged_by_the_roots_out_there():
    run = sl.run("jump-back", "x^3 = x + 1", start=10, between=(5, 60))
    assert "Their mean, 1.375, is off by 0.0503" in run.verdict.sentence
    assert sl.run("brute-force", "cbrt(x - 1) = 0", between=(-5, 0)).outcome == "converged"


def test_a_run_on_its_way_to_a_root_has_not_diverged():
    outside = sl.run("jump-back", "3x + 100 = 5", 2, between=(0, 10), steps=100)
    assert "still 8.7 from the root at −31.6667" in outside.verdict.sentence
    assert sl.run("jump-back", "x^2 = 100", -9, step=0.05, steps=100).outcome == "out-of-steps"


def test_steps_that_never_pass_the_root_are_not_said_to_overshoot():
    assert "overshoots" not in sl.run("proportional", "e^x = 100", -1e5).verdict.sentence


def test_a_verdict_far_from_zero_tells_its_numbers_apart():
    run = sl.run("jump-back", "t = 1700000010", 1.7e9, step=60)
    assert "between 1700000000 and 1700000060" in run.verdict.sentence


@pytest.mark.parametrize(
    ("equation", "start", "outcome"),
    [("2m = 5", 2, "converged"), ("10m = 3", 0, "converged"), ("1000m = 3", 0, "stalled")],
)
def test_split_search_converges_if_its_last_step_is_small_beside_the_root(equation, start, outcome):
    assert sl.run("split-search", equation, start).outcome == outcome


def test_a_slope_that_rounds_to_zero_is_not_called_level():
    assert "lost in rounding" in sl.run("newton", "e^(-x^2) = 0.5", 30).verdict.sentence
    assert "is level" in sl.run("newton", "e^(-x^2) = 0.5", 0).verdict.sentence
