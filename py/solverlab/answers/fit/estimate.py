"""The best parameters of a problem, and the solution of its linearization there."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solverlab.answers.fit import doubled, linear, structure
from solverlab.answers.fit.adequacy import Doubt
from solverlab.answers.fit.doubled import Doubled
from solverlab.answers.fit.problem import Problem, Values
from solverlab.floats import Array
from solverlab.formula.tree import walk
from solverlab.work import Work

# Columns that agree more closely than this count as one. Powers of one column are exact to 32
# digits; separate columns and other functions bring their own rounding.
_EXACT_POWERS, _ROUNDED, _DERIVED = 1e-26, 1e-14, 1e-11


class Estimate(NamedTuple):
    """Parameter values, with what judging them needs."""

    values: Values
    misfit: Array  # Weighted residuals.
    solution: linear.Solution  # Of the model made linear in the parameters, in their order.
    exact: bool = False  # Whether the model is linear, so that `solution` is the fit itself.
    at_bounds: tuple[str, ...] = ()
    left_start: bool = False
    doubt: Doubt = Doubt.NONE


def estimate(problem: Problem, *, widely: bool, seed: int) -> Work[Estimate]:
    """The least-squares fit. If the model was defined for no values tried, they are nan."""
    if structure.is_linear(problem.model, problem.parameters):
        found = yield from _solve_linear(problem)
        if not problem.outside_bounds(found.values):
            return found
    # Weights that bring the target near 1 keep every square within the range of floats.
    rows = problem.rows
    height = float(np.abs(rows.target * rows.weight).max())
    weight = rows.weight * 2.0 ** -max(math.frexp(height)[1], -1000)
    scaled = replace(problem, rows=rows._replace(weight=weight))
    values, left_start, doubt = yield from _optimize(scaled, widely, seed)
    found = yield from linearize(problem, values)
    for p, spare in zip(problem.parameters, found.solution.redundant, strict=True):
        if spare and p not in found.at_bounds and p not in problem.start:
            values, scaled = yield from _settle(scaled, values, p)
    if values is not found.values:
        found = yield from linearize(problem, values)
    return found._replace(left_start=left_start, doubt=doubt)


def _solve_linear(problem: Problem) -> Work[Estimate]:
    parts, rows = structure.linear_parts(problem.model, problem.parameters), problem.rows
    count, weighted = len(rows.target), bool((rows.weight != 1).any())

    def block(index: slice) -> Doubled:
        columns, target, weight = rows.take(index)
        *bases, rest = doubled.evaluate(parts, dict(zip(problem.columns, columns, strict=True)))
        matrix = doubled.stack([*bases, Doubled(target) - rest], len(target))
        return matrix * Doubled(weight) if weighted else matrix

    powers = len(problem.columns) == 1 and all(map(doubled.is_arithmetic, walk(*parts)))
    matrix = yield from linear.condense(block, count, len(parts))
    tolerance = _EXACT_POWERS if powers else _ROUNDED
    solution = linear.solve(matrix, tolerance)
    unbounded = dict(zip(problem.parameters, solution.coefficients.high.tolist(), strict=True))
    if problem.outside_bounds(unbounded) and not solution.redundant.any():
        from solverlab.answers.fit.bounded import solve_within

        limits = problem.limits(problem.parameters)
        solution = (yield from solve_within(matrix, tolerance, *limits)) or solution
    mix = Doubled(np.ones(len(parts)))
    mix[:-1] = -solution.coefficients
    misfit = np.empty(count)
    for index in linear.blocks(count, len(parts)):
        if index.start:
            yield index.start / count
        with np.errstate(all="ignore"):
            misfit[index] = (block(index).transposed() * mix).sum().high
    found = solution.coefficients.high if np.isfinite(misfit).all() else mix.high[1:] * np.nan
    values = dict(zip(problem.parameters, found.tolist(), strict=True))
    at_bounds = tuple(p for p in problem.at_bounds(values) if values[p] != unbounded[p])
    return Estimate(values, misfit, solution, exact=True, at_bounds=at_bounds)


def _optimize(problem: Problem, widely: bool, seed: int) -> Work[tuple[Values, bool, Doubt]]:
    # A straight line needs none of this, and is on the way to a page's first figure.
    from solverlab.answers.fit.descent import descend, polish
    from solverlab.answers.fit.forms import usual_form
    from solverlab.answers.fit.projection import Projection
    from solverlab.answers.fit.search import search

    kept: list[str] = []  # Linear parameters that need their bounds cannot be eliminated.
    values: Values = {}
    while True:
        projection = Projection(problem, kept)
        candidate, left_start, doubt = np.empty(0), False, Doubt.NONE
        if projection.nonlinear:
            found, left_start, doubt = yield from search(
                projection, widely=widely, seed=seed, hint=values
            )
            if found is None:
                return dict.fromkeys(problem.parameters, math.nan), False, doubt
            here, rows = projection.centered(found[:, None]), problem.rows
            here, state = yield from descend(projection, here, rows, 100, damping=1e-9)
            here = yield from polish(projection, here, state, rows)
            candidate = projection.centered(here, -1)[:, 0]
            candidate = yield from usual_form(projection, candidate)
        state = projection.state(projection.centered(candidate[:, None]), problem.rows)
        values = projection.values(candidate, state.linear[:, 0])
        if not (outside := [p for p in problem.outside_bounds(values) if p not in kept]):
            return values, left_start, doubt
        kept += outside


def _settle(problem: Problem, values: Values, spare: str) -> Work[tuple[Values, Problem]]:
    """Set a parameter that the others can make up for to 1 or 0, if the fit is no worse for it."""
    rows = problem.rows.thinned(2000)
    allowed = linear.lengths(problem.misfit(values, rows)) * (1 + 1e-9)
    allowed += 30 * problem.rounding(values, rows)
    for plain in (1.0, 0.0) if math.isfinite(allowed) and values[spare] else ():
        held = problem.holding({spare: plain})
        start = {p: values[p] for p in held.parameters}
        found, *_ = yield from _optimize(replace(held, start=start), widely=False, seed=0)
        found = values | found | {spare: plain}
        fits = linear.lengths(problem.misfit(found, rows)) <= allowed
        if fits and not problem.outside_bounds(found):
            return found, held
    return values, problem


def linearize(problem: Problem, values: Values) -> Work[Estimate]:
    """The residuals and the Gauss-Newton system at the given values."""
    yield None
    rows = problem.rows
    at_bounds = problem.at_bounds(values)
    misfit = problem.misfit(values, rows)
    with np.errstate(all="ignore"):
        matrix = np.vstack([problem.slopes(values, rows.columns) * rows.weight, misfit])
    matrix[[problem.parameters.index(p) for p in at_bounds]] = 0
    return Estimate(values, misfit, linear.solve_rounded(matrix, _DERIVED), at_bounds=at_bounds)
