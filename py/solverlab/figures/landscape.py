"""Backdrops that show a function: its curve, or its contours."""

from itertools import pairwise

import numpy as np

from solverlab.figures.contours import Contours, mixed
from solverlab.figures.pen import Pen
from solverlab.figures.theme import Color
from solverlab.floats import Array

_BANDS = 14
_CLIP = 1e6


def draw_contours(pen: Pen, values: Array) -> None:
    """Filled contours of values on an even grid over the window, with a row for each y.

    Contours follow the order of the values and not their size, so that a narrow valley shows as
    well as the walls beside it, at any scale.
    """
    if (graded := _graded(values)) is None:
        return
    contours, levels = Contours(pen, graded[0]), graded[1]
    edges = [-2 * _CLIP, *levels, 2 * _CLIP]
    for (low, high), share in zip(pairwise(edges), np.linspace(0, 1, len(levels) + 1), strict=True):
        contours.fill(low, high, mixed(pen.theme, "low", "high", share**0.75))
    contours.lines(levels, "low", width=0.9)
    contours.outline("low")  # The highest ground is nearly the color of the page.


def draw_contour_lines(pen: Pen, values: Array) -> None:
    """The same contours as faint lines, to go over other colors."""
    if (graded := _graded(values)) is not None:
        Contours(pen, graded[0]).lines(graded[1], "ink", width=0.7, alpha=0.16)


def _graded(values: Array) -> tuple[Array, list[float]] | None:
    """The heights and levels to contour, or None if the function has no value in view."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return None
    ranked = np.sort(finite[:: 1 + finite.size // 1500])
    picks = (np.linspace(0, 1, _BANDS + 1)[1:-1] ** 1.9 * (ranked.size - 1)).astype(int)
    # Rescaled, since contouring overflows near the largest floats.
    scale = max(abs(ranked[picks[0]]), abs(ranked[picks[-1]])) or 1.0
    with np.errstate(over="ignore"):
        heights = np.clip(values / scale, -_CLIP, _CLIP)
    # The nudge keeps a contour from running along a level stretch.
    return heights, sorted(set((ranked[picks] / scale + 1e-13).tolist()))


def draw_curve(pen: Pen, x: Array, y: Array, color: Color = "ink") -> None:
    """A function's curve over a line at zero. A nan in `y` leaves a gap."""
    pen.level(0)
    pen.line(x, y, color, width=2.2)
