"""A figure's axes: limits, ticks, labels and the room that they take."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from solverlab.figures.marks import Label, Mark, Stroke
from solverlab.figures.window import Span, Window
from solverlab.notation import short

_CHARACTER_WIDTH = 7.4
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Frame(NamedTuple):
    """What the axes show. A `bare` frame has no ticks or labels, and fills the figure."""

    window: Window
    x_label: str = ""
    y_label: str = ""
    title: str = ""
    grid: bool = True
    whole_x: bool = False
    bare: bool = False


class Box(NamedTuple):
    """The plotting area, in CSS pixels from the figure's top left corner."""

    left: float
    top: float
    width: float
    height: float


def plot_box(frame: Frame, width: int, height: int) -> Box:
    """The area that is left for the plot once the labels have their room."""
    if frame.bare:
        return Box(0, 0, width, height)
    _, labels = ticks(frame.window.y, _tick_count(height, 62))
    label_width = _CHARACTER_WIDTH * max([4, *map(len, labels)])
    left = min(round(label_width) + (30 if frame.y_label else 12), width // 2)
    top = 30 if frame.title else 10
    return Box(left, top, width - left - 14, height - top - (44 if frame.x_label else 26))


def frame_marks(frame: Frame, size: tuple[int, int]) -> list[Mark]:
    """The grid, the ticks' numbers and the labels of a figure of this size."""
    if frame.bare:
        return []
    box, (x, y) = plot_box(frame, *size), frame.window
    across = ticks(x, _tick_count(box.width, 84), whole=frame.whole_x)
    if (longest := max(map(len, across[1]), default=0)) > 7:
        across = ticks(x, _tick_count(box.width, 1.8 * _CHARACTER_WIDTH * longest))
    up = ticks(y, _tick_count(size[1], 62))
    us, vs = x.fraction(across[0]).tolist(), y.fraction(up[0]).tolist()
    rules = [*((u, 0, u, 1) for u in us), *((0, v, 1, v) for v in vs)]
    grid = np.array([(*ends, np.nan, np.nan) for ends in rules]).reshape(-1, 2)
    number, name = Label("muted", clipped=False), Label("ink", clipped=False)
    beside = number._replace(align="right")
    return [
        *[(Stroke("grid", 1), grid)] * frame.grid,
        *((number, u, -11 / box.height, text) for u, text in zip(us, across[1], strict=True)),
        *((beside, -6 / box.width, v, text) for v, text in zip(vs, up[1], strict=True)),
        (name, 0.5, -31 / box.height, frame.x_label),
        (name._replace(upright=True), (10 - box.left) / box.width, 0.5, frame.y_label),
        (name._replace(scale=1.12), 0.5, 1 + 13 / box.height, frame.title),
    ]


def _tick_count(length: float, spacing: float) -> int:
    return max(2, round(length / spacing))


@lru_cache(maxsize=64)
def ticks(span: Span, count: int, *, whole: bool = False) -> tuple[list[float], list[str]]:
    """Round values in the span and their labels, in plain text: mathtext is slow to load."""
    if span.log and span.high > 100 * span.low:
        decades = Span(math.log10(span.low), math.log10(span.high))
        powers = [round(power) for power in _round_values(decades, count + 1, whole=True)]
        return [10.0**power for power in powers], [_power_of_ten(power) for power in powers]
    if span.log and span.high > 5 * span.low:
        first = math.floor(math.log10(span.low))
        steps = [step * 10.0**power for power in range(first, first + 4) for step in (1, 2, 5)]
        values = [value for value in steps if span.holds(value)]
        return values, [short(value) for value in values]
    values = _round_values(span, count, whole=whole)
    digits = 3 + math.ceil(math.log10(max(abs(span.low), abs(span.high)) / span.size))
    return values, [short(value, max(digits, 3)) for value in values]


def _round_values(span: Span, count: int, *, whole: bool) -> list[float]:
    locator = MaxNLocator(count, steps=[1, 2, 5, 10], integer=whole)
    # The locator takes a range near the smallest floats for an empty one.
    unit = 1e-200 if span.size < 1e-200 else 1.0
    values = [unit * float(v) for v in locator.tick_values(span.low / unit, span.high / unit)]
    # The locator's zero can be off by a rounding error, which would print as 1e-17.
    return [0.0 if abs(v) < 1e-9 * span.size else v for v in values if span.holds(v)]


def _power_of_ten(power: int) -> str:
    return "1" if power == 0 else "10" + str(power).translate(_SUPERSCRIPTS)
