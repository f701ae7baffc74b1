"""What the first and second derivatives say about the ground near a point."""

from typing import NamedTuple

import numpy as np

from solverlab.answers.minimize.model import Model, curvature_weights, model_at
from solverlab.answers.minimize.probe import scattered
from solverlab.methods.base import Vector
from solverlab.methods.bounds import Bounds
from solverlab.runner.objective import Objective

_FLAT = 1e-13  # A curvature under this share of the greatest may be rounding error.


class Parabola(NamedTuple):
    """The model at a point, and its step: downhill on every axis, and Newton's if `convex`."""

    model: Model
    gradient: Vector
    step: Vector
    convex: bool

    @property
    def gain(self) -> float:
        """The fall in value that the step promises."""
        return -float(self.gradient @ self.step) / 2


def fit_parabola(objective: Objective, bounds: Bounds, x: Vector) -> Parabola:
    """The parabola at x, in the variables that no bound holds, whatever their units."""
    gradient, hessian = objective.gradient(x), objective.hessian(x)
    model = model_at(bounds, x, gradient, hessian, curvature_weights(hessian))
    gradient = model.spread(model.gradient)
    if not model.usable:
        return Parabola(model, gradient, np.zeros_like(x), convex=not len(model.gradient))
    convex = model.curvatures[0] > _FLAT * model.stiffness
    return Parabola(model, gradient, model.step(np.inf)[0], convex)


def bottom_of_bowl(
    objective: Objective, bounds: Bounds, x: Vector, parabola: Parabola, unit: Vector
) -> Vector | None:
    """Where Newton's method leads, if it closes in as fast as it does only in a round bowl."""
    if not parabola.convex:
        return None
    nearer = bounds.clip(x + parabola.step)
    second = fit_parabola(objective, bounds, nearer)
    negligible = 4 * np.spacing(abs(x)) + 1e-11 * unit
    contracted = 0.05 * abs(parabola.step / unit).max() * unit
    if second.convex and (abs(second.step) <= np.maximum(contracted, negligible)).all():
        return bounds.clip(nearer + second.step)
    return None


def keeps_its_curvature(objective: Objective, x: Vector, model: Model, reach: Vector) -> bool:
    """Whether the curvature holds on both sides of x, as it cannot at an inflection."""
    if not model.usable:
        return True  # Bounds hold every variable.
    axes = model.spread(model.axes / np.sqrt(model.curvatures))
    offset = reach * scattered(len(x))[0]
    changes = (axes.T @ objective.hessian(x + side * offset) @ axes for side in (-1, 1))
    return all((abs(change - np.eye(len(change))) < 0.25).all() for change in changes)
