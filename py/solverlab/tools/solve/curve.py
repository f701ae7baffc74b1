"""The error as a curve: with a gap at each pole and jump, and a range that poles do not swamp."""

import numpy as np

from solverlab.figures.window import Floats, Span
from solverlab.runner.equation_problem import EquationProblem

_POINTS, _POINTS_A_ROOT, _MOST_POINTS = 500, 16, 4000
_CLOSER = np.linspace(0, 1, 17)


def sample(problem: EquationProblem, across: Span) -> tuple[Floats, Floats]:
    """Points along the curve, with nan between any two that it may not join."""
    x = across.grid(min(_POINTS + _POINTS_A_ROOT * len(problem.solution.roots), _MOST_POINTS))
    rough = np.flatnonzero(~problem.is_smooth(x[:-1], x[1:]))
    y = problem.errors(x)
    rough = rough[np.isfinite(y[rough]) | np.isfinite(y[rough + 1])]
    if not rough.size or rough.size > x.size // 2:
        return x, y
    # Closer points carry the curve up its poles and out to the edge of its domain.
    closer = x[rough, None] + np.outer(x[rough + 1] - x[rough], _CLOSER)
    broken = ~problem.is_smooth(closer[:, :-1], closer[:, 1:])
    gaps = (closer[:, :-1] + closer[:, 1:])[broken] / 2
    x = np.concatenate([x, closer.ravel(), gaps])
    y = np.concatenate([y, problem.errors(closer.ravel()), np.full(gaps.size, np.nan)])
    order = np.argsort(x)
    return x[order], y[order]


def heights(problem: EquationProblem, across: Span) -> Span:
    """A range that holds zero and all of the curve but its spikes."""
    x = across.grid(200)
    values = problem.errors(x)
    if problem.solution.equal:  # Where the sides agree, all that is left is rounding noise.
        values[np.abs(values) < 1e-12 * (1 + np.abs(problem.predictions(x)))] = 0
    values = np.sort(values[np.isfinite(values)])
    tenth = len(values) // 10
    core = Span.around([0, *values[tenth : len(values) - tenth]], 1.5)
    shown = Span.around([0, *np.clip(values, core.low, core.high)], 0)
    return Span.around([shown.low, shown.high, -0.14 * shown.size, 0.14 * shown.size], 0.06)
