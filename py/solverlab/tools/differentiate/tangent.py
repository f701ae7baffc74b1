"""A function and its derivative together, with a tangent to drag."""

import math
from collections.abc import Sequence

from solverlab.calculus.places import Kind
from solverlab.figures.frame import Frame
from solverlab.figures.pen import Pen
from solverlab.figures.sheet import Sheet
from solverlab.figures.theme import Color
from solverlab.formula.tree import mul, number
from solverlab.notation import point, short
from solverlab.tools.differentiate import curves
from solverlab.tools.differentiate.curves import Cut
from solverlab.tools.differentiate.scene import SLOPE_COLOR, TANGENT_COLOR, Scene
from solverlab.tools.page import Page, Show


def show_tangent(page: Page, scene: Scene) -> Show:
    sheet = page.figure("tangent", "The function and its tangent", aspect=0.56)
    if sheet is None:
        return
    drawn: list[tuple[Cut, Color, str]] = [(cut_of(scene), "ink", scene.curve_name)]
    slopes = cut_of(scene)._replace(tree=scene.derivative.tree)
    if not (page.held and "slope scale" in page.memory.notes):
        page.memory.notes["slope scale"] = curves.slope_scale(cut_of(scene), slopes, scene.x)
    scale = page.memory.notes["slope scale"]
    if page.shows_answer:
        label = scene.slope_name + f" × {short(scale)}" * (scale != 1)
        drawn.insert(0, (slopes._replace(tree=mul(number(scale), slopes.tree)), SLOPE_COLOR, label))
    window = curves.window([cut for cut, _, _ in drawn], scene.x)
    page.frame(sheet, Frame(window, scene.variable), "view")
    if len(scene.derivative.stages) > 1:
        drawn.insert(0, (cut_of(scene)._replace(tree=scene.function.tree), "faint", scene.name(())))
    sheet.backdrop(draw_cuts, [(cut, color) for cut, color, _ in drawn])
    for _, color, label in reversed(drawn):
        sheet.key(label, color)
    height = scene.value(scene.curve)
    if page.shows_answer and math.isfinite(scene.slope):
        _draw_reading(sheet, scene.x, height, scale * scene.slope)
    slope = f", with slope {short(scene.slope, 4)}" if page.shows_answer else ""
    draw_tangent(sheet, scene, height, f"tangent{slope}")
    offer_point(sheet, scene, height)
    sheet.hint = "Drag the point along the curve."
    sheet.description = f"The curve of {scene.curve_name} at {point(scene.point)}{slope}."
    yield sheet


def cut_of(scene: Scene) -> Cut:
    return Cut(scene.curve, scene.function.tree, scene.variable, scene.held())


def draw_cuts(backdrop: Pen, cuts: Sequence[tuple[Cut, Color]]) -> None:
    curves.draw_axes(backdrop)
    for cut, color in cuts:
        curves.draw_cut(backdrop, cut, color)


def draw_tangent(sheet: Sheet, scene: Scene, height: float, label: str = "tangent") -> None:
    """The tangent or, where there is none, what stands in its way."""
    at, place = (scene.x, height), scene.place
    if place.kind == Kind.SMOOTH:
        curves.draw_ray(sheet, at, scene.slope, TANGENT_COLOR)
        sheet.key(label, TANGENT_COLOR)
    elif place.order == len(scene.derivative.stages) and place.kind == Kind.CORNER:
        curves.draw_ray(sheet, at, place.left, TANGENT_COLOR, (-90, 90), dashed=True)
        curves.draw_ray(sheet, at, place.right, TANGENT_COLOR, (-90, 90), dashed=True)
        sheet.key("slopes from the left and right", TANGENT_COLOR)
    elif place.order == len(scene.derivative.stages) and place.kind == Kind.VERTICAL:
        curves.draw_ray(sheet, at, math.inf, TANGENT_COLOR, dashed=True)
        sheet.key("vertical tangent", TANGENT_COLOR)


def offer_point(sheet: Sheet, scene: Scene, height: float) -> None:
    """The point to drag. It stays within reach where the curve is out of view, or undefined."""
    inside = sheet.window.y.part(0.01, 0.99)
    y = min(max(height if math.isfinite(height) else 0.0, inside.low), inside.high)
    if y == height:
        curves.draw_point(sheet, scene.x, y, TANGENT_COLOR)
    else:
        sheet.dots(scene.x, y, TANGENT_COLOR, size=11, hollow=True)
    sheet.handle("point", scene.x, y, "The point")
    sheet.taps = True


def _draw_reading(sheet: Sheet, x: float, height: float, slope: float) -> None:
    """The tangent's slope, read off as the derivative's height."""
    sheet.line((x, x), (height, slope), "faint", width=1.2, dashed=True)
    sheet.dots(x, slope, SLOPE_COLOR, size=9)
