"""A function of two variables as a landscape, seen from any side.

The projection is done here and the faces are drawn back to front as one collection, which is
several times faster than matplotlib's 3-D axes and so can follow the pointer.
"""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from solverlab.figures.frame import Box, ticks
from solverlab.figures.pen import Pen
from solverlab.figures.theme import DARK, Color
from solverlab.figures.window import Window
from solverlab.floats import Array

_TALL = 0.55  # The landscape's height, beside a width of 1.
_LIGHT_RAMP = ("#6f9fdc", "#9fc2ec", "#cfe2f8", "#eaf3ff")
_DARK_RAMP = ("#6f9bd6", "#486c9f", "#334869", "#2a3448")


class Camera(NamedTuple):
    """A view of the unit cube, by its angles in degrees, in a plotting area."""

    around: float
    above: float
    box: Box

    @property
    def axes(self) -> Array:
        """The directions right, up and toward the eye."""
        turn, tilt = math.radians(self.around), math.radians(self.above)
        right = (-math.sin(turn), math.cos(turn), 0)
        toward = (math.cos(turn) * math.cos(tilt), math.sin(turn) * math.cos(tilt), math.sin(tilt))
        up = (-math.cos(turn) * math.sin(tilt), -math.sin(turn) * math.sin(tilt), math.cos(tilt))
        return np.array([right, up, toward])

    def project(self, u: ArrayLike, v: ArrayLike, height: ArrayLike) -> Array:
        """Points of the cube as three arrays: across and up the figure, and how near."""
        points = (np.stack(np.broadcast_arrays(u, v, height), axis=-1) - 0.5) * (1, 1, _TALL)
        across, up, near = np.moveaxis(points @ self.axes.T, -1, 0)
        _, _, width, tall = self.box
        tilt = math.radians(abs(self.above))
        pixels = min(
            (width - 70) / 1.42, (tall - 30) / (1.38 * math.sin(tilt) + _TALL * math.cos(tilt))
        )
        return np.array([0.5 + across * pixels / width, 0.515 + up * pixels / tall, near])


def draw_surface(
    pen: Pen, camera: Camera, heights: Array, window: Window, labels: tuple[str, str]
) -> None:
    """The landscape over its floor. `heights` run from 0 to 1, with a row for each y."""
    _draw_floor(pen, camera, window, labels)
    rows, columns = heights.shape
    u, v = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
    across, up, near, tops = map(_corners, (*camera.project(u, v, heights), heights))
    order = np.argsort(near.mean(axis=1))[: np.isfinite(tops).all(axis=1).sum()]
    tops = tops[order]
    slopes = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]]) @ tops.T * (_TALL * (rows - 1) / 2)
    normals = np.vstack([-slopes, np.ones(len(tops))])
    lamp = np.array([-0.45, 0.65, 0.6]) @ camera.axes
    lit = abs(lamp @ normals) / np.linalg.norm(normals, axis=0)
    ramp = np.array([to_rgb(c) for c in (_DARK_RAMP if pen.theme == DARK else _LIGHT_RAMP)])
    shades = [np.interp(tops.mean(axis=1), (0, 0.25, 0.6, 1), channel) for channel in ramp.T]
    colors = np.column_stack(shades) * (1 - np.outer(1 - lit, (0.4, 0.33, 0.22)))
    mesh = "#8db0ff38" if pen.theme == DARK else "#27477a38"
    pen.tiles(across[order], up[order], colors.clip(0, 1), edge=mesh, width=0.6)


def _corners(grid: Array) -> Array:
    """A row for each cell of a grid, with its four corners in turn."""
    corners = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack(corners, axis=-1).reshape(-1, 4)


def _draw_floor(pen: Pen, camera: Camera, window: Window, labels: tuple[str, str]) -> None:
    across, up, _ = camera.project([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], 0)
    pen.fill(across, up, "faint", alpha=0.1, outline=1)
    for axis, (span, label) in enumerate(zip(window, labels, strict=True)):
        side = 1 if camera.axes[2, 1 - axis] > 0 else -1  # The edge nearer to the eye.
        values, words = ticks(span, 3)
        marks = [
            (at, 0.57, word, "muted") for at, word in zip(span.fraction(values), words, strict=True)
        ]
        for along, out, word, color in [*marks, (0.5, 0.69, label, "ink")]:
            place = (along, 0.5 + side * out)[:: 1 - 2 * axis]
            across, up, _ = camera.project(place[0], place[1], 0)
            pen.label(across, up, word, color)


def draw_trail(pen: Pen, camera: Camera, heights: Array, trail: Array, color: Color) -> None:
    """A path of points in the cube (rows u, v, height), faint where the landscape hides it."""
    toward = camera.axes[2] / (1, 1, _TALL)
    sight = trail[:, :, None] + toward[:, None, None] * np.linspace(0.05, 1.2, 24)
    over = (abs(sight[:2] - 0.5) <= 0.5).all(axis=0)
    column, row = np.where(over, np.rint(sight[:2] * (len(heights) - 1)), 0).astype(int)
    hidden = (over & (heights[row, column] > sight[2] + 0.03)).any(axis=1)
    across, up, _ = camera.project(*trail)
    if hidden.any():
        pen.line(across, up, color, width=1.5, alpha=0.35)
    pen.line(np.where(hidden, np.nan, across), up, color, width=2.4)
