"""Methods that choose the length of their own steps, by trial or from the curvature."""

import math
from collections.abc import Iterator

import numpy as np

from solverlab.floats import Array
from solverlab.methods.base import Function, Gradient, Hessian, Step, Vector
from solverlab.methods.bounds import Bounds


def line_search(cost: Function, gradient: Gradient, x: Vector, bounds: Bounds) -> Iterator[Step]:
    """Descend, halving the rate until the value falls by enough (Armijo, 1966)."""
    value, rate = cost(x), 1.0
    while True:
        g, first = gradient(x), rate
        while rate > 0:
            trial = bounds.clip(x - rate * g)
            trial_value = cost(trial)
            if trial_value <= value + g @ (trial - x) / 2:  # Half the fall that the slope promises.
                break
            rate /= 2
        yield Step(x, value, gradient=g, rate=rate, first=first)
        if trial_value >= value and np.isfinite(g).all():
            return
        x, value, rate = trial, trial_value, min(2 * rate, 1e300)  # Infinity could not be halved.


def newton(gradient: Gradient, hessian: Hessian, x: Vector, bounds: Bounds) -> Iterator[Step]:
    """Fit a parabola to the slope and the curvature, and jump to where it is level."""
    while True:
        g, curvature = gradient(x), hessian(x)
        yield Step(x, gradient=g, hessian=curvature)
        free = bounds.free(x, g)
        jump = np.zeros_like(x)
        jump[free] = np.linalg.solve(curvature[free][:, free], -g[free])
        x = bounds.clip(x + jump)


def bfgs(cost: Function, gradient: Gradient, x: Vector, bounds: Bounds) -> Iterator[Step]:
    """Take Newton's steps, with the curvature learned from how the gradient changes.

    This is Algorithm 6.1 of Nocedal and Wright, Numerical Optimization (2006).
    """
    value, g, inverse = cost(x), gradient(x), np.eye(len(x))
    while True:
        free = bounds.free(x, g)
        direction = -(inverse @ (g * free)) * free
        rate, new_x, new_value, new_g = wolfe_search(cost, gradient, x, value, g, direction, bounds)
        yield Step(x, value, gradient=g, inverse=inverse, direction=direction, rate=rate)
        if new_value >= value:
            return
        inverse = updated_inverse(inverse, new_x - x, (new_g - g) * free)
        x, value, g = new_x, new_value, new_g


def updated_inverse(inverse: Array, s: Vector, y: Vector) -> Array:
    """The nearest inverse Hessian that maps the change of gradient y to the step s (eq. 6.17)."""
    if not s @ y > 0:
        return inverse  # No bowl curves this way, so there is nothing to learn.
    left = np.eye(len(s)) - np.outer(s, y) / (s @ y)
    result: Array = left @ inverse @ left.T + np.outer(s, s) / (s @ y)
    return result


def wolfe_search(
    cost: Function,
    gradient: Gradient,
    x: Vector,
    value: float,
    g: Vector,
    direction: Vector,
    bounds: Bounds,
) -> tuple[float, Vector, float, Vector]:
    """A rate that lowers the value and flattens the slope, with the point, value and gradient."""
    too_short, too_long, rate = 0.0, math.inf, 1.0
    found = (0.0, x, value, g)
    for _ in range(120):
        trial = bounds.clip(x + rate * direction)
        trial_value, promised = cost(trial), float(g @ (trial - x))
        if trial_value <= value + 1e-4 * min(promised, 0):
            found = (rate, trial, trial_value, gradient(trial))
            if found[3] @ (trial - x) >= 0.9 * promised or not bounds.free(trial, -direction).any():
                break
            too_short = rate
        else:
            too_long = rate
        rate = min(2 * rate, (too_short + too_long) / 2)
    return found
