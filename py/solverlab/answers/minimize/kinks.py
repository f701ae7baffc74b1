"""Descent into a kink or along an edge: smooth it, minimize, sharpen it, and minimize again."""

import math

import numpy as np

from solverlab.answers.minimize.newton import descend
from solverlab.answers.minimize.path import Path, Rest
from solverlab.answers.minimize.probe import scattered
from solverlab.answers.minimize.terrain import Terrain
from solverlab.floats import EPSILON, Array
from solverlab.work import Work

_SHARPENING = 30.0
_STAGES = 7
_STEPS = 480


def sharpen(path: Path, units: Array) -> Work[Rest | None]:
    """Extend the path to the bottom of the kinks near it. None means that none was reached."""
    sizes = path.terrain.kink_sizes([path.points[0], path.x, path.box.clip(path.x + 1e-3 * units)])
    # Generous rounding makes a curved valley quick to follow, but may hide a small basin.
    for blur in (1e-2, 1e-5):
        rest = yield from _follow(path, units, blur * sizes)
        if rest or path.escaped:
            return rest
    return None


def _follow(path: Path, units: Array, widths: Array) -> Work[Rest | None]:
    terrain, box = path.terrain, path.box
    # A nudge, since rounding off can turn a symmetric ridge into an exact saddle.
    x = previous = box.clip(path.x + 1e-9 * units * scattered(len(units))[0])
    guess, axes = x, np.empty((0, len(x)))
    for stage in range(_STAGES):
        rounded = terrain.rounded(widths / _SHARPENING**stage)
        leg = Path(rounded, box, _lowest(rounded, guess, x))
        rest = yield from descend(leg, _STEPS, exactly=False, near=stage > 0)
        if rest is None:
            _keep_lower(path, leg.points)
            return None
        previous, x = x if stage else leg.x, leg.x
        axes = rest.axes if stage <= 4 else axes  # Later curvatures swamp the valley's own.
        if stage and (np.abs(x - previous) <= 1e-14 * units).all():
            break
        # The minimum moves in proportion to the width of the rounding.
        guess = box.clip(x + (x - previous) / _SHARPENING)
    limit = _lowest(terrain, box.clip(x + (x - previous) / (_SHARPENING - 1)), x)
    value = terrain.value(limit)
    slack = abs(terrain.value(previous) - value) / _SHARPENING + 4 * terrain.noise(limit)
    if not value <= path.value + slack + EPSILON * path.fall:
        return None
    _keep_lower(path, [limit])
    return Rest(False, np.abs(x - previous) / _SHARPENING, axes, slack)


def follow_edge(path: Path, beside: list[Array]) -> Work[None]:
    """Extend the path along the edge of the domain, behind a barrier that is lowered in stages.

    This is the interior-point method. The points `beside` the end give the barrier its height,
    and are tried as starts too.
    """
    terrain, box = path.terrain, path.box
    points = [*path.points, *beside]
    rises = (terrain.value(x) - path.value for x in beside)
    scale = max(path.fall, 0.0, *filter(math.isfinite, rises))
    for stage in (2, 4, 6, 9):
        if (fenced := terrain.fenced(scale / 10.0**stage)) is None:
            return
        leg = Path(fenced, box, min(points, key=lambda x: np.fmin(fenced.value(x), np.inf)))
        if not np.isfinite(leg.value):
            return
        if not (yield from descend(leg, _STEPS, exactly=False, near=stage > 2)):
            return _keep_lower(path, leg.points)
        points = [leg.x]
    leg = Path(terrain, box, leg.x)
    yield from descend(leg, _STEPS, exactly=False)
    _keep_lower(path, [leg.x])


def _lowest(terrain: Terrain, guess: Array, known: Array) -> Array:
    return guess if terrain.value(guess) <= terrain.value(known) else known


def _keep_lower(path: Path, points: list[Array]) -> None:
    for x in points:
        # Rounding off puts a slope on level ground, and a leg may have gone far down it.
        if (value := path.terrain.value(x)) < path.value - path.terrain.noise(path.x):
            path.move(x, value)
