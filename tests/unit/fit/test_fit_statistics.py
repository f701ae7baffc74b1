"""What a fit reports, against SciPy; and what it makes of its input."""

import math

import numpy as np
import pytest
from scipy import optimize, stats

import solverlab as sl
from solverlab.answers.fit.ranking import rank
from solverlab.answers.fit.student import critical_value

X = np.linspace(1, 10, 30)
SIGMA = np.linspace(0.02, 0.1, 30)
Y = 3 * np.exp(-X / 4) + 1 + np.random.default_rng(0).normal(0, SIGMA)
TABLE = {"x": X, "y": Y, "dy": SIGMA}


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 17, 100, 999, 1000, 10**6, math.inf])
@pytest.mark.parametrize("level", [0.5, 0.95, 0.9999])
def test_critical_values(level, freedom):
    assert critical_value(level, freedom) == pytest.approx(
        stats.t.ppf((1 + level) / 2, freedom), rel=1e-9
    )


@pytest.mark.parametrize(("sigma", "absolute"), [(None, False), (SIGMA, True), (SIGMA, False)])
def test_errors_match_curve_fit(sigma, absolute):
    values, covariance = optimize.curve_fit(
        lambda x, a, c, tau: a * np.exp(-x / tau) + c, X, Y, (3, 1, 4), sigma, absolute, ftol=1e-14
    )
    found = sl.fit("decay", TABLE, sigma=sigma, absolute_sigma=absolute)
    assert list(found.parameters.values()) == pytest.approx(values, rel=1e-6)
    assert found.covariance == pytest.approx(covariance, rel=1e-4)
    reach = (stats.norm if absolute else stats.t(27)).ppf(0.975) * covariance[0, 0] ** 0.5
    assert found.intervals["a"] == pytest.approx((values[0] - reach, values[0] + reach), rel=1e-5)
    scaled = (Y - found.predict(X)) / (1 if sigma is None else sigma)
    assert found.reduced_chi_squared == pytest.approx(scaled @ scaled / 27)


@pytest.mark.parametrize("model", ["y = k x + b", "y = k x + b^3"])
def test_a_line_matches_the_textbook(model):
    found, line = sl.fit(model, TABLE), stats.linregress(X, Y)
    rss = np.sum((Y - line.slope * X - line.intercept) ** 2)
    assert (found.errors["k"], found.r_squared) == pytest.approx((line.stderr, line.rvalue**2))
    assert (found.rss, found.rmse) == pytest.approx((rss, math.sqrt(rss / 30)))
    assert found.aicc == pytest.approx(30 * math.log(rss / 30) + 6 + 24 / 26)
    leverage = 1 / 30 + (12 - X.mean()) ** 2 / (30 * X.var())
    reach = stats.t.ppf(0.975, 28) * math.sqrt(rss / 28 * leverage)
    middle = line.slope * 12 + line.intercept
    assert found.band(12) == pytest.approx((middle - reach, middle + reach))


def test_uncertainties_pass_through_the_left_side():
    direct = sl.fit("z = a + b x", {"x": X, "z": np.log(Y)}, sigma=SIGMA / Y)
    assert sl.fit("ln(y) = a + b x", TABLE, sigma="dy").errors == pytest.approx(direct.errors)


def test_x_from_y():
    found = sl.fit("ln(y) = a + b x + c x^2", {"x": X, "y": np.exp((X - 4) ** 2 / 10)})
    assert found.invert(math.exp(0.4)) == pytest.approx([2, 6])
    assert found.invert(math.exp(2.5), between=(-5, 5)) == pytest.approx([-1])
    assert found.invert(0.5) == found.invert(-1) == []


@pytest.mark.parametrize("model", ["line", "cubic", "sine"])
def test_the_printed_equation_redraws_the_curve(model):
    x = X + 2000
    found = sl.fit(model, {"x": x, "y": np.sin(X) + Y})
    assert sl.evaluate(found.equation, x=x) == pytest.approx(found.predict(x), abs=1e-3)


def test_rows_with_gaps_are_left_out_counted_and_named():
    table = {"x": [1, 2, None, 4, 5, 6, 7], "y": [math.e, "NA", 1, math.e**4, "", -1, math.e**7]}
    found = sl.fit("ln(y) = k x", table)
    assert (found.parameters["k"], found.points) == (pytest.approx(1), 3)
    assert found.notes == [
        "3 rows left out for missing values: 2, 3 and 5.",
        "1 row left out where the model is undefined: 6.",
    ]


@pytest.mark.parametrize("exclude", [[4], {4}, [False] * 4 + [True]])
def test_excluded_rows(exclude):
    found = sl.fit("line", {"x": range(5), "y": [0, 1, 2, 3, 14]}, exclude=exclude)
    assert (found.parameters, found.notes) == ({"b": 0, "k": 1}, [])


@pytest.mark.parametrize("model", ["a x + b", "f(x) = ax+b", "Y = aX + b", "a x + b = y"])
def test_ways_to_type_a_model(model):
    assert sl.fit(model, {"x": X, "y": 2 * X + 1}).parameters == pytest.approx({"a": 2, "b": 1})


def test_x_and_y_stand_for_the_only_two_columns():
    assert sl.fit("y = a x", {"time": X, "mass": 2 * X}).equation == "mass = 2*time"


def test_a_built_in_model_avoids_the_names_of_columns():
    assert sl.fit("line", {"k": X, "b": 2 * X + 1}).parameters == pytest.approx({"k1": 2, "b1": 1})


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("w = a x", {}, "w is not one"),
        ("y = 2 x", {}, "no parameter"),
        ("y = a t + b", {}, "names no column"),
        ("line", {"start": {"q": 1}}, "q is not a parameter"),
        ("line", {"start": [1, 2]}, "by name"),
        ("line", {"start": {"k": 5}, "bounds": {"k": (0, 1)}}, "outside its bounds"),
        ("line", {"bounds": {"k": (1, 0)}}, "lower bound"),
        ("line", {"sigma": X - 1}, "row 1 has 0"),
        ("line", {"sigma": [1, 2]}, "2 uncertainties for 30 rows"),
        ("line", {"exclude": [30]}, "below 30"),
        ("line", {"exclude": range(30)}, "nothing to fit"),
        ("line", {"level": 95}, "between 0 and 1"),
    ],
)
def test_bad_input(model, options, message):
    with pytest.raises(sl.InputError, match=message):
        sl.fit(model, TABLE, **options)


def test_ranking_finds_the_generating_model_and_compares_like_with_like():
    ranked = rank({"x": X - 1, "y": Y + 30 * np.exp(-X / 4)})
    assert (ranked[0].name, ranked[0].behind) == ("decay", 0)
    assert sum(entry.weight for entry in ranked if not entry.flaw) == pytest.approx(1)
    assert {entry.name: entry.flaw for entry in ranked}["logarithm"] == "undefined at some points"


def test_among_exact_fits_the_simplest_ranks_first():
    assert rank({"x": X, "y": 0.3 * X + 0.7})[0].name == "line"


def test_a_pattern_in_the_residuals_is_noted_and_noise_is_not():
    x, noises = np.arange(1.0, 16), np.random.default_rng(0).normal(size=(60, 15))
    assert "pattern" in sl.fit("line", {"x": x, "y": x**2 + noises[0]}).notes[0]
    assert not sl.fit("quadratic", {"x": x, "y": x**2 / 3}).notes
    assert not sl.fit("y = c", {"x": x, "y": noises[0]}).notes
    assert not any(sl.fit("line", {"x": x, "y": x + noise}, sigma=1).notes for noise in noises)


def test_uncertainties_that_are_too_small_are_noted():
    table = {"x": [0, 1, 2, 3], "y": [1, -1, -1, 1]}
    assert "scatter 14.1 times as much" in sl.fit("line", table, sigma=0.1).notes[0]
    assert not sl.fit("line", table, sigma=0.1, absolute_sigma=False).notes


def test_a_column_on_both_sides_is_noted():
    table = {"S": [1, 2, 4, 8], "v": [1.1, 1.6, 2.3, 2.6]}
    assert "v is on both sides" in sl.fit("v = a - b v/S", table).notes[0]


@pytest.mark.parametrize("angle", [-70, 20, 50, 80])
def test_a_squared_wave_gets_a_positive_amplitude(angle):
    x = np.arange(0.0, 360, 15)
    y = 4 * np.cos(np.radians(x - angle)) ** 2 + 0.2
    fit = sl.fit("y = a cos((x - p) pi/180)^2 + c", {"x": x, "y": y})
    assert fit.parameters == pytest.approx({"a": 4, "p": angle, "c": 0.2})


def test_a_band_carried_through_the_left_side_still_holds_the_curve():
    x = [1, 2, 3, 4, 5]
    fit = sl.fit("1/y = a x + b", {"x": x, "y": [1.1, 0.52, 0.3, 0.26, 0.19]})
    assert fit.band(0.2) == (-math.inf, math.inf)
    assert 0 < fit.band(3)[0] < fit.predict(3) < fit.band(3)[1] < 1
    fit = sl.fit("sqrt(y) = a x + b", {"x": x, "y": [1.1, 3.8, 9.5, 15, 26]})
    assert fit.band(0)[0] <= fit.predict(0)
    assert math.isnan(fit.predict(-3))
