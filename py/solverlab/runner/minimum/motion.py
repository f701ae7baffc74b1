"""Reads how a run was moving when it ended, and what lay ahead of it."""

from enum import Enum, auto

import numpy as np

from solverlab.answers.minimize.path import Path
from solverlab.answers.minimize.result import Kind
from solverlab.answers.minimize.terrain import Box
from solverlab.floats import Array
from solverlab.methods.base import Vector
from solverlab.methods.bounds import Bounds
from solverlab.runner.objective import Objective

_LONGEST_CYCLE = 32
_FEWEST_TO_CALL_CHAOS = 40


class Ahead(Enum):
    """What the function does, far along a straight line."""

    TURNS = auto()
    LEVELS_OFF = auto()
    FALLS_FOREVER = auto()


def period(points: Array) -> int | None:
    """The number of points in the cycle that the run has fallen into, if it has."""
    tail = points[-2 * _LONGEST_CYCLE - 1 :]
    gaps = abs(tail[-2::-1] - tail[-1]).max(axis=1)[: len(tail) // 2]
    closed = gaps <= 1e-6 * np.maximum.accumulate(gaps)
    for length in (np.flatnonzero(closed) + 1).tolist():
        swing = gaps[:length].max()
        repeats = abs(tail[-length:] - tail[-2 * length : -length]).max() <= 1e-5 * swing
        if swing > 0 and repeats:
            return int(length)
    return None


def is_growing(points: Array, values: Array) -> bool:
    """Whether the run is worse off than at its start, and swinging ever wider."""
    if len(points) < 3 or not values[-len(values) // 4 :].max() > values[0]:
        return False
    strides = abs(np.diff(points, axis=0)).max(axis=1)
    parts = np.array_split(np.arange(len(strides)), min(4, len(strides)))
    widths = np.array([strides[part].max() for part in parts])
    heights = np.array([values[part + 1].max() for part in parts])
    return bool((np.diff(widths) > 0).all() and (np.diff(heights) > 0).all())


def is_wandering(points: Array, values: Array) -> bool:
    """Whether the second half of the run bounces about, neither closing in nor getting lower."""
    size = len(points) // 8
    changes = np.diff(values[-4 * size :])
    if 8 * size < _FEWEST_TO_CALL_CHAOS or min((changes > 0).sum(), (changes <= 0).sum()) <= 3:
        return False
    heights = values[-4 * size :].reshape(4, size)
    if (np.diff(heights.max(axis=1)) < 0).all() and (np.diff(heights.mean(axis=1)) < 0).all():
        return False
    widths = np.ptp(points[-4 * size :].reshape(4, size, -1), axis=1).max(axis=1)
    return bool(widths[2:].max() > 0.5 * widths[:2].max())


def is_flung(points: Array) -> bool:
    """Whether the run has ended vastly further off than its start and its first step suggest."""
    return bool(abs(points[-1]).max() > 1e8 * abs(points[:2]).max())


def is_zigzagging(points: Array) -> bool:
    """Whether each of the last steps turned back on the one before."""
    moves = np.diff(points[-6:], axis=0)
    return len(moves) > 1 and bool(((moves[1:] * moves[:-1]).sum(axis=1) < 0).all())


def meets_a_minimum(objective: Objective, bounds: Bounds, x: Vector) -> bool:
    """Whether the checked descent from x finds one, which long strides could have passed over."""
    from solverlab.answers.minimize.local import settle_unless  # Most runs need none.
    from solverlab.answers.minimize.passing import first_dip

    box = Box.of(objective.names, bounds)
    path, far = Path(objective.terrain(box), box, x), 1e3 * max(abs(x).max(), 1)
    ending = settle_unless(path, lambda: not abs(path.x).max() < far)
    return bool(ending and ending.kind is Kind.MINIMUM) or first_dip(path, 0) is not None


def look_ahead(objective: Objective, bounds: Bounds, x: Vector, heading: Vector) -> Ahead:
    """What becomes of the value along the line from x, in strides that start at `heading`."""
    if not (heading.any() and objective.f(bounds.clip(x + 1e4 * heading)) <= objective.f(x)):
        return Ahead.TURNS
    line = x + np.outer(2.0 ** np.arange(-8, 100), heading)
    if not np.array_equal(line, bounds.clip(line)):
        return Ahead.TURNS
    values = objective.batch(line)
    if -np.inf in values:
        values = values[: int(np.argmax(values == -np.inf)) + 1]
    elif np.isnan(values[-1]) and abs(np.nan_to_num(values)).max() > 1e100:
        values = values[~np.isnan(values)]  # Terms overflowed, and left infinity less infinity.
    falls = -np.diff(values)
    if not (len(falls) > 1 and (falls >= -1e-14 * abs(values[:-1])).all() and falls.any()):
        return Ahead.TURNS
    # Each doubling lowers ln x by as much as the last. With 1/ln x the falls dwindle, but slowly.
    keeps_up = falls[-1] > max(0.9 * falls[-2], 0.4 * falls[len(falls) // 2]) and falls[-2] > 0
    return Ahead.FALLS_FOREVER if keeps_up else Ahead.LEVELS_OFF
