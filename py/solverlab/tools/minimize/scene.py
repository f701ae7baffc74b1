"""What the figures of Minimize show, and the part of space that they frame."""

from typing import NamedTuple

import numpy as np

from solverlab.figures.paths import Track
from solverlab.figures.window import Span
from solverlab.floats import Array
from solverlab.formula import array_function
from solverlab.formula.spelling import GREEK
from solverlab.methods.base import Moment
from solverlab.notation import point
from solverlab.outcomes import Outcome
from solverlab.tools.minimize.problem import Problem
from solverlab.tools.race import Entrant, Race
from solverlab.tools.start import Point

_RUNAWAY = (Outcome.DIVERGED, Outcome.UNDEFINED)
_REGION_WIDE = {"grid-search", "differential-evolution"}


class Plane(NamedTuple):
    """The one or two variables that a figure shows, and a point that fixes the others."""

    problem: Problem
    axes: tuple[int, ...]
    through: Point

    @property
    def labels(self) -> list[str]:
        return [GREEK.get(name, name) for name in (self.problem.names[axis] for axis in self.axes)]

    def place(self, at: Point) -> tuple[float, float]:
        """Where a point is on the figure: on the curve, or among the contours."""
        shown = [at[axis] for axis in self.axes]
        return shown[0], shown[1] if len(shown) > 1 else float(self.values(np.array(shown[0])))

    def values(self, *shown: Array) -> Array:
        """The function, for arrays of the variables that are shown."""
        moving = dict(zip(self.axes, shown, strict=True))
        inputs = (moving.get(axis, fixed) for axis, fixed in enumerate(self.through))
        return array_function(self.problem.function.tree, self.problem.names)(*inputs)


class Scene(NamedTuple):
    """A problem and its race. `minima` are the known ones, the best first; `ties` equal it."""

    plane: Plane
    start: Point
    minima: tuple[Point, ...]
    race: Race
    step: int | None
    shows_answer: bool
    ties: tuple[Point, ...] = ()

    @property
    def problem(self) -> Problem:
        return self.plane.problem

    def moment(self, entrant: Entrant) -> Moment:
        """The entrant's current step: its first before play, and its last once it has ended."""
        return entrant.run.moment(min(self.step or 0, entrant.run.trace.moves))

    def describe(self, what: str) -> str:
        """The figure in words, for a screen reader."""
        start = point(dict(zip(self.problem.names, self.start, strict=True)))
        ends = [f"{each.method.label} ends at {point(each.run.at)}." for each in self.race.entrants]
        return " ".join([f"{what} The start is at {start}.", *ends * self.shows_answer])

    def spans(self, *, held: bool) -> list[Span]:
        """Ranges for the bounds, or else for the start, the minima and the runs near them."""
        axes = list(self.plane.axes)
        limits = np.array(self.problem.limits)[axes]
        if np.isfinite(limits).all():
            return [Span.around(ends, 0.03) for ends in limits]
        anchors = np.array([self.start, *self.minima])[:, axes]
        low, high = anchors.min(axis=0), anchors.max(axis=0)
        sizes = abs(anchors).max(axis=0)
        reach = float((high - low).max()) or 2 * float(sizes.max()) or 2.0
        # A start beside the minimum should not hide the rest of an everyday function.
        reach = max(reach, min(15 * reach, 1.5 * float(sizes.max()), 2.5))
        # A variable whose numbers are all tiny beside the other's has units of its own.
        margin = 0.55 * np.where((sizes > 0) & (sizes < reach / 200) & (high > low), sizes, reach)
        if len(axes) == 1 and len(self.minima) == 1:  # Show the far side of the valley too.
            low, high = np.minimum(low, anchors[1] - reach), np.maximum(high, anchors[1] + reach)
        room = 0.3 * margin if len(axes) == 1 and self.minima else margin
        low, high = low - room, high + room
        for each in [] if held else self.race.entrants:
            points = self._visited(each)[:, axes]
            points = points[(abs(points - anchors[0]) < 10 * margin).all(axis=1)]
            low = np.minimum(low, points.min(axis=0, initial=np.inf) - 0.25 * margin)
            high = np.maximum(high, points.max(axis=0, initial=-np.inf) + 0.25 * margin)
        return [Span.around(ends, 0) for ends in zip(low, high, strict=True)]

    def _visited(self, entrant: Entrant) -> Array:
        run = entrant.run
        points = run.points[:4] if run.outcome in _RUNAWAY else run.points
        if entrant.method.name in _REGION_WIDE:
            return np.vstack([points, *self.problem.bounds().region(run.points[0])])
        return points


def track(entrant: Entrant, x: Array, y: Array) -> Track:
    """A path in the entrant's color and marker."""
    return Track(x, y, entrant.method.color, entrant.method.marker)
