"""A classifier's view of the plane: shaded regions for its confidence, and its boundary.

A score is the logarithm of the odds for the second class. Each class's side is tinted, more
strongly where the classifier is more sure. An opaque tint hides the backdrop, and is much quicker
to draw.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from matplotlib.colors import to_rgba

from solverlab.figures.contours import Contours, mixed
from solverlab.figures.marks import Stroke, Tiles
from solverlab.figures.pen import Pen
from solverlab.figures.theme import Color, Theme
from solverlab.floats import Array

Score: TypeAlias = Callable[[Any, Any], Any]

_GRID_PIXELS = 9
# A band begins at each of these probabilities, and is shaded this strongly.
_CHANCES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.97)
_SHADES = (0.025, 0.055, 0.09, 0.125, 0.16, 0.2)
_LIMIT = 1e30
_ODDS = (*(math.log(chance / (1 - chance)) for chance in _CHANCES), 2 * _LIMIT)
_EDGES = (*(-edge for edge in _ODDS[:0:-1]), *_ODDS)
_REACH = 0.75  # From the middle of the plotting area to beyond its corners.


def field(pen: Pen, score: Score, *, linear: bool) -> "Stripes | Curves":
    """The regions of a score over a figure."""
    if linear:
        (left, right, _), (bottom, top, _) = pen.window
        corner, across, up = score(left, bottom), score(right, bottom), score(left, top)
        if math.hypot(corner, across, up) < _LIMIT and not corner == across == up:
            return Stripes(pen, (across + up) / 2, across - corner, up - corner)
    return Curves(pen, score)


@lru_cache(maxsize=4)
def _tints(theme: Theme, first: Color, second: Color, opaque: bool) -> list[tuple[Color, float]]:
    """The color and opacity of each band, from the lowest scores up."""
    tints = [(first, shade) for shade in _SHADES[::-1]] + [(second, shade) for shade in _SHADES]
    return [(mixed(theme, "surface", *tint), 1) for tint in tints] if opaque else tints


@lru_cache(maxsize=4)
def _rgba_tints(theme: Theme, first: Color, second: Color, opaque: bool) -> Array:
    tints = _tints(theme, first, second, opaque)
    return np.array([to_rgba(theme.color(color), alpha) for color, alpha in tints])


class Curves:
    """Any score, sampled on a grid and contoured."""

    def __init__(self, pen: Pen, score: Score) -> None:
        with np.errstate(all="ignore"):
            scores = np.clip(score(*pen.grid(_GRID_PIXELS)), -_LIMIT, _LIMIT)
        self._theme, self._contours = pen.theme, Contours(pen, scores)

    def shade(self, first: Color, second: Color, *, opaque: bool) -> None:
        """Tint each class's side."""
        tints = _tints(self._theme, first, second, opaque)
        for band, tint in zip(pairwise(_EDGES), tints, strict=True):
            self._contours.fill(*band, *tint)

    def boundary(self, color: Color, *, width: float = 2, dashed: bool = False) -> None:
        """Draw the curve on which the score is 0."""
        self._contours.lines([0.0], color, width=width, dashed=dashed)


class Stripes:
    """A linear score, given by its value in the middle of the plotting area and its two rises."""

    def __init__(self, pen: Pen, middle: float, across: float, up: float) -> None:
        rise = math.hypot(across, up)
        self._pen, self._places = pen, [(edge - middle) / rise for edge in _EDGES]
        self._axes = np.array([(across, up), (-up, across)]) / rise  # Uphill, and along a stripe.

    def shade(self, first: Color, second: Color, *, opaque: bool) -> None:
        """Tint each class's side."""
        places = [min(max(place, -_REACH), _REACH) for place in self._places]
        lap = 2 / self._pen.box.height if opaque else 0  # Under the next stripe, to leave no seam.
        shown = [k for k, (low, high) in enumerate(pairwise(places)) if low < high]
        ends = [(places[k], places[k + 1] + lap) for k in shown]
        corners = [((a, -_REACH), (b, -_REACH), (b, _REACH), (a, _REACH)) for a, b in ends]
        colors = _rgba_tints(self._pen.theme, first, second, opaque).take(shown, 0)
        self._pen.marks.append((Tiles(None, 0), self._fractions(corners), colors))

    def boundary(self, color: Color, *, width: float = 2, dashed: bool = False) -> None:
        """Draw the line on which the score is 0."""
        if abs(place := self._places[len(_SHADES)]) < _REACH:
            ends = self._fractions([(place, -_REACH), (place, _REACH)])
            self._pen.marks.append((Stroke(color, width, dashed), ends))

    def _fractions(self, points: Any) -> Array:
        fractions: Array = np.dot(points, self._axes) + 0.5
        return fractions
