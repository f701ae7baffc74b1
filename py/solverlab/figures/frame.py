"""A figure's axes: limits, ticks, labels and the room that they take."""

import math
from functools import cache, lru_cache
from typing import Any, NamedTuple

from matplotlib import font_manager, rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedFormatter, FixedLocator, MaxNLocator, NullLocator

from solverlab.figures.theme import POINTS_PER_PIXEL, TYPE_SIZE, Theme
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


@cache
def _set_style() -> None:
    known = {font.name for font in font_manager.fontManager.ttflist}
    rcParams["font.family"] = "Inter" if "Inter" in known else "DejaVu Sans"
    rcParams["font.size"] = TYPE_SIZE
    rcParams["text.parse_math"] = False  # A dollar sign in a reader's label stays a dollar sign.
    rcParams["text.hinting"] = "none"
    rcParams["axes.titley"] = 1.0  # A fixed place saves measuring every tick label on each draw.
    rcParams["agg.path.chunksize"] = 2000  # Agg gives up on one long, tangled path.
    rcParams["path.simplify_threshold"] = 0.2


def new_axes(figure: Figure) -> Axes:
    """Axes in the site's style, ready for `apply_frame`."""
    _set_style()
    axes = figure.add_axes((0, 0, 1, 1), frameon=False, autoscale_on=False, axisbelow=True)
    axes.tick_params(left=False, bottom=False, length=0, pad=6 * POINTS_PER_PIXEL)
    return axes


def plot_box(frame: Frame, width: int, height: int) -> Box:
    """The area that is left for the plot once the labels have their room."""
    if frame.bare:
        return Box(0, 0, width, height)
    _, labels = ticks(frame.window.y, _tick_count(height, 62))
    label_width = _CHARACTER_WIDTH * max([4, *map(len, labels)])
    left = min(round(label_width) + (30 if frame.y_label else 12), width // 2)
    top = 30 if frame.title else 10
    return Box(left, top, width - left - 14, height - top - (44 if frame.x_label else 26))


def apply_frame(axes: Axes, frame: Frame, size: tuple[int, int], theme: Theme) -> None:
    """Place the axes in a figure of this size, and set their limits, ticks and labels."""
    width, height = size
    box = plot_box(frame, width, height)
    bottom = height - box.top - box.height
    axes.set_position((box.left / width, bottom / height, box.width / width, box.height / height))
    x, y = frame.window
    if (axes.get_xscale() == "log", axes.get_yscale() == "log") != (x.log, y.log):
        axes.set(xlim=(1, 10), ylim=(1, 10))  # Valid on either scale, while the scales change.
        axes.set_xscale("log" if x.log else "linear")
        axes.set_yscale("log" if y.log else "linear")
    axes.set_xlim(x.low, x.high)
    axes.set_ylim(y.low, y.high)
    axes.title.set(text=frame.title, color=theme.ink, fontsize=TYPE_SIZE * 1.12)
    axes.axison = not frame.bare
    if frame.bare:
        return
    across = ticks(x, _tick_count(box.width, 84), whole=frame.whole_x)
    if (longest := max(map(len, across[1]), default=0)) > 7:
        across = ticks(x, _tick_count(box.width, 1.8 * _CHARACTER_WIDTH * longest))
    _label_axis(axes.xaxis, across, frame.x_label, theme)
    _label_axis(axes.yaxis, ticks(y, _tick_count(height, 62)), frame.y_label, theme)
    axes.xaxis.set_label_coords(0.5, -26 / box.height)
    axes.yaxis.set_label_coords((17 - box.left) / box.width, 0.5)
    style: dict[str, Any] = {
        "labelcolor": theme.muted,
        "grid_color": theme.grid,
        "gridOn": frame.grid,
    }
    # Restyling every tick takes as long as drawing it.
    if not style.items() <= axes.xaxis.get_tick_params().items():
        axes.tick_params(**style)


def _label_axis(axis: Axis, marks: tuple[list[float], list[str]], label: str, theme: Theme) -> None:
    axis.set_major_locator(FixedLocator(marks[0]))
    axis.set_major_formatter(FixedFormatter(marks[1]))
    axis.set_minor_locator(NullLocator())
    axis.label.set_text(label)
    axis.label.set_color(theme.ink)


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
