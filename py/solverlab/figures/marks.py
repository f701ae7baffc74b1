"""The kinds of mark on a figure, and how a matplotlib renderer draws each.

A mark's place is given in fractions of the plotting area, so log axes and deep zooms cost nothing.
Marks go straight to the renderer, since making and drawing an artist takes several times as long.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform
from numpy.typing import NDArray

from solverlab.figures.lettering import MIDLINE, font_for, text_width
from solverlab.figures.paper import Paper
from solverlab.figures.theme import POINTS_PER_PIXEL, Color, marker
from solverlab.floats import Array

_ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}


class Stroke(NamedTuple):
    """A line through points, with a gap at each nan."""

    color: Color
    width: float
    dashed: bool = False
    alpha: float = 1

    def draw(self, paper: Paper, points: Array) -> None:
        """Draw a mark in this style."""
        ink = paper.ink(paper.rgba(self.color, self.alpha), self.width)
        ink.set_joinstyle("bevel")
        if self.dashed:
            ink.set_dashes(0, [length * ink.get_linewidth() for length in (3, 2.5)])
        else:
            ink.set_capstyle("round")
        paper.renderer.draw_path(ink, Path(points), paper.transform)
        ink.restore()


class Dots(NamedTuple):
    """A marker at each point."""

    color: Color
    size: float
    shape: int | str
    hollow: bool = False
    alpha: float = 1

    def draw(self, paper: Paper, points: Array) -> None:
        """Draw a mark in this style."""
        style, size = _marker_style(marker(self.shape)), self.size * paper.pixel
        rim = 1.8 if self.hollow or not style.is_filled() else 1.0 if self.size > 6 else 0.0
        color, surface = (paper.rgba(each, self.alpha) for each in (self.color, "surface"))
        ink = paper.ink(color if rim > 1 else surface, rim)
        ink.set_joinstyle(style.get_joinstyle())
        threshold = style.get_snap_threshold()
        ink.set_snap(None if threshold is None else size >= threshold)
        shape = style.get_path(), Affine2D(style.get_transform().get_matrix()).scale(size)
        face = surface if self.hollow else color
        paper.renderer.draw_markers(ink, *shape, Path(points), paper.transform, face)
        ink.restore()


_marker_style = cache(MarkerStyle)


class Fill(NamedTuple):
    """A filled polygon, or with matplotlib's path `codes` several, which may have holes.

    Areas that are `abutting` have hard edges, which leave no seam and are quicker to draw.
    """

    color: Color
    alpha: float = 1
    outline: float = 0
    abutting: bool = False

    def draw(self, paper: Paper, points: Array, codes: NDArray[np.uint8] | None = None) -> None:
        """Draw a mark in this style."""
        ink = paper.ink(paper.rgba(self.color), self.outline)
        ink.set_antialiased(not self.abutting)
        ink.set_joinstyle("miter")
        path = Path(points, codes) if codes is not None else _closed(points)
        paper.renderer.draw_path(ink, path, paper.transform, paper.rgba(self.color, self.alpha))
        ink.restore()


def _closed(corners: Array) -> Path:
    return Path(np.concatenate([corners, corners[:1]]), closed=True)


class Tiles(NamedTuple):
    """Many polygons with the same number of corners, each in its own color, drawn in order."""

    edge: Color | None
    width: float

    def draw(self, paper: Paper, corners: Array, colors: Any) -> None:
        """Draw a mark in this style."""
        faces = to_rgba_array(colors)
        edges = faces if self.edge is None else np.array([paper.rgba(self.edge)])
        rings = np.concatenate([corners, corners[:, :1]], axis=1)
        codes = _closed(np.zeros(corners.shape[1:])).codes
        paths = [Path(ring, codes) for ring in rings]
        no_offsets = np.empty((0, 3, 3)), np.zeros((1, 2)), IdentityTransform()
        solid = [self.width * POINTS_PER_PIXEL], [(0, None)], [True], [None], "screen"
        ink = paper.ink(paper.rgba("ink"))
        paper.renderer.draw_path_collection(
            ink, paper.transform, paths, *no_offsets, faces, edges, *solid
        )
        ink.restore()


class Mosaic(NamedTuple):
    """A grid of RGBA bytes that covers the plotting area, with its first row at the bottom."""

    def draw(self, paper: Paper, cells: NDArray[np.uint8]) -> None:
        """Draw a mark in this style."""
        left, bottom, width, height = paper.area.bounds
        zoom = paper.renderer.get_image_magnification()
        rows, columns = (
            np.linspace(0, count, round(length * zoom), endpoint=False).astype(int)
            for count, length in zip(cells.shape, (height, width), strict=False)
        )
        ink = paper.ink(paper.rgba("ink"))
        paper.renderer.draw_image(ink, left, bottom, cells.take(rows, 0).take(columns, 1))
        ink.restore()


class Label(NamedTuple):
    """A line of plain text, which is `upright` if it reads upward."""

    color: Color
    align: str = "center"
    scale: float = 1
    upright: bool = False
    clipped: bool = True

    def draw(self, paper: Paper, u: float, v: float, words: str) -> None:
        """Draw a mark in this style."""
        words = " ".join(words.split())
        if not words:
            return
        unit = self.scale * paper.pixel
        back, down = _ALIGNMENTS[self.align] * text_width(words) * unit, MIDLINE * unit
        left, bottom, width, height = paper.area.bounds
        x, y = left + u * width, bottom + v * height
        x, y = (x + down, y - back) if self.upright else (x - back, y - down)
        if paper.renderer.flipy():
            y = paper.renderer.get_canvas_width_height()[1] - y
        ink = paper.ink(paper.rgba(self.color), clipped=self.clipped)
        paper.renderer.draw_text(ink, x, y, words, font_for(words, self.scale), 90 * self.upright)
        ink.restore()


Style = Stroke | Dots | Fill | Tiles | Mosaic | Label
# A style, and then what its `draw` takes.
Mark = tuple[Style, *tuple[Any, ...]]


def draw_marks(paper: Paper, marks: list[Mark]) -> None:
    """Draw the marks, each over the last."""
    for style, *data in marks:
        style.draw(paper, *data)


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
