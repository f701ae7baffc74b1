"""Carries a run on with the checked descent, to learn what kind of place it ended in.

Kinks, flat minima, valleys, inflections and plateaus all look alike to a Hessian. The descent
behind the headline tells them apart, so a run and the headline are judged by the same code.
"""

from functools import cached_property

import numpy as np

from solverlab.answers.minimize.bottom import reach_bottom
from solverlab.answers.minimize.local import settle_unless
from solverlab.answers.minimize.newton import rest_at
from solverlab.answers.minimize.path import Path
from solverlab.answers.minimize.probe import Ground
from solverlab.answers.minimize.report import report, survey_start
from solverlab.answers.minimize.result import Kind
from solverlab.answers.minimize.runaway import is_swamped
from solverlab.answers.minimize.terrain import Box, Terrain
from solverlab.floats import EPSILON, Array
from solverlab.runner.minimum.finding import Finding, Site
from solverlab.work import finish

_SITES = {
    Kind.MINIMUM: Site.MINIMUM,
    Kind.EDGE: Site.MINIMUM,
    Kind.VALLEY: Site.FLAT_MINIMUM,
    Kind.PLATEAU: Site.PLATEAU,
    Kind.ASYMPTOTE: Site.ASYMPTOTE,
    Kind.UNREACHED: Site.GAP,
    Kind.POLE: Site.PIT,
}


class Sequel:
    """What follows a run of `points` from x. `reach` is how near to x counts as there."""

    def __init__(
        self, terrain: Terrain, box: Box, points: Array, x: Array, unit: Array, reach: Array
    ) -> None:
        self.terrain, self.box, self.points, self.x = terrain, box, points, x
        self.reach, self.value = reach, terrain.value(x)
        scale = np.minimum(unit, np.ptp(points, axis=0))
        self.scale = scale if scale.any() else None

    def finding(self, noise: float, *, resting: bool) -> Finding:
        """Where the descent ends, unless it leaves for ground that is lower beyond the noise."""
        path = self._history()
        if self._is_pit(path):
            return Finding(Site.PIT)
        if self._is_swamped(noise):
            return Finding(Site.SLOPE)
        ending = None
        if not self._falls_away(noise, resting):
            ending = settle_unless(path, lambda: self._has_left(path, noise))
        if ending is None:
            return Finding(self._trap() if resting else Site.SLOPE)
        site = _SITES.get(report(path, ending).kind, Site.SLOPE)
        if not Finding(site).arrived:
            return Finding(site)
        # A descent may drift along a valley, whose floor is just as low close by.
        drifted = site is Site.FLAT_MINIMUM and self._is_away(path.x)
        if drifted and ending.survey and self._floor.value <= path.value + ending.survey.noise:
            return Finding(site, self._floor.x)
        return Finding(site, path.x)

    def _falls_away(self, noise: float, resting: bool) -> bool:
        """A quick look, which spares the descent: whether a straight line falls on and on.

        A run at rest may be just beside a valley, so its fall must also grow ever steeper. Beside
        a floor at 0, which has no rounding, a fall must show beside the run's whole fall.
        """
        noise += EPSILON * abs(self.terrain.value(self.points[0]) - self.value)
        rays = np.vstack([np.diag(self.reach), rest_at(Path(self.terrain, self.box, self.x)).axes])
        rays *= 8 / np.abs(rays / self.reach).max(axis=1, keepdims=True)
        for ray in (*rays, *-rays):
            fall = self._fall(ray)
            onward = fall > noise and self._fall(2 * ray) > (3 if resting else 1.5) * fall
            if onward and fall > 4 * self.terrain.noise(self.box.clip(self.x + 2 * ray)):
                return True
        return False

    def _trap(self) -> Site:
        """The kind of place that x is, given that it is no minimum."""
        path = Path(self.terrain, self.box, self.x, self.scale)
        closeness = 1e-12 if self.scale is None else 8 * float((self.reach / path.units).min())
        survey = finish(survey_start(path, closeness))
        falls = [sight for sight in survey.sights(Ground.LOWER) if not survey.is_flat(sight)]
        if not falls and survey.flats():
            return Site.PLATEAU
        if any(sight.strides == 1 for sight in survey.sights(Ground.UNDEFINED)):
            return Site.SLOPE
        if not falls:  # The way down bends away from every straight line.
            return Site.SLOPE if self.terrain.kinked or self.terrain.rough else Site.SADDLE
        # A slope falls in proportion to distance, and a saddle faster, or else on both sides.
        steepest = min(falls, key=lambda sight: sight.change / survey.reach(sight))
        way = steepest.offset
        if not (self._fall(2 * way) > 3 * self._fall(way) or self._fall(-way) > 0):
            return Site.SLOPE
        return Site.SADDLE if any(survey.sights(Ground.HIGHER)) else Site.MAXIMUM

    def _fall(self, offset: Array) -> float:
        return self.value - self.terrain.value(self.box.clip(self.x + offset))

    def _is_pit(self, path: Path) -> bool:
        """Whether the run has plunged into a pole, where rounding can make a false floor."""
        plunged = self.terrain.poles and self.value < -1e6 * abs(path.values[0]) < 0
        return plunged and self.terrain.may_break_in(self.box.around(self.x, 100 * self.reach))

    def _is_swamped(self, noise: float) -> bool:
        leap = Path(self.terrain, self.box, self.points[0])
        leap.move(self.x, self.value)
        return is_swamped(leap, noise)

    def _history(self) -> Path:
        """A path to x through a few of the run's points, which show if it is on an asymptote."""
        if not self.terrain.value(self.points[0]) > self.value:
            return Path(self.terrain, self.box, self.x, self.scale)
        path = Path(self.terrain, self.box, self.points[0], self.scale)
        for power in range(len(self.points).bit_length() - 1):
            if self.value < (value := self.terrain.value(self.points[2**power])) < path.value:
                path.move(self.points[2**power], value)
        path.move(self.x, self.value)
        return path

    def _has_left(self, path: Path, noise: float) -> bool:
        if not (path.value < self.value - noise and self._is_away(path.x)):
            return False
        return path.value < self._floor.value - noise

    def _is_away(self, x: Array) -> bool:
        return bool((np.abs(x - self.x) > self.reach).any())

    @cached_property
    def _floor(self) -> Path:
        """The descent to the lowest point within reach."""
        path = Path(self.terrain, self.box.around(self.x, 0.99 * self.reach), self.x)
        finish(reach_bottom(path))
        return path
