"""The error as a curve: with a gap at each pole and jump, and a range that poles do not swamp."""

import numpy as np

from solverlab.figures.sampling import sampled
from solverlab.figures.window import Span
from solverlab.floats import Array
from solverlab.runner.equations.problem import EquationProblem

_POINTS, _POINTS_A_ROOT, _MOST_POINTS = 500, 16, 4000


def sample(problem: EquationProblem, across: Span) -> tuple[Array, Array]:
    """Points along the curve, with nan between any two that it may not join."""
    x = across.grid(min(_POINTS + _POINTS_A_ROOT * len(problem.solution.roots), _MOST_POINTS))
    return sampled(x, problem.errors, problem.is_smooth)


def heights(problem: EquationProblem, across: Span, start: float) -> Span:
    """A range that holds zero and all of the curve but its spikes."""
    x = across.grid(200)
    values = problem.errors(x)
    if problem.solution.equal:  # Where the sides agree, all that is left is rounding noise.
        values[np.abs(values) < 1e-12 * (1 + np.abs(problem.predictions(x)))] = 0
    values = np.sort(values[np.isfinite(values)])
    tenth = len(values) // 10
    if tenth:  # A high power, as in (1 + r)^-360, is a spike however wide it is.
        usual = np.fmax(np.sort(np.abs(values))[3 * tenth], abs(problem.error_at(start)))
        if usual and max(-values[tenth], values[-1 - tenth]) > 1e12 * max(usual, 1):
            values = np.clip(values, -3 * usual, 3 * usual)
    core = Span.around([0, *values[tenth : len(values) - tenth]], 1.5)
    shown = Span.around([0, *np.clip(values, core.low, core.high)], 0)
    return Span.around([shown.low, shown.high, -0.14 * shown.size, 0.14 * shown.size], 0.06)
