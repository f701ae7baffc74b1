"""A classifier's view of the plane: shaded regions for its confidence, and its boundary."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from solverlab.figures.contours import Contours, mixed
from solverlab.figures.pen import Pen
from solverlab.figures.theme import Color
from solverlab.floats import Array

_GRID_PIXELS = 9
# A band begins at each of these probabilities, and is shaded this strongly.
_CHANCES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.97)
_SHADES = (0.025, 0.055, 0.09, 0.125, 0.16, 0.2)
_LIMIT = 1e30
_EDGES = (*(math.log(chance / (1 - chance)) for chance in _CHANCES), 2 * _LIMIT)


class Field:
    """A score, the logarithm of the odds for the second class, sampled over a figure.

    The corners alone describe a `linear` one, unless it is too large there to be contoured.
    """

    def __init__(self, pen: Pen, score: Callable[[Array, Array], Any], *, linear: bool) -> None:
        with np.errstate(all="ignore"):
            scores = score(*pen.grid(math.inf))
            if not (linear and abs(scores).max() < _LIMIT):
                scores = np.clip(score(*pen.grid(_GRID_PIXELS)), -_LIMIT, _LIMIT)
        self._theme, self._contours = pen.theme, Contours(pen, scores)

    def shade(self, first: Color, second: Color, *, opaque: bool) -> None:
        """Tint each class's side, more strongly where the classifier is more sure.

        An opaque tint hides the backdrop, and is much quicker to draw.
        """
        for (inner, outer), shade in zip(pairwise(_EDGES), _SHADES, strict=True):
            for color, low, high in ((first, -outer, -inner), (second, inner, outer)):
                if opaque:
                    self._contours.fill(low, high, mixed(self._theme, "surface", color, shade))
                else:
                    self._contours.fill(low, high, color, shade)

    def boundary(self, color: Color, *, width: float = 2, dashed: bool = False) -> None:
        """Draw the curve on which the score is 0."""
        self._contours.lines([0.0], color, width=width, dashed=dashed)
