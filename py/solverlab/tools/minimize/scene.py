"""What the figures of Minimize show, and the numbers behind their backdrops."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solverlab.figures.frame import Frame
from solverlab.figures.landscape import draw_contours, draw_curve
from solverlab.figures.paths import Track, draw_progress, draw_track, step_span, value_span
from solverlab.figures.sheet import Backdrop, Sheet
from solverlab.figures.window import Floats, Span, Window
from solverlab.formula import Expression, array_function, scalar_function
from solverlab.formula.derivative import gradient
from solverlab.notation import point, short
from solverlab.outcomes import Outcome
from solverlab.tools.page import Page
from solverlab.tools.race import Entrant, Race
from solverlab.tools.start import Point

_GRID_PIXELS = 5
_GRADIENT_PIXELS = 56
_RUNAWAY = (Outcome.DIVERGED, Outcome.UNDEFINED)


class Scene(NamedTuple):
    """A problem, its race, and the player's step."""

    function: Expression
    start: Point
    minimum: Point | None
    race: Race
    step: int | None


def draw_landscape(page: Page, sheet: Sheet, scene: Scene) -> None:
    """The function with the runs on it."""
    names = scene.function.names
    sheet.taps = True
    sheet.hint = "Click or drag to move the start."
    marker = _draw_curve(page, sheet, scene) if len(names) == 1 else _draw_map(page, sheet, scene)
    sheet.dots(*marker, "ink", size=12, hollow=True)
    sheet.handle("start", *marker, "The start")
    ends = [
        f"{each.method.label} ends at {point(dict(zip(names, each.run.points[-1], strict=True)))}."
        for each in scene.race.entrants
    ]
    kind = "curve" if len(names) == 1 else "contours"
    start = point(dict(zip(names, scene.start, strict=True)))
    sheet.description = " ".join([f"The function's {kind}. The start is at {start}.", *ends])


def _draw_curve(page: Page, sheet: Sheet, scene: Scene) -> tuple[float, float]:
    function, (name,) = scene.function, scene.function.names
    f = array_function(function.tree, function.names)
    (across,) = _spans(page, scene)
    window = page.memory.recall(_curve_window, function, across)
    page.frame(sheet, Frame(window, name, f"{function.head}({name})"), "view")
    sheet.backdrop(_curve, function)
    if scene.minimum and page.shows_answer:
        sheet.dots(scene.minimum[0], f(scene.minimum[0]), "ink", size=15, shape="*")
        sheet.key("minimum", "ink", "*")
    if focus := scene.race.focus:
        _draw_tangents(sheet, scene, focus)
    for each in scene.race.entrants:
        draw_track(
            sheet, _track(each, each.run.points[:, 0], each.run.values), scene.step, width=1.5
        )
    return scene.start[0], float(f(scene.start[0]))


def _draw_tangents(sheet: Sheet, scene: Scene, focus: Entrant) -> None:
    """The tangent at the current step, or before play at the first few."""
    last = len(focus.run.points) - 1
    steps = slice(0, 4) if scene.step is None else slice(min(scene.step, last), scene.step + 1)
    x, y = focus.run.points[steps, 0], focus.run.values[steps]
    tree, names = scene.function[:2]
    (slopes,) = array_function(gradient(tree, names), names)(x)
    across, up = sheet.window.x.size / sheet.box.width, sheet.window.y.size / sheet.box.height
    with np.errstate(all="ignore"):
        reach = 70 / np.hypot(1 / across, slopes / up)
        run = np.multiply.outer(reach * np.ones_like(x), [-1, 1, np.nan])
        ends = x[:, None] + run, y[:, None] + (slopes * run.T).T
    sheet.line(ends[0].ravel(), ends[1].ravel(), "accent", width=1.5)
    sheet.key("tangent", "accent")


def _draw_map(page: Page, sheet: Sheet, scene: Scene) -> tuple[float, float]:
    x, y = _spans(page, scene)
    frame = Frame(Window(x, y), *scene.function.names, grid=False)
    if 0.05 < x.size / y.size < 20:  # Then the gradient is seen to cross the contours squarely.
        frame = frame._replace(window=sheet.squared(frame))
    page.frame(sheet, frame, "view")
    sheet.backdrop(_contours, scene.function)
    if scene.minimum and page.shows_answer:
        sheet.dots(scene.minimum[0], scene.minimum[1], "ink", size=15, shape="*")
        sheet.key("minimum", "ink", "*")
    for each in scene.race.entrants:
        draw_track(sheet, _track(each, *each.run.points.T), scene.step)
    if focus := scene.race.focus:
        at = focus.run.points[min(scene.step or 0, len(focus.run.points) - 1)]
        _draw_gradient(sheet, scene.function, at)
    return scene.start[0], scene.start[1]


def _draw_gradient(sheet: Sheet, function: Expression, at: Floats) -> None:
    slopes = scalar_function(gradient(function.tree, function.names), function.names)(*at.tolist())
    unit = np.array([sheet.window.x.size / sheet.box.width, sheet.window.y.size / sheet.box.height])
    with np.errstate(all="ignore"):
        downhill = -np.array(slopes) / np.hypot(*(slopes / unit))
    sheet.arrow(at, at + _GRADIENT_PIXELS * downhill, "ink")
    sheet.key("downhill, against the gradient", "ink")


def _spans(page: Page, scene: Scene) -> list[Span]:
    """Ranges that hold the start, the minimum, and the runs that did not run away."""
    anchors = np.array([scene.start, scene.minimum or scene.start])
    reach = float(np.ptp(anchors, axis=0).max()) or float(abs(anchors).max()) or 1.0
    gaps = np.maximum(np.ptp(anchors, axis=0), 0.2 * reach)
    low, high = anchors.min(axis=0) - 0.45 * gaps, anchors.max(axis=0) + 0.45 * gaps
    if len(gaps) == 1 and scene.minimum:  # Show the far side of the valley too.
        low, high = (
            np.minimum(low, anchors[1] - 1.2 * gaps),
            np.maximum(high, anchors[1] + 1.2 * gaps),
        )
    for each in [] if page.held else scene.race.entrants:
        points = each.run.points[:4] if each.run.outcome in _RUNAWAY else each.run.points
        points = points[(abs(points - anchors[0]) < 8 * reach).all(axis=1)]
        low = np.minimum(low, points.min(axis=0, initial=np.inf) - 0.1 * gaps)
        high = np.maximum(high, points.max(axis=0, initial=-np.inf) + 0.1 * gaps)
    return [Span.around(ends, 0) for ends in zip(low, high, strict=True)]


def _curve_window(function: Expression, across: Span) -> Window:
    values = array_function(function.tree, function.names)(across.grid(400))
    values = np.sort(values[np.isfinite(values)])
    core = Span.around(values[len(values) // 20 : len(values) - len(values) // 20], 1)
    return Window(across, Span.around(values[(values >= core.low) & (values <= core.high)]))


def _curve(backdrop: Backdrop, function: Expression) -> None:
    x = backdrop.window.x.grid(round(2 * backdrop.box.width))
    draw_curve(backdrop, x, array_function(function.tree, function.names)(x), "muted")


def _contours(backdrop: Backdrop, function: Expression) -> None:
    x = backdrop.window.x.grid(round(backdrop.box.width / _GRID_PIXELS))
    y = backdrop.window.y.grid(round(backdrop.box.height / _GRID_PIXELS))
    values = array_function(function.tree, function.names)(x[None, :], y[:, None])
    draw_contours(backdrop, np.broadcast_to(values, (len(y), len(x))))


def draw_values(page: Page, sheet: Sheet, scene: Scene) -> None:
    """The value against the step."""
    entrants: Sequence[Entrant] = scene.race.entrants
    tracks = [_track(each, np.arange(len(each.run.values)), each.run.values) for each in entrants]
    window = Window(step_span(scene.race.last_step), value_span([track.y for track in tracks]))
    page.frame(sheet, Frame(window, "step", "value", whole_x=True))
    draw_progress(sheet, tracks, scene.step)
    courses = [
        f"{each.method.label} goes from {short(each.run.values[0])} to {short(each.run.values[-1])}."
        for each in entrants
    ]
    sheet.description = " ".join(["The value against the step.", *courses])


def _track(entrant: Entrant, x: Floats, y: Floats) -> Track:
    return Track(x, y, entrant.method.color, entrant.method.marker)
