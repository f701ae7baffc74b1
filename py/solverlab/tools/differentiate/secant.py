"""A secant closing on the tangent, and its error as the gap shrinks."""

import math

import numpy as np

from solverlab.figures.frame import Frame
from solverlab.figures.pen import Pen
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.notation import plain, short, tex
from solverlab.settings import Number
from solverlab.tools.blocks import display
from solverlab.tools.differentiate import curves
from solverlab.tools.differentiate.curves import Cut
from solverlab.tools.differentiate.scene import CENTRAL_COLOR, SECANT_COLOR, Scene
from solverlab.tools.differentiate.tangent import cut_of, draw_cuts, draw_tangent, offer_point
from solverlab.tools.listing import Listing
from solverlab.tools.page import Page, Show

GAP = Number("h", "Gap h", 1, slider=(1e-16, 4), limits=(1e-300, 1e300), log=True)

_HALVINGS = 54
_ERRORS = "The error against the gap"


def secant_slopes(cut: Cut, x: float, h: Array) -> tuple[Array, Array]:
    """Difference quotients: from x to x + h, and from x − h to x + h."""
    behind, here, ahead = (cut.values(x + side * h) for side in (-1, 0, 1))
    with np.errstate(all="ignore"):
        return (ahead - here) / h, (ahead - behind) / (2 * h)


def secant_table(scene: Scene, gap: float) -> Listing:
    h = gap / 2.0 ** np.arange(_HALVINGS + 1)
    forward, central = secant_slopes(cut_of(scene), scene.x, h)
    with np.errstate(all="ignore"):
        rows = np.column_stack([h, forward, forward - scene.slope, central, central - scene.slope])
    columns = ["halvings", "h", "secant's slope", "its error", "centered slope", "its error"]
    return Listing("The secant's slope as h is halved", columns, len(h), lambda i: [i, *rows[i]])


def show_secant(page: Page, scene: Scene) -> Show:
    for move in page.moves("secant"):
        if move.handle == "gap" and move.x != scene.x:
            page.link.change({"h": plain(abs(move.x - scene.x), 3), "player": None})
    for move in page.moves("error"):
        page.link.change({"h": plain(move.x, 2), "player": None})
    gap = page.side.ask(GAP, resets=["player"])
    h = gap / 2 ** (page.player(_HALVINGS, "halving") or 0)
    slope = float(secant_slopes(cut_of(scene), scene.x, np.array(h))[0])
    page.facts["secant"] = slope
    paired = page.link.offers("error", _ERRORS)
    if sheet := page.figure(
        "secant", "The secant", "half" if paired else "main", aspect=1 if paired else 0.56
    ):
        _draw_secant(page, sheet, scene, h, slope)
        yield sheet
    if sheet := page.figure("error", _ERRORS, "half", aspect=1):
        _draw_errors(page, sheet, scene, h, slope)
        yield sheet
    if page.link.offers("reading", "The numbers at the point"):
        _explain(page, scene, h, slope)


def _draw_secant(page: Page, sheet: Sheet, scene: Scene, h: float, slope: float) -> None:
    x, cut = scene.x, cut_of(scene)
    unit = min(max(1, abs(x) / 4), curves.reach(cut, x).size / 4)
    span = Span.around([x - 0.9 * unit, x + 1.5 * unit], 0)
    values = cut.values(span.grid(100))
    values = values[np.abs(values) < 1e300]
    # Leave out the heights of a pole, which would flatten the rest.
    offsets = np.abs(values - scene.value(scene.curve))
    usual = np.sort(offsets)[len(offsets) // 2 :][:1]
    heights = Span.around(values[~(offsets / 6 > usual.sum()) | (not usual.any())], 0.1)
    page.frame(sheet, Frame(Window(span, heights), scene.variable), "secant-view")
    sheet.backdrop(draw_cuts, [(cut, "ink")])
    here, ahead = scene.value(scene.curve), scene.value(scene.curve, x + h)
    sheet.key(scene.curve_name, "ink")
    draw_tangent(sheet, scene, here)
    sheet.fill((x, x + h, x + h), (here, here, ahead), SECANT_COLOR, alpha=0.12)
    if h > sheet.window.x.size / 12:
        sheet.label(x + h / 2, here, "h", SECANT_COLOR, offset=(0, -11 if ahead > here else 11))
    curves.draw_ray(sheet, (x, here), slope, SECANT_COLOR)
    sheet.key("secant", SECANT_COLOR)
    curves.draw_point(sheet, x + h, ahead, SECANT_COLOR)
    offer_point(sheet, scene, here)
    sheet.handle("gap", x + h, ahead, "The secant's other point")
    sheet.hint = "Drag either point."
    sheet.description = f"The secant over a gap of {short(h, 3)} has slope {short(slope)}."


@np.errstate(all="ignore")
def _draw_errors(page: Page, sheet: Sheet, scene: Scene, h: float, slope: float) -> None:
    scale = min(max(abs(scene.x), 1), 1e299)
    gaps = Span(1e-17 * scale, 10 * scale, log=True)
    errors = np.abs(np.array(secant_slopes(cut_of(scene), scene.x, gaps.grid(220))) - scene.slope)
    size = 10.0 ** round(math.log10(abs(scene.slope))) if 1e-200 < abs(scene.slope) < 1e200 else 1.0
    window = Window(gaps, Span(1e-14 * size, 30 * size, log=True))
    page.frame(sheet, Frame(window, "gap h", "error in the slope"))
    floor = sheet.window.y.at(0.012)
    sheet.backdrop(_error_curves, gaps, np.maximum(errors, floor))
    sheet.key("secant", SECANT_COLOR)
    sheet.key("centered secant", CENTRAL_COLOR)
    error = abs(slope - scene.slope)
    sheet.upright(h, dashed=True)
    curves.draw_point(sheet, h, max(error, floor), SECANT_COLOR)
    sheet.handle("gap", h, max(error, floor), "The gap")
    sheet.taps = True
    sheet.hint = "Click to choose h."
    reading = f" At {short(h, 3)} it is {short(error, 2)}."
    sheet.description = f"{_ERRORS}." + reading * page.shows_answer


def _error_curves(backdrop: Pen, gaps: Span, errors: Array) -> None:
    h = gaps.grid(errors.shape[1])
    if np.isnan(errors).all():
        middle = backdrop.window.x.at(0.5), backdrop.window.y.at(0.5)
        backdrop.label(*middle, "There is no derivative here to close on.", "muted")
        return
    # Left of the least error, a smaller gap does harm.
    best = h[
        np.argmin(np.convolve(np.log(np.nan_to_num(errors[0], nan=1)), np.ones(9), "valid")) + 4
    ]
    (bottom, top, _), left = backdrop.window.y, backdrop.window.x.low
    backdrop.fill((left, best, best, left), (bottom, bottom, top, top), "faint", alpha=0.16)
    if backdrop.window.x.fraction(best) > 0.36:
        place = math.sqrt(left) * math.sqrt(best), backdrop.window.y.at(0.06)
        backdrop.label(*place, "rounding takes over", "muted", scale=0.95)
    backdrop.line(h, errors[1], CENTRAL_COLOR, width=1.5)
    backdrop.line(h, errors[0], SECANT_COLOR, width=2)


def _explain(page: Page, scene: Scene, h: float, slope: float) -> None:
    rise = scene.value(scene.curve, scene.x + h) - scene.value(scene.curve)
    quotient = rf"\frac{{\text{{rise}}}}{{h}} = \frac{{{tex(rise, 4)}}}{{{tex(h, 4)}}}"
    page.side.add(display(f"{quotient} = {tex(slope, 7)}"))
    if scene.x + h == scene.x:
        page.side.say("This gap is lost in rounding: the two points are one float.", tone="note")
    elif page.shows_answer and math.isfinite(slope - scene.slope):
        error = short(abs(slope - scene.slope), 3)
        page.side.say(f"The secant's slope is off by {error}.", tone="note")
