"""Recording marks in a figure's own coordinates. Widths, sizes and offsets are in CSS pixels."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solverlab.figures.frame import Box
from solverlab.figures.marks import Dots, Fill, Label, Mark, Mosaic, Stroke, Tiles, arrow_outline
from solverlab.figures.theme import Color, Theme
from solverlab.figures.window import UNIT
from solverlab.floats import Array

# A runaway point is pulled in to this many widths of the figure. Agg overflows on a shape that
# reaches further. It clips a line first, in floats, which hold out for longer.
_FAR = 1e3
_FAR_FOR_LINES = 1e10


class Pen:
    """A list of marks, drawn in the order given. A color is a series index or a theme's role."""

    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.window = UNIT
        self.box = Box(0, 0, 1, 1)
        self.marks: list[Mark] = []

    def fractions(self, x: ArrayLike, y: ArrayLike, far: float = _FAR) -> tuple[Array, Array]:
        """Points as fractions of the plotting area, from its bottom left corner."""
        with np.errstate(all="ignore"):
            u, v = self.window.x.fraction(x), self.window.y.fraction(y)
            excess = np.maximum(np.maximum(np.abs(u), np.abs(v)) / far, 1)
            return np.atleast_1d(u / excess), np.atleast_1d(v / excess)

    def grid(self, pixels: float) -> tuple[Array, Array]:
        """A row of x and a column of y, this far apart, to sample a function of both."""
        x = self.window.x.grid(max(round(self.box.width / pixels), 2))
        y = self.window.y.grid(max(round(self.box.height / pixels), 2))
        return x[None, :], y[:, None]

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        color: Color = "ink",
        *,
        width: float = 2,
        dashed: bool = False,
        alpha: float = 1,
    ) -> None:
        """A line through the points, with a gap at each nan."""
        u, v = self.fractions(x, y, _FAR_FOR_LINES)
        pulled = np.maximum(np.abs(u), np.abs(v)) > 0.99 * _FAR_FOR_LINES
        if np.count_nonzero(pulled) > 1:  # Between two pulled points, a line would be off course.
            gaps = np.flatnonzero(pulled[1:] & pulled[:-1]) + 1
            u, v = np.insert(u, gaps, np.nan), np.insert(v, gaps, np.nan)
        self.marks.append((Stroke(color, width, dashed, alpha), _points(u, v)))

    def segments(
        self,
        starts: tuple[Array, Array],
        ends: tuple[Array, Array],
        color: Color,
        *,
        width: float = 1,
        dashed: bool = False,
        alpha: float = 1,
    ) -> None:
        """A separate line from each start to its end."""
        gaps = np.full(len(starts[0]), np.nan)
        x, y = (np.column_stack([a, b, gaps]).ravel() for a, b in zip(starts, ends, strict=True))
        self.line(x, y, color, width=width, dashed=dashed, alpha=alpha)

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        color: Color = "ink",
        *,
        size: float = 7,
        shape: int | str = "o",
        hollow: bool = False,
        alpha: float = 1,
    ) -> None:
        """A marker at each point. Of many points that share a pixel, one is drawn."""
        u, v = self.fractions(x, y)
        if u.size > 2000:
            seen = (np.abs(u - 0.5) < 0.55) & (np.abs(v - 0.5) < 0.55)
            u, v = u[seen], v[seen]
            cell = np.rint(u * self.box.width) * 1e4 + np.rint(v * self.box.height)
            _, first = np.unique(cell, return_index=True)
            u, v = u[first], v[first]
        self.marks.append((Dots(color, size, shape, hollow, alpha), _points(u, v)))

    def fill(
        self, x: ArrayLike, y: ArrayLike, color: Color, *, alpha: float = 0.15, outline: float = 0
    ) -> None:
        """A filled polygon with these corners."""
        self.marks.append((Fill(color, alpha, outline), _points(*self.fractions(x, y))))

    def tiles(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colors: Any,
        *,
        edge: Color | None = None,
        width: float = 0.5,
    ) -> None:
        """Many polygons, one to a row of `x` and `y`, in one matplotlib color or one each."""
        self.marks.append((Tiles(edge, width), _points(*self.fractions(x, y)), colors))

    def mosaic(self, colors: Array) -> None:
        """Cells over the whole plotting area: rows of RGB from 0 to 1, the first at the bottom."""
        opaque = np.dstack([colors, np.ones(colors.shape[:2])])
        self.marks.append((Mosaic(), (255 * opaque).astype(np.uint8)))

    def arrow(
        self, tail: ArrayLike, tip: ArrayLike, color: Color = "ink", *, width: float = 2
    ) -> None:
        """An arrow between two (x, y) points."""
        ends = np.array([tail, tip], dtype=float)
        pixels = np.array([self.box.width, self.box.height])
        start, end = _points(*self.fractions(ends[:, 0], ends[:, 1])) * pixels
        outline = arrow_outline(start, end, width)
        if outline is not None:
            self.marks.append((Fill(color), outline / pixels))

    def label(
        self,
        x: float,
        y: float,
        words: str,
        color: Color = "ink",
        *,
        offset: tuple[float, float] = (0, 0),
        align: str = "center",
        scale: float = 1,
    ) -> None:
        """Plain text at a point, moved right and up by `offset`. Text is the slowest mark."""
        u, v = self.fractions(x, y)
        place = u[0] + offset[0] / self.box.width, v[0] + offset[1] / self.box.height
        if 0 <= place[0] <= 1 and 0 <= place[1] <= 1:
            self.marks.append((Label(color, align, scale), *place, words))

    def level(self, y: float, color: Color = "faint", *, dashed: bool = False) -> None:
        """A thin horizontal line across the figure."""
        self.line(self.window.x[:2], (y, y), color, width=1, dashed=dashed)

    def upright(self, x: float, color: Color = "faint", *, dashed: bool = False) -> None:
        """A thin vertical line across the figure."""
        self.line((x, x), self.window.y[:2], color, width=1, dashed=dashed)


def _points(u: Array, v: Array) -> Array:
    """Pairs of coordinates, along a last axis."""
    points = np.empty((*u.shape, 2))
    points[..., 0], points[..., 1] = u, v
    return points
