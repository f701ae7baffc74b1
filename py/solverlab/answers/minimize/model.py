"""The quadratic model of a function at a point, and its lowest point within a radius."""

import math

import numpy as np

from solverlab.floats import EPSILON, Array, Indices
from solverlab.methods.bounds import Bounds

_ONE_AXIS = np.ones((1, 1))


class Model:
    """Slope and curvature along the principal axes, for the variables that are free to move.

    Distance is measured after multiplying each variable by its weight.
    """

    def __init__(
        self, gradient: Array, hessian: Array, weights: Array | None, free: Indices | None
    ) -> None:
        self.size = len(gradient)
        self.free = free
        if free is not None:
            gradient, hessian = gradient[free], hessian[np.ix_(free, free)]
            weights = None if weights is None else weights[free]
        self.gradient, self.hessian = gradient, hessian
        if weights is not None:
            hessian = hessian / weights / weights[:, None]
        self.usable = len(gradient) > 0 and math.isfinite(hessian.sum() + gradient.sum())
        if not self.usable:
            return
        curvatures, axes = np.linalg.eigh(hessian) if len(hessian) > 1 else (hessian[0], _ONE_AXIS)
        self.axes: Array = axes if weights is None else axes / weights[:, None]
        self.curvatures: list[float] = curvatures.tolist()
        self.slopes: list[float] = (gradient @ self.axes).tolist()
        self.steepness = math.hypot(*self.slopes)
        self.stiffness = max(-self.curvatures[0], self.curvatures[-1])
        self._drop_rounding()
        if self.curvatures[0] < 0:
            self._floor_first()

    def _drop_rounding(self) -> None:
        """Along a level valley both figures are rounding error, and their ratio means nothing."""
        tiny = EPSILON * len(self.slopes)
        for i, curvature in enumerate(self.curvatures):
            if abs(curvature) <= tiny * self.stiffness:
                self.curvatures[i] = 0.0
                if abs(self.slopes[i]) <= 8 * tiny * self.steepness:
                    self.slopes[i] = 0.0

    def _floor_first(self) -> None:
        """Go down the steep side of a valley before going along it, as a ball would.

        Beside a level floor, as in x²y², the ground bends down along it, and would lead far away.
        """
        pairs = [(g, c) for g, c in zip(self.slopes, self.curvatures, strict=True) if c]
        gentle = -self.curvatures[0] < self.stiffness / 10
        if gentle and sum(g * g / c for g, c in pairs) > 0:
            self.slopes = [g * (c >= 0) for g, c in zip(self.slopes, self.curvatures, strict=True)]

    def fall(self, step: Array) -> float:
        """How far the model expects the value to drop over the step."""
        if self.free is not None:
            step = step[self.free]
        return -float(step @ (self.gradient + 0.5 * (self.hessian @ step)))

    def spread(self, moves: Array) -> Array:
        """Moves of the free variables, as moves of all the variables."""
        if self.free is None:
            return moves
        whole = np.zeros((self.size, *moves.shape[1:]))
        whole[self.free] = moves
        return whole

    def flow_length(self) -> float:
        """How far the slope itself leads, in the time that the steepest part of it takes to fade.

        Newton's step goes as far along the gentle axes at once, which can be into another basin.
        """
        pairs = [(g, abs(c)) for g, c in zip(self.slopes, self.curvatures, strict=True)]
        shift = sum((g / self.steepness) ** 2 * c for g, c in pairs) / 2
        if not shift > min(c for _, c in pairs):
            return math.inf  # Every axis fades about as soon, so the two ways agree.
        return math.hypot(*(g / (c + shift) for g, c in pairs))

    def step(self, radius: float) -> tuple[Array, float, bool]:
        """The best step within the radius, its length, and whether it is Newton's whole step.

        Moré and Sorensen (1983): raise every curvature by one shift until the step fits.
        Negative curvature counts by its size, since rushing down it would leave the basin.
        """
        pairs = [(g, abs(c)) for g, c in zip(self.slopes, self.curvatures, strict=True)]
        shift = max(0.0, *(abs(g) / radius - c for g, c in pairs))
        for _ in range(20):
            moves = [-g / (c + shift) if c + shift else 0.0 for g, c in pairs]
            length = math.hypot(*moves)
            if not 1.05 * radius < length < math.inf:
                break
            rate = sum(
                (move / length) ** 2 / (c + shift)
                for move, (_, c) in zip(moves, pairs, strict=True)
                if move
            )
            shift += (length / radius - 1) / rate if rate else shift
        return self.spread(self.axes @ moves), length, shift == 0


def model_at(
    box: Bounds, x: Array, gradient: Array, hessian: Array, weights: Array | None
) -> Model:
    """The model, without the variables that the slope presses against a bound."""
    free = None
    if box.binding:
        moving = box.free(x, gradient) & (box.low < box.high)
        free = None if moving.all() else np.flatnonzero(moving)
    return Model(gradient, hessian, weights, free)


def curvature_weights(hessian: Array) -> Array:
    """Weights that give each variable the same curvature, whatever its units."""
    weights: Array = np.sqrt(np.abs(hessian.diagonal()))
    known = (weights > 0) & (weights < math.inf)
    if not known.all():
        weights[~known] = weights[known].min() if known.any() else 1.0
    return weights
