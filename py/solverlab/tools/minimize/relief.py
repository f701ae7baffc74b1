"""The function as a surface that turns under the pointer, with the runs on it."""

from typing import NamedTuple

import numpy as np

from solverlab.figures.sheet import Sheet
from solverlab.figures.surface import Camera, draw_surface, draw_trail
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.tools.gestures import read_window
from solverlab.tools.minimize.scene import Plane, Scene
from solverlab.tools.page import Page

_FINE, _COARSE = 57, 25
_TRAIL_POINTS = 600


class Relief(NamedTuple):
    """Places points of a plane in the unit cube. A log scale sets in at the `knee`, if any."""

    plane: Plane
    window: Window
    best: float
    worst: float
    knee: float | None

    def lift(self, x: Array, y: Array) -> Array:
        """Rows of u, v and height, with nan outside the window."""
        sign = self.plane.problem.sign
        with np.errstate(all="ignore"):
            u, v = self.window.x.fraction(x), self.window.y.fraction(y)
            rise, full = sign * self.plane.values(x, y) - self.best, self.worst - self.best
            if self.knee:
                rise, full = np.arcsinh(rise / self.knee), np.arcsinh(full / self.knee)
            height = np.clip(rise / (full or 1.0), -0.05, 1)
            inside = (abs(u - 0.5) < 0.501) & (abs(v - 0.5) < 0.501)
        return np.where(inside, [u, v, height if sign > 0 else 1 - height], np.nan)

    def mesh(self, size: int) -> Array:
        """The heights on a square grid."""
        x, y = np.meshgrid(self.window.x.grid(size), self.window.y.grid(size))
        heights: Array = self.lift(x, y)[2]
        return heights


def _survey(plane: Plane, window: Window) -> Relief:
    costs = plane.problem.sign * plane.values(window.x.grid(_FINE), window.y.grid(_FINE)[:, None])
    costs = np.sort(costs[abs(costs) < 1e300])
    if not len(costs):
        return Relief(plane, window, 0, 1, None)
    best, low, middle, worst = (float(costs[int(q * (len(costs) - 1))]) for q in (0, 0.12, 0.5, 1))
    # Steep walls would flatten the valley that matters.
    steep = middle - best < 0.12 * (worst - best) and low > best
    return Relief(plane, window, best, worst, low - best if steep else None)


def draw_relief(page: Page, sheet: Sheet, scene: Scene) -> None:
    """The surface, on a coarse mesh while it is being turned."""
    camera = Camera(*page.turn(sheet, "turn", (-62, 38)), sheet.box)
    last: tuple[Camera, Window, int] | None = page.memory.notes.get("surface")
    window = last[1] if page.held and last else _window(page, scene)
    size = _FINE
    if page.held and last:
        size = last[2] if last[0] == camera else _COARSE
    page.memory.notes["surface"] = (camera, window, size)
    relief = page.memory.recall(_survey, scene.plane, window)
    heights = page.memory.recall(Relief.mesh, relief, size, slot=str(size))
    across, up = scene.plane.labels
    if size == _COARSE:  # Each frame differs, so a backdrop would be made only to be thrown away.
        draw_surface(sheet, camera, heights, window, (across, up))
    else:
        sheet.backdrop(draw_surface, camera, heights, window, (across, up))
    axes = list(scene.plane.axes)

    def mark(at: Array | tuple[float, ...]) -> tuple[float, float]:
        x, y, _ = camera.project(*relief.lift(*np.array(at)[axes]))
        return float(x), float(y)

    for each in scene.race.entrants:
        path = each.run.points[: None if scene.step is None else scene.step + 1]
        trail = relief.lift(*_draped(path[:, axes], window))
        draw_trail(sheet, camera, heights, trail, each.method.color)
        sheet.dots(*mark(path[-1]), each.method.color, size=11, shape=each.method.marker)
    if scene.minima and scene.shows_answer:
        for at in (scene.minima[0], *scene.ties):
            sheet.dots(*mark(at), "ink", size=18, shape="*")
        sheet.key(scene.problem.goal, "ink", "*")
    sheet.dots(*mark(scene.start), "ink", size=12, hollow=True)
    sheet.hint = "Heights are on a log scale. " * bool(relief.knee) + "Drag to turn."
    sheet.description = scene.describe("The function as a surface in three dimensions.")


def _window(page: Page, scene: Scene) -> Window:
    """What the contours show, cut to the bounds."""
    window = Window(*scene.spans(held=False))
    if "view" in page.link:
        window = read_window("view", page.link.params["view"], window)
    limits = (scene.problem.limits[axis] for axis in scene.plane.axes)
    cut = [
        Span(max(span.low, low), min(span.high, high))
        for span, (low, high) in zip(window, limits, strict=True)
    ]
    return Window(*cut) if all(span.drawable for span in cut) else window


def _draped(path: Array, window: Window) -> Array:
    """Rows of x and y at even distances along a path, so that long steps follow the ground."""
    with np.errstate(all="ignore"):
        strides = np.hypot(*(np.diff(path, axis=0) / (window.x.size, window.y.size)).T)
    along = np.append(0, np.fmin(strides, 3).cumsum())
    corners = along[: _TRAIL_POINTS // 4]
    evenly = np.linspace(0, along[-1], min(_TRAIL_POINTS, int(80 * along[-1]) + 2))
    places = np.sort(np.append(evenly, corners))
    return np.array([np.interp(places, along, column) for column in path.T])
