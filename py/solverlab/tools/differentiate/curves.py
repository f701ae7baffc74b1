"""A function along one variable, with the others held: its frame, its curve and its tangent."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from solverlab.calculus.landmarks import Landmarks, landmarks
from solverlab.calculus.places import edges
from solverlab.figures.pen import Pen
from solverlab.figures.sampling import sampled
from solverlab.figures.theme import Color
from solverlab.figures.window import Span, Window
from solverlab.floats import Array, Mask
from solverlab.formula import array_function
from solverlab.formula.tree import Node

_MOST_LANDMARKS = 6


class Cut(NamedTuple):
    """A `tree` along one variable, wherever the `function` that it comes from is defined."""

    tree: Node
    function: Node
    variable: str
    held: Mapping[str, float]

    def values(self, x: Array) -> Array:
        compute = array_function([self.function, self.tree], [self.variable, *self.held])
        height, values = compute(x, *self.held.values())
        return np.where(np.isnan(height), np.nan, values)

    def landmarks(self) -> Landmarks:
        return landmarks(self.function, self.variable, tuple(self.held.items()))

    def is_smooth(self, lows: Array, highs: Array) -> Mask:
        from solverlab.formula.interval import interval_function

        held = [np.full((2, *lows.shape), at) for at in self.held.values()]
        bounds = interval_function(self.tree, [self.variable, *self.held])
        return bounds((lows, highs), *held).smooth


def reach_around(x: float) -> Span:
    """The range to show for a point: about the origin, unless the point is far from it."""
    if abs(x) <= 3:
        return Span(-4.0, 4.0)
    return Span.around([-0.3 * x, 1.6 * x], 0)


def reach(cut: Cut, x: float) -> Span:
    """The usual range, unless the curve's features all lie outside it, or in a speck of it."""
    usual = reach_around(x)
    if 0.3 <= abs(x) <= 3 and _turns(cut, usual):
        return usual
    bends, breaks = cut.landmarks()
    marks = sorted({*bends, *breaks}, key=lambda mark: abs(mark - x))[:_MOST_LANDMARKS]
    # Negative times and lengths are seldom wanted, so the point's side of 0 comes first.
    near = [mark for mark in marks if mark * x >= 0] or [*marks, *(-mark for mark in marks)]
    if marks and not any(map(usual.holds, marks)):
        return _round_span([x, *(mark for mark in near if abs(mark - x) <= 10 * abs(near[0] - x))])
    if len(marks) > 1:
        close = _round_span([x, *near, *[0.0] * (len(near) == 1)])
        if close.size < usual.size / 10 and not _is_straight(cut, close):
            return close
    return usual


@np.errstate(all="ignore")
def _turns(cut: Cut, span: Span) -> bool:
    """Whether the curve both rises and falls on one side of 0. Seeing that spares a search."""
    rises = np.diff(cut.values(span.grid(81))).reshape(2, -1)
    return bool(((rises > 0).any(axis=1) & (rises < 0).any(axis=1)).any())


@np.errstate(all="ignore")
def _is_straight(cut: Cut, span: Span) -> bool:
    rises = np.diff(cut.values(span.grid(41)))
    return bool(np.ptp(rises) <= 0.2 * np.abs(rises).max())


def _round_span(marks: list[float]) -> Span:
    low, high, _ = Span.around(marks, 0.4)
    unit = 10.0 ** math.floor(math.log10((high - low) / 3))
    return Span(unit * math.floor(low / unit), unit * math.ceil(high / unit))


def across(cut: Cut, x: float) -> Span:
    """The range to show, less most of any side on which the function is undefined."""
    span = reach(cut, x)
    grid = span.grid(161)
    defined = np.isfinite(cut.values(grid))
    if (defined[0] and defined[-1]) or not defined.any():
        return span
    return Span.around([*grid[defined], x], 0.14)


def slope_scale(curve: Cut, slopes: Cut, x: float) -> float:
    """A power of ten to draw the slopes by, where one curve would otherwise flatten the other."""
    if reach(curve, x) == reach_around(0):
        return 1.0
    powers = math.log10(window([curve], x).y.size) - math.log10(window([slopes], x).y.size)
    return 10.0 ** math.floor(powers + 0.1) if 1.5 < abs(powers) < 100 else 1.0


def window(cuts: Sequence[Cut], x: float) -> Window:
    """What to show of these curves, the last of which matters most."""
    span = across(cuts[-1], x)
    is_usual = reach(cuts[-1], x) == reach_around(x)
    bends = () if is_usual else tuple(filter(span.holds, cuts[-1].landmarks().bends))
    return Window(span, upward(cuts, span, x, bends))


def upward(cuts: Sequence[Cut], span: Span, x: float, bends: Sequence[float] = ()) -> Span:
    """A range that shows zero and the curves near x and at the bends, and what else fits."""
    grid = np.concatenate([span.grid(240), [x], bends])
    values = np.array([cut.values(grid) for cut in cuts])
    sizes = np.where(np.isfinite(values), np.abs(values), 0)
    near = np.sort(sizes[:, np.abs(grid - x) < span.size / 6], axis=None)
    at_bends = np.sort(sizes[:, 241:].max(axis=0))[len(bends) // 2] if bends else 0
    limit = 4 * float(max(sizes[:, 240].max(), near[2 * len(near) // 3], at_bends))
    has_hill = sizes[:, [0, 239]].max() < sizes.max() / 2 and not edges(cuts[0].function)
    if has_hill or sizes.max() < 2 * limit or not limit:
        limit = math.inf
    return Span.around([0, *values[sizes <= limit]], 0.1)


def draw_cut(pen: Pen, cut: Cut, color: Color) -> None:
    """The curve, with a gap at each pole and jump."""
    x = pen.window.x.grid(round(2 * pen.box.width))
    x, y = sampled(x, cut.values, cut.is_smooth) if edges(cut.tree) else (x, cut.values(x))
    pen.line(x, np.clip(y, *pen.window.y.part(-50, 50)[:2]), color, width=2.2)


def draw_axes(pen: Pen) -> None:
    pen.level(0)
    pen.upright(0)


def draw_ray(
    pen: Pen,
    at: tuple[float, float],
    slope: float,
    color: Color,
    pixels: tuple[float, float] = (-2000, 2000),
    *,
    dashed: bool = False,
) -> None:
    """A line through a point, between two signed distances from it."""
    wide, high = pen.window.x.size / pen.box.width, pen.window.y.size / pen.box.height
    if not math.isnan(slope):
        angle = math.atan2(slope * wide, high)
        x = [at[0] + reach * math.cos(angle) * wide for reach in pixels]
        y = [at[1] + reach * math.sin(angle) * high for reach in pixels]
        pen.line(x, y, color, width=1.8, dashed=dashed)


def draw_point(pen: Pen, x: float, y: float, color: Color) -> None:
    """A point with the halo that invites a drag."""
    pen.dots(x, y, color, size=26, alpha=0.18)
    pen.dots(x, y, color, size=11)
