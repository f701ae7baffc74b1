"""Walks along a straight line, which use values alone and so hold at kinks, jumps and edges."""

import math
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import numpy as np

from solverlab.answers.minimize.terrain import UNDERFLOW, Box, Terrain
from solverlab.floats import Array

_RUNGS = 36


class Ground(Enum):
    """The first thing that a walk away from a point meets."""

    HIGHER = auto()
    LOWER = auto()
    LEVEL = auto()
    UNDEFINED = auto()
    BOUND = auto()


class Sight(NamedTuple):
    """What was met, how far from the point in each variable, and the change in value there."""

    ground: Ground
    offset: Array
    change: float
    # How many strides it took. More than one means that the values did not change at first.
    strides: int


def look(terrain: Terrain, box: Box, x: Array, value: float, noise: float, stride: Array) -> Sight:
    """Walk out in strides that grow fourfold, until the value changes by more than rounding."""
    previous = x
    # However short the first stride, ground is not called level before the walk has length 1.
    rungs = max(_RUNGS, round(-math.log(min(max(1e-300, *map(abs, stride.tolist())), 1), 4)))
    for strides in range(1, rungs + 1):
        point = box.clip(x + stride)
        if box.binding and (point == previous).all() and not box.free(point, -stride).all():
            return Sight(Ground.BOUND, point - x, 0.0, strides)
        change = terrain.value(point) - value
        if math.isnan(change):
            return Sight(Ground.UNDEFINED, point - x, change, strides)
        if abs(change) > noise and abs(change) > _noise_at(terrain, point):
            if strides > 2 and change > 1e6 * noise:  # A long stride may have passed over a dip.
                onset, first = _onset(terrain, previous, point, value, noise)
                if first < UNDERFLOW:
                    point, change = onset, first
            if change < 0 and terrain.has_wall(x, point):
                change = -change
            return Sight(Ground.HIGHER if change > 0 else Ground.LOWER, point - x, change, strides)
        previous, stride = point, 4 * stride
    return Sight(Ground.LEVEL, previous - x, 0.0, rungs)


def _onset(
    terrain: Terrain, level: Array, higher: Array, value: float, noise: float
) -> tuple[Array, float]:
    """Where the level ground ends, in a dip or a rise, and the change in value there."""
    for _ in range(12):
        middle = (level + higher) / 2
        change, least = terrain.value(middle) - value, max(noise, _noise_at(terrain, middle))
        if change < -least:
            return middle, change
        level, higher = (middle, higher) if change <= least else (level, middle)
    return higher, terrain.value(higher) - value


def _noise_at(terrain: Terrain, x: Array) -> float:
    return min(4 * terrain.noise(x), 1e300)


def slide(terrain: Terrain, box: Box, x: Array, value: float, stride: Array) -> tuple[Array, float]:
    """Go on along the line while the value falls, and stop short of the bottom."""
    behind = x, value
    for count in range(60):
        point = box.clip(x + stride)
        ahead = terrain.value(point)
        if not ahead < value or terrain.has_wall(x, point):
            return (x, value) if ahead == value else behind
        behind, x, value = (x, value), point, ahead
        if value < -1e290 or max(map(abs, x.tolist())) > 1e100:
            break
        stride = stride * (1.25 if count < 40 else 4.0)
    return x, value


def is_faint(terrain: Terrain, box: Box, x: Array, axes: Array, units: Array, fall: float) -> bool:
    """Whether a bowl hardly climbs along some axis, so that rounding alone may have made it."""
    ways = axes / np.abs(10 * axes / units).max(axis=1, keepdims=True)
    value = terrain.value(x)
    level = value + 1e-12 * (abs(value) + fall)
    return any(terrain.value(point) <= level for point in box.clip(x + np.vstack([ways, -ways])))


@cache
def scattered(size: int) -> Array:
    """Directions as rows, the same on every call, that no symmetry of a formula can hide from."""
    count = 6 + 2 * size
    squares = np.arange(1.0, count * size + 1).reshape(count, size) ** 2
    directions: Array = 2 * (squares * (math.sqrt(5) - 1) / 2 % 1) - 1
    return directions
