"""Levenberg-Marquardt on many candidates at once, to find out which leads lowest.

A numpy call costs more than its work, so these steps come from the normal equations. That loses
digits, which the winner gets back in `descent`.
"""

import math

import numpy as np

from solverlab.answers.fit.problem import Rows
from solverlab.answers.fit.projection import Projection
from solverlab.floats import Array
from solverlab.work import Work

_LEAST_DAMPING, _MOST_DAMPING = 1e-13, 1e8
_BATCH_CELLS = 16_384
_HOPE = 10  # How many times more than its slopes promise a runner may yet gain.
_SETTLING_STEPS = 6  # Until then, the damping sets a runner's pace.


def score(projection: Projection, candidates: Array, rows: Rows) -> Work[Array]:
    """The RSS of each candidate where it stands."""
    scores, at_once = [], _BATCH_CELLS // len(rows.target) + 1
    for first in range(0, candidates.shape[1], at_once):
        yield None
        batch = projection.centered(candidates[:, first : first + at_once])
        scores.append(projection.state(batch, rows).rss)
    return np.concatenate(scores)


def race(
    projection: Projection,
    candidates: Array,
    rows: Rows,
    steps: int,
    tolerance: float,
    record: float = math.inf,
    first_damping: float = 0.1,
) -> Work[tuple[Array, Array]]:
    """Where each candidate ends, and its RSS.

    A runner drops out once neither its slopes nor its pace would take it below the leader, or the
    `record`, by more than `tolerance`.
    """
    ends = projection.centered(candidates)
    rss, products = _measure(projection, ends, rows)
    active = np.flatnonzero(np.isfinite(rss))
    here, before, products = ends[:, active], rss[active], products[active]
    damping, pace = np.full(len(active), first_damping), np.zeros(len(active))
    scales = np.zeros((len(active), len(ends)))
    for step in range(steps if len(active) else 0):
        yield None
        with np.errstate(all="ignore"):
            # Remembering past slopes keeps a parameter from flying off as its effect fades (Moré).
            scales = np.maximum(products.diagonal(0, 1, 2)[:, :-1], scales / 2)
            move, gain = _steps(projection, here, products, damping, scales)
            reach = _HOPE * gain
            if step >= _SETTLING_STEPS:
                reach = np.minimum(reach, pace * (steps - step))
            going = before - reach < min(record, rss.min()) * (1 - tolerance)
            going &= damping < _MOST_DAMPING
            if not going.all():
                if not going.any():
                    break
                active, here, before, move = (
                    active[going],
                    here[:, going],
                    before[going],
                    move[going],
                )
                products, scales = products[going], scales[going]
                damping, pace = damping[going], pace[going]
            trial = projection.clip(here + move.T)
            after, trial_products = _measure(projection, trial, rows)
            better = after < before
            if projection.waves:
                better &= ~projection.turns_aliased(here, trial)
            after = np.where(better, after, before)
            pace = 0.7 * pace + 0.3 * (before - after)
            here, before = np.where(better, trial, here), after
            products[better] = trial_products[better]
            damping *= np.where(better, 0.15, 6)
            ends[:, active], rss[active] = here, after
    return projection.centered(ends, -1), rss


@np.errstate(all="ignore")
def _measure(projection: Projection, centered: Array, rows: Rows) -> tuple[Array, Array]:
    """Each candidate's RSS, and the products of its slopes and residuals with one another."""
    _, rss, block = projection.state(centered, rows, slopes=True)
    return rss, np.vecdot(block[:, None], block).T


def _steps(
    projection: Projection, here: Array, products: Array, damping: Array, scales: Array
) -> tuple[Array, Array]:
    """Each runner's damped move, and the fall in RSS that an undamped one promises."""
    count, lengths = len(here), products.diagonal(0, 1, 2)[:, :-1]
    unit = np.where(lengths > 0, lengths**-0.5, 0)
    if projection.problem.bounds:
        unit[projection.blocked(here, products[:, -1, :-1].T).T] = 0
    pulls = products[:, -1, :-1] * unit
    normal = np.empty((2, len(pulls), count, count))
    np.multiply(products[:, :-1, :-1] * unit[:, None], unit[..., None], out=normal[0])
    normal[1] = normal[0]
    diagonals = normal.reshape(2, len(pulls), -1)[..., :: count + 1]
    diagonals[0] += damping[:, None] * scales * unit * unit
    diagonals += _LEAST_DAMPING
    damped, undamped = np.linalg.solve(normal, pulls[..., None])[..., 0]
    return damped * unit, np.vecdot(undamped, pulls)
