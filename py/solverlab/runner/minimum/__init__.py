"""Runs a minimization method on an objective, and judges where it ends."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solverlab.errors import InputError
from solverlab.floats import Array
from solverlab.methods.base import Method, Vector
from solverlab.methods.bounds import Bounds
from solverlab.methods.minimizers import ONE_VARIABLE_ONLY
from solverlab.outcomes import Remedy, Verdict
from solverlab.runner.loop import DEADLINE_SECONDS, LIMITS, follow, run_method
from solverlab.runner.minimum.causes import Cause, Diagnosis, Examination
from solverlab.runner.minimum.finding import Finding
from solverlab.runner.minimum.lanes import MOST_LANES, in_lanes
from solverlab.runner.minimum.site import Inspection, travel
from solverlab.runner.objective import FormulaObjective, Objective
from solverlab.runner.result import Run
from solverlab.runner.trace import Ending, Trace
from solverlab.work import Work

_CLOSE_ENOUGH = 1e-8  # The share of its journey that a run has left when it is halted.
_FROZEN_STEPS = 8


def descend(
    method: Method,
    objective: Objective,
    start: ArrayLike,
    given: Mapping[str, object] | None = None,
    bounds: Bounds | None = None,
    seconds: float = DEADLINE_SECONDS,
) -> Work[Run]:
    """Run a method from a start. `given` holds settings by link key, as text or as numbers."""
    if method.name in ONE_VARIABLE_ONLY and len(objective.names) > 1:
        raise InputError(f"{method.label} works on one variable only.", key="method")
    settings = method.read(given or {}, LIMITS)
    bounds = bounds or Bounds.none(len(objective.names))
    problem = problem_for(method, objective, np.array(start, dtype=float, ndmin=1), bounds)
    judge = MinimumJudge(objective, bounds, method, settings)
    is_small = len(objective.names) <= MOST_LANES
    if not (method.elementwise and type(objective) is FormulaObjective and is_small):
        return run_method(method, problem, settings, judge, objective, seconds)
    lanes = partial(in_lanes, method, objective, problem["x"], bounds, settings)

    def run() -> Work[Run]:
        steps, replay = lanes(with_parts=False), partial(lanes, with_parts=True)
        trace = yield from follow(steps, judge, objective, settings, replay=replay, seconds=seconds)
        return Run(trace, judge, method, settings)

    return run()


def problem_for(
    method: Method, objective: Objective, start: Array, bounds: Bounds
) -> dict[str, Any]:
    """The start, the bounds, and whatever else the generator asks for that the objective has."""
    asked = {
        name: getattr(objective, name) for name in method.parameters if hasattr(objective, name)
    }
    return {"x": bounds.clip(start), "bounds": bounds, **asked}


class MinimumJudge:
    """Judges one run. With no `method`, the steps come from code that cannot be run again."""

    def __init__(
        self,
        objective: Objective,
        bounds: Bounds | None = None,
        method: Method | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.objective, self.names = objective, objective.names
        self.bounds = bounds or Bounds.none(len(self.names))
        self.method, self.settings = method, dict(settings or {})
        self._searches = method is not None and method.searches
        self._next_look = 2
        self._arrival: Finding | None = None
        self._diagnosis: Diagnosis | None = None

    def values(self, points: Array) -> Array:
        return self.objective.sign * self.objective.batch(points)

    def halt(self, points: Array, values: Array) -> int | None:
        x = points[-1]
        if self._searches or len(points) < self._next_look:
            return None
        if abs(x - points[-2]).max() > _CLOSE_ENOUGH * abs(x - points[0]).max():
            return None
        self._next_look = len(points) * 5 // 4  # A look reads the whole run, so they grow rarer.
        finding = self._inspect(points, values, Ending.BUDGET)
        if finding.arrived and finding.minimum is not None:
            gaps = abs(points - finding.minimum)
            settled = _first_lasting((gaps <= _CLOSE_ENOUGH * travel(points)).all(axis=1))
            if settled < len(points) - 1:
                self._arrival = finding
                return settled
        frozen = _first_lasting((abs(points - x) <= 2 * np.spacing(abs(x))).all(axis=1))
        # Unknown code may be a search, whose best point rests for a while and then moves on.
        if self.method is not None and frozen < len(points) - _FROZEN_STEPS:
            return frozen
        return None

    def verdict(self, trace: Trace) -> Verdict:
        diagnosis = self._diagnose(trace)
        return Verdict(diagnosis.outcome, diagnosis.sentence)

    def remedy(self, trace: Trace, verdict: Verdict) -> Work[Remedy | None]:  # noqa: ARG002
        from solverlab.runner.minimum.remedies import find_remedy

        diagnosis, method = self._diagnose(trace), self.method
        if method is None or diagnosis.cause is Cause.NONE:
            return None

        def retry(changes: Mapping[str, Any]) -> Work[Run]:
            settings = self.settings | dict(changes)
            start = settings.pop("start", trace.points[0])
            return descend(method, self.objective, start, settings, self.bounds, seconds=3)

        run = Run(trace, self, method, self.settings)
        run.diagnosis = Verdict(diagnosis.outcome, diagnosis.sentence)
        rates = self._natural_rates(trace.points[0])
        return (yield from find_remedy(run, diagnosis, self.objective.sign, rates, retry))

    def _natural_rates(self, x: Vector) -> Vector:
        """Rates suggested by the function itself, for a rate that is wrong by many powers of 10."""
        with np.errstate(all="ignore"):
            slope = abs(self.objective.gradient(x)).max()
            curvature = abs(self.objective.hessian(x)).sum(axis=1).max()
            return np.array([1 / curvature, 0.1 * slope / curvature])

    def _inspect(self, points: Array, values: Array, ending: Ending) -> Finding:
        values = self.objective.sign * values
        return Inspection(self.objective, self.bounds, points, values, ending).finding()

    def _diagnose(self, trace: Trace) -> Diagnosis:
        if self._diagnosis is None:
            name = self.method.name if self.method else ""
            examination = Examination(self.objective, self.bounds, trace, name, self.settings)
            if trace.ending is Ending.NO_VALUE:
                self._diagnosis = examination.without_value()
            else:
                finding = self._arrival or self._inspect(trace.points, trace.values, trace.ending)
                self._diagnosis = examination.with_value(finding, searches=self._searches)
        return self._diagnosis


def _first_lasting(holds: Any) -> int:
    """The first index from which the condition holds to the end."""
    failures = np.flatnonzero(~holds)
    return int(failures[-1]) + 1 if len(failures) else 0
