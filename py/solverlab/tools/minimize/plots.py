"""The main figure: a curve or contours with the runs on it. Beside it, their progress."""

import numpy as np

from solverlab.figures.frame import Frame
from solverlab.figures.landscape import draw_contours, draw_curve
from solverlab.figures.paths import draw_progress, draw_track, step_span, value_span
from solverlab.figures.pen import Pen
from solverlab.figures.sampling import sampled
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.notation import short
from solverlab.tools.minimize.geometry import draw_step_on_curve, draw_step_on_map
from solverlab.tools.minimize.scene import Plane, Scene, track
from solverlab.tools.page import Page
from solverlab.tools.start import Point

_GRID_PIXELS = 4
_COARSE_GRID_PIXELS = 8


def frame_landscape(page: Page, sheet: Sheet, scene: Scene) -> None:
    """Choose the window of the curve or the contours."""
    plane, spans = scene.plane, scene.spans(held=page.held)
    if len(spans) == 1:
        marked = tuple(at[0] for at in (scene.start, *scene.minima))
        window = page.memory.recall(_curve_window, plane, spans[0], marked)
        (name,) = plane.labels
        frame = Frame(window, name, f"{scene.problem.function.head}({name})")
    else:
        across, up = plane.labels
        frame = Frame(Window(*spans), across, up, grid=False)
        if 0.05 < spans[0].size / spans[1].size < 20:  # Then steps cross the contours squarely.
            frame = frame._replace(window=sheet.squared(frame))
    page.frame(sheet, frame, "view")
    sheet.taps = True
    sheet.hint = "Click to move the start. Drag to pan."


def draw_landscape(page: Page, sheet: Sheet, scene: Scene) -> None:
    """The function, with the runs and the current step's construction on it."""
    frame_landscape(page, sheet, scene)
    on_curve = len(scene.plane.axes) == 1
    if on_curve:
        sheet.backdrop(curve, scene.plane, scene.minima if scene.shows_answer else ())
        draw_step_on_curve(sheet, scene)
        draw_runs(sheet, scene)
    else:
        sheet.backdrop(contours, scene.plane)
        draw_runs(sheet, scene)
        draw_step_on_map(sheet, scene)
    draw_start(sheet, scene)
    sheet.description = scene.describe(f"The function's {'curve' if on_curve else 'contours'}.")


def draw_paths(sheet: Sheet, scene: Scene) -> None:
    """The runs, with the followed one on top."""
    axes = scene.plane.axes
    for each in sorted(scene.race.entrants, key=lambda each: each is scene.race.focus):
        up = each.run.points[:, axes[1]] if len(axes) > 1 else each.run.values
        path = track(each, each.run.points[:, axes[0]], up)
        draw_track(sheet, path, scene.step, width=2 if len(axes) > 1 else 1.5)


def draw_runs(sheet: Sheet, scene: Scene) -> None:
    """The paths and the minima."""
    draw_paths(sheet, scene)
    goal = scene.problem.goal
    for rank, minimum in enumerate(scene.minima if scene.shows_answer else ()):
        color = "muted" if rank else "ink"
        for at in (minimum,) if rank else (minimum, *scene.ties):
            sheet.dots(*scene.plane.place(at), color, size=18, shape="*")
        sheet.key(f"local {goal}" if rank else goal, color, "*")


def draw_start(sheet: Sheet, scene: Scene) -> None:
    """The start, which can be dragged."""
    x, y = scene.plane.place(scene.start)
    y = y if np.isfinite(y) else sheet.window.y.at(0.5)  # A start with no value can still move.
    sheet.dots(x, y, "ink", size=12, hollow=True)
    sheet.handle("start", x, y, "The start")


def _curve_window(plane: Plane, across: Span, marked: tuple[float, ...]) -> Window:
    """A window on the marked points and the bulk of the curve, whatever poles and walls do."""
    values = plane.values(across.grid(400))
    values = np.sort(values[np.isfinite(values)])
    anchors = plane.values(np.array(marked))
    tenth = len(values) // 10
    core = Span.around([*values[tenth : len(values) - tenth], *anchors], 0.35)
    if len(marked) > 1:  # A wide wall, as in 1/x¹², must not flatten the dip beside it.
        third = len(values) // 3
        most = Span.around([*values[third : len(values) - third], *anchors], 10)
        core = Span(max(core.low, most.low), min(core.high, most.high))
        least = 1e-9 if np.ptp(marked) > 0.05 * across.size else 0.02
        # Bounds say which part of the curve matters, so then all of it is worth seeing.
        if np.ptp(anchors) > least * core.size and not plane.problem.closed:
            core = Span.around(anchors, 0.8 if len(marked) > 2 else 3)
    shown = values[(values >= core.low) & (values <= core.high)]
    return Window(across, Span.around([*shown, *anchors]))


def curve(backdrop: Pen, plane: Plane, minima: tuple[Point, ...] = ()) -> None:
    """The curve, broken at its poles and jumps. It passes through the minima, however narrow."""
    from solverlab.formula.interval import interval_function

    across, function = backdrop.window.x, plane.problem.function
    enclose = interval_function(function.tree, function.names)
    x = np.append(across.grid(round(2 * backdrop.box.width)), [at[0] for at in minima])
    x, y = sampled(np.sort(x), plane.values, lambda low, high: enclose((low, high)).smooth)
    draw_curve(backdrop, x, y, "muted")
    shade_outside(backdrop, plane)


def contours(backdrop: Pen, plane: Plane) -> None:
    """Filled contours, darkest where the function is best."""
    draw_contours(backdrop, costs_in_view(backdrop, plane))
    shade_outside(backdrop, plane)


def costs_in_view(backdrop: Pen, plane: Plane) -> Array:
    """The function on a grid over the window, signed so that lower is better."""
    pixels = _GRID_PIXELS if len(plane.through) <= 10 else _COARSE_GRID_PIXELS
    return plane.problem.sign * plane.values(*backdrop.grid(pixels))


def shade_outside(pen: Pen, plane: Plane) -> None:
    """Fade what lies beyond the bounds."""
    limits = np.array([plane.problem.limits[axis] for axis in plane.axes])
    if np.isinf(limits).all():
        return
    edges = np.array([span.part(-0.1, 1.1)[:2] for span in pen.window])
    inner = edges.copy()
    inner[: len(limits)] = limits.clip(edges[: len(limits), :1], edges[: len(limits), 1:])
    around, back = [0, 1, 1, 0, 0], [0, 0, 1, 1, 0]
    x, y = inner[0, back], inner[1, around]
    pen.fill([*edges[0, around], *x], [*edges[1, back], *y], "surface", alpha=0.72)
    pen.line(x, y, "muted", width=1.2, dashed=True)


def draw_values(page: Page, sheet: Sheet, scene: Scene, against: str) -> None:
    """Each run's value against its steps or evaluations. A race shows how far each has to go."""
    entrants, problem = scene.race.entrants, scene.problem
    series, label = [each.run.values for each in entrants], "value"
    log = False if problem.maximize else None  # A log axis would squeeze the top, where it ends.
    if len(entrants) > 1 and scene.minima and scene.shows_answer:
        best = problem.objective().f(np.array(scene.minima[0]))
        best = min(best, *(np.fmin.reduce(problem.sign * values) for values in series))
        series = [np.maximum(problem.sign * values - best, 0) for values in series]
        label, log = f"{'below' if problem.maximize else 'above'} the {problem.goal}", True
    by_steps = against == "steps"
    tracks = [
        track(
            each,
            np.arange(len(y), dtype=float) if by_steps else each.run.evaluations.astype(float),
            y,
        )
        for each, y in zip(entrants, series, strict=True)
    ]
    up = value_span(series, log=log)
    if log:  # Digits past the twelfth would take most of the room, and decide nothing.
        up = up._replace(low=max(up.low, 1e-15 * up.high))
    across = step_span(max((each.x[-1] for each in tracks), default=0))
    page.frame(
        sheet, Frame(Window(across, up), "step" if by_steps else against, label, whole_x=True)
    )
    draw_progress(sheet, tracks, scene.step)
    courses = [
        f"{each.method.label} goes from {short(each.run.values[0])} to {short(each.run.value)}."
        for each in entrants
    ]
    sheet.description = " ".join(
        [f"The value against the {against}.", *courses * scene.shows_answer]
    )
