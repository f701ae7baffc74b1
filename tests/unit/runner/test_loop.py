"""The loop's budgets and records, and what `solverlab.run` accepts."""

import itertools
import tracemalloc

import numpy as np
import pytest

import solverlab as sl
from solverlab.formula import parse_function
from solverlab.methods.base import Step
from solverlab.methods.minimizers import METHODS
from solverlab.runner import trace
from solverlab.runner.loop import follow
from solverlab.runner.minimum import MinimumJudge, descend
from solverlab.runner.objective import FormulaObjective, Objective
from solverlab.runner.result import Run
from solverlab.work import finish


def parabola():
    return Objective(["x"], lambda x: (x[0] - 2) ** 2)


def judged(steps, **limits):
    objective = parabola()
    judge = MinimumJudge(objective)
    return Run(finish(follow(steps, judge, objective, limits)), judge, None, limits)


def test_steps_from_any_iterable_are_judged():
    assert judged(Step(2 - 0.5**k) for k in itertools.count()).outcome == "converged"
    assert judged([Step(0), Step(1)]).outcome == "stalled"
    assert judged(map(Step, itertools.cycle([1, 3]))).outcome == "cycling"
    assert judged(Step(1 / k) for k in (2, 1, 0)).outcome == "undefined"


def test_a_variable_on_a_tiny_scale_is_not_overlooked():
    tree = parse_function("(x/1e6 - 1)^2 + (1e6 y)^2").tree
    objective = FormulaObjective(tree, ["x", "y"])
    for y, outcome in [(1e-6, "stalled"), (1e-15, "converged")]:
        steps = [Step([0, 1e-6]), Step([1e6, y])]
        judge = MinimumJudge(objective)
        assert judge.verdict(finish(follow(steps, judge, objective, {}))).outcome == outcome


def test_a_deadline_ends_the_run():
    run = finish(descend(METHODS["gradient-descent"], parabola(), 0, seconds=0))
    assert run.outcome == "out-of-time"
    assert 0 < len(run.points) < 500


@pytest.mark.parametrize("steps", [0, 1, 23, 24, 25, 700])
def test_the_budget_is_exact_and_evaluations_are_the_methods_own(steps):
    run = sl.run("gradient-descent", "x^2", 1, rate=0.4, steps=steps, stop="never")
    assert run.evaluations.tolist() == list(range(1, steps + 2))


def test_the_step_size_rule_fires_on_the_first_short_step():
    run = sl.run("gradient-descent", "x^2", 1, rate=0.05, stop="step-size", tolerance=1e-3)
    lengths = abs(np.diff(run.points[:, 0]))
    assert lengths[-1] < 1e-3 <= lengths[:-1].min()


def test_a_long_run_replays_the_records_it_dropped(monkeypatch):
    whole = sl.run("differential-evolution", "x^2 + y^2", steps=60)
    monkeypatch.setattr(trace, "_KEPT_BYTES", 1)
    short = sl.run("differential-evolution", "x^2 + y^2", steps=60)
    for number in (50, 3, -1):
        assert (
            short.records[number].parts["trials"] == whole.records[number].parts["trials"]
        ).all()


def test_memory_does_not_grow_with_the_parts_of_every_step():
    objective = parabola()
    steps = (Step(k * 1e-9, population=np.ones(5000)) for k in itertools.count())
    tracemalloc.start()
    finish(follow(steps, MinimumJudge(objective), objective, {"steps": 10_000}))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000 * 5000 * 8 / 4


def test_numeric_derivatives_agree_with_exact_ones():
    tree = parse_function("a sin(x) y^3").tree
    exact = FormulaObjective(tree, ["x", "y"], maximize=True, constants={"a": 2})
    numeric = Objective(["x", "y"], lambda p: 2 * np.sin(p[0]) * p[1] ** 3, maximize=True)
    x = np.array([0.3, 1.7])
    assert numeric.f(x) == pytest.approx(exact.f(x))
    assert numeric.gradient(x) == pytest.approx(exact.gradient(x))
    assert numeric.hessian(x) == pytest.approx(exact.hessian(x), rel=1e-5)
    assert numeric.gradients(x[None]) == pytest.approx(exact.gradients(x[None]))


def test_text_with_an_equals_sign_is_an_equation_unless_it_defines_a_function():
    assert sl.run("newton", "x^2 = 2", {"x": 1}).at["x"] == pytest.approx(2**0.5)
    assert sl.run("Newton", "y = x^2 - 2", {"x": 1}).at["x"] == 0
    assert sl.run("Gradient descent", "f(y, x) = x^2 + y^2", [1, 2], steps=0).at == {"y": 1, "x": 2}


@pytest.mark.parametrize(
    ("method", "formula", "given", "words"),
    [
        ("descend", "x^2", {}, "no method “descend”"),
        ("adam", "x^2", {"speed": 1}, "no setting “speed”"),
        ("adam", "x^2", {"rate": -1}, "above 0"),
        ("adam", "x^2", {"steps": 100_001}, "at most 100,000"),
        ("adam", "x^2 + y", {"start": {"x": 1}}, "no value for y"),
        ("adam", "x^2 + y", {"start": [1]}, "2 numbers"),
        ("adam", "x^2", {"start": float("nan")}, "not a finite number"),
        ("adam", "x^2", {"bounds": {"x": (2, 1)}}, "low to high"),
        ("adam", "x^2", {"bounds": {"z": (1, 2)}}, "no z"),
        ("adam", "x^2 = 2", {}, "equation"),
        ("adam", "3", {}, "no variable"),
    ],
)
def test_bad_input_is_refused(method, formula, given, words):
    with pytest.raises(sl.InputError, match=words):
        sl.run(method, formula, **given)
