"""A function to minimize, with its derivatives and a count of the evaluations made."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from solverlab.answers.minimize.formulas import breakable_parts
from solverlab.answers.minimize.result import Kind
from solverlab.errors import InputError
from solverlab.floats import EPSILON, Array
from solverlab.formula import derivative as exact
from solverlab.formula.numeric import array_function, scalar_function
from solverlab.formula.tree import Node, neg, walk
from solverlab.methods.base import Vector
from solverlab.methods.bounds import Bounds
from solverlab.work import finish

_SMOOTH = {"number", "constant", "name", "add", "mul", "neg", "div", "exp", "ln", "log10", "log2"}
_SMOOTH |= {"sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh", "sigmoid", "erf"}
_UNDERFLOW = 1e-290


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

    def enclose(self, points: Array) -> tuple[Array, Array]:
        """For each row, the least and the most that its value may be, given rounding errors."""
        values = self.batch(points)
        rounding = 16 * EPSILON * np.nan_to_num(abs(values), posinf=0)
        return values - rounding, values + rounding

    def is_lost_at(self, x: Vector) -> bool:  # noqa: ARG002
        """Whether the value is nan, though the function is not known to be undefined there."""
        return False

    def second_opinion(self, points: Array, reach: Vector, bounds: Bounds) -> Kind | None:  # noqa: ARG002
        """What the checked descent finds at a run's end, if the function may break within reach."""
        return None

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
        self.kinks = not all(map(_is_smooth, walk(tree)))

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
        rows = exact.hessian(self.tree, self.names)
        return scalar_function(tuple(entry for row in rows for entry in row), self._inputs)

    def f(self, x: Vector) -> float:
        self.evaluations += 1
        value: float = self._value(*x.tolist(), *self._constants)
        return value

    def gradient(self, x: Vector) -> Vector:
        self.evaluations += 1
        return np.array(self.slopes(*x.tolist()))

    def hessian(self, x: Vector) -> Array:
        self.evaluations += len(x)
        return np.array(self._curvatures(*x.tolist(), *self._constants)).reshape(len(x), len(x))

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

    def enclose(self, points: Array) -> tuple[Array, Array]:
        from solverlab.formula.interval import interval_function  # Most verdicts need none.

        self.evaluations += len(points)
        columns = [*points.T, *(np.full(len(points), value) for value in self._constants)]
        found = interval_function(self.tree, self._inputs)(*((each, each) for each in columns))
        # Beside a jump or a pole an enclosure is wide for reasons other than rounding.
        values = self.batch(points)
        known = found.smooth & ~np.isnan(values)
        return np.where(known, found.low, values), np.where(known, found.high, values)

    def is_lost_at(self, x: Vector) -> bool:
        from solverlab.formula.interval import is_surely_undefined

        point = [*x.tolist(), *self._constants]
        return math.isnan(self.f(x)) and not is_surely_undefined(self.tree, self._inputs, point)

    def second_opinion(self, points: Array, reach: Vector, bounds: Bounds) -> Kind | None:
        if self._constants or not breakable_parts(self.tree):
            return None
        from solverlab.answers.minimize.local import local_minimum
        from solverlab.formula.interval import interval_function

        x = points[-1]
        sides = zip(bounds.clip(x - reach)[:, None], bounds.clip(x + reach)[:, None], strict=True)
        around = interval_function(self.tree, self.names)(*sides)
        if around.smooth[0] and not abs(around.high[0]) < _UNDERFLOW:
            return None
        if around.low[0] == -math.inf and self.f(x) < -1e6 * abs(self.f(points[0])) < 0:
            return Kind.POLE  # Rounding can make a floor there, which any descent would accept.
        limits = dict(zip(self.names, zip(bounds.low, bounds.high, strict=True), strict=True))
        # From the last point out of reach, since rounding hides what is there from close by.
        outside = points[(abs(points - x) > reach).any(axis=1)]
        start = outside[-1] if len(outside) else x
        found = finish(local_minimum(self.tree, self.names, start.tolist(), limits))
        return found.kind if (abs([*found.at.values()] - x) <= reach).all() else None


def _is_smooth(node: Node) -> bool:
    if node.op == "pow":
        base, exponent = node.args
        whole = exponent.op == "number" and exponent.value.is_integer()
        return whole or base.op in {"number", "constant"}
    return node.op in _SMOOTH
