"""The other points of a box that are as low as its minimum, as sin x has one in every period."""

from dataclasses import replace

import numpy as np

from solverlab.answers.minimize.bottom import reach_bottom
from solverlab.answers.minimize.islands import costs
from solverlab.answers.minimize.path import Path
from solverlab.answers.minimize.result import Kind, Minimum
from solverlab.answers.minimize.search import conclude
from solverlab.answers.minimize.terrain import Box, Terrain
from solverlab.floats import Array
from solverlab.notation import listing, point, short
from solverlab.work import Work

_POINTS_A_SIDE = {1: 4097, 2: 129, 3: 25}  # By the number of variables.
_MOST_TRIED = 12
_MOST_NAMED = 3
_ISOLATED = {Kind.MINIMUM, Kind.EDGE}


def with_ties(terrain: Terrain, box: Box, found: Minimum) -> Work[Minimum]:
    """The answer, with the equally low minima that a grid over the box leads to."""
    if found.kind not in _ISOLATED or len(box.low) not in _POINTS_A_SIDE:
        return found
    known = [np.array(list(found.at.values()))]
    level, cell = terrain.value(known[0]), (box.high - box.low) / _POINTS_A_SIDE[len(box.low)]
    dips, ties = _dips(terrain, box, level), []

    def is_new(x: Array) -> bool:
        return all((np.abs(x - other) > cell).any() for other in known)

    for start, rise in dips[:_MOST_TRIED]:
        path = Path.after_search(terrain, box, start)
        if not (is_new(start) and (yield from reach_bottom(path)) and is_new(path.x)):
            continue
        doubt = 4 * (terrain.noise(path.x) + terrain.noise(known[0])) + 1e-12 * rise
        if abs(path.value - level) <= doubt:
            other = yield from conclude(terrain, box, path.x)
            if other.kind in _ISOLATED:
                known.append(path.x)
                ties.append(other.at)
    if not ties:
        return found
    ties.sort(key=lambda at: list(at.values()))
    places = [
        point(at) if len(at) == 1 else f"({', '.join(map(short, at.values()))})" for at in ties
    ]
    if len(places) > _MOST_NAMED + 1:
        places[_MOST_NAMED:] = ["other points"]
    sentence = f"{found.sentence[:-1]}, and also at {listing(places)}."
    return replace(found, ties=tuple(ties), sentence=sentence)


def _dips(terrain: Terrain, box: Box, level: float) -> list[tuple[Array, float]]:
    """Grid points with no lower neighbor, each with the rise to its highest. The lowest come first.

    One is left out if even a fall of twice that rise would not bring it down to the level.
    """
    size = len(box.low)
    points = np.array(np.meshgrid(*np.linspace(box.low, box.high, _POINTS_A_SIDE[size]).T))
    values = costs(terrain, points)
    padded, inside = np.pad(values, 1, mode="edge"), (slice(1, -1),) * size
    rises = np.array(
        [np.roll(padded, side, axis)[inside] - values for axis in range(size) for side in (1, -1)]
    )
    rise = np.nan_to_num(rises, posinf=0.0).max(axis=0)
    dips = (rises >= 0).all(axis=0) & ((values - 2 * rise <= level) | np.isinf(rises).any(axis=0))
    order = values[dips].argsort(kind="stable")
    return list(zip(points[:, dips].T[order], rise[dips][order].tolist(), strict=True))
