"""Training the classifier with the methods of Minimize, and saying how each run ended."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from solverlab.answers.classify.logistic import Logistic
from solverlab.answers.classify.separability import Relation
from solverlab.methods.base import Method, Moment, Vector
from solverlab.methods.minimizers import METHODS as MINIMIZERS
from solverlab.notation import count
from solverlab.outcomes import Outcome, Remedy, Verdict
from solverlab.runner.minimum import MinimumJudge, descend
from solverlab.runner.objective import Objective
from solverlab.runner.result import Run
from solverlab.runner.trace import Ending, Trace
from solverlab.settings import Number
from solverlab.work import Work

# Rates that suit scaled inputs, where a method has one. Links rely on these defaults.
_RATES = {
    "gradient-descent": 0.5,
    "line-search": None,
    "momentum": 0.1,
    "nesterov": 0.1,
    "adagrad": 0.5,
    "rmsprop": 0.02,
    "adam": 0.1,
    "newton": None,
    "bfgs": None,
}
_ADD_PENALTY = Remedy("Add a penalty", {"penalty": "0.05"})
_OUTCOMES = {
    Ending.BUDGET: Outcome.OUT_OF_STEPS,
    Ending.DEADLINE: Outcome.OUT_OF_TIME,
    Ending.NO_VALUE: Outcome.DIVERGED,
}


def _for_weights(method: Method, rate: float | None) -> Method:
    """The method with a rate that suits, and with w for its point, since x is a coordinate here."""

    def explain(moment: Moment) -> list[str]:
        return [line.replace(r"\mathbf{x}", r"\mathbf{w}") for line in method.explain(moment)]

    settings = tuple(
        replace(each, default=rate, slider=(1e-3, 100))
        if rate and isinstance(each, Number) and each.key == "rate"
        else each
        for each in method.settings
    )
    return replace(method, settings=settings, explain=explain)


METHODS = {name: _for_weights(MINIMIZERS[name], rate) for name, rate in _RATES.items()}


def first_weights(model: Logistic) -> Vector:
    """Where every run starts: an upright line, so that there is a boundary to watch from step 0."""
    return np.array([0.5 * (name == "w1") for name in model.names])


def train(
    method: Method, settings: Mapping[str, Any], model: Logistic, relation: Relation
) -> Work[Run]:
    """Run a method on the loss."""
    objective = _Loss(model)
    run = yield from descend(method, objective, first_weights(model), settings)
    bottomless = relation is not Relation.OVERLAPPING and not model.penalty
    judge = _Endless(objective, model, relation) if bottomless else _Bowl(objective, run)
    return Run(run.trace, judge, method, run.settings)


class _Loss(Objective):
    """The loss, whose gradient needs none of the guards around a reader's own code."""

    kinks = False

    def __init__(self, model: Logistic) -> None:
        super().__init__(model.names, model.loss, hessian=model.hessian, batch=model.losses)
        self._slopes = model.gradient

    def gradient(self, x: Vector) -> Vector:
        self.evaluations += 1
        return self._slopes(x)


class _Bowl(MinimumJudge):
    """Judges a run on a loss that has a minimum. Its start is fixed, so no remedy may move it."""

    def __init__(self, objective: Objective, run: Run) -> None:
        super().__init__(objective)
        self.run = run

    def verdict(self, trace: Trace) -> Verdict:
        verdict = self.run.diagnosis
        if verdict.outcome is Outcome.CONVERGED:
            return verdict._replace(
                sentence=f"Converged in {count(trace.moves, 'step')} to the weights of least loss."
            )
        return verdict

    def remedy(self, trace: Trace, verdict: Verdict) -> Work[Remedy | None]:  # noqa: ARG002
        remedy = (yield from self.run.advise()).remedy
        return None if remedy and "start" in remedy.changes else remedy


class _Endless(MinimumJudge):
    """Judges a run on a loss that is known to have no minimum, and so is never converged."""

    def __init__(self, objective: Objective, model: Logistic, relation: Relation) -> None:
        super().__init__(objective)
        self.model, self.relation = model, relation

    def verdict(self, trace: Trace) -> Verdict:
        outcome = _OUTCOMES.get(trace.ending, Outcome.STALLED)
        if not np.isfinite(trace.values[-1]):
            return Verdict(outcome, f"The loss overflowed at step {trace.moves:,}.")
        shares = self.model.accuracies(trace.points)
        if self.relation is Relation.SEPARABLE and shares[-1] == 1:
            since = np.flatnonzero(np.append(0, shares) < 1)[-1]
            sentence = (
                f"Every point is right from step {since:,} on. The loss has no minimum: doubling"
                " the weights would always lower it."
            )
            return Verdict(outcome, sentence, _ADD_PENALTY)
        ending = f"after {count(trace.moves, 'step')}{_cause(trace)}."
        if self.relation is Relation.TOUCHING:
            sentence = (
                f"Ended {ending} The loss has no minimum: a boundary can run through some points"
                " and get all the others right, and then larger weights are always better."
            )
            return Verdict(outcome, sentence, _ADD_PENALTY)
        wrong = count(round((1 - shares[-1]) * len(self.model.rows)), "point")
        return Verdict(outcome, f"Every point could be right, but it has {wrong} wrong {ending}")

    def remedy(self, trace: Trace, verdict: Verdict) -> Work[Remedy | None]:  # noqa: ARG002
        """Another method, once it has been seen to get every point right."""
        for name in ("newton", "bfgs"):
            method, steps = METHODS[name], {"steps": trace.moves}
            run = yield from descend(method, self.objective, trace.points[0], steps, seconds=3)
            if self.model.accuracies(run.points[-1:]) == 1:
                return Remedy(f"Try {method.label}", {"method": name})
        return None


def _cause(trace: Trace) -> str:
    """A clause that says what kept a run from doing better, if that is known."""
    if trace.ending is Ending.NO_STEP:
        return ": the loss has no curvature in some direction, so no step could be computed"
    if (np.diff(trace.values[len(trace.values) // 2 :]) > 1e-12).any():
        return ": its steps overshoot"
    return ", with the loss still falling" if trace.ending is Ending.BUDGET and trace.moves else ""
