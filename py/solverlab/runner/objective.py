"""A function to minimize, with its derivatives and a count of the evaluations made."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from solverlab.answers.minimize.anatomy import is_smooth
from solverlab.answers.minimize.callables import CallableTerrain
from solverlab.answers.minimize.formulas import FormulaTerrain, slopes_function
from solverlab.answers.minimize.terrain import Box, Terrain
from solverlab.errors import InputError
from solverlab.floats import EPSILON, Array
from solverlab.formula import derivative as exact
from solverlab.formula.numeric import array_function, scalar_function
from solverlab.formula.tree import Node, neg, walk
from solverlab.methods.base import Vector


class Objective:
    """A function of a vector, from plain callables. Derivatives left out are found numerically.

    Methods always go downhill. To maximize, `f` and its derivatives are those of the negated
    function, and `sign * f(x)` is the value that the reader knows. A value or a gradient counts as
    one evaluation, and a Hessian as one for each variable.
    """

    kinks: bool | None = None  # Whether there may be corners, jumps or level stretches, if known.

    def __init__(
        self,
        names: Sequence[str],
        f: Callable[[Vector], Any],
        gradient: Callable[[Vector], Any] | None = None,
        hessian: Callable[[Vector], Any] | None = None,
        *,
        batch: Callable[[Array], Any] | None = None,
        maximize: bool = False,
    ) -> None:
        self.names = tuple(names)
        self.sign = -1.0 if maximize else 1.0
        self.evaluations = 0
        self._f, self._gradient, self._hessian, self._batch = f, gradient, hessian, batch

    def f(self, x: Vector) -> float:
        """The value at a point: nan where undefined."""
        self.evaluations += 1
        return float(self._call(self._f, x, ()))

    def gradient(self, x: Vector) -> Vector:
        """The slope along each variable."""
        if self._gradient is None:
            return differences(self.f, x, EPSILON ** (1 / 3))
        self.evaluations += 1
        return self._call(self._gradient, x, x.shape)

    def hessian(self, x: Vector) -> Array:
        """The matrix of second derivatives."""
        if self._hessian is None:
            rows = differences(self.gradient, x, EPSILON ** (1 / 4))
            return (rows + rows.T) / 2
        self.evaluations += len(x)
        return self._call(self._hessian, x, (len(x), len(x)))

    def batch(self, points: Array) -> Array:
        """The value at each row."""
        if self._batch is None:
            return np.array([self.f(x) for x in points])
        self.evaluations += len(points)
        return self._call(self._batch, points, (len(points),))

    def gradients(self, points: Array) -> Array:
        """The gradient at each row."""
        return np.array([self.gradient(x) for x in points])

    def cost(self, x: Vector) -> float:
        """The value, for comparing: an undefined point is worse than any other."""
        value = self.f(x)
        return math.inf if math.isnan(value) else value

    def costs(self, points: Array) -> Array:
        """The cost at each row."""
        return np.fmin(self.batch(points), np.inf)

    def overflows(self, before: Vector, after: Vector) -> bool:
        """Whether the value is lost between two points by growing too large for floating point."""
        line = before + np.outer(0.8 ** np.arange(200), after - before)
        return bool(abs(after).max() > 1e150 or (abs(self.batch(line)) > 1e200).any())

    def terrain(self, box: Box) -> Terrain:
        """The function as the checked descent needs it."""
        if self.kinks is False:
            return _Smooth(self, box)
        return CallableTerrain(lambda *x: self.f(np.array(x)), self.names, box)

    def _call(self, function: Callable[[Array], Any], x: Array, shape: tuple[int, ...]) -> Array:
        try:
            result = function(x)
        except InputError:
            raise
        except OverflowError:
            return np.full(shape, np.inf)
        except (ZeroDivisionError, ValueError):  # As math.log(-1) and 1/0 raise.
            return np.full(shape, np.nan)
        copied: Array = np.array(result, dtype=float).reshape(shape)
        return copied if self.sign > 0 else -copied


def differences(function: Callable[[Vector], Any], x: Vector, relative: float) -> Array:
    """Central differences along each variable."""
    widths = (x + relative * np.maximum(abs(x), 1)) - x
    nudges = zip(np.diag(widths), widths, strict=True)
    return np.array([(function(x + h) - function(x - h)) / (2 * width) for h, width in nudges])


class FormulaObjective(Objective):
    """A formula, with exact derivatives. `constants` gives values to its other names."""

    def __init__(
        self,
        tree: Node,
        names: Sequence[str],
        *,
        maximize: bool = False,
        constants: Mapping[str, float] | None = None,
    ) -> None:
        super().__init__(names, self.f, maximize=maximize)
        self.tree = neg(tree) if maximize else tree
        self._inputs = (*self.names, *(constants or {}))
        self._constants = [float(value) for value in (constants or {}).values()]
        self._value = scalar_function(self.tree, self._inputs)
        self._values = array_function(self.tree, self._inputs)
        self.kinks = not is_smooth(self.tree)

    @cached_property
    def _partials(self) -> tuple[Node, ...]:
        return exact.gradient(self.tree, self.names)

    @cached_property
    def slopes(self) -> Callable[..., Any]:
        """The gradient from plain floats to a tuple, and not counted."""
        slopes, constants = scalar_function(self._partials, self._inputs), self._constants
        return (lambda *x: slopes(*x, *constants)) if constants else slopes

    @cached_property
    def _curvatures(self) -> Callable[..., Any]:
        return slopes_function(self.tree, self.names, self._inputs)

    def f(self, x: Vector) -> float:
        self.evaluations += 1
        value: float = self._value(*x.tolist(), *self._constants)
        return value

    def gradient(self, x: Vector) -> Vector:
        self.evaluations += 1
        return np.array(self.slopes(*x.tolist()))

    def hessian(self, x: Vector) -> Array:
        self.evaluations += len(x)
        numbers = self._curvatures(*x.tolist(), *self._constants)
        return np.array(numbers[len(x) :]).reshape(len(x), len(x))

    def batch(self, points: Array) -> Array:
        self.evaluations += len(points)
        values = np.empty(len(points))
        values[:] = self._values(*points.T, *self._constants)
        return values

    def gradients(self, points: Array) -> Array:
        self.evaluations += len(points)
        slopes = np.empty(points.shape[::-1])
        columns = array_function(self._partials, self._inputs)(*points.T, *self._constants)
        for row, column in zip(slopes, columns, strict=True):
            row[:] = column
        return slopes.T

    def overflows(self, before: Vector, after: Vector) -> bool:  # noqa: ARG002
        # A pole gives nan, so only overflow makes a part infinite.
        parts = scalar_function(list(walk(self.tree)), self._inputs)
        return any(map(math.isinf, parts(*after.tolist(), *self._constants)))

    def terrain(self, box: Box) -> Terrain:
        if self._constants:
            return super().terrain(box)
        return FormulaTerrain(self.tree, self.names)


class _Smooth(CallableTerrain):
    """Code that is known to be smooth, and has its own derivatives."""

    rough = opaque = poles = False

    def __init__(self, objective: Objective, box: Box) -> None:
        super().__init__(lambda *x: objective.f(np.array(x)), objective.names, box)
        self._objective = objective

    def slopes(self, x: Array) -> tuple[Array, Array]:
        return self._objective.gradient(x), self._objective.hessian(x)
