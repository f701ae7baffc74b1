"""Newton's method in a trust region, kept from leaving the basin that it starts in."""

import math
from itertools import pairwise

import numpy as np

from solverlab.answers.minimize.model import Model, curvature_weights, model_at
from solverlab.answers.minimize.path import Path, Rest
from solverlab.answers.minimize.probe import slide
from solverlab.answers.minimize.terrain import UNDERFLOW
from solverlab.floats import EPSILON, Array
from solverlab.work import Work

_STEPS_A_TURN = 80
_EARLY_STEPS = 16
_BLIND_STEPS = 10
_NEGLIGIBLE = 1e-20
# Where to look for a ridge within a step. The first steps choose the basin, so they get the most.
_FEW, _SOME, _MANY = (np.linspace(0, 1, count)[1:-1, None] for count in (5, 9, 49))


def descend(
    path: Path, steps: int, *, exactly: bool = True, near: bool = False
) -> Work[Rest | None]:
    """Extend the path until the derivatives lead no lower. None means that it is still falling.

    Plain distance follows the slope as a ball would. Distance weighted by curvature copes with
    variables of any size. They take turns, since each fails on some functions. A start that
    is known to be `near` the bottom needs no care about other basins.
    """
    for turn in range(max(steps // _STEPS_A_TURN, 1)):
        weighted = turn % 2 == 1
        region = _Region(path, weighted, _BLIND_STEPS if exactly else 2, near and not turn)
        before, origin = path.value, path.x
        stopped = yield from region.follow(min(steps, _STEPS_A_TURN))
        if path.escaped:
            return None
        fall, crept = before - path.value, (np.abs(path.x - origin) <= 1e-5 * path.travel).all()
        if stopped or fall <= path.terrain.noise(path.x) + crept * 1e-25 * path.fall:
            rest = rest_at(path)
            if weighted or rest.firm:
                return rest
    return None


def rest_at(path: Path) -> Rest:
    """Judge the end of the path by its gradient and curvature."""
    terrain, box, x = path.terrain, path.box, path.x
    gradient, hessian = terrain.slopes(x)
    weights = curvature_weights(hessian)
    model = model_at(box, x, gradient, hessian, weights)
    if not model.usable:
        return Rest(len(model.gradient) == 0, np.zeros_like(x), np.empty((0, len(x))))
    axes = model.spread(model.axes).T
    if terrain.at_kink or model.curvatures[0] <= terrain.resolution * model.stiffness:
        return Rest(False, np.zeros_like(x), axes)
    if np.abs(model.hessian.diagonal()).min() < UNDERFLOW:
        return Rest(False, np.zeros_like(x), axes)
    step = model.step(math.inf)[0]
    error = np.abs(step)
    negligible = (error <= 4 * EPSILON * np.abs(x) + 1e4 * _NEGLIGIBLE * path.travel).all()
    if not (negligible or model.fall(step) <= 8 * terrain.noise(x)):
        return Rest(False, np.zeros_like(x), axes)
    # Kantorovich's condition: the curvature holds over twice the step, so a minimum lies within.
    # The rounding of x is added, since it can hide the step in a valley of minima.
    if (blur := terrain.slope_noise(x)) is not None:
        error += np.abs((axes.T / model.curvatures) @ axes) @ blur
    reach = np.copysign(2 * error + 4 * EPSILON * np.abs(x), step)
    beyond = model_at(box, x, gradient, terrain.slopes(box.clip(x + reach))[1], weights)
    firm = beyond.usable and abs(beyond.curvatures[0] / model.curvatures[0] - 1) < 0.2
    return Rest(firm, error if firm else np.zeros_like(x), axes)


class _Region:
    """One turn of trust-region steps, with one way of measuring distance."""

    def __init__(self, path: Path, weighted: bool, blind_steps: int, near: bool) -> None:
        self.path, self.weighted, self.near = path, weighted, near
        self.weights: Array | None = None
        self.radius = 0.0
        self.last_length = math.inf
        self.blind_steps = blind_steps

    def follow(self, steps: int) -> Work[bool]:
        """Take up to so many steps, and say whether they came to a stop."""
        path = self.path
        for _ in range(steps):
            gradient, hessian = path.terrain.slopes(path.x)
            if self.weighted:
                weights = curvature_weights(hessian)
                self.weights = (
                    weights if self.weights is None else np.maximum(weights, self.weights)
                )
            model = model_at(path.box, path.x, gradient, hessian, self.weights)
            if not model.usable or not model.steepness or path.terrain.at_kink:
                return True
            self.radius = self.radius or self._first_radius(model)
            if len(path.points) <= _EARLY_STEPS and not (self.near or self.weighted):
                self.radius = min(self.radius, model.flow_length())
            if not self._advance(model) or path.escaped:
                return True
            yield None
        return False

    def _first_radius(self, model: Model) -> float:
        """How far the model holds. It is found from below, where no other basin can interfere."""
        if self.near and model.curvatures[0] > 0:
            return model.step(math.inf)[1]
        path = self.path
        noise = path.terrain.noise(path.x)

        def holds(radius: float) -> tuple[bool, bool]:
            step, _, whole = model.step(radius)
            trial = path.box.clip(path.x + step)
            expected = model.fall(trial - path.x)
            miss = abs(path.value - path.terrain.value(trial) - expected)
            return miss <= 0.1 * abs(expected) + 4 * noise, whole

        radius = model.steepness / model.stiffness / 256 if model.stiffness else 1e-12
        radius = min(max(radius, 1e-150), 1e150)
        for _ in range(40):
            if holds(radius)[0]:
                break
            radius /= 16
        for _ in range(50):
            held, whole = holds(4 * radius)
            radius *= 4 if held else 1
            if whole or not held:
                break
        # Several short steps can turn into a well that one long step would pass by.
        return min(radius, model.step(radius)[1] / 8) or radius

    def _advance(self, model: Model) -> bool:
        """Take one step, shrinking the radius until one is good. False if there is none."""
        path = self.path
        while self.radius > 1e-300:
            step, length, whole = model.step(self.radius)
            trial, expected, cut = self._within_box(model, step)
            if not math.isfinite(length) or trial.tolist() == path.x.tolist():
                if not (cut and math.isfinite(length)):
                    return False
                self.radius = length / 4
                continue
            value = path.terrain.value(trial)
            fall = path.value - value
            if self._is_illusion(trial, fall, expected):
                self.radius = length / 4
                continue
            if fall > 0.1 * expected > 0 and not self._crosses_ridge(trial, value, length):
                return self._accept(trial, value, fall / expected, length, whole and not cut)
            noise = 4 * path.terrain.noise(path.x)
            if abs(expected) <= noise and not cut:
                # Beside a pole the noise is vast, and must not excuse a leap across it.
                allowed = min(noise, 1e-6 * path.fall + 4 * path.terrain.noise(path.points[0]))
                return -fall <= allowed and self._accept_blind(trial, value, length, whole)
            if (np.abs(step) <= _NEGLIGIBLE * path.travel).all():
                return False
            self.radius = length / 4
        return False

    def _within_box(self, model: Model, step: Array) -> tuple[Array, float, bool]:
        """Where the step leads, the fall expected there, and whether a bound cut it short."""
        x, box = self.path.x, self.path.box
        free = x + step
        trial = box.clip(free)
        cut = box.binding and bool((trial != free).any())
        return trial, model.fall(trial - x if cut else step), cut

    def _is_illusion(self, trial: Array, fall: float, expected: float) -> bool:
        """Whether a surprising fall comes of cancellation, as beside 0 in (cos x − 1)/x²."""
        if fall < 2 * expected:
            return False
        noise = self.path.terrain.noise
        return 4 * noise(trial) > max(fall, 400 * noise(self.path.x))

    def _crosses_ridge(self, trial: Array, value: float, length: float) -> bool:
        """Whether the way to the trial point climbs and then falls again, into another basin."""
        path = self.path
        if path.terrain.has_wall(path.x, trial):
            return True
        if self.near or length < 0.2 * self.last_length < math.inf:  # The basin is settled.
            return False
        fractions = (
            _MANY if (taken := len(path.points)) <= 2 else _SOME if taken <= _EARLY_STEPS else _FEW
        )
        between = (path.x + fractions * (trial - path.x)).tolist()
        values = [path.value, *(path.terrain.at(*x) for x in between), value]
        climbed, least = False, 1e-3 * (path.value - value) + 8e-16 * abs(value)
        for before, after in pairwise(values):
            if math.isnan(after) or (climbed and after < before - least):
                return path.value - value > 100 * path.terrain.noise(path.x)
            climbed = climbed or after > before + least
        return False

    def _accept(self, trial: Array, value: float, ratio: float, length: float, whole: bool) -> bool:
        path = self.path
        step = trial - path.x
        path.move(trial, value)
        # Where it is flatter than a bowl, go on. Early on, that could slide past the basin.
        if len(path.points) > _EARLY_STEPS and (ratio > 1.1 or (ratio > 0.999 and not whole)):
            further, lower = slide(path.terrain, path.box, trial, value, step / 2)
            if lower < value:
                path.move(further, lower)
        if ratio < 0.25:
            self.radius = length / 2
        elif ratio > 0.75:
            self.radius = length * (4 if abs(ratio - 1) < 0.05 and len(path.points) > 4 else 2)
        if np.abs(path.x - trial).max() > 1e12 * np.abs(step).max():  # The slide found no end.
            self.radius *= 1e3
        self.last_length = length
        return not (whole and (np.abs(step) <= _NEGLIGIBLE * path.travel).all())

    def _accept_blind(self, trial: Array, value: float, length: float, whole: bool) -> bool:
        """Once values are lost in rounding, the gradient still leads on while the steps shrink."""
        self.blind_steps -= 1
        if self.blind_steps < 0 or (whole and length > 0.9 * self.last_length):
            return False
        self.path.move(trial, value)
        self.radius = 4 * length
        self.last_length = length if whole else math.inf
        return True
