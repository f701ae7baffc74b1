"""The gradient field over the contours, and the two slices through a point."""

import math

import numpy as np

from solverlab.figures.frame import Frame
from solverlab.figures.landscape import draw_contours
from solverlab.figures.pen import Pen
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.formula import array_function
from solverlab.formula.derivative import gradient
from solverlab.formula.tree import Node
from solverlab.notation import point, short
from solverlab.tools.differentiate import curves
from solverlab.tools.differentiate.curves import Cut
from solverlab.tools.differentiate.scene import Scene
from solverlab.tools.page import Page, Show

SLICES = ("first-slice", "second-slice")

_COLORS = (0, 2)
_GRID_PIXELS = 5
_FIELD_PIXELS = 38
_GRADIENT_PIXELS = 84


def plane_of(letters: tuple[str, ...], variable: str) -> tuple[str, str]:
    """The two variables to draw: the one differentiated by, and the likeliest partner."""
    others = [letter for letter in letters if letter != variable]
    partner = next((letter for letter in others if letter[0] in "xyz"), others[0])
    first, second = (letter for letter in letters if letter in {variable, partner})
    return first, second


def show_field(page: Page, scene: Scene, slopes: dict[str, float]) -> Show:
    """`slopes` is the gradient at the point."""
    plane = plane_of(scene.letters, scene.variable)
    if sheet := page.figure("field", "The gradient field", aspect=0.6):
        _draw_field(page, sheet, scene, plane, [slopes[letter] for letter in plane])
        yield sheet
    for name, letter, color in zip(SLICES, plane, _COLORS, strict=True):
        if sheet := page.figure(name, f"The slice along {letter}", "half", aspect=0.5):
            _draw_slice(page, sheet, scene, letter, slopes[letter], color)
            yield sheet


@np.errstate(all="ignore")
def _draw_field(
    page: Page, sheet: Sheet, scene: Scene, plane: tuple[str, str], slopes: list[float]
) -> None:
    x, y = (scene.point[letter] for letter in plane)
    spans = (Span.around([-2, 2] if abs(at) < 1.6 else [-0.5 * at, 1.5 * at], 0.1) for at in (x, y))
    frame = Frame(Window(*spans), *plane, grid=False)
    page.frame(sheet, frame._replace(window=sheet.squared(frame)), "field-view")
    held = {letter: at for letter, at in scene.point.items() if letter not in plane}
    sheet.backdrop(_field, scene.function.tree, plane, held)
    sheet.level(y, _COLORS[0], dashed=True)
    sheet.upright(x, _COLORS[1], dashed=True)
    unit = np.array([sheet.window.x.size / sheet.box.width, sheet.window.y.size / sheet.box.height])
    curves.draw_point(sheet, x, y, "ink")
    if math.isfinite(sum(slopes)) and any(slopes):
        across, up = (
            min(_GRADIENT_PIXELS, sheet.box.height / 4)
            * np.array(slopes)
            / np.hypot(*(slopes / unit))
        )
        sheet.arrow((x, y), (x + across, y), _COLORS[0], width=2.4)
        sheet.arrow((x, y), (x, y + up), _COLORS[1], width=2.4)
        sheet.arrow((x, y), (x + across, y + up), "ink", width=2.8)
    sheet.key("gradient, pointing uphill", "ink")
    for letter, color in zip(plane, _COLORS, strict=True):
        sheet.key(scene.name([letter]), color)
    sheet.handle("point", x, y, "The point")
    sheet.taps = True
    sheet.hint = "Click or drag to move the point."
    sheet.description = f"The contours and the gradient field. The point is {point(scene.point)}."


@np.errstate(all="ignore")
def _field(backdrop: Pen, tree: Node, plane: tuple[str, str], held: dict[str, float]) -> None:
    (across, up), box, letters = backdrop.window, backdrop.box, (*plane, *held)
    heights = array_function(tree, letters)(*backdrop.grid(_GRID_PIXELS), *held.values())
    draw_contours(backdrop, heights)
    # An even number of columns keeps arrows off the middle, where a tip or a pole often is.
    x, y = np.meshgrid(
        across.grid(4 * round(box.width / _FIELD_PIXELS / 2) + 1)[1::2],
        up.grid(2 * round(box.height / _FIELD_PIXELS) + 1)[1::2],
    )
    height, *slopes = array_function([tree, *gradient(tree, plane)], letters)(x, y, *held.values())
    unit = across.size / box.width, up.size / box.height
    arrows = slopes[0] / unit[0] + 1j * (slopes[1] / unit[1])
    shown = np.isfinite(height) & np.isfinite(arrows) & (arrows != 0)
    if not shown.any():
        return
    arrows = arrows[shown]
    lengths = np.abs(arrows)
    # Steeper is longer, up to a limit that keeps the arrows apart.
    arrows *= 0.66 * _FIELD_PIXELS * np.sqrt(np.minimum(lengths / lengths.mean() / 2, 1)) / lengths
    barb = np.minimum(5 / np.abs(arrows), 0.5) * np.exp(0.5j)
    tip, gap = np.full_like(barb, 0.5), np.full_like(barb, np.nan)
    strokes = np.array([-tip, tip, gap, tip - barb, tip, tip - barb.conj(), gap]) * arrows
    x, y = x[shown] + strokes.real * unit[0], y[shown] + strokes.imag * unit[1]
    backdrop.line(x.T.ravel(), y.T.ravel(), "muted", width=1, alpha=0.75)


def _draw_slice(
    page: Page, sheet: Sheet, scene: Scene, letter: str, slope: float, color: int
) -> None:
    tree, x = scene.function.tree, scene.point[letter]
    cut = Cut(tree, tree, letter, scene.held(letter))
    span = curves.reach_around(x)
    title = (
        f"Along {letter}, with {next(iter(cut.held)) if len(cut.held) == 1 else 'the rest'} held"
    )
    page.frame(sheet, Frame(Window(span, curves.upward([cut], span, x)), letter, title=title))
    curves.draw_axes(sheet)
    # The curve changes with every move of the point, so it is no part of the backdrop.
    curves.draw_cut(sheet, cut, "ink")
    height = scene.value(tree)
    curves.draw_ray(sheet, (x, height), slope, color, (-70, 70))
    curves.draw_point(sheet, x, height, color)
    sheet.handle("point", x, height, f"The point, along {letter}")
    sheet.taps = True
    reading = f"{scene.name([letter])} = {short(slope, 4)}" if page.shows_answer else "tangent"
    sheet.key(reading, color)
    sheet.description = f"The slice along {letter}, with {point(cut.held)}: {reading}."
