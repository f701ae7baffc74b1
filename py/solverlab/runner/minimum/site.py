"""Decides whether a run has arrived at a minimum, whatever the units of x and f.

Near is measured against how far the run has come, variable by variable. No test compares a
gradient, a step or a value with a fixed size.
"""

from typing import NamedTuple

import numpy as np

from solverlab.answers.minimize.result import Kind
from solverlab.floats import EPSILON, Array
from solverlab.methods.base import Vector
from solverlab.methods.bounds import Bounds
from solverlab.runner.minimum.model import Model, bottom_of_bowl, fit_model, keeps_its_curvature
from solverlab.runner.minimum.survey import Site, Survey
from solverlab.runner.objective import Objective

# Shares of the distance traveled. In a round bowl the distance left is known, so more is allowed.
NEAR_IN_A_BOWL = 1e-4
NEAR = 1e-5
_NO_MINIMUM: dict[Kind | None, Site] = {Kind.UNREACHED: Site.GAP, Kind.POLE: Site.PIT}


class Finding(NamedTuple):
    """The kind of place where a run is, and the minimum close by, if one was located."""

    site: Site
    minimum: Vector | None = None

    @property
    def arrived(self) -> bool:
        return self.site in {Site.MINIMUM, Site.FLAT_MINIMUM}


def travel(points: Array) -> Vector:
    """How far each variable has come: never zero, and not swollen by a wild excursion."""
    x = points[-1]
    overall = abs(x - points[0]).max()
    extents = np.minimum(abs(points.T.copy() - x[:, None]).max(axis=1), overall)
    rounding = 4 * np.spacing(abs(x) if overall else abs(x).max()) / NEAR
    result: Vector = np.maximum(extents, np.maximum(rounding, 1e-4 * overall or 1e-25))
    return result


class Inspection:
    """A close look at the last point of a run.

    `values` are those being minimized. A run has `stopped` if it would go no further by itself.
    """

    def __init__(
        self, objective: Objective, bounds: Bounds, points: Array, values: Array, *, stopped: bool
    ) -> None:
        self.objective, self.bounds, self.points = objective, bounds, points
        self.x, self.value, self.fall = points[-1], values[-1], values[0] - values[-1]
        self.unit = travel(points)
        self.reach = NEAR * self.unit
        moves = np.diff(points[-7:], axis=0) / self.unit
        onward = (moves[1:] * moves[:-1]).sum(axis=1) > 0
        self.under_way = not stopped and bool(moves[-1:].any() and onward.all())
        self.resting = stopped or bool((abs(moves[-1:]) < NEAR / 10).all())

    def finding(self) -> Finding:
        """Where the run is."""
        found = self._by_values()
        if found.arrived:
            kind = self.objective.second_opinion(self.points, 100 * self.reach, self.bounds)
            if kind in _NO_MINIMUM:
                return Finding(_NO_MINIMUM[kind])
        return found

    def _by_values(self) -> Finding:
        objective, x = self.objective, self.x
        model = fit_model(objective, self.bounds, x)
        far = (abs(model.step) > 2 * NEAR_IN_A_BOWL * self.unit).any()
        if far and self.under_way and self._slopes_on(model):
            return Finding(Site.SLOPE)
        bottom = bottom_of_bowl(objective, self.bounds, x, model, self.unit)
        if bottom is not None and self._is_near(bottom, model):
            reach = np.maximum(self.reach, 1e-7 * abs(x))
            if objective.kinks is False and keeps_its_curvature(objective, bottom, model, reach):
                return Finding(Site.MINIMUM, bottom)
            if objective.f(bottom) <= self.value + self._noise():
                return self._surveyed(bottom)
        elif self._slopes_on(model) and not self._lost_in_rounding(model.gain):
            return Finding(Site.SLOPE, bottom)
        return self._surveyed(x)

    def _slopes_on(self, model: Model) -> bool:
        """Whether the ground plainly keeps falling for longer than the reach."""
        if model.convex and self.objective.kinks is False:
            return bool((abs(self.bounds.clip(self.x + model.step) - self.x) > self.reach).any())
        way = model.step if model.convex else -model.gradient * self.unit**2
        offset = way / abs(way / self.reach).max()
        ahead = self.x + offset
        if not np.array_equal(ahead, self.bounds.clip(ahead)):
            return False
        before, after = model.gradient @ offset, self.objective.gradient(ahead) @ offset
        unchanged = 2 * before < after < 0  # A slope that doubles so soon is leaving a summit.
        return bool(unchanged and self.objective.f(ahead) <= self.value + 4 * self._rounding())

    def _is_near(self, bottom: Vector, model: Model) -> bool:
        gap = abs(bottom - self.x)
        if (gap <= 4 * np.spacing(abs(self.x))).all():
            return True
        if (gap <= NEAR_IN_A_BOWL * self.unit).all():
            return bool(model.gain <= NEAR_IN_A_BOWL * abs(self.fall) + self._rounding())
        if (gap <= 1e-7 * abs(self.x)).all() and model.gain <= self._rounding():
            return not self.under_way
        return self._lost_in_rounding(model.gain)

    def _lost_in_rounding(self, gain: float) -> bool:
        """Whether the run came a long way down, and stopped where values no longer differ."""
        if self.under_way or not 0 < gain < 1e-4 * self.fall:
            return False
        return bool(gain <= self._noise() <= 1e-4 * self.fall)

    def _rounding(self) -> float:
        return float(EPSILON * abs(self.value))

    def _noise(self) -> float:
        low, high = self.objective.enclose(self.x[None])
        return float(high[0] - low[0])

    def _surveyed(self, start: Vector) -> Finding:
        survey = Survey(self.objective, self.bounds, self.reach, start)
        bottom = survey.settle(start)
        if bottom is None:
            site = survey.classify(start) if self.resting else Site.SLOPE
            return Finding(Site.SLOPE if Finding(site).arrived else site)
        found = Finding(survey.classify(bottom), bottom)
        if not found.arrived:
            return Finding(found.site)
        left = self.value - self.objective.f(bottom)
        beside = (abs(bottom - self.x) <= 4 * np.spacing(abs(self.x))).all()
        if beside or left <= 0.01 * abs(self.fall) + self._noise():
            return found
        return Finding(Site.SLOPE, bottom)
