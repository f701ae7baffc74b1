"""Linear least squares within bounds, by an active set (Stark and Parker, 1995)."""

from collections.abc import Mapping

import numpy as np

from solverlab.answers.fit import linear
from solverlab.answers.fit.doubled import Doubled
from solverlab.floats import Array
from solverlab.work import Work


def solve_within(
    matrix: Doubled, tolerance: float, low: Array, high: Array
) -> Work[linear.Solution | None]:
    """`linear.solve`, with some coefficients held at their bounds. None if the choice cycles."""
    with np.errstate(all="ignore"):
        matrix = linear.triangle(matrix)
    held: dict[int, float] = {}
    here = np.zeros(len(low)).clip(low, high)
    for _ in range(10 * len(low)):
        yield None
        solution = _holding(matrix, tolerance, held)
        goal = solution.coefficients.high
        allowed = goal.clip(low, high)
        if len(outside := np.flatnonzero(allowed != goal)):
            # Go toward the goal as far as the first bound, and hold that coefficient there.
            shares = (allowed - here)[outside] / (goal - here)[outside]
            first = int(outside[shares.argmin()])
            here = (here + shares.min() * (goal - here)).clip(low, high)
            held[first] = here[first] = allowed[first]
            continue
        here = goal.copy()
        for index, bound in held.items():
            yield None
            others = {other: value for other, value in held.items() if other != index}
            freed = _holding(matrix, tolerance, others).coefficients.high[index]
            if freed.clip(low[index], high[index]) != bound:
                held = others
                break
        else:
            return solution
    return None


@np.errstate(all="ignore")
def _holding(matrix: Doubled, tolerance: float, held: Mapping[int, float]) -> linear.Solution:
    rest = Doubled(matrix.high.copy(), matrix.low.copy())
    for index, value in held.items():
        rest[-1] = rest[-1] - rest[index] * Doubled(value)
        rest[index] = Doubled(0.0)
    solution = linear.solve(rest, tolerance)
    for index, value in held.items():
        solution.coefficients[index] = Doubled(value)
    return solution
