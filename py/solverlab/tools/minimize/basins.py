"""The map of starts: which minimum each one falls into, and how soon."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from solverlab.answers.minimize.result import Kind, Minimum
from solverlab.figures.frame import Box
from solverlab.figures.landscape import draw_contour_lines
from solverlab.figures.pen import Pen
from solverlab.figures.sheet import Sheet
from solverlab.figures.theme import Theme
from solverlab.figures.window import Window
from solverlab.floats import Array
from solverlab.methods.base import Method
from solverlab.notation import count, point
from solverlab.outcomes import Outcome
from solverlab.runner.minimum.sweeps import Sweep, from_starts
from solverlab.tools.minimize import plots
from solverlab.tools.minimize.answer import polish
from solverlab.tools.minimize.scene import Plane, Scene
from solverlab.tools.page import Page
from solverlab.tools.race import Entrant
from solverlab.work import Work

ELSEWHERE, RAN_AWAY = -1, -2
_NEAR = 0.012  # A run has fallen into a minimum if it ends within this share of the window.
_CELL_PIXELS = (32, 16, 8, 4, 2)
_MOST_POLISHES = 250
_MOST_IN_KEY = 5
_COLORS = (1, 2, 4, 3, 5, 6, 8, 7, 0)
# Budgets of evaluations. One made in a batch costs a small part of one made alone.
_BATCHED_BUDGET, _BUDGET = 4e7, 7e5


class Basins:
    """The map as far as it is known. `fill` makes it finer until its budget is spent."""

    def __init__(
        self, method: Method, settings: Mapping[str, Any], plane: Plane, window: Window, box: Box
    ) -> None:
        self.plane, self.window = plane, window
        self.sweep = Sweep(method, plane.problem.objective(), plane.problem.bounds(), settings)
        sizes = [span.size for span in window][: len(plane.axes)]
        self.near = np.full(len(plane.through), _NEAR * max(sizes))
        self.near[list(plane.axes)] = _NEAR * np.array(sizes)
        columns, rows = (max(1, round(side / _CELL_PIXELS[0])) for side in box[2:])
        self.labels = np.full((rows if len(plane.axes) > 1 else 1, columns), ELSEWHERE)
        self.steps: Array = np.zeros(self.labels.shape)
        self.minima: list[Minimum] = []
        self._tried: set[tuple[float, ...]] = set()

    def fill(self) -> Work[bool]:
        """Run from every cell, then halve the cells and run again."""
        objective, batched = self.sweep.objective, self.sweep.method.elementwise
        budget = (_BATCHED_BUDGET if batched else _BUDGET) / max(1, len(self.near) / 2)
        for level in range(len(_CELL_PIXELS)):
            if level:
                rows = len(self.plane.axes)  # A curve's map stays one row high.
                self.labels = self.labels.repeat(rows, axis=0).repeat(2, axis=1)
                self.steps = self.steps.repeat(rows, axis=0).repeat(2, axis=1)
            starts, spent = self._starts(), objective.evaluations
            batch = 4000 if batched else 200
            for first in range(0, len(starts), batch):
                cells = slice(first, first + batch)
                ends = yield from from_starts(self.sweep, starts[cells], self.near / 20)
                self.labels.flat[cells] = yield from self._label(ends.points)
                self.steps.flat[cells] = ends.steps
                yield None
            if objective.evaluations + 4 * (objective.evaluations - spent) > budget:
                break
        return True

    def _starts(self) -> Array:
        """The middle of each cell, row by row."""
        rows, columns = self.labels.shape
        middles = self.window.x.grid(2 * columns + 1)[1::2], self.window.y.grid(2 * rows + 1)[1::2]
        starts = np.tile(np.array(self.plane.through, dtype=float), (rows * columns, 1))
        for axis, grid in zip(self.plane.axes, np.meshgrid(*middles), strict=False):
            starts[:, axis] = grid.ravel()
        return starts

    def _label(self, ends: Array) -> Work[Any]:
        """The index of the minimum that each end is at, checking those not seen before."""
        with np.errstate(all="ignore"):
            cells = np.rint(ends / self.near)
            stayed = (abs(cells - self._middle()) < 100 / _NEAR).all(axis=1)
        labels = np.where(stayed, ELSEWHERE, RAN_AWAY)
        values = self.plane.problem.sign * self.plane.problem.objective().batch(ends)
        labels[~np.isfinite(values)] = RAN_AWAY
        for index in range(len(self.minima)):
            self._claim(index, ends, values, labels)
        waiting = np.flatnonzero(labels == ELSEWHERE)
        members = dict(zip(map(tuple, cells[waiting].tolist()), waiting, strict=True))
        misses = 0
        for cell, _ in Counter(map(tuple, cells[waiting].tolist())).most_common():
            if misses >= 6 or len(self._tried) >= _MOST_POLISHES:
                break
            if labels[members[cell]] != ELSEWHERE or cell in self._tried:
                continue
            self._tried.add(cell)
            start = np.round(ends[members[cell]] / self.near, 2) * self.near
            found = yield from polish(self.plane.problem, tuple(start.tolist()))
            if found.outcome is Outcome.CONVERGED and not self._is_known(found):
                self.minima.append(found)
                self._claim(len(self.minima) - 1, ends, values, labels)
            misses += labels[members[cell]] == ELSEWHERE
        return labels

    def _middle(self) -> Array:
        middle = np.array(self.plane.through, dtype=float)
        middle[list(self.plane.axes)] = [span.at(0.5) for span in self.window][
            : len(self.plane.axes)
        ]
        return np.asarray(middle / self.near)

    def _is_known(self, found: Minimum) -> bool:
        at, value = np.array([list(found.at.values())]), np.array([found.value])
        return any(self._reaches(known, at, value)[0] for known in self.minima)

    def _claim(self, index: int, ends: Array, values: Array, labels: Any) -> None:
        labels[(labels == ELSEWHERE) & self._reaches(self.minima[index], ends, values)] = index

    def _reaches(self, minimum: Minimum, ends: Array, values: Array) -> Any:
        at = np.array(list(minimum.at.values()))
        reached = (abs(ends - at) <= self.near).all(axis=1)
        if minimum.kind is Kind.VALLEY:  # Its floor is one minimum, however long it is.
            sides = self.plane.problem.objective().costs(at + np.diag(self.near / 4))
            depth = np.nan_to_num(abs(sides - self.plane.problem.sign * minimum.value), posinf=0)
            reached |= abs(values - minimum.value) <= 0.1 * depth.max()
        return reached

    def colors(self, theme: Theme) -> Array:
        """A color for each cell, deeper where the run arrived sooner."""
        hues = [theme.rgb(_COLORS[index % len(_COLORS)]) for index in range(len(self.minima))]
        surface = np.array(theme.rgb("surface"))
        palette = np.array([*hues, theme.rgb("faint"), surface])
        arrived = self.labels >= 0
        pace = np.log1p(self.steps)
        soon, late = (pace[arrived].min(), pace[arrived].max()) if arrived.any() else (0, 1)
        depth = np.where(arrived, 0.62 - 0.44 * (pace - soon) / max(late - soon, 1), 0.75)
        return np.asarray(surface + depth[..., None] * (palette[self.labels] - surface))


def draw_basins(page: Page, sheet: Sheet, scene: Scene, entrant: Entrant) -> Basins:
    """The map so far, under the runs. The caller goes on to fill it."""
    plots.frame_landscape(page, sheet, scene)
    plane = scene.plane
    if len(scene.start) > len(plane.axes):  # The other variables start where the runs do.
        fixed = (0.0 if axis in plane.axes else x for axis, x in enumerate(scene.start))
        plane = plane._replace(through=tuple(fixed))
    inputs = entrant.method, entrant.settings, plane, sheet.window, sheet.box
    basins = page.memory.recall(Basins, *inputs)
    sheet.backdrop(_map, plane, basins.colors(sheet.theme))
    for index, minimum in enumerate(basins.minima[:_MOST_IN_KEY]):
        where = (
            point(minimum.at, 3, most=2)
            if scene.shows_answer
            else f"{plane.problem.goal} {index + 1}"
        )
        where = "the valley floor" if minimum.kind is Kind.VALLEY else where
        sheet.key(f"ends near {where}", _COLORS[index], "s")
    if len(basins.minima) > _MOST_IN_KEY:
        sheet.key(f"and {len(basins.minima) - _MOST_IN_KEY} more", "surface", "s")
    if (basins.labels == RAN_AWAY).any():
        sheet.key("diverges or is undefined", "faint", "s")
    if basins.minima and scene.shows_answer and len(plane.axes) > 1:
        x, y = np.array([list(each.at.values()) for each in basins.minima]).T[list(plane.axes)]
        sheet.dots(x, y, "ink", size=18 if len(x) < 12 else 4, shape="*" if len(x) < 12 else "o")
    plots.draw_paths(sheet, scene)
    plots.draw_start(sheet, scene)
    budget = count(entrant.settings["steps"], "step")
    blank = f" Blank: not there in {budget}." * bool((basins.labels == ELSEWHERE).any())
    sheet.hint = f"{entrant.method.label} from every start. Deeper colors arrive sooner.{blank}"
    found = f"{len(basins.minima)} found so far"
    sheet.description = scene.describe(
        f"The {plane.problem.goal} that each start leads to: {found}."
    )
    return basins


def _map(backdrop: Pen, plane: Plane, colors: Array) -> None:
    backdrop.mosaic(colors)
    if len(plane.axes) == 1:
        plots.curve(backdrop, plane)
    else:
        draw_contour_lines(backdrop, plots.costs_in_view(backdrop, plane))
        plots.shade_outside(backdrop, plane)
