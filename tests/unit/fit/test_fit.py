"""Finding the best fit: known cases, any units, usual forms, and honest failures."""

import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import lsq_linear

import solverlab as sl

X = np.linspace(1, 10, 60)
NOISE = np.random.default_rng(0).normal(0, 0.02, 60)
PEAK = "a exp(-(x - m)^2/(2 s^2))"


def fit(model, y, x=X, **options):
    return sl.fit(model, {"x": x, "y": y}, **options)


@pytest.mark.parametrize(
    ("model", "x", "y", "expected"),
    [
        ("y = k x + b", [0, 1, 2, 3, 4], [0, 1, 2, 3, 14], {"k": 3, "b": -2}),
        ("line", [32, 53, 61, 47, 59], [31, 68, 62, 71, 87], {"k": 1.418262, "b": -7.680412}),
        ("line", 1e8 + np.arange(5), 2 * np.arange(5), {"k": 2, "b": -2e8}),
        ("y = a e^(b x)", [0.1, 1, 2, 4], [-0.25, 1.1, 5, 30], {"a": 0.63747, "b": 0.96317}),
        (
            "y = (a - c) e^(-x/b) + c",
            x := np.arange(60, 3061, 100),
            80 * np.exp(-x / 400) + 20,
            {"a": 100, "b": 400, "c": 20},
        ),
        (
            "quadratic",
            x := np.arange(2015, 2025),
            (x - 2020) ** 2 + 3,
            {"a": 1, "b": -4040, "c": 4080403},
        ),
    ],
)
def test_cases_that_trip_other_tools(model, x, y, expected):
    found = fit(model, y, x)
    assert found.outcome == "converged"
    assert found.parameters == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("step", [365.25 * 86_400_000, 1000])
def test_a_quadratic_in_epoch_milliseconds_is_the_exact_curve(step):
    i = np.arange(10)
    found = fit("quadratic", (i - 5) ** 2 + 3, 1.42e12 + step * i)
    assert found.outcome == "converged"
    assert found.predict(1.42e12 + step * 4.5) == pytest.approx(3.25, abs=1e-9)


def test_an_ill_conditioned_polynomial_matches_exact_arithmetic():
    from sympy import Matrix

    x, y = np.linspace(5, 9, 25), NOISE[:25]
    design = Matrix([[Fraction(value) ** k for k in range(11)] for value in x])
    exact = (design.T * design).LUsolve(design.T * Matrix([Fraction(value) for value in y]))
    found = fit("y = " + " + ".join(f"c{k} x^{k}" for k in range(11)), y, x)
    assert list(found.parameters.values()) == pytest.approx([float(c) for c in exact], rel=1e-14)


@pytest.mark.parametrize(
    ("model", "truth"),
    [
        ("a exp(-b x) + c exp(-d x)", {"a": 1, "b": 0.2, "c": 9, "d": 1.5}),
        ("L/(1 + exp(-k (x - x0))) + c", {"L": 4, "k": -2, "x0": 6, "c": -1}),
        ("d + (a - d)/(1 + (x/c)^b)", {"a": 1, "b": 3, "c": 4, "d": 5}),
        ("a sin(w x + p) + c", {"a": 2, "w": 17, "p": -2.5, "c": 40}),
        ("a cos(2 pi (x - x0)/T)", {"a": 2, "T": 3, "x0": -1}),
        ("a sin(w x + p)^2", {"a": 2, "w": 4, "p": 1}),
        (f"{PEAK} + b exp(-(x - n)^2/(2 u^2))", {"a": 1, "m": 3, "s": 0.4, "b": 2, "n": 7, "u": 1}),
        ("a ((s/(1e-9 x))^12 - (s/(1e-9 x))^6)", {"a": 4, "s": 1.1e-9}),
        ("a ln(x - c) + b", {"a": 2, "b": 1, "c": 0.9}),
        ("a (1 + r)^x", {"a": 100, "r": 0.07}),
        ("a + b max(x - c, 0)", {"a": 1, "b": 2, "c": 6.1}),
    ],
)
@pytest.mark.parametrize("seed", [0, 1])
def test_exact_data_give_back_their_parameters_in_the_usual_form(model, truth, seed):
    found = fit(f"y = {model}", sl.evaluate(model, x=X, **truth), seed=seed)
    assert found.outcome == "converged"
    assert found.parameters == pytest.approx(truth, rel=1e-8)


@settings(max_examples=15)
@given(st.integers(-30, 30), st.integers(-30, 30), st.sampled_from([0, 2000, 1.7e9]))
def test_the_fit_does_not_depend_on_units_or_origin(across, up, origin):
    y = 3 * np.exp(-((X - 4) ** 2)) + NOISE
    plain, wide, tall = fit(PEAK, y), 10.0**across, 10.0**up
    scaled = fit(PEAK, y * tall, (X + origin) * wide)
    a, m, s = scaled.parameters.values()
    assert scaled.outcome == "converged"
    assert [a / tall, m / wide - origin, s / wide] == pytest.approx(
        [*plain.parameters.values()], rel=1e-5
    )
    assert scaled.errors["s"] / wide == pytest.approx(plain.errors["s"], rel=1e-4)


def test_a_large_table_with_many_periods_in_epoch_time():
    t = np.arange(30_000) * 60.0
    y = 2 * np.sin(t / 300 + 1) + np.random.default_rng(1).normal(size=len(t))
    found = fit("sine", y, 1.7e9 + t)
    assert found.outcome == "converged"
    assert found.parameters["omega"] == pytest.approx(1 / 300, rel=1e-4)
    assert abs(found.parameters["phi"]) <= math.pi


def test_beats_are_found_though_neither_frequency_is_in_the_spectrum():
    x = np.linspace(0, 100, 600)
    found = fit("a sin(w x + p) cos(v x + q)", np.sin(4 * x + 1) * np.cos(0.2 * x + 2), x)
    assert sorted(found.parameters[p] for p in "vw") == pytest.approx([0.2, 4])


def test_a_narrow_peak_in_a_large_table_is_not_sampled_away():
    x = np.linspace(0, 1000, 40_000)
    y = np.exp(-((x - 617) ** 2) / 0.08) + np.random.default_rng(2).normal(0, 0.05, len(x))
    assert fit(PEAK, y, x).parameters == pytest.approx({"a": 1, "m": 617, "s": 0.2}, abs=0.06)


@pytest.mark.parametrize("seed", range(4))
def test_overlapping_peaks_are_not_fitted_as_the_dips_between_them(seed):
    x, places = np.linspace(0, 100, 120), [18, 36, 52, 68, 83]
    peaks = zip([0.7, 1.6, 0.6, 0.9, 0.8], places, [2.7, 4.4, 6.5, 5.7, 7.5], strict=True)
    y = sum(a * np.exp(-((x - m) ** 2) / (2 * s**2)) for a, m, s in peaks)
    y += np.random.default_rng(seed).normal(0, 0.003, len(x))
    terms = (f"a{k} exp(-(x - m{k})^2/(2 s{k}^2))" for k in range(5))
    found = fit(f"y = c + {' + '.join(terms)}", y, x, seed=seed).parameters
    assert [found[f"m{k}"] for k in range(5)] == pytest.approx(places, abs=0.5)


@pytest.mark.parametrize("seed", range(6))
def test_a_few_heavy_rows_do_not_hide_a_wave(seed):
    rng = np.random.default_rng(seed)
    x = rng.random(200)
    clean = np.sin(9 * np.exp(2 * x) + 1)
    sigma, noise = 0.02 * (np.abs(clean) ** 2 + 1e-4), rng.normal(size=200)
    found = fit("a sin(w exp(k x) + p)", clean + sigma * noise, x, sigma=sigma)
    assert found.chi_squared <= noise @ noise


def test_light_rows_keep_a_pole_in_its_place():
    x = np.linspace(0, 1, 120)
    for seed in range(25):
        rng = np.random.default_rng(seed)
        clean, noise = 1 / (x - rng.uniform(0.1, 0.9)) + 1, rng.normal(size=120)
        sigma = 0.05 * np.abs(clean) + 0.001
        found = fit("a/(x - p) + c", clean + sigma * noise, x, sigma=sigma)
        assert found.chi_squared <= noise @ noise


@pytest.mark.parametrize("seed", [48, 83, 84, 91])
def test_a_faint_wave_is_the_best_of_all_frequencies(seed):
    rng = np.random.default_rng(seed)
    x, y = np.linspace(0, 1, 150), rng.normal(size=150)
    angles = np.arange(1, 460, 0.2)[:, None] * x
    bases = np.linalg.qr(np.stack([np.sin(angles), np.cos(angles), angles**0], axis=-1)).Q
    assert fit("sine", y, x).rss <= y @ y - ((y @ bases) ** 2).sum(axis=1).max() + 1e-9


def test_a_wave_whose_speed_sways_is_found():
    x, truth = np.linspace(0, 1, 200), {"a": 1, "w": 70, "b": 1.3, "v": 9}
    model = "a sin(w x + b sin(v x))"
    assert fit(model, sl.evaluate(model, x=x, **truth), x).parameters == pytest.approx(truth)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_jumps_are_placed_between_the_right_points(unit):
    x = np.arange(600.0)
    y = np.sign(x - 123.5) - 0.5 * np.sign(x - 411.5) + 0.001 * x
    found = fit("a sign(x - m) + b sign(x - n) + k x", y, x * unit)
    assert sorted(math.floor(found.parameters[p] / unit) for p in "mn") == [123, 411]
    assert found.undetermined == ("m", "n")
    assert "between the same two points" in found.sentence


def test_a_minimum_that_no_second_search_finds_is_not_called_the_best():
    x = np.linspace(0, 1, 150)
    y = np.convolve(np.random.default_rng(0).normal(size=153), np.ones(4), "valid")
    model = "a sin(40 sin(w x + p) + 40 sin(v x + q))"
    fits = (fit(model, y, x, seed=seed) for seed in range(1, 12))  # Two may agree by luck.
    found = next(each for each in fits if each.outcome != "converged")
    assert (found.outcome, found.undetermined) == ("stalled", ())
    assert "may not be the best" in found.sentence
    assert "pattern" in fit(model, y, x, start=found.parameters, search=False).cautions[0]


def test_a_long_linear_fit_in_blocks_matches_numpy():
    x = np.linspace(-1, 1, 20_001)
    y = np.cos(3 * x) + x
    found = fit("cubic", y, x)
    assert list(found.parameters.values()) == pytest.approx(np.polyfit(x, y, 3), abs=1e-11)
    assert found.residuals == pytest.approx(y - np.polyval(np.polyfit(x, y, 3), x), abs=1e-11)


def test_several_columns_and_a_formula_on_the_left():
    u = np.cos(X) + 2
    found = sl.fit("ln(z) = a + b u exp(-c x)", {"x": X, "u": u, "z": np.exp(1 + 2 * u / 2**X)})
    assert found.parameters == pytest.approx({"a": 1, "b": 2, "c": math.log(2)})
    assert found.predict(x=1, u=3) == pytest.approx(math.exp(4))


def test_a_start_chooses_among_equal_fits_but_cannot_trap_the_fit():
    y = np.exp(-0.2 * X) + 9 * np.exp(-1.5 * X)
    found = fit("a exp(-b x) + c exp(-d x)", y, start={"b": 2, "d": 0.1})
    assert (found.parameters["b"], found.notes) == (pytest.approx(1.5), [])
    start = {"omega": 9, "phi": 0}
    assert fit("sine", np.sin(2 * X), start=start, search=False).parameters["omega"] > 8
    freed = fit("sine", np.sin(2 * X), start=start)
    assert freed.parameters["omega"] == pytest.approx(2)
    assert "start" in freed.notes[0]


def test_bounds_hold_and_the_other_parameters_adjust():
    y = np.exp(-X / 3) - 0.1 + NOISE
    bounded = fit("decay", y, bounds={"c": (0, None), "tau": (0.1, 50)})
    held = fit("decay", y, fixed={"c": 0})
    assert (bounded.outcome, bounded.at_bounds) == ("converged", ("c",))
    assert bounded.parameters == pytest.approx(held.parameters)
    assert math.isnan(bounded.errors["c"])
    assert held.errors["c"] == 0
    assert fit("line", 2 * X, bounds={"k": (0, 1)}).parameters == pytest.approx(
        {"k": 1, "b": X.mean()}
    )


def test_bounds_can_ask_for_an_alias_or_a_negative_amplitude():
    x = np.arange(40.0)
    found = fit("sine", np.sin(x), x, bounds={"omega": (7, 8), "a": (None, 0)})
    assert (found.parameters["omega"], found.parameters["a"]) == pytest.approx(
        (1 + 2 * math.pi, -1)
    )


@pytest.mark.parametrize(
    ("model", "x", "y", "blamed"),
    [
        ("y = a*b*x + c", X, 3 * X + NOISE, ("a", "b")),
        ("y = a x + b x + c", X, 3 * X + NOISE, ("a", "b")),
        ("y = a exp(b x + c)", X, np.exp(X / 3) + NOISE, ("a", "c")),
        ("quadratic", [1, 2], [1, 3], ("a", "b", "c")),
        ("line", [2, 2, 2], [1, 2, 3], ("b", "k")),
        ("michaelis-menten", X, 3 * X, ("Km", "Vmax")),
        ("decay", X, 3 * X + 1, ("a", "c", "tau")),
        ("decay", X, np.ones(60), ("tau",)),
    ],
)
def test_parameters_that_the_data_cannot_determine_are_named(model, x, y, blamed):
    found = fit(model, y, x)
    assert found.outcome != "converged"
    assert found.undetermined == blamed
    assert all(found.errors[p] == math.inf and p in found.sentence for p in blamed)


def test_a_parameter_that_overflows_is_among_those_named():
    found = fit("gaussian", np.log(X))
    assert {"a", "mu", "sigma"} <= set(found.undetermined)


def test_a_redundant_parameter_is_left_at_one():
    assert fit("y = a*b*x", 3 * X).parameters == pytest.approx({"a": 3, "b": 1})


def test_a_model_that_is_never_defined_says_so():
    found = fit("power", X**2, X - 5)
    assert found.outcome == "undefined"
    assert "rows where x is 0 or below" in found.sentence


def test_an_exponential_in_epoch_time_names_the_cure():
    found = fit("exponential", np.exp(X / 3), X + 1.7e9)
    assert found.outcome != "converged"
    assert "(x - 1700000001)" in found.sentence
    assert fit("y = a exp(b (x - 1700000001))", np.exp(X / 3), X + 1.7e9).outcome == "converged"


def test_a_straight_line_loads_no_search():
    code = (
        "import sys, solverlab as sl; sl.fit('line', {'x': [1, 2, 3], 'y': [1, 2, 4]});"
        "print([m for m in sys.modules if m.endswith(('numpy.random', 'numpy.fft', 'fit.search'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("unit", [1e-9, 1e-3, 1e9])
def test_a_fixed_steepness_leaves_the_place_to_find(unit):
    x = unit * np.linspace(0, 1, 40)
    y = 2 / (1 + np.exp(-20 * (x / unit - 0.6)))
    found = sl.fit("logistic", {"x": x, "y": y}, fixed={"k": 20 / unit})
    assert found.parameters["x0"] == pytest.approx(0.6 * unit, rel=1e-9)


def test_a_fixed_amplitude_may_be_far_from_the_size_of_the_data():
    x = np.linspace(1990, 2020, 30)
    found = sl.fit("exponential", {"x": x, "y": 1e-150 * np.exp(0.17 * x)}, fixed={"a": 1e-150})
    assert found.parameters["b"] == pytest.approx(0.17)


@pytest.mark.parametrize("origin", [70, 1e4, -3e6])
@pytest.mark.parametrize("fixed", [{}, {"a": 2}])
def test_a_wave_with_no_phase_is_found_far_from_zero(origin, fixed):
    rng = np.random.default_rng(3)
    x = origin + np.linspace(0, 1, 50)
    noise = 0.01 * rng.normal(size=50)
    found = sl.fit("y = a sin(w x)", {"x": x, "y": 2 * np.sin(11.7 * x) + noise}, fixed=fixed)
    assert found.rss <= noise @ noise


@pytest.mark.parametrize("seed", range(12))
def test_linear_models_within_bounds_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    x = np.linspace(-1, 2, 20)
    y = np.polyval(rng.normal(size=4), x) + 0.1 * rng.normal(size=20)
    low = rng.normal(size=4)
    high = low + rng.choice([0.5, np.inf], 4)
    bounds = dict(zip("abcd", zip(low, high, strict=True), strict=True))
    found = sl.fit("cubic", {"x": x, "y": y}, bounds=bounds)
    expected = lsq_linear(np.vander(x, 4), y, (low, high), method="bvls")
    assert found.outcome == "converged"
    assert list(found.parameters.values()) == pytest.approx(expected.x, abs=1e-9)
    assert found.at_bounds == tuple(np.array([*"abcd"])[expected.active_mask != 0])


def test_a_bound_on_a_polynomial_in_unix_time_costs_no_digits():
    u = np.linspace(0, 1, 25)
    table = {"x": 1.7e9 + 1e3 * u, "y": 3 * u**2 - u + 1e-6 * np.cos(40 * u)}
    found = sl.fit("quadratic", table, bounds={"a": (3.1e-6, None)})
    rest = table["y"] - 3.1 * u**2
    assert (found.outcome, found.at_bounds) == ("converged", ("a",))
    assert found.rss == pytest.approx(np.polyfit(u, rest, 1, full=True)[1][0], rel=1e-6)


def test_a_bounded_parameter_may_drop_out_of_the_model():
    table = {"x": [1, 2, 3, 4], "y": [1, 2, 3, 4]}
    found = sl.fit("y = a b x + c", table, fixed={"a": 0}, bounds={"b": (1, 2)})
    assert found.parameters["c"] == pytest.approx(2.5)


@pytest.mark.parametrize(
    ("model", "fixed", "left_out"),
    [
        ("a/x + b", {}, [2]),
        ("a exp(-b/x)", {}, [2]),
        ("a/(x - b)", {"b": 1}, [3]),
        ("a ln(x)", {"a": 2}, [0, 1, 2]),
    ],
)
def test_rows_that_no_parameters_could_define_are_left_out(model, fixed, left_out):
    x = np.arange(-2.0, 8)
    found = fit(model, 2 * np.abs(x) ** 1.5, x, fixed=fixed)
    assert (found.outcome, found.undefined.tolist()) == ("converged", left_out)


@pytest.mark.parametrize(
    ("model", "parameters"),
    [
        ("a exp(x/Vt)", "Vt a"),
        ("V + exp(x/(Vt))", "V t"),
        ("a x^4 + b x^3 + c x^2 + d x + e", "a b c d e"),
        ("c e^(d x)", "c d"),
        ("a exp(-exp(b e (c - x)))", "a b c"),
    ],
)
def test_names_are_read_as_a_fit_must_mean_them(model, parameters):
    assert sorted(fit(model, np.exp(X / 5)).parameters) == parameters.split()


def test_the_notes_say_how_a_doubtful_model_was_read():
    assert "natural logarithm" in fit("a log(x)", X).notes[0]
