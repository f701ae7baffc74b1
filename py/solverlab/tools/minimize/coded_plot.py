"""The main figure of a function written in Python, from as few of its values as will do."""

import numpy as np

from solverlab.figures.frame import Frame
from solverlab.figures.landscape import draw_contours, draw_curve
from solverlab.figures.pen import Pen
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.own_code.orders import FUNCTION
from solverlab.tools.minimize.geometry import draw_step_on_map
from solverlab.tools.minimize.own import posed
from solverlab.tools.minimize.plots import draw_paths, shade_outside
from solverlab.tools.minimize.scene import Plane, Scene
from solverlab.tools.own.errands import order
from solverlab.tools.page import Page

_CURVE_POINTS = 400
_GRID = (54, 36)


def draw_sampled(page: Page, sheet: Sheet, scene: Scene) -> None:
    """The curve or the contours, with the runs, the best point and the start."""
    axes = list(scene.plane.axes)
    marks = np.array([scene.start, *scene.minima])[:, axes]
    if len(axes) == 1:
        x, y = _draw_curve(page, sheet, scene)
        marks = np.column_stack([marks, np.interp(marks[:, 0], x, y)])
    else:
        # The variables may have different units, so the axes are not drawn to one scale.
        window, (first, second) = Window(*scene.spans(held=page.held)), scene.plane.labels
        page.frame(sheet, Frame(window, first, second, grid=False), "view")
        heights = _sample(page, scene.plane, list(zip(sheet.window, _GRID, strict=True)))
        sheet.backdrop(_contours, scene.plane, heights)
    draw_paths(sheet, scene)
    if len(axes) > 1:
        draw_step_on_map(sheet, scene)
    if scene.minima and scene.shows_answer:
        sheet.dots(marks[1, 0], marks[1, 1], "ink", size=19, shape="*")
        sheet.key("best found", "ink", "*")
    across, up = np.nan_to_num(marks[0], nan=sheet.window.y.at(0.5)).tolist()
    sheet.dots(across, up, "ink", size=12, hollow=True)
    sheet.handle("start", across, up, "The start")
    sheet.taps, sheet.hint = True, "Click to move the start. Drag to pan."
    sheet.description = scene.describe("The function, from a sample of its values.")


def _draw_curve(page: Page, sheet: Sheet, scene: Scene) -> tuple[Array, Array]:
    """The window's height follows from the values, but a drag or a zoom may fix it first."""
    (across,), (name,) = scene.spans(held=page.held), scene.plane.labels
    wanted = _sample(page, scene.plane, [(across, _CURVE_POINTS)], "extent")
    known = np.sort(wanted[np.isfinite(wanted)])
    spare = len(known) // 50  # A pole should not flatten the rest.
    window = Window(across, Span.around(known[spare : len(known) - spare], 0.12))
    page.frame(sheet, Frame(window, name, f"f({name})"), "view")
    y = _sample(page, scene.plane, [(sheet.window.x, _CURVE_POINTS)])
    x = sheet.window.x.grid(len(y))
    sheet.backdrop(_curve, scene.plane, x, y)
    return x, y


def _sample(page: Page, plane: Plane, grid: list[tuple[Span, int]], slot: str = "plot") -> Array:
    details = {
        "task": "sample",
        "grid": [(float(span.low), float(span.high), points) for span, points in grid],
        "axes": plane.axes,
        "through": plane.through,
    }
    report = order(page, slot, [FUNCTION], details | posed(plane.problem)).checked()
    with report.reading() as data:
        heights = np.array(data["heights"], dtype=float)
        if heights.ndim != len(grid) or min(heights.shape) < 2:
            raise ValueError(heights.shape)
    return heights


def _contours(backdrop: Pen, plane: Plane, heights: Array) -> None:
    draw_contours(backdrop, plane.problem.sign * heights)
    shade_outside(backdrop, plane)


def _curve(backdrop: Pen, plane: Plane, x: Array, y: Array) -> None:
    draw_curve(backdrop, x, y, "muted")
    shade_outside(backdrop, plane)
