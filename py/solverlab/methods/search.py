"""Methods that only compare values, and so need no derivative."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from solverlab.floats import Array
from solverlab.methods.base import Function, Step, Vector
from solverlab.methods.bounds import Bounds


def split_search(
    cost: Function, x: Vector, bounds: Bounds, step: float, smallest_step: float
) -> Iterator[Step]:
    """Go on while the value improves. Otherwise halve the step and turn around."""
    value = cost(x)
    while abs(step) > smallest_step:
        trial = bounds.clip(x + step)
        trial_value = cost(trial)
        yield Step(x, value, step=step, trial=trial, trial_value=trial_value)
        if trial_value < value:
            x, value = trial, trial_value
        else:
            step = -step / 2
    yield Step(x, value, step=step)


def grid_search(cost: Function, x: Vector, bounds: Bounds, points: int) -> Iterator[Step]:
    """Try every point of an even grid, and remember the best."""
    value = cost(x)
    axes = np.linspace(*bounds.region(x), points).T
    for coordinates in product(*axes):
        trial = np.array(coordinates)
        trial_value = cost(trial)
        yield Step(x, value, trial=trial, trial_value=trial_value)
        if trial_value < value:
            x, value = trial, trial_value
    yield Step(x, value)


def nelder_mead(cost: Function, x: Vector, bounds: Bounds, size: float) -> Iterator[Step]:
    """Tumble a simplex downhill by moving its worst corner (Nelder and Mead, 1965)."""
    inward = np.where(bounds.high - x >= np.minimum(size, x - bounds.low), size, -size)
    simplex = bounds.clip(np.vstack([x, x + np.diag(inward)]))
    values = np.array([cost(corner) for corner in simplex])
    while abs(simplex - x).max() > 1e-10 * size:
        order = values.argsort(kind="stable")
        simplex, values = simplex[order], values[order]
        move, corner, value = better_corner(cost, simplex, values, bounds)
        yield Step(x, simplex=simplex, move=move, trial=corner, trial_value=value)
        if move == "shrink":
            simplex = (simplex + simplex[0]) / 2
            values = np.array([values[0], *map(cost, simplex[1:])])
        else:
            simplex, values = simplex.copy(), values.copy()
            simplex[-1], values[-1] = corner, value
        x = simplex[values.argmin()]
    yield Step(x, simplex=simplex)


def better_corner(
    cost: Function, simplex: Array, values: Array, bounds: Bounds
) -> tuple[str, Vector, float]:
    """A move of the last and worst corner through the center of the rest: name, point, value."""
    center = simplex[:-1].sum(axis=0) / (len(simplex) - 1)

    def attempt(reach: float) -> tuple[Vector, float]:
        corner = bounds.clip(center + reach * (center - simplex[-1]))
        return corner, cost(corner)

    reflected, value = attempt(1)
    if value < values[0]:
        expanded, further = attempt(2)
        return ("expand", expanded, further) if further < value else ("reflect", reflected, value)
    if value < values[-2]:
        return "reflect", reflected, value
    if value < values[-1]:
        outside, nearer = attempt(0.5)
        return "contract outside" if nearer <= value else "shrink", outside, nearer
    inside, nearer = attempt(-0.5)
    return "contract inside" if nearer < values[-1] else "shrink", inside, nearer
