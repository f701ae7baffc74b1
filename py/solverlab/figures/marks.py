"""The kinds of mark on a figure, each one a matplotlib artist that can be moved and used again.

A mark's place is given in fractions of the plotting area, so log axes and deep zooms cost nothing.
"""

from typing import Any, NamedTuple, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text

from solverlab.figures.theme import POINTS_PER_PIXEL, TYPE_SIZE, Color, Theme, marker
from solverlab.floats import Array


class Stroke(NamedTuple):
    """A line through points, with a gap at each nan."""

    color: Color
    width: float
    dashed: bool
    alpha: float

    def create(self, theme: Theme) -> Artist:
        """A new artist in this style."""
        return Line2D(
            [],
            [],
            color=theme.color(self.color),
            linewidth=self.width * POINTS_PER_PIXEL,
            linestyle=(0, (3, 2.5)) if self.dashed else "-",
            alpha=self.alpha,
            solid_capstyle="round",
            solid_joinstyle="bevel",
        )

    def place(self, artist: Artist, data: Any) -> None:
        """Move an artist of this style onto the data."""
        cast("Line2D", artist).set_data(*data)


class Dots(NamedTuple):
    """A marker at each point."""

    color: Color
    size: float
    shape: int | str
    hollow: bool
    alpha: float

    def create(self, theme: Theme) -> Artist:
        """A new artist in this style."""
        color = theme.color(self.color)
        rim = 1.8 if self.hollow or self.shape in {"x", "+"} else 1.0 if self.size > 6 else 0.0
        return Line2D(
            [],
            [],
            linestyle="none",
            marker=marker(self.shape),
            markersize=self.size * POINTS_PER_PIXEL,
            markerfacecolor=theme.surface if self.hollow else color,
            markeredgecolor=color if rim > 1 else theme.surface,
            markeredgewidth=rim * POINTS_PER_PIXEL,
            alpha=self.alpha,
        )

    def place(self, artist: Artist, data: Any) -> None:
        """Move an artist of this style onto the data."""
        cast("Line2D", artist).set_data(*data)


class Fill(NamedTuple):
    """One filled polygon."""

    color: Color
    alpha: float
    outline: float

    def create(self, theme: Theme) -> Artist:
        """A new artist in this style."""
        color = theme.color(self.color)
        return Polygon(
            np.zeros((3, 2)),
            facecolor=to_rgba(color, self.alpha),
            edgecolor=color,
            linewidth=self.outline * POINTS_PER_PIXEL,
        )

    def place(self, artist: Artist, data: Any) -> None:
        """Move an artist of this style onto the data."""
        cast("Polygon", artist).set_xy(np.column_stack(data))


class Tiles(NamedTuple):
    """Many polygons with the same number of corners, each in its own color, drawn in order."""

    edge: Color | None
    width: float

    def create(self, theme: Theme) -> Artist:
        """A new artist in this style."""
        edge = "face" if self.edge is None else theme.color(self.edge)
        return PolyCollection([], edgecolors=edge, linewidths=self.width * POINTS_PER_PIXEL)

    def place(self, artist: Artist, data: Any) -> None:
        """Move an artist of this style onto the data."""
        u, v, colors = data
        tiles = cast("PolyCollection", artist)
        tiles.set_verts(cast("Any", np.stack([u, v], axis=-1)))
        tiles.set_facecolor(colors)


class Label(NamedTuple):
    """A line of plain text."""

    color: Color
    align: str
    scale: float

    def create(self, theme: Theme) -> Artist:
        """A new artist in this style."""
        return Text(
            color=theme.color(self.color),
            fontsize=TYPE_SIZE * self.scale,
            horizontalalignment=cast("Any", self.align),
            verticalalignment="center_baseline",
        )

    def place(self, artist: Artist, data: Any) -> None:
        """Move an artist of this style onto the data."""
        u, v, words = data
        text = cast("Text", artist)
        text.set_position((u, v))
        text.set_text(words)


Style = Stroke | Dots | Fill | Tiles | Label


def arrow_outline(tail: Array, tip: Array, width: float) -> Array | None:
    """The corners of an arrow between two pixels, or None if it is too short to see."""
    length = float(np.hypot(*(tip - tail)))
    if not length > 2:
        return None
    along = (tip - tail) / length
    head = min(4 + 3 * width, 0.6 * length)
    shaft, barb, neck = min(width / 2, head / 5), 0.42 * head, length - head
    forward = np.array([0, neck, neck, length, neck, neck, 0])
    sideways = np.array([shaft, shaft, barb, 0, -barb, -shaft, -shaft])
    return np.asarray(tail + np.outer(forward, along) + np.outer(sideways, (-along[1], along[0])))
