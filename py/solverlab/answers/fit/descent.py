"""Local least squares: Levenberg-Marquardt on many candidates, and a last polish on one."""

import math

import numpy as np

from solverlab.answers.fit.problem import Rows
from solverlab.answers.fit.projection import Projection, eliminate, squares
from solverlab.floats import Array
from solverlab.work import Work

_LEAST_DAMPING, _MOST_DAMPING = 1e-24, 1e8


def descend(
    projection: Projection, candidates: Array, rows: Rows, steps: int, tolerance: float
) -> Work[tuple[Array, Array]]:
    """Where each candidate ends, and its RSS. One stops when it gains less than `tolerance`."""
    ends = projection.centered(candidates)
    _, rss, block = projection.state(ends, rows, slopes=True)
    active = np.flatnonzero(np.isfinite(rss))
    block, damping = block[:, active], np.full(len(active), 0.1)
    scales = np.zeros((len(ends), len(active)))
    for _ in range(steps):
        if not len(active):
            break
        yield None
        here, before = ends[:, active], rss[active]
        # Remembering past slopes keeps a parameter from flying off as its effect fades (Moré).
        scales = np.clip(squares(block[:-1]), scales / 2, 1e290)
        trial, _ = _step(projection, here, block, damping * scales)
        _, after, trial_block = projection.state(trial, rows, slopes=True)
        if projection.waves:
            after[projection.aliased(trial) & ~projection.aliased(here)] = np.inf
        better = after < before
        ends[:, active[better]], rss[active[better]] = trial[:, better], after[better]
        block[:, better] = trial_block[:, better]
        level = np.abs(after - before) <= tolerance * before
        # A small gain may only mean that the damping hides a long, flat valley.
        going = ~(level & (~better | (damping < 1e-9))) & (damping < _MOST_DAMPING)
        change = np.where(better, np.where(level, 1e-4, 0.15), 6)
        damping = np.maximum(damping * change, _LEAST_DAMPING)
        if not going.all():
            active, block, damping = active[going], block[:, going], damping[going]
            scales = scales[:, going]
    return projection.centered(ends, -1), rss


@np.errstate(all="ignore")
def _step(projection: Projection, here: Array, block: Array, damping: Array) -> tuple[Array, Array]:
    """Each candidate's next point, and the fall in RSS that its slopes predict."""
    count, candidates, rows = len(here), *block.shape[1:]
    system = np.zeros((count + 1, candidates, rows + count))
    system[..., :rows] = block
    if projection.problem.bounds:
        pull = np.einsum("mkn,kn->mk", block[:-1], block[-1])
        system[:-1][np.where(pull < 0, here <= projection.low, here >= projection.high)] = 0
    diagonal = np.arange(count)
    system[diagonal, :, rows + diagonal] = np.sqrt(damping)
    move, _ = eliminate(system)
    gain = squares(system[-1, :, :rows] - block[-1])
    return np.clip(here + move, projection.low, projection.high), gain


def polish(projection: Projection, candidate: Array, rows: Rows) -> Work[Array]:
    """The minimum next to a candidate, to the last digit that the data hold.

    The RSS stops changing when half the digits are right. So Gauss-Newton steps are taken for as
    long as they shrink, and the RSS only guards against a step that is plainly worse.
    """
    here, undamped = projection.centered(candidate[:, None]), np.zeros(1)
    state = projection.state(here, rows, slopes=True)
    target, gain = _step(projection, here, state.block, undamped)
    values = projection.values(candidate, state.linear[:, 0])
    noise = 8 * projection.problem.rounding(values, rows)
    for _ in range(200):
        if not gain[0] > 1e-25 * len(rows.target) * state.rss[0]:
            break
        yield None
        trial = projection.state(target, rows, slopes=True)
        following, trial_gain = _step(projection, target, trial.block, undamped)
        no_worse = math.sqrt(trial.rss[0]) <= math.sqrt(state.rss[0]) * (1 + 1e-8) + noise
        if not (trial_gain[0] < gain[0] and no_worse):
            break
        here, state, target, gain = target, trial, following, trial_gain
    return projection.centered(here, -1)[:, 0]
