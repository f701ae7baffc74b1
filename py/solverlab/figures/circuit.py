"""A computation drawn as cards joined by wires. One unit of the window is a pixel, until zoomed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solverlab.figures.layers import Layers, Spot
from solverlab.figures.pen import Pen
from solverlab.figures.theme import Color
from solverlab.floats import Array

_CARD_HEIGHT = 30
_LETTER_WIDTH = 7.0
_LONGEST_TITLE = 20
_EASE = (1 - np.cos(np.linspace(0, np.pi, 14))) / 2
_ROUND = np.linspace(0, np.pi / 2, 5)


class Plan(NamedTuple):
    """Where the cards go: in layers from left to right, or from the top down if `upright`."""

    layers: Layers
    titles: tuple[str, ...]
    upright: bool
    pitch: tuple[float, float]  # From one layer to the next, and from card to card within one.

    @property
    def extent(self) -> tuple[float, float]:
        along, across = self.pitch[0] * self.layers.length, self.pitch[1] * self.layers.breadth
        return (across, along) if self.upright else (along, across)

    def at(self, spot: Spot) -> tuple[float, float]:
        along = (spot[0] - (self.layers.length - 1) / 2) * self.pitch[0]
        across = spot[1] * self.pitch[1]
        return (across, -along) if self.upright else (along, -across)

    def center(self, card: int) -> tuple[float, float]:
        return self.at(self.layers.spots[card])

    def width(self, card: int) -> float:
        return _width(self.titles[card])


def _width(title: str) -> float:
    return max(18 + _LETTER_WIDTH * len(title), 40)


def planned(layers: Layers, titles: Sequence[str], size: tuple[int, int]) -> Plan:
    """The layout that fits the figure best."""
    cut = tuple(t if len(t) <= _LONGEST_TITLE else f"{t[: _LONGEST_TITLE - 1]}…" for t in titles)
    widest, (width, height) = max(map(_width, cut)), size
    along, across = layers.length, layers.breadth
    level = Plan(
        layers, cut, False, (_pitch(width / along, widest + 16), _pitch(height / across, 80))
    )
    upright = Plan(
        layers, cut, True, (_pitch(height / along, 56), _pitch(width / across, widest + 56))
    )
    return min(level, upright, key=lambda p: max(p.extent[0] / width, p.extent[1] / height, 1))


def _pitch(room: float, least: float) -> float:
    return min(max(room, least), 1.7 * least)


def wire(plan: Plan, source: int, target: int) -> tuple[Array, Array]:
    """A smooth curve from one card to another, with a gap at its end."""
    points = np.array([plan.at(spot) for spot in plan.layers.wires[source, target]])
    if not plan.upright:
        points[[0, -1], 0] += plan.width(source) / 2 - 2, 2 - plan.width(target) / 2
    even = np.linspace(0, 1, len(_EASE))
    blend = np.column_stack((_EASE, even) if plan.upright else (even, _EASE))
    curve = (points[:-1, None] + np.diff(points, axis=0)[:, None] * blend).reshape(-1, 2)
    return np.append(curve[:, 0], np.nan), np.append(curve[:, 1], np.nan)


def draw_wires(
    pen: Pen, plan: Plan, ends: Sequence[tuple[int, int]], color: Color, width: float
) -> None:
    if ends:
        x, y = zip(*(wire(plan, *pair) for pair in ends), strict=True)
        pen.line(np.concatenate(x), np.concatenate(y), color, width=width)


def draw_card(pen: Pen, plan: Plan, card: int, color: Color, *, lit: bool = False) -> None:
    x, y = plan.center(card)
    if not (pen.window.x.part(-0.2, 1.2).holds(x) and pen.window.y.part(-0.2, 1.2).holds(y)):
        return
    radius = 8
    corner = np.array([plan.width(card), _CARD_HEIGHT]) / 2 - radius
    arc = corner + radius * np.column_stack([np.cos(_ROUND), np.sin(_ROUND)])
    ring = np.vstack([arc, arc[::-1] * (-1, 1), -arc, arc[::-1] * (1, -1)])
    ring *= pen.window.x.size / pen.box.width, pen.window.y.size / pen.box.height
    pen.fill(x + ring[:, 0], y + ring[:, 1], "surface", alpha=1)
    pen.fill(x + ring[:, 0], y + ring[:, 1], color, alpha=0.12, outline=2 if lit else 1)
    pen.label(x, y, plan.titles[card], "ink")


def tag(pen: Pen, plan: Plan, card: int, words: str, color: Color, *, first: bool) -> None:
    """One of a card's two numbers: above and below it, or else beside it."""
    side = 1 if first else -1
    if plan.upright:
        offset, align = (plan.width(card) / 2 + 6, 8.0 * side), "left"
    else:
        offset, align = (0.0, (_CARD_HEIGHT / 2 + 11) * side), "center"
    pen.label(*plan.center(card), words, color, offset=offset, align=align)
