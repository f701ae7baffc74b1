"""The construction of the current step: its arrows, tangent, simplex or population."""

import math

import numpy as np

from solverlab.figures.sheet import Sheet
from solverlab.floats import Array
from solverlab.formula import array_function
from solverlab.formula.derivative import gradient
from solverlab.methods.base import Arrow, Moment
from solverlab.tools.minimize.scene import Scene
from solverlab.tools.race import Entrant

_ARROW_PIXELS = 70
_TANGENT_PIXELS = 70
_FIRST_TANGENTS = 3
_MOST_GRID_POINTS = 3000


def draw_step_on_map(sheet: Sheet, scene: Scene) -> None:
    """The followed method's step, among the contours."""
    if scene.race.focus is None:
        return
    entrant, axes = scene.race.focus, list(scene.plane.axes)
    moment, color = scene.moment(entrant), entrant.method.color
    if (simplex := moment.step.parts.get("simplex")) is not None:
        corners = simplex[:, axes]
        offsets = corners - corners.mean(axis=0)
        x, y = corners[np.arctan2(offsets[:, 1], offsets[:, 0]).argsort()].T
        sheet.fill(x, y, color, alpha=0.22, outline=1.5)
    if crowd := _crowd(scene, entrant, moment):
        name, points, size = crowd
        sheet.dots(points[:, axes[0]], points[:, axes[1]], color, size=size, alpha=0.8)
        sheet.key(name, color, "o")
    if (parents := moment.step.parts.get("parents")) is not None:
        for letter, (x, y) in zip(
            "abc", moment.step.parts["population"][parents[:, 0]][:, axes], strict=True
        ):
            sheet.label(x, y, letter, offset=(-9, 9), scale=1.1)
    arrows = [Arrow(label, tail[axes], way[axes]) for label, tail, way in _arrows(entrant, moment)]
    _draw_arrows(sheet, arrows, magnify=not entrant.method.searches)


def draw_step_on_curve(sheet: Sheet, scene: Scene) -> None:
    """The followed method's step, on the curve."""
    if scene.race.focus is None:
        return
    entrant, f = scene.race.focus, scene.plane.values
    moment, color = scene.moment(entrant), entrant.method.color
    parts, height = moment.step.parts, entrant.run.values[moment.number]
    if "hessian" in parts:
        x = sheet.window.x.grid(120)
        offsets = x - moment.step.point[0]
        with np.errstate(all="ignore"):
            rise = offsets * (parts["gradient"][0] + offsets * parts["hessian"][0, 0] / 2)
        sheet.line(x, height + scene.problem.sign * rise, "accent", width=1.5)
        sheet.key("the parabola that fits here", "accent")
    elif "gradient" in parts:
        last = _FIRST_TANGENTS if scene.step is None else moment.number + 1
        steps = slice(moment.number, last)
        _draw_tangents(sheet, scene, entrant.run.points[steps, 0], entrant.run.values[steps])
    if crowd := _crowd(scene, entrant, moment):
        name, points, size = crowd
        sheet.dots(points[:, 0], f(points[:, 0]), color, size=size + 1, alpha=0.8)
        sheet.key(name, color, "o")
    if "trial" in parts:
        sheet.dots(parts["trial"], f(parts["trial"]), color, size=9, hollow=True)
    level = sheet.window.y.size * 0.05
    arrows = [
        Arrow(label, np.array([tail[0], height + level * index]), np.array([way[0], 0]))
        for index, (label, tail, way) in enumerate(_arrows(entrant, moment))
    ]
    _draw_arrows(sheet, arrows, magnify=False)


def _arrows(entrant: Entrant, moment: Moment) -> list[Arrow]:
    with np.errstate(all="ignore"):
        return entrant.method.arrows(moment) if entrant.method.arrows else []


def _crowd(scene: Scene, entrant: Entrant, moment: Moment) -> tuple[str, Array, float] | None:
    """The points that a search holds or has tried: their name, the points, and a dot's size."""
    parts = moment.step.parts
    if entrant.method.name == "grid-search":
        reached = entrant.run.trace.moves if scene.step is None else moment.number + 1
        steps = entrant.run.records[: min(reached, _MOST_GRID_POINTS)]
        tried = [step.parts["trial"] for step in steps if "trial" in step.parts]
        return ("tried", np.array(tried), 3.5) if tried else None
    name = next((name for name in ("population", "simplex") if name in parts), None)
    return (name, parts[name], 7) if name else None


def _draw_arrows(sheet: Sheet, arrows: list[Arrow], *, magnify: bool) -> None:
    """Arrows too short to see are all lengthened by one round factor, which the key gives."""
    if not arrows:
        return
    across, up = sheet.box.width / sheet.window.x.size, sheet.box.height / sheet.window.y.size
    lengths = [math.hypot(float(way[0]) * across, float(way[1]) * up) for _, _, way in arrows]
    factor, origin = 1.0, arrows[0].tail
    if magnify and 1e-7 < max(lengths) < _ARROW_PIXELS / 2:
        most = _ARROW_PIXELS / max(lengths)
        power = 10.0 ** math.floor(math.log10(most))
        factor = max(size * power for size in (1, 2, 5) if size * power <= most * 1.0001)
    for (label, tail, way), color, length in zip(arrows, ("ink", "accent"), lengths, strict=False):
        if 0 < length < 1e6 and np.isfinite(tail).all():
            start = origin + factor * (tail - origin)
            sheet.arrow(start, start + factor * way, color)
            sheet.key(label + f", enlarged {factor:,.0f}×" * (factor > 1), color)


def _draw_tangents(sheet: Sheet, scene: Scene, x: Array, y: Array) -> None:
    tree, names = scene.problem.function.tree, scene.problem.names
    (slopes,) = array_function(gradient(tree, names), names)(x)
    across, up = sheet.window.x.size / sheet.box.width, sheet.window.y.size / sheet.box.height
    with np.errstate(all="ignore"):
        reach = _TANGENT_PIXELS / np.hypot(1 / across, slopes / up)
        run = np.multiply.outer(reach, [-1, 1, np.nan])
        ends = x[:, None] + run, y[:, None] + slopes[:, None] * run
    sheet.line(ends[0].ravel(), ends[1].ravel(), "accent", width=1.5)
    sheet.key("tangent", "accent")
