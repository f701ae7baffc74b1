"""The geometry of a step toward a root: hops, tangents, secants, brackets and cobwebs."""

from collections.abc import Sequence

import numpy as np

from solverlab.figures.pen import Pen
from solverlab.figures.theme import Color
from solverlab.floats import Array

_ARC = np.append(np.linspace(0, np.pi, 13), np.nan)
_BAR_SPACING = 7


def draw_risers(pen: Pen, guesses: Array, errors: Array, color: Color) -> None:
    """Each guess's error, as a dashed line from the axis to the curve."""
    on_axis = (guesses, np.zeros(len(guesses)))
    pen.segments(on_axis, (guesses, errors), color, dashed=True, alpha=0.7)


def draw_hops(pen: Pen, guesses: Array, color: Color, alpha: float) -> None:
    """Each move as an arc along the axis: above it going up, and below it coming back."""
    middles, radii = (guesses[1:] + guesses[:-1]) / 2, (guesses[1:] - guesses[:-1]) / 2
    pixels = np.clip(radii / pen.window.x.size * pen.box.width, -34, 34)
    x = middles[:, None] - np.outer(radii, np.cos(_ARC))
    y = np.outer(pixels * pen.window.y.size / pen.box.height, np.sin(_ARC))
    pen.line(x.ravel(), y.ravel(), color, width=1.6, alpha=alpha)


def draw_band(pen: Pen, low: float, high: float, color: Color, alpha: float) -> None:
    """A shaded stretch of the axis, never thinner than two pixels."""
    across, (bottom, top, _) = pen.window
    extra = max(across.size / pen.box.width - (high - low) / 2, 0)
    left, right = max(low - extra, across.low), min(high + extra, across.high)
    if left < right:
        pen.fill([left, right, right, left], [bottom, bottom, top, top], color, alpha=alpha)


def draw_rows(pen: Pen, brackets: Sequence[tuple[float, float]], color: Color) -> None:
    """One bar to a bracket, each under the last, hanging from the top of the figure."""
    lows, highs = np.array(brackets).T
    drops = (1 + np.arange(len(brackets))) * _BAR_SPACING / pen.box.height
    heights = pen.window.y.high - drops * pen.window.y.size
    pen.segments((lows, heights), (highs, heights), color, width=3, alpha=0.85)


def draw_cobweb(pen: Pen, guesses: Array, color: Color, alpha: float) -> None:
    """From the diagonal up to the next guess, across to the diagonal again, and so on."""
    doubled = np.repeat(guesses, 2)
    pen.line(doubled[:-1], doubled[1:], color, width=1.5 if len(guesses) < 60 else 0.8, alpha=alpha)
