"""What the first and second derivatives say about the ground near a point."""

from typing import NamedTuple

import numpy as np

from solverlab.floats import Array
from solverlab.methods.base import Vector
from solverlab.methods.bounds import Bounds
from solverlab.runner.objective import Objective

_FLAT = 1e-13  # A curvature under this share of the greatest may be rounding error.


class Model(NamedTuple):
    """The parabola that fits at a point, in the variables that no bound holds.

    `axes` has the principal directions in its rows, softest first, and `bends` the curvature along
    each. `step` goes downhill on every axis, and is Newton's step where the model is `convex`.
    """

    gradient: Vector
    axes: Array
    bends: Vector
    step: Vector
    convex: bool

    @property
    def gain(self) -> float:
        """The fall in value that the step promises."""
        return -float(self.gradient @ self.step) / 2


def fit_model(objective: Objective, bounds: Bounds, x: Vector) -> Model:
    """The model at x. Variables are scaled by their curvature, so their units do not matter."""
    gradient, hessian = objective.gradient(x), objective.hessian(x)
    frame = np.eye(len(x))
    if bounds.binding:
        free = bounds.free(x, gradient)
        gradient, hessian, frame = np.where(free, gradient, 0), hessian[free][:, free], frame[free]
    sizes = np.sqrt(abs(hessian.diagonal()))
    sizes[sizes == 0] = 1
    scaled = hessian / sizes / sizes[:, None]
    if not (len(frame) and np.isfinite(scaled.sum() + gradient.sum())):
        return Model(gradient, frame[:0], sizes[:0], np.zeros_like(x), convex=not len(frame))
    bends, vectors = np.linalg.eigh(scaled)
    axes = (vectors.T / sizes) @ frame
    firm = np.where(abs(bends) > _FLAT * bends[-1], abs(bends), np.inf)
    step = -(axes @ gradient / np.where(firm > 0, firm, np.inf)) @ axes
    return Model(gradient, axes, bends, step, convex=bool(bends[0] > _FLAT * bends[-1] > 0))


def bottom_of_bowl(
    objective: Objective, bounds: Bounds, x: Vector, model: Model, unit: Vector
) -> Vector | None:
    """Where Newton's method leads, if it closes in as fast as it does only in a round bowl."""
    if not model.convex:
        return None
    nearer = bounds.clip(x + model.step)
    second = fit_model(objective, bounds, nearer)
    negligible = 4 * np.spacing(abs(x)) + 1e-11 * unit
    contracted = 0.05 * abs(model.step / unit).max() * unit
    if second.convex and (abs(second.step) <= np.maximum(contracted, negligible)).all():
        return bounds.clip(nearer + second.step)
    return None


def keeps_its_curvature(objective: Objective, x: Vector, model: Model, reach: Vector) -> bool:
    """Whether the curvature holds on both sides of x, as it cannot at an inflection."""
    axes = model.axes / np.sqrt(model.bends)[:, None]
    offset = reach * np.cos(np.arange(len(x)) % 7 * 0.9 + 0.2)  # In no special direction.
    changes = (axes @ objective.hessian(x + side * offset) @ axes.T for side in (-1, 1))
    return all((abs(change - np.eye(len(axes))) < 0.25).all() for change in changes)


def shortest_blend(vectors: Array) -> Vector:
    """The shortest weighted mean of the rows, by the active-set method of Wolfe (1976).

    Given the gradients on all sides of a kink, its opposite leads down along the crease.
    """
    active, weights = [0], np.ones(1)
    for _ in range(4 * len(vectors)):
        blend = weights @ vectors[active]
        entering = int((vectors @ blend).argmin())
        if entering in active or vectors[entering] @ blend > (1 - 1e-9) * (blend @ blend):
            break
        active, weights = [*active, entering], np.append(weights, 0)
        while True:
            first, rest = vectors[active[0]], vectors[active[1:]]
            shares = np.linalg.lstsq((rest - first).T, -first)[0]
            target = np.append(1 - shares.sum(), shares)
            if (target >= 0).all():
                weights = target
                break
            room = np.where(target < 0, weights / (weights - target), np.inf)
            weights = np.delete(weights + room.min() * (target - weights), room.argmin())
            del active[int(room.argmin())]
    result: Vector = weights @ vectors[active]
    return result
