"""A function along one variable, with the others held: its frame, its curve and its tangent."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from solverlab.calculus.places import edges
from solverlab.figures.pen import Pen
from solverlab.figures.sampling import sampled
from solverlab.figures.theme import Color
from solverlab.figures.window import Span
from solverlab.floats import Array, Mask
from solverlab.formula import array_function
from solverlab.formula.tree import Node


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


def across(cut: Cut, x: float) -> Span:
    """The range to show, less most of any side on which the function is undefined."""
    grid = reach_around(x).grid(161)
    defined = np.isfinite(cut.values(grid))
    if (defined[0] and defined[-1]) or not defined.any():
        return reach_around(x)
    return Span.around([*grid[defined], x], 0.14)


def upward(cuts: Sequence[Cut], span: Span, x: float) -> Span:
    """A range that shows zero and the curves near x well, and as much of the rest as fits."""
    grid = np.append(span.grid(240), x)
    values = np.array([cut.values(grid) for cut in cuts])
    sizes = np.where(np.isfinite(values), np.abs(values), 0)
    near = np.sort(sizes[:, np.abs(grid - x) < span.size / 6], axis=None)
    limit = 4 * float(max(sizes[:, -1].max(), near[2 * len(near) // 3]))
    has_hill = sizes[:, [0, -2]].max() < sizes.max() / 2 and not edges(cuts[0].function)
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
