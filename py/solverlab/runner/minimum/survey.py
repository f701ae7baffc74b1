"""Surveys the ground around a point by its values, where derivatives cannot be trusted.

Kinks, flat minima, valleys, inflections and plateaus all look alike to a Hessian. Rays sent out
at every scale tell them apart, by which way each first changes by more than rounding error.
"""

from enum import Enum, auto
from functools import partial

import numpy as np

from solverlab.floats import Array
from solverlab.methods.base import Vector
from solverlab.methods.bounds import Bounds
from solverlab.runner.minimum.model import Model, fit_model, shortest_blend
from solverlab.runner.objective import Objective

_NEAR: Array = 2.0 ** np.arange(-16.0, 2)  # Lengths along a ray, in units of the reach.
_LONG = 2.0**12
_SETTLED = 2.0**-12
_OCTAVES: Array = 2.0 ** np.arange(24.0)
_FALLS, _LEVEL, _RISES, _WALL = -1, 0, 1, 2


class Site(Enum):
    """The kinds of place where a run can end."""

    MINIMUM = auto()
    FLAT_MINIMUM = auto()  # Other points nearby are just as low.
    SLOPE = auto()
    MAXIMUM = auto()
    SADDLE = auto()  # In one variable, an inflection.
    PLATEAU = auto()
    ASYMPTOTE = auto()
    GAP = auto()  # A jump or a hole just where the minimum would be.
    PIT = auto()  # The value falls without limit toward a point.


class Survey:
    """Looks around points of one function. `reach` is how near counts as there, by variable."""

    def __init__(self, objective: Objective, bounds: Bounds, reach: Vector, x: Vector) -> None:
        self.objective, self.bounds, self.reach = objective, bounds, reach
        size = len(reach)
        # Directions with no pattern, the same on every run and with no random numbers to load.
        self.scatter = np.sin(np.arange(1.0, (size + 8) * size + 1) ** 2).reshape(-1, size)
        self.margin = self._roughness(x) if objective.kinks is None else 0.0

    def settle(self, x: Vector) -> Vector | None:
        """The lowest point that x drains to, or None if that is out of reach."""
        point, gain = x, 0.0
        for _ in range(30 + len(x)):
            lower, gain = self._lower(point)
            moved = abs((lower - point) / self.reach).max()
            point = lower
            if (abs(point - x) > self.reach).any():
                return None
            if moved < _SETTLED:
                break
        self.margin += 4 * len(x) * gain + self._graininess(point)  # As much may be left to gain.
        return point

    def classify(self, x: Vector) -> Site:
        """The kind of place that x is."""
        model = fit_model(self.objective, self.bounds, x)
        rays = self._rays(x, model)
        if self._is_pit(x, rays):
            return Site.PIT
        trends, lengths = self._trends(x, rays)
        for wall in np.flatnonzero(trends == _WALL)[:8]:
            beyond = x + rays[wall] * max(2 * lengths[wall], 16)
            if (self.bounds.clip(beyond) == beyond).all() and self.objective.is_lost_at(beyond):
                if lengths[wall] < _LONG:
                    return Site.SLOPE  # The floats end here, but the function does not.
                trends[wall] = _LEVEL
        opposite = np.roll(trends, len(rays) // 2)
        falls = trends == _FALLS
        if falls.any():
            site = self._kind_of_fall(x, rays[falls], lengths[falls])
            if site is Site.SADDLE and not (trends == _RISES).any():
                return Site.MAXIMUM if (falls & (opposite == _FALLS)).any() else Site.PLATEAU
            return site
        if self._curves_down(x, model):
            return Site.SADDLE
        if not (trends == _RISES).any():
            return Site.PLATEAU
        leaving = (trends == _RISES) & (opposite == _LEVEL)
        if any(map(partial(self._fades_in, x), rays[leaving][:4], lengths[leaving])):
            return Site.ASYMPTOTE
        return Site.FLAT_MINIMUM if (trends == _LEVEL).any() else Site.MINIMUM

    def _rays(self, x: Vector, model: Model) -> Array:
        """Directions worth trying, each one reach long, and then all their opposites."""
        rays = [np.diag(self.reach), model.axes, model.step, model.gradient * self.reach**2]
        if len(x) > 1:
            rays.append(self.scatter * self.reach)
            if self.objective.kinks is not False:
                rays += [self._along_crease(x, radius) for radius in (2.0**-9, 2.0**-2)]
        stacked = np.vstack(rays)
        stacked /= abs(stacked / self.reach).max(axis=1, keepdims=True)
        stacked = stacked[np.isfinite(stacked).all(axis=1)]
        return np.vstack([stacked, -stacked])

    def _along_crease(self, x: Vector, radius: float) -> Vector:
        offsets = np.vstack([self.scatter, -self.scatter]) * self.reach * radius
        slopes = self.objective.gradients(self.bounds.clip(x + offsets)) * self.reach
        slopes = slopes[np.isfinite(slopes).all(axis=1) & slopes.any(axis=1)]
        if not len(slopes):
            return np.zeros_like(x)
        blend = shortest_blend(slopes / abs(slopes).max())
        return blend * self.reach if abs(blend).max() > 1e-12 else np.zeros_like(x)

    def _along(self, x: Vector, rays: Array, lengths: Array) -> Array:
        """Points by ray and length, with nan for those that a bound holds back."""
        offsets = rays[:, None] * lengths[..., None]
        points = self.bounds.clip(x + offsets)
        if self.bounds.binding:
            lost = abs((points - (x + offsets)) / self.reach).max(axis=2)
            points[lost > 0.5 * lengths] = np.nan
        return points

    def _values(self, points: Array) -> Array:
        values = np.full(points.shape[:-1], np.nan)
        usable = np.isfinite(points).all(axis=-1)
        values[usable] = self.objective.batch(points[usable])
        return values

    def _enclose(self, points: Array) -> tuple[Array, Array]:
        low, high = np.full((2, *points.shape[:-1]), np.nan)
        usable = np.isfinite(points).all(axis=-1)
        low[usable], high[usable] = self.objective.enclose(points[usable])
        return low - self.margin, high + self.margin

    def _lower(self, x: Vector) -> tuple[Vector, float]:
        """The nearest of the much lower points that x can slide to, and how much lower it is."""
        model = fit_model(self.objective, self.bounds, x)
        points = self._along(x, self._rays(x, model), _NEAR)
        value = self.objective.f(x)
        noise = float(np.subtract(*self._enclose(x[None])[::-1])[0])
        gains = value - self._values(points)
        gains[np.logical_or.accumulate(~(gains >= -noise), axis=1)] = 0  # Never over a rise.
        best = gains.argmax(axis=1)
        candidates, gains = points[np.arange(len(points)), best], gains.max(axis=1)
        axes = np.r_[: len(x), len(points) // 2 : len(points) // 2 + len(x)]
        together = (candidates[axes] - x)[gains[axes] > 0].sum(axis=0)
        jumps = self.bounds.clip(x + np.array([model.step, together]))
        jumps = jumps[(abs(jumps - x) <= self.reach).all(axis=1)]
        candidates = np.vstack([candidates, jumps])
        gains = np.append(gains, np.fmax(value - self._values(jumps), 0))
        if not gains.max() > noise:
            return x, 0.0
        distances = abs((candidates - x) / self.reach).max(axis=1)
        chosen = np.where(gains >= 0.8 * gains.max(), distances, np.inf).argmin()
        return candidates[chosen], float(gains[chosen])

    def _changes(self, x: Vector, points: Array) -> Array:
        """How the value at each point compares with that at x, beyond rounding error."""
        (least, most), (low, high) = self._enclose(x[None]), self._enclose(points)
        return np.select([high < least, low > most, np.isnan(low)], [_FALLS, _RISES, _WALL])

    def _trends(self, x: Vector, rays: Array) -> tuple[Array, Array]:
        """How the value first changes along each ray, and at what length."""
        trends, found = np.zeros((2, len(rays)))
        farthest = max(1e8, 1e6 * np.max(np.maximum(abs(x), 1) / self.reach))
        lengths = _OCTAVES / 16
        while lengths[0] < farthest and (trends == _LEVEL).any():
            level = np.flatnonzero(trends == _LEVEL)
            changes = self._changes(x, self._along(x, rays[level], lengths))
            first = (changes != _LEVEL).argmax(axis=1)
            trends[level], found[level] = changes[np.arange(len(level)), first], lengths[first]
            lengths = _OCTAVES * 2 * lengths[-1]
        return trends, found

    def _kind_of_fall(self, x: Vector, rays: Array, lengths: Array) -> Site:
        """A slope falls in proportion to distance, a saddle faster, and a plateau all at once."""
        far = np.maximum(2 * lengths, 8)
        tried = np.column_stack([lengths / 2, lengths, far, 2 * far])
        low, high = self._enclose(x[None])
        before, onset, near, twice = (high - self._values(self._along(x, rays, tried))).T
        sudden = onset > 1e4 * np.maximum(abs(before), 1e-320) + 1e4 * (high - low)
        if sudden.all():
            return Site.PLATEAU
        peak = (self._values(self._along(x, -rays, far[:, None]))[:, 0] < low).all()
        return Site.SADDLE if peak or (twice > 3 * near)[~sudden].all() else Site.SLOPE

    def _fades_in(self, x: Vector, ray: Vector, length: float) -> bool:
        """Whether a rise comes out of level ground that only rounding has made level."""
        if self.objective.kinks is False:
            return True
        level, before, after = self.objective.f(x), 0.0, length
        for _ in range(40):
            middle = (before + after) / 2
            risen = self.objective.f(x + middle * ray) > level + self.margin
            before, after = (before, middle) if risen else (middle, after)
        past = max(1e-6 * after, 10, 1e-9 / self.reach.max())
        near, twice = (self.objective.f(x + (after + k * past) * ray) - level for k in (1, 2))
        low, high = self._enclose((x + after * ray)[None])
        noise = 1e3 * np.spacing(abs(level)) + 2 * (high[0] - low[0]) + 1e-290
        return not (near > noise and twice < 1e3 * near)

    def _curves_down(self, x: Vector, model: Model) -> bool:
        """Whether a valley that bends away from every straight ray leads lower."""
        if len(x) < 2 or len(model.axes) < len(x) or self.objective.kinks:
            return False
        bends, axes = np.linalg.eigh(self.objective.hessian(x))
        soft, firm = axes.T[0], axes.T[1:]
        lengths = np.outer([-1, 1], 4.0 ** np.arange(56)).ravel() * self.reach.max()
        straight = points = x + np.outer(lengths, soft / abs(soft).max())
        for _ in range(2):
            points = points - (self.objective.gradients(points) @ firm.T / bends[1:]) @ firm
        points[~(abs(points - straight).max(axis=1) <= abs(lengths))] = np.nan
        changes = self._changes(x, self.bounds.clip(points).reshape(2, -1, len(x)))
        return bool((changes[[0, 1], (changes != _LEVEL).argmax(axis=1)] == _FALLS).any())

    def _is_pit(self, x: Vector, rays: Array) -> bool:
        """Whether each halving of the distance lowers the value as much as the one before."""
        # Where a divisor cancels, as 1 − cos x does, only values further out can be trusted.
        if not self._is_swamped(x, rays):
            return self._falls_evenly(x, rays, _OCTAVES[:8] / 8)
        return any(self._falls_evenly(x, rays, _OCTAVES[k : k + 8] / 8) for k in (0, 4, 7))

    def _is_swamped(self, x: Vector, rays: Array) -> bool:
        """Whether the values beside x are vast, and yet lost in rounding."""
        low, high = self._enclose(self._along(x, rays, _OCTAVES[:20] / 8))
        vague = high - low > 1e-2 * abs(low)
        return bool((vague & (low < -1e6 * abs(low[:, -1:]))).any())

    def _falls_evenly(self, x: Vector, rays: Array, lengths: Array) -> bool:
        points = self._along(x, rays, lengths)
        low, high = self._enclose(points)
        rises, noise = np.diff(self._values(points), axis=1), high - low - 2 * self.margin
        steady = (rises > 100 * noise[:, 1:]).all(axis=1) & (rises[:, 1] > rises[:, 0] / 1000)
        return bool((steady & (rises.max(axis=1) < 1.1 * rises[:, 0])).any())

    def _roughness(self, x: Vector) -> float:
        """The rounding noise of code that we cannot see into (after Moré and Wild, 2011)."""
        strides = self.scatter[0] * np.array([self.reach, 1e-7 * abs(x)])
        lines = self._values(self._along(x, strides, np.arange(1.0, 25)))
        return float(np.nan_to_num(np.median(abs(np.diff(lines, 6)), axis=1)).max())

    def _graininess(self, x: Vector) -> float:
        """How much the value depends on the last bits of x."""
        nudges = np.diag(2 * np.spacing(abs(x)))
        changes = abs(self._values(x + np.array([nudges, -nudges])) - self.objective.f(x))
        return float(np.nan_to_num(changes.min(axis=0), posinf=0).sum())
