"""Runs on a figure: their paths, and their progress against the step."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solverlab.figures.pen import Pen
from solverlab.figures.window import Span
from solverlab.floats import Array

# Each step gets a dot where it is this many pixels from the one before.
_DOT_SPACING = 5
_MOST_DOTS = 150
_MOST_SEGMENTS = 1500


class Track(NamedTuple):
    """A run's points on a figure, in its method's color and marker."""

    x: Array
    y: Array
    color: int
    marker: int


def draw_track(pen: Pen, track: Track, step: int | None, *, width: float = 2) -> None:
    """The path, bold as far as `step` and faint beyond. With no step, all of it is bold."""
    last = len(track.x) - 1
    reached = last if step is None else min(step, last)
    if reached < last:
        ahead = _thinned(track.x[reached:], track.y[reached:])
        pen.line(*ahead, track.color, width=width * 0.7, alpha=0.3)
    x, y = _thinned(track.x[: reached + 1], track.y[: reached + 1])
    u, v = pen.fractions(x, y)
    strides = np.hypot((u[1:] - u[:-1]) * pen.box.width, (v[1:] - v[:-1]) * pen.box.height)
    apart = np.flatnonzero(strides > _DOT_SPACING) + 1
    crowded = len(apart) > _MOST_DOTS  # A run that never settles would blot out the figure.
    pen.line(x, y, track.color, width=0.8 if crowded else width, alpha=0.6 if crowded else 1)
    if len(apart):
        apart = apart[:_MOST_DOTS]
        pen.dots(x[apart], y[apart], track.color, size=5, shape=track.marker)
    pen.dots(track.x[reached], track.y[reached], track.color, size=11, shape=track.marker)


def _thinned(x: Array, y: Array) -> tuple[Array, Array]:
    """Of a very long run: all the early steps, where most happens, and a sample of the rest."""
    if len(x) <= _MOST_SEGMENTS:
        return x, y
    half = _MOST_SEGMENTS // 2
    later = np.linspace(half, len(x) - 2, half // 2).astype(int)
    # Steps are sampled in pairs, so that a zigzag stays a zigzag.
    kept = np.concatenate([np.arange(half), np.column_stack([later, later + 1]).ravel()])
    return x[kept], y[kept]


def step_span(last: float) -> Span:
    """A range for steps from 0 to `last`, rounded up so that it seldom changes."""
    last = max(last, 4)
    unit = 10 ** math.floor(math.log10(last))
    top = next(size * unit for size in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if size * unit >= last)
    return Span(-0.025 * top, 1.025 * top)


def value_span(series: Sequence[Array], *, log: bool | None = None) -> Span:
    """A range for these values: logarithmic if they are positive and cover decades.

    A run that blows up leaves the figure, unless there is nothing else to see.
    """
    values = np.concatenate([np.empty(0), *series])
    values = values[np.isfinite(values)]
    if log is None:
        positive = values[values > 0]
        log = bool(len(positive) and values.min() >= 0 and positive.max() > 100 * positive.min())
    starts = [abs(each[0]) for each in series if len(each) and np.isfinite(each[0])]
    if log:
        size = max(starts, default=1.0) or 1.0
        shown = values[(values > 1e-32 * size) & (values < 1e8 * size)]
        decades = Span.around(np.log10(shown), 0.06)
        return Span(10.0 ** max(decades.low, -300), 10.0 ** min(decades.high, 300), log=True)
    early = [abs(each[:3][np.isfinite(each[:3])]).max(initial=0) for each in series]
    return Span.around(values[abs(values) <= 1e3 * (max(early, default=1.0) or np.inf)])


def draw_progress(pen: Pen, tracks: Sequence[Track], step: int | None) -> None:
    """Each run's values against its steps. On a log axis, a zero lies along the bottom."""
    floor = pen.window.y.at(0.025) if pen.window.y.log else -np.inf
    for track in tracks:
        shown = track._replace(y=np.maximum(track.y, floor))
        at = len(shown.x) - 1 if step is None else min(step, len(shown.x) - 1)
        pen.line(*_thinned(shown.x, shown.y), track.color, width=1.8)
        pen.dots(shown.x[at], shown.y[at], track.color, size=9, shape=track.marker)
