"""Variable projection (Golub and Pereyra, 1973), for many candidates at once.

For each choice of the nonlinear parameters, the linear ones are solved for exactly, so a search
has fewer dimensions and no need to know the data's height. Candidates run along the axis before
the last, and rows along the last.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from solverlab.answers.fit import structure
from solverlab.answers.fit.problem import Problem, Rows, Values, flatten_undefined, stacked
from solverlab.floats import Array, Mask
from solverlab.formula.derivative import gradient
from solverlab.formula.numeric import array_code
from solverlab.formula.tree import Node, add, name, names, neg, number, sub, substitute, walk

DEPENDENT = 1e-11  # A column with less of its length left is taken for rounding noise.


def squares(rows: Array) -> Array:
    """The sum of squares along the last axis."""
    total: Array = np.vecdot(rows, rows)
    return total


def eliminate(block: Array) -> tuple[Array, Array]:
    """Fit `block[-1]` by the other entries, by modified Gram-Schmidt, for every candidate.

    Returns the coefficients and one over each squared length. The block is left holding
    orthogonal columns, and last the residuals.
    """
    count, lengths, scales = len(block) - 1, squares(block[:-1]), None
    if lengths.size and not 1e-200 < lengths.min() <= lengths.max() < 1e200:
        scales = np.vecdot(np.abs(block[:-1]), np.full(block.shape[-1], 1e-3)) + 1e-300
        block[:-1] /= scales[..., None]
        lengths = squares(block[:-1])
    shares, inverses = np.empty((count, *block.shape[:2])), 1 / (lengths + 1e-300)
    for j in range(count):
        if j:
            left = squares(block[j])
            inverses[j] = np.where(left > DEPENDENT**2 * lengths[j], 1 / left, 0)
        shares[j, j + 1 :] = _remove(block[j + 1 :], block[j], inverses[j])
    coefficients = shares[:, count]
    for j in range(count - 1, 0, -1):
        coefficients[:j] -= shares[:j, j] * coefficients[j]
    return coefficients if scales is None else coefficients / scales, inverses


def _remove(block: Array, column: Array, inverse: Array) -> Array:
    shares: Array = np.vecdot(block, column) * inverse
    block -= shares[..., None] * column
    return shares


class State(NamedTuple):
    """Candidates with their best linear parameters."""

    linear: Array
    rss: Array
    block: Array  # The slope of the fit by each nonlinear parameter, if asked for; last, residuals.


class Projection:
    """A problem with its linear parameters eliminated, but for those named in `keep`."""

    def __init__(self, problem: Problem, keep: Collection[str] = ()) -> None:
        self.problem = problem
        model, columns = problem.model, problem.columns
        self.linear = structure.linear_parameters(
            model, [p for p in problem.parameters if p not in keep]
        )
        others = [p for p in problem.parameters if p not in self.linear]
        self.nonlinear = tuple(dict.fromkeys(structure.uses(model, others) + others))
        self.parts = structure.linear_parts(model, self.linear)
        self.groups = structure.groups(self.parts, self.nonlinear)
        self.waves = structure.waves(model, columns, self.nonlinear)
        self.fastest = [fastest_speed(wave, problem) for wave in self.waves]
        self.bumps = structure.bumps(self.parts[:-1], columns, self.nonlinear)
        self.low, self.high = problem.limits(self.nonlinear)[..., None]

        shifts = _shifts(problem, self.nonlinear)
        centered = substitute(model, {p: sub(name(p), shift) for p, shift in shifts.items()})
        inputs = columns + self.nonlinear
        self._shifts = tuple(shifts.get(p, number(0)) for p in self.nonlinear) if shifts else ()
        self._parts = array_code(structure.linear_parts(centered, self.linear), inputs)
        slopes = gradient(centered, self.nonlinear) if self.nonlinear else ()
        self._slopes = array_code(slopes, inputs + self.linear)

    @np.errstate(all="ignore")
    def evaluate(self, trees: tuple[Node, ...], candidates: Array) -> Array:
        """The values of trees that hold only nonlinear parameters."""
        return stacked(array_code(trees, self.nonlinear)(*candidates), candidates.shape[1:])

    def centered(self, candidates: Array, sign: int = 1) -> Array:
        """Candidates as `state` takes them; a sign of -1 turns them back."""
        if not self._shifts:
            return candidates.copy()
        with np.errstate(all="ignore"):
            return candidates + sign * self.evaluate(self._shifts, candidates)

    def clip(self, candidates: Array) -> Array:
        """The nearest candidates within the bounds."""
        return candidates.clip(self.low, self.high) if self.problem.bounds else candidates

    def blocked(self, candidates: Array, pulls: Array) -> Mask:
        """Which parameters lie on a bound and are pulled beyond it."""
        blocked: Mask = np.where(pulls < 0, candidates <= self.low, candidates >= self.high)
        return blocked

    def turns_aliased(self, before: Array, after: Array) -> Mask:
        """Which candidates have come to have a wave too fast for the data's spacing to show."""
        if not self.waves:
            return np.zeros(before.shape[1], dtype=bool)
        speeds = self.evaluate(tuple(wave.speed for wave in self.waves), np.hstack([before, after]))
        was, is_now = (self.fastest < np.abs(speeds).T).any(axis=1).reshape(2, -1)
        return np.asarray(is_now & ~was)

    @np.errstate(all="ignore")
    def state(self, centered: Array, rows: Rows, *, slopes: bool = False) -> State:
        """The best fit for each centered candidate, with an infinite RSS where there is none."""
        inputs = (*rows.columns, *centered[..., None])
        shape = (centered.shape[1], len(rows.target))
        *bases, rest = self._parts(*inputs)
        block = stacked((*bases, rows.target - rest), shape, rows.weight)
        linear, inverses = eliminate(block)
        rss = np.fmin(squares(block[-1]) + 0 * np.add.reduce(linear), np.inf)  # Also for nan.
        if not slopes:
            return State(linear, rss, block[-1:])
        result = stacked((*self._slopes(*inputs, *linear[..., None]), 0.0), shape, rows.weight)
        result[-1] = block[-1]
        jacobian = result[:-1]
        before = squares(jacobian)
        if not before.max(initial=0) < np.inf:
            before = squares(flatten_undefined(jacobian))
            jacobian[np.isinf(before)] = 0
        for column, inverse in zip(block, inverses, strict=False):  # Kaufman's (1975) Jacobian.
            _remove(jacobian, column, inverse)
        jacobian[~(squares(jacobian) >= DEPENDENT**2 * before)] = 0
        return State(linear, rss, result)

    def values(self, candidate: Array, linear: Array) -> Values:
        """All the parameters of one candidate, by name."""
        found = dict(zip(self.nonlinear + self.linear, [*candidate, *linear], strict=True))
        return {p: float(found[p]) for p in self.problem.parameters}


def fastest_speed(wave: structure.Wave, problem: Problem) -> float:
    """The Nyquist limit on a wave's speed, going by the closer-spaced of the rows."""
    gaps = np.diff(np.sort(problem.rows.columns[problem.columns.index(wave.column)]))
    gaps = np.sort(gaps[gaps > 0])
    return wave.period / 2 / float(gaps[len(gaps) // 4]) if len(gaps) else 1.0


def _shifts(problem: Problem, nonlinear: Collection[str]) -> dict[str, Node]:
    """What to add to each intercept so that it is measured at the middle of the data.

    In sin(w x + c) with x far from zero, the least change of w must be made up for by c, which
    leaves a valley too narrow to follow. The angle at the middle has no such tie to w.
    """
    middle = {c: number((low + high) / 2) for c, (low, high) in problem.ranges.items()}
    shifts: dict[str, Node] = {}
    for node in walk(problem.model):
        if node.op != "add":
            continue
        terms = [term for term in node.args if structure.uses(term, problem.far_columns)]
        shift = substitute(add(number(0), *terms), middle)
        if not names(shift) or not set(names(shift)) <= set(nonlinear):
            continue
        for p in nonlinear:
            if p not in problem.bounds and (name(p) in node.args or neg(name(p)) in node.args):
                shifts[p] = shift if name(p) in node.args else neg(shift)
                break
    tied = set(names(*shifts.values()))
    return {p: shift for p, shift in shifts.items() if p not in tied}
