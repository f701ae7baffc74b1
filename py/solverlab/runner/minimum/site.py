"""Decides whether a run has arrived at a minimum, whatever the units of x and f.

Near is measured against how far the run has come, variable by variable. No test compares a
gradient, a step or a value with a fixed size.
"""

from functools import cached_property

import numpy as np

from solverlab.answers.minimize.model import Model
from solverlab.answers.minimize.probe import is_faint
from solverlab.answers.minimize.terrain import Box, Terrain
from solverlab.floats import EPSILON, Array
from solverlab.methods.base import Vector
from solverlab.methods.bounds import Bounds
from solverlab.runner.minimum.finding import Finding, Site
from solverlab.runner.minimum.model import (
    Parabola,
    bottom_of_bowl,
    fit_parabola,
    keeps_its_curvature,
)
from solverlab.runner.objective import Objective
from solverlab.runner.trace import Ending

# Shares of the distance traveled. In a round bowl the distance left is known, so more is allowed.
NEAR_IN_A_BOWL = 1e-4
NEAR_AS_ASKED = 1e-3  # The same, where the reader's own rule ended the run.
NEAR = 1e-5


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

    `values` are those being minimized.
    """

    def __init__(
        self, objective: Objective, bounds: Bounds, points: Array, values: Array, ending: Ending
    ) -> None:
        stopped = ending in {Ending.HALTED, Ending.RETURNED, Ending.NO_STEP}
        self.near = NEAR_AS_ASKED if ending is Ending.RULE else NEAR_IN_A_BOWL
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
        objective, x = self.objective, self.x
        parabola = fit_parabola(objective, self.bounds, x)
        far = (abs(parabola.step) > 2 * self.near * self.unit).any()
        if far and self.under_way and self._slopes_on(parabola):
            return Finding(Site.SLOPE)
        bottom = bottom_of_bowl(objective, self.bounds, x, parabola, self.unit)
        if bottom is not None and self._is_near(bottom, parabola):
            if self._is_plain_bowl(bottom, parabola):
                return Finding(Site.MINIMUM, bottom)
            if objective.f(bottom) <= self.value + self._noise:
                return self._carried_on(bottom)
        elif self._slopes_on(parabola) and not self._lost_in_rounding(parabola.gain):
            return Finding(Site.SLOPE, bottom)
        return self._carried_on(x)

    def _is_plain_bowl(self, bottom: Vector, parabola: Parabola) -> bool:
        reach = np.maximum(self.reach, 1e-7 * abs(self.x))
        return (
            self.objective.kinks is False
            and keeps_its_curvature(self.objective, bottom, parabola.model, reach)
            and not self._terrain.may_break_in(self._box.around(bottom, 100 * reach))
            and not self._is_faint(bottom, parabola.model)
        )

    def _is_faint(self, bottom: Vector, model: Model) -> bool:
        return model.usable and is_faint(
            self._terrain, self._box, bottom, model.spread(model.axes).T, self.unit, self.fall
        )

    def _slopes_on(self, parabola: Parabola) -> bool:
        """Whether the ground plainly keeps falling for longer than the reach."""
        if parabola.convex and self.objective.kinks is False:
            return bool((abs(self.bounds.clip(self.x + parabola.step) - self.x) > self.reach).any())
        way = parabola.step if parabola.convex else -parabola.gradient * self.unit**2
        offset = way / abs(way / self.reach).max()
        ahead = self.x + offset
        if not np.array_equal(ahead, self.bounds.clip(ahead)):
            return False
        before, after = parabola.gradient @ offset, self.objective.gradient(ahead) @ offset
        unchanged = 2 * before < after < 0  # A slope that doubles so soon is leaving a summit.
        return bool(unchanged and self.objective.f(ahead) <= self.value + 4 * self._rounding())

    def _is_beside(self, point: Vector) -> bool:
        return bool((abs(point - self.x) <= 4 * np.spacing(abs(self.x))).all())

    def _is_near(self, bottom: Vector, parabola: Parabola) -> bool:
        if self._is_beside(bottom):
            return True
        gap = abs(bottom - self.x)
        if (gap <= self.near * self.unit).all():
            return bool(parabola.gain <= NEAR_IN_A_BOWL * abs(self.fall) + self._rounding())
        if (gap <= 1e-7 * abs(self.x)).all() and parabola.gain <= self._rounding():
            return not self.under_way
        return self._lost_in_rounding(parabola.gain)

    def _lost_in_rounding(self, gain: float) -> bool:
        """Whether the run came a long way down, and stopped where values no longer differ."""
        if self.under_way or not 0 < gain < 1e-4 * self.fall:
            return False
        return bool(gain <= self._noise <= 1e-4 * self.fall)

    def _rounding(self) -> float:
        return float(EPSILON * abs(self.value))

    @cached_property
    def _noise(self) -> float:
        return 4 * (self._terrain.noise(self.x) + self._rounding())

    @cached_property
    def _box(self) -> Box:
        return Box.of(self.objective.names, self.bounds)

    @cached_property
    def _terrain(self) -> Terrain:
        return self.objective.terrain(self._box)

    def _carried_on(self, start: Vector) -> Finding:
        """The finding of the checked descent, from a start at or beside the last point."""
        from solverlab.runner.minimum.sequel import Sequel  # Most runs need none.

        sequel = Sequel(self._terrain, self._box, self.points, start, self.unit, self.reach)
        found = sequel.finding(self._noise, resting=self.resting)
        if found.minimum is None or self._is_beside(found.minimum):
            return found
        left = self._terrain.value(self.x) - self._terrain.value(found.minimum)
        if (abs(found.minimum - start) <= self.reach).all():
            arrived = left <= 0.01 * abs(self.fall) + self._noise
        else:
            arrived = not self.under_way and left <= self._noise <= 1e-4 * self.fall
        return found if arrived else Finding(Site.SLOPE, found.minimum)
