"""Local least squares on one candidate: Levenberg-Marquardt, and a last polish."""

import math

import numpy as np

from solverlab.answers.fit.problem import Rows
from solverlab.answers.fit.projection import DEPENDENT, Projection, State, squares
from solverlab.floats import Array
from solverlab.work import Work

_LEAST_DAMPING, _MOST_DAMPING = 1e-24, 1e8
_LEVEL = 1e-12  # A change in the RSS of this share is none.


class Tangent:
    """The fit made linear at one point. One factorization gives the step for any damping."""

    @np.errstate(all="ignore")
    def __init__(
        self, projection: Projection, here: Array, state: State, past: Array | float = 0.0
    ) -> None:
        slopes, residuals = state.block[:-1, 0], state.block[-1, 0]
        self.projection, self.here = projection, here
        if projection.problem.bounds:
            slopes = slopes * ~projection.blocked(here, (slopes @ residuals)[:, None])
        # Remembering past slopes keeps a parameter from flying off as its effect fades (Moré).
        self.scales = np.maximum(np.sqrt(squares(slopes)), past).clip(1e-150, 1e150)
        u, sizes, axes = np.linalg.svd(slopes.T / self.scales, full_matrices=False)
        kept = sizes > DEPENDENT * sizes[0]
        self.sizes, self.pulls = sizes[kept], (residuals @ u)[kept]
        self.axes = (axes[kept] / self.scales).T
        self.gain = float(self.pulls @ self.pulls)  # The fall in RSS that a full step promises.

    @np.errstate(all="ignore")
    def step(self, damping: float = 0.0) -> Array:
        """The next point. With no damping, this is the Gauss-Newton step."""
        move = self.axes @ (self.pulls / (self.sizes + damping / self.sizes))
        return self.projection.clip(self.here + move[:, None])


def descend(
    projection: Projection, candidate: Array, rows: Rows, steps: int, damping: float = 0.1
) -> Work[tuple[Array, State]]:
    """Where a centered candidate ends, and its state there."""
    here = candidate
    state = projection.state(here, rows, slopes=True)
    if math.isinf(state.rss[0]):
        return here, state
    tangent = Tangent(projection, here, state)
    for _ in range(steps):
        before = state.rss[0]
        if tangent.gain <= _LEVEL * before or damping > _MOST_DAMPING:
            break
        yield None
        target = tangent.step(damping)
        trial = projection.state(target, rows, slopes=True)
        level = abs(trial.rss[0] - before) <= _LEVEL * before
        if trial.rss[0] < before and not projection.turns_aliased(here, target).any():
            here, state = target, trial
            tangent = Tangent(projection, here, state, 0.7 * tangent.scales)
            # A small gain may only mean that the damping hides a long, flat valley.
            damping = max(damping * (1e-4 if level else 0.15), _LEAST_DAMPING)
        elif level:
            break
        else:
            damping = max(6 * damping, 0.1 * tangent.sizes[-1] ** 2)  # Less would change nothing.
    return here, state


def polish(projection: Projection, here: Array, state: State, rows: Rows) -> Work[Array]:
    """The minimum next to a centered candidate, to the last digit that the data hold.

    The RSS stops changing when half the digits are right. So Gauss-Newton steps are taken for as
    long as they shrink, and the RSS only guards against a step that is plainly worse.
    """
    if math.isinf(state.rss[0]):
        return here
    tangent = Tangent(projection, here, state)
    for _ in range(200):
        if tangent.gain <= 1e-25 * len(rows.target) * state.rss[0]:
            break
        yield None
        target = tangent.step()
        trial = projection.state(target, rows, slopes=True)
        if _is_worse(projection, here, state, trial, rows):
            break
        following = Tangent(projection, target, trial)
        if following.gain >= tangent.gain:
            break
        here, state, tangent = target, trial, following
    return here


def _is_worse(projection: Projection, here: Array, state: State, trial: State, rows: Rows) -> bool:
    rise = math.sqrt(trial.rss[0]) - math.sqrt(state.rss[0]) * (1 + 1e-8)
    if rise <= 0 or math.isinf(rise):
        return rise > 0
    values = projection.values(projection.centered(here, -1)[:, 0], state.linear[:, 0])
    return rise > 8 * projection.problem.rounding(values, rows)
