"""Many runs of one method: from many starts, or at many rates.

A method that is elementwise advances all the runs at once, through the same generator that makes
a single run. The others take their turns one by one.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from solverlab.floats import Array
from solverlab.methods.base import Method, Step, Vector
from solverlab.methods.bounds import Bounds
from solverlab.runner.loop import follow
from solverlab.runner.minimum import MinimumJudge, problem_for
from solverlab.runner.objective import Objective
from solverlab.runner.result import Run
from solverlab.work import Work

_NUMBERS_BETWEEN_PAUSES = 200_000
_STEPS_BETWEEN_PAUSES = 150


class Sweep(NamedTuple):
    """What all the runs of a sweep share. `settings` come from `method.read(given, LIMITS)`."""

    method: Method
    objective: Objective
    bounds: Bounds
    settings: Mapping[str, Any]

    def together(self, starts: Array, **changes: Any) -> Iterator[Step]:
        """The steps of an elementwise method, whose points have a row for each start."""
        problem = problem_for(self.method, self.objective, starts, self.bounds)
        problem["gradient"] = self.objective.gradients
        steps = self.method.begin(problem, {**self.settings, **changes})
        return islice(steps, self.settings["steps"] + 1)


class Ends(NamedTuple):
    """For each run: its last point (nan if it broke down), and the last step that moved it far."""

    points: Array
    steps: Array


def from_starts(sweep: Sweep, starts: Array, near: Vector) -> Work[Ends]:
    """Where the runs end. A move counts as far if it is longer than `near` in some variable."""
    if sweep.method.elementwise:
        return (yield from _all_at_once(sweep, starts, near))
    ends, taken = Ends(np.empty_like(starts), np.zeros(len(starts))), 0
    for index, start in enumerate(starts):
        path = yield from _path(sweep, start, near)
        far = np.flatnonzero((abs(np.diff(path, axis=0)) > near).any(axis=1))
        ends.points[index], ends.steps[index] = path[-1], far[-1] + 1 if len(far) else 0
        taken += len(path)
        if taken > _STEPS_BETWEEN_PAUSES:
            taken = 0
            yield None
    return ends


def _all_at_once(sweep: Sweep, starts: Array, near: Vector) -> Work[Ends]:
    # With each variable's numbers side by side in memory, a formula runs about twice as fast.
    x = sweep.bounds.clip(np.asfortranarray(starts))
    steps, counts, taken = sweep.together(x), np.zeros(len(x)), 0
    stride = max(1, _NUMBERS_BETWEEN_PAUSES // x.size)
    while True:
        with np.errstate(all="ignore"):
            before = taken
            for step in islice(steps, stride):
                moves, x = abs(step.point - x), step.point
                counts[(moves > near).any(axis=1)] = taken
                taken += 1
            if taken < before + stride or (taken > 20 and not (moves > 1e-4 * near).any()):
                return Ends(np.where(np.isfinite(x), x, np.nan), counts)
        yield None


def _path(sweep: Sweep, start: Vector, near: Vector) -> Work[Array]:
    """The points of one run, cut short once it has plainly stopped."""
    method, rest = sweep.method, float(1e-4 * near.min())
    path: list[Vector] = []
    steps = method.begin(problem_for(method, sweep.objective, start, sweep.bounds), sweep.settings)
    steps = islice(steps, sweep.settings["steps"] + 1)
    while True:
        before = len(path)
        try:
            with np.errstate(all="ignore"):
                for step in islice(steps, _STEPS_BETWEEN_PAUSES):
                    path.append(step.point)
                    watched = len(path) > 1 and not method.searches
                    if watched and not abs(path[-1] - path[-2]).max() > rest:
                        break
        except (ArithmeticError, np.linalg.LinAlgError):
            pass  # The run ends where it broke down.
        if len(path) < before + _STEPS_BETWEEN_PAUSES:
            points = np.array(path or [start])
            return np.where(np.isfinite(points), points, np.nan)
        yield None


def at_rates(sweep: Sweep, start: Vector, rates: Vector) -> Work[list[Run]]:
    """The run of an elementwise method at each rate, ready to be judged like any other."""
    steps = sweep.together(np.tile(start, (len(rates), 1)), rate=rates[:, None])
    points: list[Array] = []
    while True:
        with np.errstate(all="ignore"):
            fresh = [step.point for step in islice(steps, _STEPS_BETWEEN_PAUSES)]
        if not fresh:
            break
        points += fresh
        yield None
    runs = []
    for rate, path in zip(rates.tolist(), np.stack(points, axis=1), strict=True):
        settings = {**sweep.settings, "rate": rate}
        judge = MinimumJudge(sweep.objective, sweep.bounds, sweep.method, settings)
        trace = yield from follow(map(Step, path), judge, sweep.objective, settings)
        runs.append(Run(trace, judge, sweep.method, settings))
        yield None
    return runs
