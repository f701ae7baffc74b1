"""A wire cut into pieces, and each piece bent into a square whose side depends on the variables."""

from collections.abc import Sequence

import numpy as np

from solverlab.errors import InputError
from solverlab.figures.frame import Frame
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.formula import evaluate
from solverlab.notation import listing, short
from solverlab.tools.minimize.scene import Scene
from solverlab.tools.page import Page
from solverlab.tools.region import blame

KEY = "squares"
_MOST_SQUARES = 4
_COLORS = (3, 2, 5, 1)
_WIRE_HEIGHT, _GROUND, _TALLEST = 0.93, 0.13, 0.66  # Shares of the figure's height.


def draw_squares(page: Page, sheet: Sheet, scene: Scene) -> None:
    """The squares at the player's step. The link lists their sides, with semicolons between."""
    point, focus = scene.start, scene.race.focus
    if focus and (scene.step is not None or page.may_tell(KEY)):
        last = len(focus.run.points) - 1
        point = focus.run.points[last if scene.step is None else min(scene.step, last)].tolist()
    at = dict(zip(scene.problem.names, point, strict=True))
    sides = blame(KEY, lambda text: _sides(text, at), page.link.params[KEY])
    page.frame(sheet, Frame(Window(Span(0, sheet.size[0]), Span(0, sheet.size[1])), bare=True))
    if not (min(sides) >= 0 and 0 < sum(sides) < np.inf):
        sheet.description = "The cut is off the end of the wire."
        sheet.label(sheet.size[0] / 2, sheet.size[1] / 2, sheet.description, "muted")
        return
    _draw(sheet, sides)
    lengths = listing([short(4 * side, 3) for side in sides])
    area = short(sum(side * side for side in sides), 4)
    sheet.hint = sheet.description = f"Pieces of {lengths} enclose an area of {area}."


def _sides(text: str, at: dict[str, float]) -> list[float]:
    formulas = text.split(";")
    if len(formulas) > _MOST_SQUARES:
        raise InputError(f"Up to {_MOST_SQUARES} squares can be drawn.")
    return [evaluate(formula, **at) for formula in formulas]


def _draw(sheet: Sheet, sides: Sequence[float]) -> None:
    """The wire fills the width. The squares have a scale of their own, or they would be tiny."""
    width, height = sheet.size
    shares = np.array(sides) / sum(sides)
    cuts = 8 + (width - 16) * np.cumsum([0, *shares])
    sizes = shares * min(_TALLEST * height, 0.55 * width)
    gap = (width - sizes.sum()) / (len(sides) + 1)
    centers = np.cumsum(sizes + gap) - sizes / 2
    wire, ground = _WIRE_HEIGHT * height, _GROUND * height
    for index, (side, size, center) in enumerate(zip(sides, sizes, centers, strict=True)):
        color = _COLORS[index]
        sheet.line(cuts[index : index + 2], (wire, wire), color, width=3.5)
        across = center + size * np.array([-0.5, 0.5, 0.5, -0.5])
        sheet.fill(across, ground + size * np.array([0, 0, 1, 1]), color, outline=2.5)
        sheet.label(center, ground / 2, f"area {short(side * side, 3)}", "muted")
    sheet.dots(cuts[1:-1], np.full(len(sides) - 1, wire), "ink", size=9)
