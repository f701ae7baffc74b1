"""A Python function as a terrain. Its derivatives are differences, taken within the bounds."""

import inspect
import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from solverlab.answers.minimize.terrain import Box, Terrain
from solverlab.errors import InputError
from solverlab.floats import EPSILON, Array
from solverlab.notation import listing

_GOOD_ENOUGH = 1e-6
_KINKED = 0.05


class _Stencil(NamedTuple):
    """Slope and curvature in one variable from five values, and a relative measure of doubt."""

    doubt: float
    spacing: float
    slope: float
    curvature: float


class CallableTerrain(Terrain):
    """A function of the variables by name, in order, or as one array, whichever it takes."""

    rough = opaque = True
    resolution = 1e-7

    def __init__(
        self, function: Callable[..., Any], names: Sequence[str], box: Box, maximize: bool = False
    ) -> None:
        self.names, self.box = tuple(names), box
        self.sign = -1.0 if maximize else 1.0
        self._call = on_points(function, self.names)
        self._spacings = [0.0] * len(names)
        self.at = self._evaluate

    def _evaluate(self, *x: float) -> float:
        try:
            return self.sign * self._call(x)
        except ArithmeticError:
            return math.nan
        except ValueError as error:
            if str(error).startswith(("math domain error", "expected a")):  # As from math.log(-1).
                return math.nan
            raise

    def values(self, points: Array) -> Array:
        return np.array([self.at(*x) for x in points.T.tolist()])

    def noise(self, x: Array) -> float:
        """The value's own rounding, and its roughness over the nearest floating-point numbers."""
        value = self.value(x)
        ulps = np.spacing(x) * (1 + np.arange(len(x)) % 3) * (-1.0) ** np.arange(len(x))
        ripples = []
        for times in (1, 3, 7):
            before, after = (self.value(self.box.clip(x + k * ulps)) for k in (-times, times))
            # The lesser change, so that a jump on one side is not taken for rounding.
            ripples.append(min(abs(before - value), abs(after - value)))
        return 2 * EPSILON * abs(value) + max(filter(math.isfinite, ripples), default=0.0)

    def slope_noise(self, x: Array) -> Array:
        spacings = np.array(self._spacings)
        return np.where(spacings > 0, self.noise(x) / spacings, 0.0)

    def slopes(self, x: Array) -> tuple[Array, Array]:
        value = self.value(x)
        stencils = [self._best_stencil(x, i, value) for i in range(len(x))]
        self.at_kink = any(_KINKED < stencil.doubt < math.inf for stencil in stencils)
        hessian = np.diag([stencil.curvature for stencil in stencils])
        moves = np.diag([stencil.spacing for stencil in stencils])
        center = np.clip(x, self.box.low + moves.diagonal(), self.box.high - moves.diagonal())
        for i, j in combinations(np.flatnonzero(moves.diagonal()), 2):
            both, apart = moves[i] + moves[j], moves[i] - moves[j]
            a, b, c, d = (
                self.value(self.box.clip(center + m)) for m in (both, -both, apart, -apart)
            )
            hessian[i, j] = hessian[j, i] = (a + b - c - d) / (4 * moves[i, i] * moves[j, j])
        return np.array([stencil.slope for stencil in stencils]), hessian

    def _best_stencil(self, x: Array, i: int, value: float) -> _Stencil:
        """Try spacings outward from the last that worked, since the variable's scale is unknown."""
        most = (self.box.high[i] - self.box.low[i]) / 8
        if not most:
            return _Stencil(0.0, 0.0, 0.0, 0.0)
        least = min(4 * math.ulp(x[i]) + 1e-150, most)
        first = min(max(self._spacings[i] or 1e-4 * (abs(x[i]) or 1.0), least), most)
        best = self._stencil(x, i, value, first)
        for rung in range(1, 11):
            for spacing in (first / 16**rung, first * 16**rung):
                if (
                    best.doubt > _GOOD_ENOUGH * (1 if rung < 3 else 1e3)
                    and least <= spacing <= most
                ):
                    best = min(best, self._stencil(x, i, value, spacing), key=lambda s: s.doubt)
        self._spacings[i] = best.spacing
        return best

    def _stencil(self, x: Array, i: int, value: float, spacing: float) -> _Stencil:
        h = 2.0 ** math.floor(math.log2(spacing))  # A power of two adds without rounding.
        point = x.tolist()
        low, high = float(self.box.low[i]), float(self.box.high[i])
        center = min(max(point[i], low + 2 * h), high - 2 * h)
        shift, samples = point[i] - center, []
        for k in (-2, -1, 0, 1, 2):
            point[i] = min(max(center + k * h, low), high)
            samples.append(self.at(*point) if k or shift else value)
        a, b, c, d, e = samples
        near, far = b - 2 * c + d, a - 2 * c + e
        twist = (e - a) - 2 * (d - b)
        signal = abs(far) + 1e-4 * abs(e - a)
        doubt = abs(far - 4 * near) + 1e-3 * abs(twist) + 16 * EPSILON * abs(c)
        curvature = (16 * near - far) / 12 / h / h
        slope = (8 * (d - b) - (e - a)) / 12 / h + shift * (
            curvature + shift * twist / 4 / h / h / h
        )
        return _Stencil(doubt / signal if 0 < signal < math.inf else math.inf, h, slope, curvature)


def on_points(function: Callable[..., Any], names: Sequence[str]) -> Callable[[Any], float]:
    """A user's function as one from a list of floats to a float. A complex value is nan."""
    call = _calling(function, names)

    def value(x: Sequence[float]) -> float:
        if isinstance(result := call(x), float):
            return float(result)
        array = np.asarray(result)
        if array.size != 1 or array.dtype.kind not in "biufc":
            raise InputError(f"The function must return one number, not {str(result)[:40]}.")
        return math.nan if array.dtype.kind == "c" else float(array.item())

    return value


def _calling(function: Callable[..., Any], names: Sequence[str]) -> Callable[[Any], Any]:
    """The way to pass a point to the function."""

    def accepts(*args: float, **keywords: float) -> bool:
        try:
            inspect.signature(function).bind(*args, **keywords)
        except TypeError:
            return False
        except ValueError:  # Some built-in functions have no signature.
            return not keywords
        return True

    if not isinstance(function, np.ufunc) and accepts(**dict.fromkeys(names, 0.0)):
        return lambda x: function(**dict(zip(names, x, strict=True)))
    if accepts(*[0.0] * len(names)):
        return lambda x: function(*x)
    if accepts(0.0):
        return lambda x: function(np.array(x))
    raise InputError(f"The function must take {listing(names)}, or one array of them.")
