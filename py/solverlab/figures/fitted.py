"""Figures of data with a fitted curve: points, error bars, bands and residuals."""

import numpy as np

from solverlab.figures.pen import Pen
from solverlab.figures.sheet import Sheet
from solverlab.figures.theme import Color
from solverlab.floats import Array

_MANY = 300
_MOST_BARS = 2000
_CAP = 3  # Pixels to each side of an error bar.


def draw_points(
    sheet: Sheet, x: Array, y: Array, color: Color = "ink", *, hollow: bool = False
) -> None:
    """Data points, the smaller the more there are."""
    if len(x) > _MANY:  # Too many to drag, so worth keeping as pixels.
        sheet.backdrop(_draw_crowd, x, y, "faint" if hollow else color)
    elif len(x):
        sheet.dots(x, y, color, size=8 if len(x) <= 80 else 5.5, hollow=hollow)


def _draw_crowd(pen: Pen, x: Array, y: Array, color: Color) -> None:
    pen.dots(x, y, color, size=4 if len(x) < 3000 else 2, alpha=0.55 if len(x) < 3000 else 0.16)


def draw_error_bars(pen: Pen, x: Array, y: Array, spread: Array) -> None:
    """A bar of one uncertainty above and below each point, unless there are too many to read."""
    if len(x) > _MOST_BARS:
        return
    low, high = _in_view(pen, y - spread), _in_view(pen, y + spread)
    pen.segments((x, low), (x, high), "muted")
    if len(x) <= _MANY:
        reach = _CAP / pen.box.width
        ends = [
            (pen.window.x.at(u - reach), pen.window.x.at(u + reach), np.nan)
            for u in pen.fractions(x, y)[0].tolist()
        ]
        pen.line(np.tile(np.ravel(ends), 2), np.repeat([*low, *high], 3), "muted", width=1)


def draw_fitted(
    pen: Pen, x: Array, y: Array, color: Color = "accent", *, dashed: bool = False
) -> None:
    """A curve, with a gap at each pole, where it leaps against its course on both sides."""
    with np.errstate(all="ignore"):
        rises = np.diff(y)
        before, after = rises[:-2] / rises[1:-1], rises[2:] / rises[1:-1]
        leaps = np.flatnonzero((before < 0) & (after < 0) & (before + after > -1)) + 2
    x, y = np.insert(x, leaps, np.nan), np.insert(_in_view(pen, y), leaps, np.nan)
    pen.line(x, y, color, width=2.25, dashed=dashed)


def draw_band(pen: Pen, x: Array, low: Array, high: Array) -> None:
    """The area between two curves. It has a gap where they are undefined."""
    known = np.isfinite(low) & np.isfinite(high)
    for run in np.split(np.arange(len(x)), np.flatnonzero(np.diff(known)) + 1):
        if known[run[0]] and len(run) > 1:
            edge = _in_view(pen, np.concatenate([low[run], high[run[::-1]]]))
            pen.fill(np.concatenate([x[run], x[run[::-1]]]), edge, "accent", alpha=0.16)


def draw_squares(pen: Pen, x: Array, y: Array, fitted: Array, color: Color) -> None:
    """A square on each residual, on the side away from the line, so its area shows the error."""
    span = pen.window
    side = (y - fitted) * (pen.box.height / span.y.size) * (span.x.size / pen.box.width)
    rising = len(x) < 2 or fitted[x.argmax()] >= fitted[x.argmin()]
    across = x - side if rising else x + side
    xs, ys = np.column_stack([x, x, across, across]), np.column_stack([fitted, y, y, fitted])
    pen.tiles(xs, ys, (pen.theme.color(color), 0.13), width=0)
    pen.segments((x, fitted), (x, y), color, alpha=0.8)


def _in_view(pen: Pen, y: Array) -> Array:
    """Values held to a few figure heights out, which also gives those below a log axis a place."""
    return np.asarray(np.clip(y, pen.window.y.at(-5), pen.window.y.at(6)))
