"""How minimization runs are judged."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import solverlab as sl

WIRE = "(x/4)^2 + ((20-x)/4)^2"
BOWL = "x^2 + y^2 - 6x - 4y + 29"
WELLS = "x^4 - 3x^2 + x"
ROSENBROCK = "(1-x)^2 + 100(y-x^2)^2"
BOX = {"x": (-3, 3.5), "y": (-3, 3.5)}


def descent(formula, start, **given):
    return sl.run("gradient-descent", formula, start, **given)


def test_each_step_on_a_parabola_is_a_fifth_of_the_last():
    run = descent("theta^2", {"theta": 1}, rate=0.4, steps=4)
    assert [step.at["theta"] for step in run.steps] == pytest.approx([1, 0.2, 0.04, 0.008, 0.0016])
    assert run.steps[1].value == pytest.approx(0.04)


@pytest.mark.parametrize(
    ("formula", "start", "rate", "steps", "end", "value", "gap"),
    [
        (WIRE, 1, 1, 36, [9.99971394602207], 12.50000001022836, "0.0003"),
        (
            BOWL,
            [1, 1],
            0.1,
            44,
            [2.999891109642585, 1.9999455548212925],
            16.000000014821385,
            "0.0001",
        ),
    ],
)
def test_a_rule_that_stops_near_the_minimum_converges(formula, start, rate, steps, end, value, gap):
    run = descent(formula, start, rate=rate, stop="value-change", tolerance=1e-8)
    assert (run.outcome, len(run.steps) - 1) == ("converged", steps)
    assert [*run.points[-1], run.value] == pytest.approx([*end, value], abs=1e-12)
    assert f"{gap} from a minimum" in run.verdict.sentence


@pytest.mark.parametrize("start", [7, 8, 9])
def test_a_nearer_start_that_ends_as_close_converges_too(start):
    run = descent(WIRE, start, rate=1, stop="value-change")
    assert run.verdict.sentence.endswith("which is 0.0003 from a minimum.")


@pytest.mark.parametrize(
    ("formula", "start", "rate", "end"),
    [(WIRE, 1, 8, [19]), (BOWL, [1, 1], 1, [5, 3]), (WIRE, 1, 1e-9, [1])],
)
def test_a_false_stop_is_stalled(formula, start, rate, end):
    run = descent(formula, start, rate=rate, stop="value-change")
    assert (run.outcome, len(run.steps)) == ("stalled", 2)
    assert run.points[-1] == pytest.approx(end)
    mended = {"rate": rate, "stop": "value-change"} | run.verdict.remedy.changes
    assert descent(formula, start, **mended).outcome == "converged"


def test_the_rate_decides_which_well():
    runs = [descent(WELLS, 2, rate=rate) for rate in (0.05, 0.1, 0.15, 0.2)]
    assert [run.outcome for run in runs] == ["converged", "converged", "cycling", "diverged"]
    assert [run.at["x"] for run in runs[:2]] == pytest.approx([1.131, -1.301], abs=1e-3)
    assert "overflowed" in runs[3].verdict.sentence


def test_divergence_names_the_curvature_and_a_rate():
    verdict = descent("x^2", 1, rate=1.1).verdict
    assert verdict.sentence == "Diverged: the curvature here is 2, so the rate must be under 1."
    assert verdict.remedy == ("Try 0.5", {"rate": "0.5"})


ENDINGS = [
    ("gradient-descent", "x^2", 1, {"rate": 1}, "cycling", "between x = −1 and 1"),
    ("gradient-descent", "x^2", 1, {"rate": 0.999}, "out-of-steps", "zigzagging"),
    ("gradient-descent", "x^2", 1, {"rate": 1.0001}, "diverged", "under 1"),
    ("gradient-descent", "x^2", 1, {"rate": 1e-12}, "out-of-steps", "moved only"),
    ("gradient-descent", "x^2", 1, {"rate": 1e-20}, "stalled", "too small"),
    ("gradient-descent", "x^2", 0, {}, "converged", "already"),
    ("gradient-descent", "x^4", 1, {"rate": 0.1}, "out-of-steps", "still falling"),
    ("gradient-descent", "x^4", 0, {}, "converged", "already"),
    ("gradient-descent", "(x^2-1)^2", 0.5, {"rate": 0.45}, "cycling", "never settles"),
    ("gradient-descent", "|x|", 1.03, {"rate": 0.1}, "cycling", "too long"),
    ("gradient-descent", "x^2 - |x|", 0, {}, "stalled", "maximum"),
    ("gradient-descent", "sin x", 20.420352248333657, {"rate": 0.1}, "stalled", "is a maximum"),
    ("gradient-descent", "x^2 - y^2", [1, 0], {"rate": 0.1}, "stalled", "saddle"),
    ("gradient-descent", "x^3 - 3x y^2", [0, 0], {}, "stalled", "saddle"),
    ("gradient-descent", "(y - x^2)(y - 2x^2)", [0, 0], {}, "stalled", "saddle"),
    ("gradient-descent", "(x + y)^2", [1, 2], {"rate": 0.1}, "converged", "just as good"),
    ("gradient-descent", "floor(x)^2", 2.5, {}, "stalled", "plateau"),
    ("gradient-descent", "-exp(-x^2)", 30, {}, "stalled", "plateau"),
    ("gradient-descent", "relu(x)", 1, {"rate": 0.3}, "converged", "just as good"),
    ("gradient-descent", "e^x", 0, {"rate": 0.1}, "out-of-steps", "levels off"),
    ("gradient-descent", "x", 0, {}, "diverged", "without limit"),
    ("gradient-descent", "x^2", 1, {"rate": 5, "maximize": True}, "diverged", "rises without"),
    ("gradient-descent", "sqrt(x)", 1, {"rate": 0.1}, "undefined", "step 15 landed"),
    ("gradient-descent", "ln x", -1, {}, "undefined", "at the start"),
    ("gradient-descent", "sqrt(x^2 + y^2) + 2x", [0, 0], {}, "undefined", "no finite slope"),
    ("gradient-descent", ROSENBROCK, [-1.5, 2], {}, "out-of-steps", "500: still falling."),
    ("newton", ROSENBROCK, [-1.5, 2], {}, "converged", "7 steps to x = 1, y = 1"),
    ("gradient-descent", "x^6 - x^4", 4, {"rate": 2}, "diverged", "overflowed at step 3"),
    ("gradient-descent", "e^(2x) - 2e^x + x^2", 9, {"rate": 1}, "diverged", "overflowed"),
    ("gradient-descent", "x^2 y^2", [1, 2], {"rate": 0.1}, "converged", "just as good"),
    ("newton", "sqrt(x^2 + 1)", 2, {}, "diverged", "overshoots"),
    ("newton", "x atan x - ln(1 + x^2)/2", 2, {}, "diverged", "overshoots"),
    ("newton", "(sigmoid(x) - 0.9)^2", -6, {}, "out-of-steps", "the wrong way"),
    ("newton", "e^-x + 1", 1, {}, "out-of-steps", "levels off"),
    ("newton", "x^3 + x", 0.5, {}, "cycling", "no level point"),
    ("nesterov", "sin(x^2 - x)", 1, {"rate": 1}, "diverged", "Diverged"),
    ("nesterov", "sqrt(2x)", 3, {"rate": 1}, "undefined", "looks ahead"),
    ("adagrad", "|x + 2|", 1, {"rate": 0.05}, "out-of-steps", "still falling"),
    ("momentum", "e^(-x^2)", 1.5, {"rate": 1}, "stalled", "levels off"),
    ("adam", "x^3 - 3x", 50, {"rate": 0.01}, "out-of-steps", "still falling"),
    ("adam", "2x + 1000/x", 1000, {"rate": 1}, "out-of-steps", "Out of steps"),
    ("newton", "ln(1 + (10x - 1)^2)", 2, {}, "undefined", "curvature is zero"),
    ("adam", "1/ln x", 3, {"rate": 0.1}, "out-of-steps", "levels off"),
    ("newton", "x^4", 1, {}, "converged", "x = 0"),
    ("newton", "x^3", 1, {}, "stalled", "inflection"),
    ("newton", "x^2 + y^3", [1, 1], {}, "stalled", "saddle"),
    ("newton", "x + y^2", [1, 1], {}, "undefined", "curvature is zero"),
    ("newton", "x^2", 1, {"maximize": True}, "stalled", "is a minimum, not a maximum"),
    ("bfgs", "|x| + |y|", [1, 2.03], {}, "converged", "x = 0, y = 0"),
    ("bfgs", "(x^2 + y^2 - 1)^2", [1.1, 2], {}, "converged", "Converged"),
    ("nelder-mead", "sqrt(x)", 1.1, {}, "converged", "x = 0"),
    ("nelder-mead", "(x - 0.1)^2 + 1e9", 3, {}, "converged", "Converged"),
    ("nelder-mead", "ln x", 1, {}, "diverged", "without limit near"),
    ("nelder-mead", "-1/x^2", 1.1, {}, "diverged", "without limit near"),
    ("nelder-mead", "e^x", 0, {}, "stalled", "levels off"),
    ("nelder-mead", "|x| + e^y + 1", [1, 1], {}, "stalled", "levels off"),
    ("bfgs", "x + y + sqrt(4 - x^2 - y^2)", [1.09, -0.86], {}, "stalled", "still slopes"),
    ("bfgs", "sqrt(x + y) + x^2/100 + y^2", [2.07, 2.94], {}, "stalled", "still slopes"),
    ("bfgs", "x/(x - 0.5)^3 + x^2 + y^2", [2.47, 0.28], {"bounds": BOX}, "diverged", "limit near"),
    ("bfgs", "((x + y - 0.5)/x)^2", [-0.1, -1.92], {}, "converged", "just as good"),
    ("nelder-mead", "-sin(x + y)/(x + y)", [1, 0.5], {}, "stalled", "a hole"),
    ("gradient-descent", "x^2 + sign x", -0.93, {"rate": 0.03}, "stalled", "a jump"),
    ("bfgs", "(x - 1 + cos(x + 0.5))^2", 1.17, {}, "stalled", "inflection"),
    ("grid-search", "(x - 0.13)^2", 1, {}, "stalled", "0.07 from the minimum"),
    ("differential-evolution", "floor(x)^2 + floor(y)^2", [3, 3], {}, "converged", "Converged"),
]


@pytest.mark.parametrize(("method", "formula", "start", "given", "outcome", "words"), ENDINGS)
def test_endings(method, formula, start, given, outcome, words):
    verdict = sl.run(method, formula, start, **given).diagnosis
    assert verdict.outcome == outcome
    assert words in verdict.sentence


@pytest.mark.parametrize(
    ("method", "formula", "start", "given"),
    [
        ("gradient-descent", WELLS, 2, {"rate": 0.2}),
        ("gradient-descent", "1e-9 x^2", 1, {}),
        ("gradient-descent", "1e9 x^2", 1, {}),
        ("gradient-descent", "sin x", 20.420352248333657, {"rate": 0.1}),
        ("gradient-descent", "x ln x", 3, {"rate": 2}),
        ("gradient-descent", "x - ln x", -1, {"rate": 0.5}),
        ("momentum", ROSENBROCK, [-1.5, 2], {}),
        ("adam", "(x - 1000)^2", 0, {}),
        ("newton", "x^2 + y^4 - y^2", [1, 0.1], {}),
        ("split-search", "(x - 0.13)^2", 1, {"smallest-step": 0.01}),
        ("nelder-mead", ROSENBROCK, [-1.5, 2], {"steps": 20}),
    ],
)
def test_a_remedy_leads_to_convergence(method, formula, start, given):
    failed = sl.run(method, formula, start, **given)
    assert failed.outcome != "converged"
    changes = dict(failed.verdict.remedy.changes)
    start = changes.pop("start").split(",") if "start" in changes else start
    assert sl.run(method, formula, start, **given | changes).outcome == "converged"


def test_no_remedy_is_offered_when_there_is_no_minimum():
    assert descent("x", 0).verdict.remedy is None


powers = st.integers(-9, 9).map(lambda power: 10.0**power)
shifts = st.sampled_from([0, 3, -1000])


def rescaled(shape, x_scale, x_shift, f_scale, f_shift):
    for name in "XY":
        shape = shape.replace(name, f"({name.lower()}/{x_scale} - {x_shift})")
    return f"{f_scale} * ({shape} + {f_shift})"


@settings(max_examples=150)
@given(
    st.sampled_from(
        [
            ("X^2", [1], 0.1, "converged"),
            ("X^2", [1], 1e-7, "out-of-steps"),
            ("X^2", [1], 1.2, "diverged"),
            ("X^4", [1], 0.1, "out-of-steps"),
            ("X^4 - 3X^2 + X", [2], 0.1, "converged"),
            ("X^4 - 3X^2 + X", [2], 0.15, "cycling"),
            ("abs(X)", [1.03], 0.1, "cycling"),
            ("exp(X)", [0], 0.1, "out-of-steps"),
            ("sqrt(X)", [1], 0.1, "undefined"),
            ("X^2 + 10Y^2", [1, 2], 0.05, "converged"),
            ("(X + Y)^2", [1, 2], 0.1, "converged"),
        ]
    ),
    powers,
    shifts,
    powers,
    shifts,
)
def test_descent_is_judged_alike_in_any_units(case, x_scale, x_shift, f_scale, f_shift):
    shape, start, rate, outcome = case
    formula = rescaled(shape, x_scale, x_shift, f_scale, f_shift)
    start = (np.array(start) + x_shift) * x_scale
    assert descent(formula, start, rate=rate * x_scale**2 / f_scale).outcome == outcome


@settings(max_examples=100)
@given(
    st.sampled_from(["X^3", "exp(X)", "tanh(X)", "ln(abs(X))", "X^2 - Y^2", "X^2 + exp(Y)"]),
    st.sampled_from(["newton", "bfgs", "line-search", "nelder-mead"]),
    powers,
    shifts,
    powers,
    shifts,
)
def test_a_function_with_no_minimum_never_converges(
    shape, method, x_scale, x_shift, f_scale, f_shift
):
    formula = rescaled(shape, x_scale, x_shift, f_scale, f_shift)
    start = [(0.7 + x_shift) * x_scale] * (1 + ("Y" in shape))
    assert sl.run(method, formula, start, steps=150).outcome != "converged"


@pytest.mark.parametrize(
    ("function", "method", "outcome"),
    [
        (lambda x: x * x - 2 * x + 1, "bfgs", "converged"),
        (lambda x: abs(x - 0.3), "nelder-mead", "converged"),
        (lambda x: max(x, 0), "nelder-mead", "converged"),
        (lambda x: x * math.log(x), "line-search", "converged"),
        (lambda x: math.e**x, "nelder-mead", "stalled"),
        (lambda x: -math.exp(x * x), "gradient-descent", "diverged"),
    ],
)
def test_python_functions_are_judged_too(function, method, outcome):
    assert sl.run(method, function, {"x": 3}).outcome == outcome


@pytest.mark.parametrize("method", ["bfgs", "newton", "nelder-mead", "split-search"])
@pytest.mark.parametrize(
    "formula", ["ln(sigmoid(x))", "-e^x/(1 + e^x)", "cosh x - sinh x", "sqrt(x^2 + 1) - x"]
)
def test_the_end_of_floating_point_is_no_minimum(method, formula):
    assert sl.run(method, formula, 1).outcome != "converged"


def test_a_steady_climb_is_not_called_a_cycle():
    run = sl.run("newton", "-e^(-x^2)", 8)
    assert run.outcome == "out-of-steps"
    assert "curves the wrong way" in run.diagnosis.sentence


def test_a_python_function_takes_its_point_as_minimize_gives_it():
    assert sl.run("bfgs", math.cos, {"x": 3}).at == pytest.approx({"x": math.pi})
    assert sl.run("bfgs", lambda v: (v**2).sum(), {"x": 1, "y": 2}).outcome == "converged"
    assert sl.run("bfgs", lambda x: x**0.5, {"x": -1}).outcome == "undefined"
    with pytest.raises(sl.InputError, match="one number"):
        sl.run("bfgs", lambda x: [x, x], {"x": 1})


@pytest.mark.parametrize("method", ["line-search", "bfgs", "nelder-mead", "split-search"])
def test_a_pole_behind_cancellation_is_no_minimum(method):
    assert sl.run(method, "tan(cos x - x - pi)", 2).outcome != "converged"


@pytest.mark.parametrize("method", ["gradient-descent", "bfgs", "newton", "nelder-mead"])
@pytest.mark.parametrize(
    "formula",
    [
        "x^2 + sign x",
        "-sin(x)/x",
        "x coth x",
        "1/(1 - cos x - x^2/2)",
        "e^(-1/x)",
        "-x/sinh x",
        "-x csch x",
        "(sin x - x)/x^3",
        "-sin(x - pi/2)/(x - pi/2)",
        "(x^2 - 2)^3/(x^2 - 2)",
    ],
)
def test_a_least_value_that_is_never_taken_is_no_minimum(method, formula):
    rate = {"rate": 0.3} if method == "gradient-descent" else {}
    start = {"x": -1 if "sign" in formula else 1}
    assert sl.run(method, formula, start, **rate).outcome != "converged"
    assert sl.minimize(formula, start=start).outcome != "converged"


@pytest.mark.parametrize(
    ("formula", "start", "limit"),
    [
        ("(x^2 - 1)/(x - 1) * (x - 3)", 4, "−4 near x = 1,"),
        ("(x^2 - 4)(x - 6)/(x - 2) + 0.5", -3, "−15.5 near x = 2,"),
        ("-x/sinh x", 1, "−1 near x = 0,"),
    ],
)
def test_the_limit_at_a_hole_is_told_truly(formula, start, limit):
    assert f"toward {limit}" in sl.minimize(formula, start={"x": start}).sentence


@pytest.mark.parametrize("steps", [500, 501])
def test_a_cycle_through_the_minimum_has_not_converged(steps):
    run = sl.run("gradient-descent", "|x - 1| + |y + 2|", {"x": 3, "y": 3}, rate=0.1, steps=steps)
    assert run.outcome == "cycling"


@pytest.mark.parametrize("method", ["bfgs", "newton", "nelder-mead"])
def test_a_minimum_on_the_low_side_of_a_jump_counts(method):
    assert sl.run(method, "x^2 + ceil x", 0.5).outcome == "converged"
