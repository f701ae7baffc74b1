"""Signs that a model does not suit its data, which its standard errors take for granted."""

import math

import numpy as np

from solverlab.answers.fit.linear import lengths
from solverlab.answers.fit.problem import Problem, Values
from solverlab.floats import Array

# Chance alone passes this many standard deviations once in a thousand fits.
_UNLIKELY = 3.1
_MOST_ROWS = 2000


def is_unlikely(ratio: float, upper: float, lower: float = math.inf) -> bool:
    """Whether a ratio of two variances, with these degrees of freedom, is too large for chance.

    The ratio's cube root is nearly normal (Paulson, 1942).
    """
    a, b, root = 2 / (9 * upper), 2 / (9 * lower), math.cbrt(ratio)
    return (1 - b) * root - (1 - a) > _UNLIKELY * math.sqrt(a + b * root * root)


@np.errstate(all="ignore")
def has_pattern(problem: Problem, values: Values) -> bool:
    """Whether a polynomial in x explains more of the residuals than chance would: an F test."""
    rows = problem.rows.thinned(_MOST_ROWS)
    misfit = problem.misfit(values, rows)
    size = float(lengths(misfit))
    if len(rows.columns) > 1 or not np.ptp(x := rows.columns[0]):
        return False
    if not 1e3 * problem.rounding(values, rows) < size < math.inf:
        return False
    slopes = problem.slopes(values, rows.columns)
    angles = np.arccos(2 * (x - x.min()) / np.ptp(x) - 1)
    chebyshev = np.cos(np.arange(len(slopes) + 2)[:, None] * angles)
    (before, rank), (after, wider) = (
        _unexplained(columns * rows.weight, misfit / size)
        for columns in (slopes, np.vstack([slopes, chebyshev]))
    )
    added, spare = wider - rank, len(x) - wider
    if added < 1 or spare < 3:
        return False
    return is_unlikely((before - after) / added / max(after / spare, 1e-30), added, spare)


def _unexplained(columns: Array, target: Array) -> tuple[float, int]:
    """The sum of squares that the columns leave, and how many of them are independent."""
    design = np.nan_to_num(columns / lengths(columns)[:, None]).T
    mix, _, rank, _ = np.linalg.lstsq(design, target, rcond=1e-10)
    return float(lengths(target - design @ mix)) ** 2, int(rank)
