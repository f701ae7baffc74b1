"""A classifier's view of the plane: shaded regions for its confidence, and its boundary."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import FillType, LineType, contour_generator

from solverlab.figures.pen import Pen
from solverlab.figures.theme import Color
from solverlab.floats import Array

_GRID_PIXELS = 9
# A band begins at each of these probabilities, and is shaded this strongly.
_CHANCES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.97)
_SHADES = (0.025, 0.055, 0.09, 0.125, 0.16, 0.2)
_LIMIT = 1e30
_EDGES = (*(math.log(chance / (1 - chance)) for chance in _CHANCES), 2 * _LIMIT)


@cache
def _mixed(under: str, over: str, share: float) -> str:
    pairs = zip(bytes.fromhex(under[1:]), bytes.fromhex(over[1:]), strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in pairs).hex()


class Field:
    """A score, the logarithm of the odds for the second class, sampled over a figure."""

    def __init__(self, pen: Pen, score: Callable[[Array, Array], Any]) -> None:
        self.pen = pen
        x = pen.window.x.grid(round(pen.box.width / _GRID_PIXELS))
        y = pen.window.y.grid(round(pen.box.height / _GRID_PIXELS))
        with np.errstate(all="ignore"):
            scores = np.clip(score(x[None, :], y[:, None]), -_LIMIT, _LIMIT)
        self._contours = contour_generator(
            x, y, scores, line_type=LineType.ChunkCombinedNan, fill_type=FillType.OuterOffset
        )

    def shade(self, first: Color, second: Color, *, opaque: bool) -> None:
        """Tint each class's side, more strongly where the classifier is more sure.

        An opaque tint hides the backdrop, and is much quicker to draw.
        """
        theme = self.pen.theme
        for (inner, outer), shade in zip(pairwise(_EDGES), _SHADES, strict=True):
            for color, low, high in ((first, -outer, -inner), (second, inner, outer)):
                if rings := list(self._rings(low, high)):
                    # One outline that returns to its start after each ring, so holes stay empty.
                    outline = np.vstack([part for ring in rings for part in (ring, rings[0][:1])])
                    tint = _mixed(theme.surface, theme.color(color), shade) if opaque else color
                    self.pen.fill(outline[:, 0], outline[:, 1], tint, alpha=1 if opaque else shade)

    def _rings(self, low: float, high: float) -> Iterator[Array]:
        filled: Any = self._contours.filled(low, high)
        for points, offsets in zip(*filled, strict=True):
            yield from (points[start:end] for start, end in pairwise(offsets.tolist()))

    def boundary(self, color: Color, *, width: float = 2, dashed: bool = False) -> None:
        """Draw the curve on which the score is 0."""
        lines: Any = self._contours.lines(0.0)
        if (points := lines[0][0]) is not None:
            self.pen.line(points[:, 0], points[:, 1], color, width=width, dashed=dashed)
