"""Shapes in a sequence of guesses: cycles, flight, and the order of convergence."""

import math
from typing import NamedTuple

import numpy as np

from solverlab.floats import Array
from solverlab.notation import short

_LONGEST_CYCLE = 16


class Order(NamedTuple):
    """Each distance from the root is about `factor` times the last one to the power `order`."""

    order: float
    factor: float

    def __str__(self) -> str:
        if self.order == 1:
            return f"linear, × {short(self.factor, 2)} a step"
        return f"order {self.order:.1f}"


def cycle(guesses: Array, within: float = 1e-5) -> list[float]:
    """The values that the run has come to repeat, `within` a share of their spread, or none."""
    tail: list[float] = guesses[-2 * _LONGEST_CYCLE - 1 :].tolist()
    for period in range(2, (len(tail) - 1) // 2 + 1):
        loop = tail[-period:]
        spread = max(loop) - min(loop)
        if spread > 1e-14 * abs(loop[0]) and all(
            abs(tail[-back] - tail[-back - period]) <= within * spread
            for back in range(1, period + 2)
        ):
            return loop
    return []


def is_fleeing(guesses: Array, home: float) -> bool:
    """Whether the run ends at its farthest from home, and has kept getting farther."""
    distances = np.abs(guesses - home)
    recent = distances[-6:]
    return len(distances) > 3 and bool(
        (np.diff(recent) > 0).all() and recent[-1] >= distances.max()
    )


def is_closing(guesses: Array, root: float) -> bool:
    """Whether the later half of the run stays ever nearer to the root."""
    distances = np.abs(guesses - root)
    quarter = max(len(distances) // 4, 1)
    earlier, later = distances[-2 * quarter : -quarter], distances[-quarter:]
    if len(distances) < 12:
        return bool(distances[-1] < distances[0])
    # Every other step is compared, since a run may swing farther on one side than on the other.
    return bool((later[2:] < later[:-2]).all() or later.max() < 0.5 * earlier.max())


def is_swinging(guesses: Array) -> bool:
    """Whether the run turns at every step, and comes ever nearer to repeating two values."""
    turns, slips = np.diff(np.sign(np.diff(guesses))), np.abs(guesses[2:] - guesses[:-2])
    return bool(turns.all() and (slips[2:] < slips[:-2]).all())


def is_swelling(guesses: Array, root: float) -> bool:
    """Whether every step has multiplied the distance from the root by one factor below −1."""
    with np.errstate(all="ignore"):
        factors = (guesses[1:] - root) / (guesses[:-1] - root)
        return len(factors) > 2 and bool(np.ptp(factors) < 1e-6 * (-1 - factors.max()))


def measure_order(distances: Array, noise: float) -> Order | None:
    """The order that the last steps above rounding noise show, if they agree on one."""
    below = np.flatnonzero(~(distances > noise))
    logs: list[float] = np.log(distances[: below[0] if below.size else None][-6:]).tolist()
    falls = np.diff(logs).tolist()
    if len(falls) < 3 or max(falls[-3:]) >= 0:
        return None
    if max(falls[-4:]) - min(falls[-4:]) < -0.05 * falls[-1]:
        return Order(1, math.exp(falls[-1]))
    earlier, later = falls[-2] / falls[-3], falls[-1] / falls[-2]
    if min(earlier, later) < 1.2 or abs(later - earlier) > 0.3 * later:
        return None
    return Order(later, math.exp(min(logs[-1] - later * logs[-2], 700)))
