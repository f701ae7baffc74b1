"""Each method against SciPy or its paper's formulas, on Rosenbrock's function."""

import math
from itertools import pairwise

import numpy as np
import pytest
from scipy import optimize
from scipy.optimize import rosen, rosen_der, rosen_hess

import solverlab as sl
from solverlab.methods.curvature import updated_inverse
from solverlab.methods.evolution import three_others
from solverlab.methods.minimizers import METHODS
from solverlab.runner import minimum

ROSENBROCK = "(1-x)^2 + 100(y-x^2)^2"
START = np.array([-1.5, 2.0])


def run(method, **settings):
    return sl.run(method, ROSENBROCK, start=START, **settings)


def test_momentum_is_polyaks_two_term_recurrence():
    points = [START, START]
    for _ in range(30):
        before, x = points[-2:]
        points.append(x - 0.0005 * rosen_der(x) + 0.8 * (x - before))
    assert run("momentum", rate=0.0005, beta=0.8, steps=30).points == pytest.approx(
        np.array(points[1:])
    )


def test_nesterov_is_descent_from_an_extrapolated_point():
    points, ahead = [START], START
    for _ in range(30):
        points.append(ahead - 0.0003 * rosen_der(ahead))
        ahead = points[-1] + 0.9 * (points[-1] - points[-2])
    assert run("nesterov", rate=0.0003, steps=30).points == pytest.approx(np.array(points))


@pytest.mark.parametrize(
    ("method", "top", "bottom"),
    [
        ("adagrad", lambda ages: ages == 0, np.ones_like),
        ("rmsprop", lambda ages: ages == 0, lambda ages: 0.1 * 0.9**ages),
        ("adam", lambda a: 0.9**a / (0.9**a).sum(), lambda a: 0.999**a / (0.999**a).sum()),
    ],
)
def test_adaptive_methods_weigh_past_gradients_as_published(method, top, bottom):
    points, slopes = [START], []
    for _ in range(20):
        slopes.append(rosen_der(points[-1]))
        ages, past = np.arange(len(slopes))[::-1], np.array(slopes)
        points.append(points[-1] - 0.05 * (top(ages) @ past) / np.sqrt(bottom(ages) @ past**2))
    assert run(method, rate=0.05, steps=20).points == pytest.approx(np.array(points))


@pytest.mark.parametrize("name", [name for name in METHODS if METHODS[name].elementwise])
@pytest.mark.parametrize("formula", [ROSENBROCK, "y^4 - y", "(x - y z)^2 + sin(w + y)"])
def test_plain_floats_take_exactly_the_steps_that_arrays_do(name, formula, monkeypatch):
    given = {"bounds": {"y": (1.9, 3)}, "rate": 1e-4, "steps": 50, "stop": "never"}
    start = {letter: 2 + k / 7 for k, letter in enumerate("wxyz") if letter in formula}
    floats = sl.run(name, formula, start, **given)
    monkeypatch.setattr(minimum, "MOST_LANES", 0)
    arrays = sl.run(name, formula, start, **given)
    assert floats.points.tolist() == arrays.points.tolist()
    assert floats.evaluations.tolist() == arrays.evaluations.tolist()
    for number in (20, 50, 0):
        one, other = floats.records[number], arrays.records[number]
        np.testing.assert_equal([one.point, one.parts], [other.point, other.parts])


@pytest.mark.parametrize("name", METHODS)
def test_every_step_ends_on_a_slope_that_flattens_forever(name):
    found = sl.run(name, "-ln x", {"x": 1}, steps=1200, stop="never")
    assert found.outcome != "converged"


def test_newton_solves_with_scipys_hessian():
    points = run("newton").points
    for x, following in pairwise(points):
        assert following == pytest.approx(x - np.linalg.solve(rosen_hess(x), rosen_der(x)))
    assert points[-1] == pytest.approx([1, 1])


def test_line_search_takes_the_first_halving_that_falls_enough():
    for step in run("line-search", steps=40).records:
        x, g, rate = step.point, rosen_der(step.point), step.parts["rate"]
        assert rosen(x - rate * g) <= rosen(x) - rate * (g @ g) / 2
        if rate < step.parts["first"]:
            assert rosen(x - 2 * rate * g) > rosen(x) - rate * (g @ g)


def test_bfgs_learns_the_same_matrix_as_scipy():
    oracle = optimize.BFGS(init_scale=1.0)
    oracle.initialize(2, "inv_hess")
    records = run("bfgs").records[:20]
    for step, after in pairwise(records):
        s, y = after.point - step.point, rosen_der(after.point) - rosen_der(step.point)
        oracle.update(s, y)
        assert after.parts["inverse"] == pytest.approx(oracle.get_matrix())
        assert rosen_der(after.point) @ s >= 0.9 * rosen_der(step.point) @ s


def test_bfgs_ignores_a_step_over_negative_curvature():
    assert (updated_inverse(np.eye(2), np.ones(2), -np.ones(2)) == np.eye(2)).all()


def test_nelder_mead_visits_scipys_points():
    simplex = np.vstack([START, START + 0.5 * np.eye(2)])
    options = {"initial_simplex": simplex, "return_all": True, "maxiter": 60}
    theirs = optimize.minimize(rosen, START, method="Nelder-Mead", options=options).allvecs
    assert run("nelder-mead").points[:60] == pytest.approx(np.array(theirs))


def test_grid_search_agrees_with_brute():
    ours = run("grid-search", bounds={"x": (-2, 2.3), "y": (-1, 3)}, points=15)
    theirs = optimize.brute(rosen, [(-2, 2.3), (-1, 3)], Ns=15, finish=None)
    assert ours.points[-1] == pytest.approx(theirs)
    assert ours.evaluations[-1] == 15 * 15 + 1


def test_split_search_climbs_to_the_peak():
    climb = sl.run("split-search", "sin(v/10)", start={"v": 0}, maximize=True)
    assert (climb.at["v"], climb.value) == pytest.approx((5 * math.pi, 1))
    assert climb.outcome == "converged"


def test_evolution_challenges_each_member_with_a_mutant_of_three_others():
    records = run("differential-evolution", crossover=0.5, weight=0.6, steps=10).records
    for step, after in pairwise(records):
        population, trials = step.parts["population"], step.parts["trials"]
        a, b, c = population[step.parts["parents"]]
        mutated = trials == a + 0.6 * (b - c)
        assert mutated.any(axis=1).all()
        assert not mutated.all()
        assert (mutated | (trials == population)).all()
        better = np.minimum(rosen(population.T), rosen(trials.T))
        assert rosen(after.parts["population"].T) == pytest.approx(better)


def test_parents_are_distinct():
    for column, parents in enumerate(three_others(4, np.random.default_rng(0)).T):
        assert {column, *parents} == {0, 1, 2, 3}


def test_the_seed_decides_an_evolution():
    first, again, other = (run("differential-evolution", seed=s, steps=9) for s in (1, 1, 2))
    assert (first.points == again.points).all()
    assert (first.points != other.points).any()


@pytest.mark.parametrize("name", METHODS)
def test_every_method_keeps_within_bounds_and_finds_the_minimum_on_one(name):
    one = name == "split-search"
    formula, start = ("(x-3)^2", [0]) if one else ("(x-3)^2 + (y - x/2)^2", [0, 1])
    bounds = {"x": (-1, 1)} if one else {"x": (-1, 1), "y": (-1, 1)}
    keys = {setting.key for setting in METHODS[name].settings}
    settings = {"rate": 1e-4 if name == "rmsprop" else 0.1} if "rate" in keys else {}
    found = sl.run(name, formula, start, bounds=bounds, steps=20_000, **settings)
    assert abs(found.points).max() <= 1
    assert found.points[-1] == pytest.approx([1, 0.5][: len(start)], abs=1e-4)
    assert found.outcome == "converged"
    assert "on the bounds" in found.verdict.sentence


@pytest.mark.parametrize("size", [1, 2, 6])
@pytest.mark.parametrize("name", METHODS)
def test_every_step_is_explained_and_starts_at_the_start(name, size):
    formula = " + ".join(f"{k}(x{k} - 1)^2" for k in range(1, size + 1))
    if name == "split-search" and size > 1:
        with pytest.raises(sl.InputError, match="one variable"):
            sl.run(name, formula)
        return
    found = sl.run(name, formula, [3.0] * size, steps=200)
    assert found.points[0].tolist() == [3.0] * size
    for number in (0, found.trace.moves):
        lines = METHODS[name].explain(found.moment(number))
        assert len(lines) >= 2
        assert all(line.count("{") == line.count("}") and "@" not in line for line in lines)
    assert METHODS[name].arrows(found.moment(0))


@pytest.mark.parametrize("name", ["gradient-descent", "line-search", "momentum", "nesterov"])
def test_arrows_add_up_to_the_step(name):
    found = run(name, steps=5)
    arrows = METHODS[name].arrows(found.moment(3))
    assert arrows[0].tail == pytest.approx(found.points[3])
    assert arrows[-1].tail + arrows[-1].vector == pytest.approx(found.points[4])


def test_the_rule_is_shown_with_the_steps_numbers():
    lines = METHODS["gradient-descent"].explain(run("gradient-descent").moment(0))
    assert lines[1] == r"x \leftarrow -1.5 - 0.001 \times (-155) = -1.345"
