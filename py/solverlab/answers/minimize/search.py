"""The lowest point that can be found in a box: sample, evolve, scan each variable, and polish."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from solverlab.answers.dice import Dice
from solverlab.answers.minimize.formulas import FormulaTerrain
from solverlab.answers.minimize.islands import Islands, costs
from solverlab.answers.minimize.local import settle
from solverlab.answers.minimize.newton import descend
from solverlab.answers.minimize.path import Path
from solverlab.answers.minimize.probe import scattered
from solverlab.answers.minimize.report import report
from solverlab.answers.minimize.result import Kind, Minimum
from solverlab.answers.minimize.terrain import Box, Limits, Terrain, quietly
from solverlab.floats import Array
from solverlab.formula.tree import Node
from solverlab.outcomes import Outcome
from solverlab.work import Work

_ISLANDS = 4
_SAMPLES = 600
_SCAN_POINTS = 256


def global_minimum(
    tree: Node, names: Sequence[str], bounds: Limits, *, seed: int = 0, maximize: bool = False
) -> Work[Minimum]:
    """The best point found within the bounds. `proof.prove_minimum` can take it further."""
    return search(FormulaTerrain(tree, names, maximize), Box(names, bounds), seed)


def search(terrain: Terrain, box: Box, seed: int, hint: Array | None = None) -> Work[Minimum]:
    """The best point found for any terrain. A hint is a point to try as well."""
    box.require_closed()
    return quietly(_search(terrain, box, Dice(seed), hint))


def _search(terrain: Terrain, box: Box, dice: Dice, hint: Array | None) -> Work[Minimum]:
    size = len(box.low)
    points = sample(box, dice, _ISLANDS * _SAMPLES).reshape(size, _ISLANDS, _SAMPLES)
    values = costs(terrain, points)
    yield 0.0
    leads = [_bottom_of_trend(box, points.reshape(size, -1), values.ravel())]
    islands = Islands(terrain, box, dice, points, values)
    generations, most = 40 + 10 * size, min(50 + 5 * size, 100)
    for generation in range(generations):
        islands.keep(round(most - (most - 16) * generation / generations))
        if generation % 4 == 3 and islands.gathered():
            break
        islands.evolve()
        yield 0.9 * generation / generations
    islands.keep(1)
    leads += list(islands.points[:, islands.values[:, 0].argsort(kind="stable"), 0].T)
    best = yield from _best_polished(terrain, box, leads if hint is None else [*leads, hint])
    best = yield from _best_polished(
        terrain, box, [best, *_nearby_trends(terrain, box, dice, best)]
    )
    for _ in range(4):
        scanned = yield from _scan(terrain, box, dice, best)
        if scanned is best:
            break
        best = yield from _best_polished(terrain, box, [scanned])
    return (yield from conclude(terrain, box, best))


def conclude(terrain: Terrain, box: Box, x: Array) -> Work[Minimum]:
    """The checked answer at the bottom of the basin of x."""
    path = Path.after_search(terrain, box, _clear_of_rounding(terrain, box, x))
    found = report(path, (yield from settle(path)))
    if found.kind is Kind.UNDEFINED:
        return replace(found, sentence="No point was found within the bounds where it is defined.")
    if found.outcome is Outcome.CONVERGED:
        return replace(found, note="This is the best point found within the bounds, not proven.")
    return found


def _clear_of_rounding(terrain: Terrain, box: Box, x: Array) -> Array:
    """A point nearby whose value can be trusted, if x may owe its lead to rounding.

    A search is drawn to such points, as beside 0 in (cos x − 1)/x².
    """
    noise = terrain.noise(x)
    if not noise > 1e-6 * abs(terrain.value(x)):
        return x
    step = (box.high / 100 - box.low / 100) * scattered(len(x))[0]
    near = [box.clip(x + side * step / 4.0**rung) for rung in range(14) for side in (1, -1)]
    sure = [point for point in near if terrain.noise(point) < 1e-4 * noise]
    sure = [point for point in sure if terrain.value(point) <= terrain.value(x) + 4 * noise]
    return min(sure, key=lambda point: terrain.value(point) + terrain.noise(point), default=x)


def sample(box: Box, dice: Dice, count: int) -> Array:
    """Random points. Where bounds span many powers of ten, some are spread evenly over those."""
    fractions = dice.uniform(len(box.low), count)
    points: Array = box.low[:, None] * (1 - fractions) + box.high[:, None] * fractions
    for i in np.flatnonzero((box.low > 0) & (box.high > 1e3 * box.low)):
        points[i, ::3] = box.low[i] ** (1 - fractions[i, ::3]) * box.high[i] ** fractions[i, ::3]
    return box.clip(points.T).T.copy()


def _bottom_of_trend(box: Box, points: Array, values: Array) -> Array:
    """The lowest point of a bowl fitted to the sample, which sees through ripples."""
    middle, half = box.low / 2 + box.high / 2, box.high / 2 - box.low / 2
    known = np.isfinite(values)
    scaled = (points[:, known] - middle[:, None]) / np.where(half > 0, half, 1.0)[:, None]
    terms = np.vstack([scaled, scaled * scaled, np.ones(scaled.shape[1])])
    fitted = np.linalg.solve(terms @ terms.T + 1e-9 * np.eye(len(terms)), terms @ values[known])
    slopes, curvatures = fitted[:-1].reshape(2, -1)
    bottom = np.where(curvatures > 0, -slopes / curvatures / 2, -np.sign(slopes))
    return box.clip(middle + half * np.nan_to_num(bottom))


def _nearby_trends(terrain: Terrain, box: Box, dice: Dice, x: Array) -> Iterator[Array]:
    """The bottoms of the trends in ever smaller boxes around x."""
    for fraction in (1 / 8, 1 / 32):
        near = box.around(x, fraction * box.high - fraction * box.low)
        points = sample(near, dice, _SAMPLES)
        yield _bottom_of_trend(near, points, costs(terrain, points))


def _best_polished(terrain: Terrain, box: Box, leads: list[Array]) -> Work[Array]:
    """The lowest point that a short descent reaches from any lead."""
    best, lowest = leads[0], math.inf
    seen: list[Array] = []
    for lead in leads:
        if any((np.abs(lead - x) <= 1e-4 * (box.high - box.low)).all() for x in seen):
            continue
        path = Path(terrain, box, lead)
        if math.isfinite(path.value):
            yield from descend(path, 12 if terrain.kinked else 30, exactly=False)
        seen += [lead, path.x]
        if path.value < lowest:
            best, lowest = path.x, path.value
    return best


def _scan(terrain: Terrain, box: Box, dice: Dice, x: Array) -> Work[Array]:
    """A clearly lower point that differs from x in single variables, or else x itself."""
    size = len(x)
    each = np.arange(size)
    low, high = box.low, box.high
    for zoom in range(2):
        fractions = (np.arange(_SCAN_POINTS) + dice.uniform(size, 1)) / _SCAN_POINTS
        lines = np.clip(
            low[:, None] * (1 - fractions) + high[:, None] * fractions, low[:, None], high[:, None]
        )
        points = np.tile(x[:, None, None], (1, size, _SCAN_POINTS))
        points[each, each] = lines
        values = costs(terrain, points)
        spacing = (high - low) / _SCAN_POINTS
        if not zoom:  # The dip that x is in would hide a rival that is only slightly deeper.
            values[np.abs(lines - x[:, None]) < 3 * spacing[:, None]] = math.inf
        lowest = lines[each, values.argmin(axis=1)]
        low, high = box.clip(lowest - spacing), box.clip(lowest + spacing)
        yield None
    level = terrain.value(x) - 8 * terrain.noise(x)
    for i in values.min(axis=1).argsort(kind="stable"):
        moved = np.where(each == i, lowest, x)
        if (value := terrain.value(moved)) < level:
            x, level = moved, value
    return x
