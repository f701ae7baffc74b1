"""The least-squares problem: a model, its free parameters and the rows to match."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from solverlab.answers.fit.linear import lengths
from solverlab.answers.fit.models import origin_for
from solverlab.answers.fit.structure import with_values
from solverlab.floats import EPSILON, Array
from solverlab.formula.derivative import gradient
from solverlab.formula.numeric import array_code
from solverlab.formula.tree import Node

Values: TypeAlias = dict[str, float]


class Rows(NamedTuple):
    """Data to fit: the model's columns, the values to match, and one over each uncertainty."""

    columns: tuple[Array, ...]
    target: Array
    weight: Array

    def take(self, index: Any) -> "Rows":
        """Some of the rows."""
        return Rows(tuple(c[index] for c in self.columns), self.target[index], self.weight[index])

    def evened(self) -> "Rows":
        """The rows, all weighing as much as the middle one."""
        middle = np.sort(self.weight)[len(self.weight) // 2]
        return self._replace(weight=np.full_like(self.weight, middle))

    def thinned(self, most: int) -> "Rows":
        """At most so many rows, from all through the table, at no regular step."""
        count = len(self.target)
        if count <= most:
            return self
        steps = np.arange(most, dtype=float)
        return self.take(((steps + steps**2 * math.e % 1) * (count / most)).astype(np.intp))


@dataclass(frozen=True)
class Problem:
    """Choose the parameters, within their bounds, that bring the model closest to the target."""

    model: Node
    columns: tuple[str, ...]
    parameters: tuple[str, ...]
    rows: Rows
    bounds: Mapping[str, tuple[float, float]]
    start: Mapping[str, float]

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The least and greatest value in each column."""
        pairs = zip(self.columns, self.rows.columns, strict=True)
        return {name: (float(column.min()), float(column.max())) for name, column in pairs}

    @cached_property
    def far_columns(self) -> dict[str, float]:
        """The columns that lie far from zero for their spread, each with a better origin."""
        pairs = zip(self.columns, self.rows.columns, strict=True)
        return {name: origin for name, column in pairs if (origin := origin_for(column))}

    def holding(self, held: Mapping[str, float]) -> "Problem":
        """The problem with some parameters fixed."""
        return replace(
            self,
            model=with_values(self.model, held),
            parameters=tuple(p for p in self.parameters if p not in held),
            bounds={p: pair for p, pair in self.bounds.items() if p not in held},
            start={p: value for p, value in self.start.items() if p not in held},
        )

    def limits(self, parameters: Sequence[str]) -> Array:
        """The lower bounds of some parameters, above their upper ones."""
        pairs = [self.bounds.get(p, (-math.inf, math.inf)) for p in parameters]
        return np.array(pairs).reshape(-1, 2).T

    def at_bounds(self, values: Values) -> tuple[str, ...]:
        """The parameters whose values lie on a bound."""
        return tuple(p for p, limits in self.bounds.items() if values[p] in limits)

    def outside_bounds(self, values: Values) -> list[str]:
        """The parameters whose values break their bounds."""
        return [p for p, (low, high) in self.bounds.items() if values[p] < low or values[p] > high]

    def curve(self, values: Values, columns: Sequence[Array]) -> Array:
        """The model's value at each row."""
        curve: Array = self._evaluate((self.model,), values, columns)[0]
        return curve

    def slopes(self, values: Values, columns: Sequence[Array]) -> Array:
        """The model's derivative by each parameter (down) at each row (across)."""
        return flatten_undefined(
            self._evaluate(gradient(self.model, self.parameters), values, columns)
        )

    @np.errstate(all="ignore")
    def misfit(self, values: Values, rows: Rows) -> Array:
        """The weighted residuals."""
        return (rows.target - self.curve(values, rows.columns)) * rows.weight

    @np.errstate(all="ignore")
    def rounding(self, values: Values, rows: Rows) -> float:
        """How far rounding alone can move the weighted residuals."""
        sizes = np.abs([values[p] for p in self.parameters])
        reach = sizes @ lengths(self.slopes(values, rows.columns) * rows.weight)
        return EPSILON * float(reach + lengths(rows.target * rows.weight))

    @np.errstate(all="ignore")
    def _evaluate(self, trees: tuple[Node, ...], values: Values, columns: Sequence[Array]) -> Array:
        given = [np.asarray(v, dtype=float) for v in (*columns, *map(values.get, self.parameters))]
        return stacked(array_code(trees, self.columns + self.parameters)(*given), given[0].shape)


def stacked(arrays: Sequence[Any], shape: tuple[int, ...], weight: Array | float = 1.0) -> Array:
    """One array of several, each times the weight and broadcast to the shape."""
    block = np.empty((len(arrays), *shape))
    for index, array in enumerate(arrays):
        np.multiply(array, weight, out=block[index, ...])
    return block


def flatten_undefined(slopes: Array) -> Array:
    """Slopes with 0 for 0·∞, which comes where a curve has gone flat, as x^b has at x = 0."""
    slopes[~np.isfinite(slopes)] = 0
    return slopes
