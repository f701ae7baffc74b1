"""Placing the jumps of a model such as a sign(x - c), where no slope shows the way."""

import numpy as np

from solverlab.answers.fit.descent import descend
from solverlab.answers.fit.guesses import guess
from solverlab.answers.fit.projection import Projection
from solverlab.answers.fit.race import score
from solverlab.answers.fit.structure import breaking
from solverlab.answers.fit.survey import Survey
from solverlab.floats import Array
from solverlab.work import Work

_MOST_TRIES = 80


def place_jumps(projection: Projection, survey: Survey, candidate: Array) -> Work[Array]:
    """The candidate after ever smaller random moves, until none takes a jump past a row."""
    names, rows, dice = projection.nonlinear, survey.rows, survey.dice
    if not (jumping := breaking(projection.problem.model, names, "jump")):
        return candidate
    low, high = np.sort(guess(projection, survey, 40, {}))[:, [10, 30]].T
    reach = ((high - low) * np.isin(names, jumping))[:, None]
    count = min(max(200_000 // len(rows.target), 8), 64 * len(names))
    for _ in range(_MOST_TRIES):
        moves = dice.normal(len(names), count) * dice.uniform(len(names), count) ** 3
        moves[:, 0] = 0
        trials = projection.clip(candidate[:, None] + reach * moves)
        rss = yield from score(projection, trials, rows)
        if rss.min() < rss[0] * (1 - 1e-9):
            moved = projection.centered(trials[:, rss.argmin(), None])
            moved, _ = yield from descend(projection, moved, rows, 20)
            candidate = projection.centered(moved, -1)[:, 0]
        elif rss.max() > rss[0] * (1 + 1e-9):
            reach /= 2
        else:
            break
    return candidate
