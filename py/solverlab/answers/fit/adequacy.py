"""Signs that a model does not suit its data, which its standard errors take for granted."""

import math
from enum import Enum, auto

import numpy as np

from solverlab.answers.fit.linear import lengths
from solverlab.answers.fit.problem import Problem, Values
from solverlab.floats import Array

# Chance alone passes this many standard deviations once in a thousand fits.
_UNLIKELY = 3.1
_MOST_ROWS = 2000


class Doubt(Enum):
    """What reason a search left for thinking that it missed a better fit."""

    NONE = auto()
    MISFIT = auto()  # The curve plainly misses something, but two searches agreed.
    RIVALS = auto()  # It does, and no second search ended at the same minimum.


@np.errstate(all="ignore")
def streakiness(misfit: Array) -> float:
    """The correlation of each residual with the next. Streaks hint at a feature that was missed."""
    return float(misfit[1:] @ misfit[:-1] / (misfit @ misfit))


def is_streaky(misfit: Array) -> bool:
    """Whether residuals, in order of x, follow their neighbors more closely than chance would."""
    n = len(misfit)
    return streakiness(misfit) > _UNLIKELY * math.sqrt((n - 1) / (n * (n + 2)))


def has_stray(misfit: Array) -> bool:
    """Whether a residual is too large for chance, as it is on the wrong side of a pole."""
    n = len(misfit)
    return bool(np.abs(misfit).max() > math.sqrt(2 * math.log(1000 * n) / n) * lengths(misfit))


def is_unlikely(ratio: float, upper: float, lower: float = math.inf) -> bool:
    """Whether a ratio of two variances, with these degrees of freedom, is too large for chance.

    The ratio's cube root is nearly normal (Paulson, 1942).
    """
    a, b, root = 2 / (9 * upper), 2 / (9 * lower), math.cbrt(ratio)
    return (1 - b) * root - (1 - a) > _UNLIKELY * math.sqrt(a + b * root * root)


@np.errstate(all="ignore")
def has_pattern(problem: Problem, values: Values) -> bool:
    """Whether the residuals run in streaks, or follow a polynomial in x: an F test."""
    rows = problem.rows.thinned(_MOST_ROWS)
    misfit = problem.misfit(values, rows)
    size = float(lengths(misfit))
    if len(rows.columns) > 1 or not np.ptp(x := rows.columns[0]):
        return False
    if not 1e3 * problem.rounding(values, rows) < size < math.inf:
        return False
    if is_streaky(misfit[np.argsort(x, kind="stable")] / size):
        return True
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
