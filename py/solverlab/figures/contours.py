"""Bands and lines of equal height, from heights on an even grid over the plotting area."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from solverlab.figures.marks import Fill, Stroke
from solverlab.figures.pen import Pen
from solverlab.figures.theme import Color, Theme
from solverlab.floats import Array


class Contours:
    """The heights have a row for each y, from the bottom. Nothing is drawn where they are nan."""

    def __init__(self, pen: Pen, heights: Array) -> None:
        from contourpy import contour_generator  # A page with only curves never loads it.

        self._marks = pen.marks
        u, v = _unit_grid(*heights.shape)
        self._generator: Any = contour_generator(
            u, v, heights, line_type="ChunkCombinedNan", fill_type="ChunkCombinedCode"
        )

    def fill(self, low: float, high: float, color: Color, alpha: float = 1) -> None:
        """Fill the band between two heights."""
        (points,), (codes,) = self._generator.filled(low, high)
        if points is not None:
            self._marks.append((Fill(color, alpha, abutting=alpha == 1), points, codes))

    def lines(
        self,
        levels: Sequence[float],
        color: Color,
        *,
        width: float,
        dashed: bool = False,
        alpha: float = 1,
    ) -> None:
        """Draw the lines at these heights."""
        for ((points,),) in self._generator.multi_lines(levels):
            if points is not None:
                self._marks.append((Stroke(color, width, dashed, alpha), points))

    def outline(self, color: Color) -> None:
        """Draw a faint line around the plotting area."""
        corners = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
        self._marks.append((Stroke(color, 3, alpha=0.25), corners))


@lru_cache(maxsize=2)
def _unit_grid(rows: int, columns: int) -> Sequence[Array]:
    return np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))


@lru_cache(maxsize=256)
def mixed(theme: Theme, under: Color, over: Color, share: float) -> str:
    """The color that one makes when it is laid over the other with this opacity."""
    pairs = zip(*(bytes.fromhex(theme.color(each)[1:]) for each in (under, over)), strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in pairs).hex()
