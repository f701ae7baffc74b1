"""Whether a descent strode over a dip, and so left the basin that it began in.

Each step is checked only at a few points as it is taken. One batch then checks the whole way.
"""

import numpy as np

from solverlab.answers.minimize.path import Path
from solverlab.floats import Array

_MOST_STEPS = 200
_FURTHEST = 1e3  # Times the size of the start. A runaway path is not searched to its end.
_SHARES = 10 ** np.linspace(-5, 0, 2000)


def first_dip(path: Path, since: int) -> tuple[int, Array] | None:
    """The first step from `since` on that climbs and falls again, and the foot of its climb."""
    corners = np.array(path.points[since : since + _MOST_STEPS])
    along = np.append(0, np.abs(np.diff(corners, axis=0)).max(axis=1, initial=0).cumsum())
    end = min(along[-1], _FURTHEST * max(np.abs(corners[0]).max(), 1))
    # Evenly within each step, and also by distance, since one step can span many powers of ten.
    each, shares = (4, _SHARES[::20]) if path.terrain.opaque else (24, _SHARES)
    even = np.interp(np.arange((len(along) - 1) * each + 1) / each, np.arange(len(along)), along)
    places = np.sort(np.append(even, end * shares))
    points = np.array([np.interp(places, along, column) for column in corners.T])
    values = path.terrain.values(points)
    steps = np.searchsorted(along, places[:-1], side="right") - 1
    changes, least = np.diff(values), 1e-12 * np.abs(values[1:])
    climbs, falls = np.flatnonzero(changes > least), np.flatnonzero(changes < -least)
    climbs = climbs[climbs < falls.max(initial=0)]
    tops = falls[np.searchsorted(falls, climbs)]
    ridges = np.flatnonzero(steps[climbs] == steps[tops])
    if not len(ridges):
        return None
    foot, top = climbs[ridges[0]], tops[ridges[0]]
    step, dip = since + int(steps[foot]), path.box.clip(points[:, foot])
    noise = path.terrain.noise(dip) + path.terrain.noise(points[:, top])
    is_real = values[top] - values[foot] > 100 * noise and values[foot] < path.values[step]
    return (step, dip) if is_real else None
