"""Methods that follow the gradient by a fixed rule, as used to train neural networks."""

from collections.abc import Iterator

import numpy as np

from solverlab.methods.base import Gradient, Step, Vector
from solverlab.methods.bounds import Bounds

EPSILON = 1e-8  # Keeps the adaptive methods from dividing by zero.


def gradient_descent(gradient: Gradient, x: Vector, bounds: Bounds, rate: float) -> Iterator[Step]:
    """Step downhill, by the rate times the slope."""
    while True:
        g = gradient(x)
        yield Step(x, gradient=g)
        x = bounds.clip(x - rate * g)


def momentum(
    gradient: Gradient, x: Vector, bounds: Bounds, rate: float, beta: float
) -> Iterator[Step]:
    """Roll like a heavy ball, keeping a share of the last step (Polyak, 1964)."""
    velocity = 0 * x
    while True:
        g = gradient(x)
        yield Step(x, gradient=g, velocity=velocity)
        velocity = beta * velocity - rate * g
        x = bounds.clip(x + velocity)


def nesterov(
    gradient: Gradient, x: Vector, bounds: Bounds, rate: float, beta: float
) -> Iterator[Step]:
    """Coast first, then correct by the slope found there (Sutskever and others, 2013)."""
    velocity = 0 * x
    while True:
        ahead = bounds.clip(x + beta * velocity)
        g = gradient(ahead)
        yield Step(x, gradient=g, velocity=velocity)
        velocity = beta * velocity - rate * g
        x = bounds.clip(x + velocity)


def adagrad(gradient: Gradient, x: Vector, bounds: Bounds, rate: float) -> Iterator[Step]:
    """Slow each variable down by all the slope it has met so far (Duchi and others, 2011)."""
    squares = 0 * x
    while True:
        g = gradient(x)
        squares = squares + g * g
        yield Step(x, gradient=g, squares=squares)
        x = bounds.clip(x - rate * g / (np.sqrt(squares) + EPSILON))


def rmsprop(
    gradient: Gradient, x: Vector, bounds: Bounds, rate: float, decay: float
) -> Iterator[Step]:
    """Divide each slope by its recent size, forgetting the old (Tieleman and Hinton, 2012)."""
    squares = 0 * x
    while True:
        g = gradient(x)
        squares = decay * squares + (1 - decay) * (g * g)
        yield Step(x, gradient=g, squares=squares)
        x = bounds.clip(x - rate * g / (np.sqrt(squares) + EPSILON))


def adam(
    gradient: Gradient, x: Vector, bounds: Bounds, rate: float, beta1: float, beta2: float
) -> Iterator[Step]:
    """Divide the slope's running mean by its running size (Kingma and Ba, 2015)."""
    m, v, t = 0 * x, 0 * x, 0
    while True:
        g, t = gradient(x), t + 1
        m = beta1 * m + (1 - beta1) * g
        v = beta2 * v + (1 - beta2) * (g * g)
        # Both averages start at zero, so the early ones are scaled up to make up for it.
        mean, squares = m / (1 - beta1**t), v / (1 - beta2**t)
        yield Step(x, gradient=g, mean=mean, squares=squares)
        x = bounds.clip(x - rate * mean / (np.sqrt(squares) + EPSILON))
