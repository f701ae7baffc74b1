"""A finished fit: its parameters, their uncertainties, and what it predicts."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from solverlab.answers.fit import adequacy, doubled, structure
from solverlab.answers.fit.doubled import Doubled
from solverlab.answers.fit.estimate import Estimate
from solverlab.answers.fit.linear import lengths
from solverlab.answers.fit.problem import Values
from solverlab.answers.fit.reading import Posed, left_inverse
from solverlab.answers.fit.student import critical_value
from solverlab.answers.fit.verdict import Judgment, origin_advice
from solverlab.errors import InputError
from solverlab.floats import EPSILON, Array
from solverlab.formula.numeric import array_function
from solverlab.formula.text import text
from solverlab.formula.tree import Node, names, number, sub, substitute
from solverlab.notation import count, listing, point, short
from solverlab.outcomes import Outcome
from solverlab.work import Work, finish


class Fit:
    """The result of `fit`. Trust the parameters only if `outcome` is converged.

    Standard errors come from the model made linear at the best fit. They are scaled by the scatter
    of the residuals, with intervals from Student's t, unless uncertainties were given as absolute:
    then they follow from those alone, with intervals from the normal distribution.
    """

    def __init__(
        self, posed: Posed, found: Estimate, judgment: Judgment, *, absolute: bool, level: float
    ) -> None:
        self.statement, self.problem, self.fixed = posed.statement, posed.problem, posed.fixed
        self.used, self.missing, self.undefined = posed.used, posed.missing, posed.undefined
        self.weighted, self.absolute = posed.weighted, posed.weighted and absolute
        self.level = level
        self.at_bounds, self.is_linear, self._found = found.at_bounds, found.exact, found
        values = found.values | posed.fixed
        self.parameters: Values = {p: values[p] for p in self.statement.parameters}
        self.outcome, self.sentence, self.undetermined, self.needs_origin = judgment
        with np.errstate(all="ignore"):
            self._measure_scatter()
            self._measure_errors()

    def _measure_scatter(self) -> None:
        misfit, (_, target, weight) = self._found.misfit, self.problem.rows
        points, rank = len(misfit), int((~self._found.solution.redundant).sum())
        self.points, self.degrees_of_freedom = points, points - rank
        self.residuals: Array = misfit / weight
        size, plain_size = lengths(misfit), lengths(self.residuals)
        self.rss, self.chi_squared = float(plain_size**2), float(size**2)
        self.rmse = float(plain_size / math.sqrt(points))
        scatter = size / math.sqrt(points - rank) if points > rank else math.nan
        self.reduced_chi_squared = float(scatter**2)
        self._unit = 1.0 if self.absolute else float(scatter)
        mean = np.average(target, weights=(weight / weight.max()) ** 2)
        total = lengths((target - mean) * weight)
        varies = np.ptp(target) > 4 * EPSILON * np.abs(target).max()
        self.r_squared = float(1 - (size / total) ** 2) if varies else math.nan
        # Residuals below rounding say nothing, so among exact fits the simplest ranks first.
        size = max(size, 1e-13 * lengths(target * weight))
        badness = size**2 if self.absolute else 2 * points * np.log(size / math.sqrt(points))
        k = len(self.problem.parameters) + (not self.absolute)
        spare = points - k - 1
        self.aicc = float(badness + 2 * k + 2 * k * (k + 1) / spare) if spare > 0 else math.nan

    def _measure_errors(self) -> None:
        free, root = self.problem.parameters, self._found.solution.root.high
        errors = dict(zip(free, lengths(root) * self._unit, strict=True))
        errors |= dict.fromkeys(self.undetermined, math.inf)
        errors |= dict.fromkeys(self.at_bounds, math.nan)
        self.errors: Values = {p: float(errors.get(p, 0)) for p in self.parameters}
        # Decimals round, which would leave 0.3x - 1e-17 for points that lie on 0.3x.
        rounding = 16 * EPSILON * lengths(self.problem.rows.target * self.problem.rows.weight)
        for p, length in zip(free, self._found.solution.lengths, strict=True):
            is_noise = abs(self.parameters[p]) < min(rounding / length, 100 * self.errors[p])
            if is_noise and self.is_linear and p not in self.problem.bounds:
                self.parameters[p] = 0.0
        freedom = math.inf if self.absolute else self.degrees_of_freedom
        self.critical_value = t = critical_value(self.level, freedom)
        self.intervals = {
            p: (value - t * self.errors[p], value + t * self.errors[p])
            for p, value in self.parameters.items()
        }

    def __repr__(self) -> str:
        return f"<Fit {self.outcome}: {point(self.parameters, most=12)}; RSS {short(self.rss)}>"

    @cached_property
    def covariance(self) -> Array:
        """The covariance of the parameters, in the order of `parameters`."""
        free, order = self.problem.parameters, list(self.parameters)
        root = np.zeros((len(order), len(free)))
        with np.errstate(all="ignore"):
            root[[order.index(p) for p in free]] = self._found.solution.root.high * self._unit
            root[[order.index(p) for p in (*self.undetermined, *self.at_bounds)]] = np.nan
            return root @ root.T

    @cached_property
    def notes(self) -> list[str]:
        """Whatever else a reader should know before using the fit."""
        left_out = [
            f"{count(len(rows), 'row')} left out {why}: {_row_numbers(rows)}."
            for rows, why in (
                (self.missing, "for missing values"),
                (self.undefined, "where the model is undefined"),
            )
            if len(rows)
        ]
        return [note.text for note in self.statement.notes] + left_out + self.cautions

    @cached_property
    def cautions(self) -> list[str]:
        """The notes that are about the parameters."""
        notes = [f"{p} is held at its bound, so it has no standard error." for p in self.at_bounds]
        if self._found.left_start:
            notes.append(
                "The start led to a worse fit than this. Bounds keep a parameter in range."
            )
        if not self.degrees_of_freedom and not self.absolute and not self.undetermined:
            notes.append("There are no more points than parameters, so no errors can be estimated.")
        if self.outcome is Outcome.CONVERGED:
            notes += self._doubts()
        if self.outcome is Outcome.CONVERGED and (vague := self._vague()):
            notes.append(
                f"The data barely determine {listing(vague)}: the error exceeds the value."
            )
        if self.outcome is Outcome.CONVERGED and self.digits is None and self.problem.far_columns:
            advice = origin_advice(self.problem.far_columns)
            notes.append(
                f"The parameters need more digits than they have to redraw the curve. {advice}"
            )
        return notes

    def _doubts(self) -> Iterator[str]:
        """Reasons to distrust the standard errors."""
        if shared := [c for c in names(self.statement.left) if c in self.statement.columns]:
            yield f"{shared[0]} is on both sides, so its noise biases the fit and the errors."
        elif self.statement.columns and adequacy.has_pattern(self.problem, self.parameters):
            yield "The residuals follow a pattern, so another model may suit the data better."
        spare, reduced = self.degrees_of_freedom, self.reduced_chi_squared
        if self.absolute and spare and adequacy.is_unlikely(reduced, spare):
            yield (
                f"The points scatter {short(math.sqrt(reduced), 3)} times as much as their"
                " uncertainties, so the standard errors are too small."
            )

    def _vague(self) -> list[str]:
        """Parameters with large errors because others can stand in for them, not for being 0."""
        sizes = zip(self.problem.parameters, self._found.solution.lengths, strict=True)
        return [
            p
            for p, length in sizes
            if abs(self.parameters[p]) < self.errors[p] < math.inf
            and self.errors[p] * float(length) > 30 * self._unit
            and not self.is_linear
        ]

    @cached_property
    def digits(self) -> int | None:
        """The fewest significant digits, from 6, with which the parameters redraw the curve."""
        if not all(map(math.isfinite, self.parameters.values())):
            return None
        columns, target, _ = self.problem.rows.thinned(200)
        height = float(np.ptp(target)) or float(np.abs(target).max())
        allowed = min(max(0.01 * self.rmse, 1e-7 * height), 1e-4 * height)
        curve = self.curve(columns)
        for digits in range(6, 18):
            with np.errstate(all="ignore"):
                gap = np.abs(self.problem.curve(self._rounded(digits), columns) - curve).max()
            if gap <= allowed:
                return digits
        return None

    def _rounded(self, digits: int) -> Values:
        rounded = {p: float(f"{value:.{digits}g}") for p, value in self.parameters.items()}
        return rounded | self.fixed

    @cached_property
    def tree(self) -> Node:
        """The model's right side with the numbers in, to as many digits as it needs."""
        rounded = self._rounded(self.digits or 17)
        known = {p: number(value) for p, value in rounded.items() if math.isfinite(value)}
        return substitute(self.statement.right, known)

    @property
    def equation(self) -> str:
        """The fitted equation, with enough digits to redraw its curve."""
        return f"{text(self.statement.left)} = {text(self.tree)}"

    @cached_property
    def _cancels(self) -> bool:
        """Whether the terms of a linear model cancel so far that its curve needs doubled digits."""
        root, sizes = self._found.solution.root, self._found.solution.lengths
        with np.errstate(all="ignore"):
            return self.is_linear and not (np.abs(root.high).T * sizes).max(initial=0) < 100

    def curve(self, columns: Sequence[Array]) -> Array:
        """The model's right side at the given values of its columns."""
        if not self._cancels:
            return self.problem.curve(self.parameters, columns)
        with np.errstate(all="ignore"):
            parts = self._parts(columns)
            mix = (parts[:, :-1] * self._found.solution.coefficients).sum()
            return (mix + parts[:, -1]).high

    def curve_error(self, columns: Sequence[Array]) -> Array:
        """The standard error of `curve`."""
        root = self._found.solution.root
        with np.errstate(all="ignore"):
            if self._cancels:
                spread = (self._parts(columns)[:, None, :-1] * root.transposed()).sum().high
            else:
                spread = self.problem.slopes(self.parameters, columns).T @ root.high
            return lengths(spread) * self._unit

    def _parts(self, columns: Sequence[Array]) -> Doubled:
        parts = structure.linear_parts(self.problem.model, self.problem.parameters)
        values = doubled.evaluate(parts, dict(zip(self.problem.columns, columns, strict=True)))
        return doubled.stack(values, len(columns[0])).transposed()

    @cached_property
    def inverse(self) -> Node | None:
        """The measured column in terms of the left side, if that can be undone, as ln(y) can."""
        return left_inverse(self.statement.left)

    def undo_left(self, values: Array) -> Array:
        """Values of the left side as values of y, where `inverse` allows."""
        if not self.inverse:
            return values
        left, size = self.statement.left, np.abs(self.problem.rows.target).max()
        y = array_function(self.inverse, [structure.RESULT])(values)
        # Squaring undoes a root, but no y has a root of -3.
        is_root = np.isclose(array_function(left, names(left))(y), values, 1e-6, 1e-6 * size)
        return np.where(is_root, y, np.nan)

    def predict(self, *given: Any, **named: Any) -> Any:
        """y from x: `predict(2.5)`, or with several columns `predict(x1=2, x2=[3, 4])`."""
        columns, shape = self._columns(given, named)
        return self.undo_left(self.curve(columns)).reshape(shape)[()]

    def band(self, *given: Any, **named: Any) -> tuple[Any, Any]:
        """The lower and upper edge of the confidence band around `predict`."""
        columns, shape = self._columns(given, named)
        middle, reach = self.curve(columns), self.critical_value * self.curve_error(columns)
        one, y, other = self.undo_left(np.array([middle - reach, middle, middle + reach]))
        # Carried across a pole of 1/y, or past the end of √y, the edges no longer enclose y.
        encloses = (np.minimum(one, other) <= y) & (y <= np.maximum(one, other))
        edges = np.where(encloses | np.isnan(y + reach), [one, other], [[-np.inf], [np.inf]])
        return edges.min(axis=0).reshape(shape)[()], edges.max(axis=0).reshape(shape)[()]

    def _columns(self, given: tuple[Any, ...], named: dict[str, Any]) -> tuple[list[Array], Any]:
        wanted = self.problem.columns
        named = dict(zip(wanted, given, strict=False)) | named
        if set(named) != set(wanted) or len(given) > len(wanted):
            raise InputError(f"Give values of {listing(wanted)}.")
        columns = np.broadcast_arrays(*(np.asarray(named[c], dtype=float) for c in wanted))
        return [column.ravel() for column in columns], columns[0].shape

    def invert(self, y: float, between: tuple[float, float] | None = None) -> list[float]:
        """x from y: every x, by default within the data's range, where the curve reaches y."""
        return finish(self.inverting(y, between))

    def inverting(self, y: float, between: tuple[float, float] | None = None) -> Work[list[float]]:
        """`invert`, as work that can be abandoned."""
        from solverlab.answers.solve import find_roots

        if len(self.statement.columns) != 1:
            raise InputError("x can be found from y only for a model in one column.")
        (x,), level = self.statement.columns, float(y)
        if self.inverse:
            level = float(array_function(self.statement.left, names(self.statement.left))(y))
        if not np.isfinite([level, *self.parameters.values()]).all():
            return []
        gap = sub(structure.with_values(self.statement.right, self.parameters), number(level))
        if not names(gap):
            return []
        solution = yield from find_roots(gap, x, between or self.problem.ranges[x], most_roots=1000)
        return list(solution.roots)


def _row_numbers(rows: Any) -> str:
    shown = [f"{row + 1}" for row in rows[:6]]
    return listing(shown + [f"{len(rows) - 6:,} more"] * (len(rows) > 6))
