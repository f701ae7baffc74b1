"""Backdrops that show a function: its curve, or its contours."""

import numpy as np
from matplotlib.colors import to_rgba

from solverlab.figures.pen import Pen
from solverlab.figures.sheet import Backdrop
from solverlab.figures.theme import POINTS_PER_PIXEL, Color, Theme
from solverlab.floats import Array

BANDS = 14


def shades(theme: Theme, heights: Array) -> Array:
    """RGBA colors for heights from 0, the lowest ground, to 1."""
    low, high = np.array(to_rgba(theme.low)), np.array(to_rgba(theme.high))
    return np.asarray(low + np.multiply.outer(heights**0.75, high - low))


def draw_contours(backdrop: Backdrop, values: Array) -> None:
    """Filled contours of values on an even grid over the window, with a row for each y.

    Contours follow the order of the values and not their size, so that a narrow valley shows as
    well as the walls beside it, at any scale.
    """
    if (graded := _graded(values)) is None:
        return
    bands = backdrop.axes.contourf(
        *graded,
        colors=shades(backdrop.theme, np.linspace(0, 1, len(graded[-1]) - 1)),
        transform=backdrop.axes.transAxes,
        algorithm="serial",
        antialiased=True,
    )
    bands.set_edgecolor(to_rgba(backdrop.theme.low, 0.85))
    bands.set_linewidth(0.7 * POINTS_PER_PIXEL)


def draw_contour_lines(backdrop: Backdrop, values: Array) -> None:
    """The same contours as faint lines, to go over other colors."""
    if (graded := _graded(values)) is not None:
        backdrop.axes.contour(
            *graded,
            colors=[to_rgba(backdrop.theme.ink, 0.16)],
            linewidths=0.7 * POINTS_PER_PIXEL,
            linestyles="solid",
            transform=backdrop.axes.transAxes,
            algorithm="serial",
        )


def _graded(values: Array) -> tuple[Array, Array, Array, Array] | None:
    """The grid, heights and levels to contour, or None if the function has no value in view."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return None
    ranked = np.sort(finite[:: 1 + finite.size // 3000])
    picks = (np.linspace(0, 1, BANDS + 1)[1:-1] ** 1.9 * (ranked.size - 1)).astype(int)
    # Rescaled, since contouring overflows near the largest floats.
    scale = max(abs(ranked[picks[0]]), abs(ranked[picks[-1]])) or 1.0
    with np.errstate(over="ignore"):
        heights = np.clip(values / scale, -1e6, 1e6)
    # The nudge keeps a contour from running along a level stretch.
    levels = np.array([-2e6, *sorted(set(ranked[picks] / scale + 1e-13)), 2e6])
    rows, columns = values.shape
    return np.linspace(0, 1, columns), np.linspace(0, 1, rows), heights, levels


def draw_curve(pen: Pen, x: Array, y: Array, color: Color = "ink") -> None:
    """A function's curve over a line at zero. A nan in `y` leaves a gap."""
    pen.level(0)
    pen.line(x, y, color, width=2.2)
