"""The search for the best nonlinear parameters, from no starting guess.

Each round scores many guesses on a few rows, and lets ever fewer of them descend on ever more
rows. Rounds alternate between fresh guesses and the best fit with one feature guessed anew.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from solverlab.answers.dice import Dice
from solverlab.answers.fit.descent import descend
from solverlab.answers.fit.guesses import guess
from solverlab.answers.fit.problem import Rows
from solverlab.answers.fit.projection import Projection, squares
from solverlab.answers.fit.survey import Survey
from solverlab.floats import Array
from solverlab.work import Work

_JUDGING_ROWS = 8000
_BATCH = 256
_MOST_ROUNDS = 20


class Best(NamedTuple):
    """A round's winner, its RSS, and how many of the finalists arrived at it."""

    candidate: Array
    rss: float
    arrivals: int


class Found(NamedTuple):
    """The nonlinear parameters found, if any gave a defined curve."""

    candidate: Array | None
    left_start: bool  # Whether the user's start led to a worse fit.


def search(projection: Projection, *, widely: bool, seed: int) -> Work[Found]:
    """The best nonlinear parameters that the start leads to or, if `widely`, any guess."""
    survey = Survey(projection.problem, Dice(seed))
    rows = survey.sample(_JUDGING_ROWS)
    start = {p: v for p, v in projection.problem.start.items() if p in projection.nonlinear}
    best = Best(np.empty(0), np.inf, 0)
    if len(start) == len(projection.nonlinear):
        given = np.array([[start[p]] for p in projection.nonlinear])
        ends, rss = yield from descend(projection, given, rows, 1000, 1e-13)
        best = Best(ends[:, 0], float(rss[0]), 1)
    elif start:
        best = yield from _round(projection, survey, rows, [start])
    started = best
    if widely or not start:
        best = yield from _rounds(projection, survey, rows, best)
    found = best.candidate if np.isfinite(best.rss) else None
    return Found(found, bool(start) and best.candidate is not started.candidate)


def _rounds(projection: Projection, survey: Survey, rows: Rows, best: Best) -> Work[Best]:
    names = projection.nonlinear
    features = [group for group in projection.groups if len(group) < len(names)]
    exact = 1e-26 * float(squares(rows.target * rows.weight))
    idle, misfit = 0, None
    for _ in range(_MOST_ROUNDS):
        kept: list[Mapping[str, float]] = [{}]
        if repairing := bool(features and misfit is not None and idle % 2 == 0):
            values = dict(zip(names, best.candidate, strict=True))
            kept = [{p: values[p] for p in names if p not in group} for group in features]
        survey.study(misfit if repairing else None)
        found = yield from _round(projection, survey, rows, kept)
        if found.rss < best.rss * (1 - 1e-7) - exact:
            best, idle = found, 0
        else:
            idle += 1
        if np.isfinite(best.rss):
            centered = projection.centered(best.candidate[:, None])
            misfit = projection.state(centered, survey.rows).block[-1, 0]
            if best.rss <= exact or idle >= _patience(projection, best, misfit):
                break
    return best


def _patience(projection: Projection, best: Best, misfit: Array) -> int:
    """How many rounds in a row must find nothing better before the search ends."""
    count = len(projection.nonlinear)
    with np.errstate(all="ignore"):
        # Residuals that run in streaks hint at a feature that the fit has missed.
        streaky = misfit[1:] @ misfit[:-1] / squares(misfit) > 1 / np.sqrt(len(misfit))
    easy = count <= 2 and best.arrivals >= 3 and not projection.waves
    return (0 if easy else 1 + count // 4) + (min(count, 3) if streaky else 0)


def _round(
    projection: Projection, survey: Survey, rows: Rows, kept: list[Mapping[str, float]]
) -> Work[Best]:
    """The winner among new guesses, shared out between the given sets of kept values."""
    count = len(projection.nonlinear)
    few = max(64, 10 * len(projection.problem.parameters))
    guesses, runners = min(400 * count, 1600) // len(kept), min(12 * count, 48) // len(kept) + 1
    field = []
    for values in kept:
        candidates = guess(projection, survey, guesses, values)
        scores = yield from _score(projection, candidates, survey.sample(few))
        # The very best tend to crowd one valley, so later picks reach further down the ranks.
        ranks = np.arange(runners)
        ranks += ((ranks / runners) ** 3 * guesses / 6).astype(int)
        field.append(candidates[:, np.argsort(scores)[ranks]])
    ends, rss = yield from descend(projection, np.hstack(field), survey.sample(2 * few), 12, 1e-4)
    arrivals = int((rss <= rss.min() * 1.001).sum())
    middling = rows if len(survey.rows.target) <= 600 else survey.sample(600)
    ends, rss = yield from descend(projection, _leaders(ends, rss, 5), middling, 50, 1e-9)
    if middling is not rows:
        ends, rss = yield from descend(projection, _leaders(ends, rss, 2), rows, 20, 1e-9)
    return Best(ends[:, rss.argmin()], float(rss.min()), arrivals)


def _score(projection: Projection, candidates: Array, rows: Rows) -> Work[Array]:
    scores = []
    for first in range(0, candidates.shape[1], _BATCH):
        yield None
        batch = projection.centered(candidates[:, first : first + _BATCH])
        scores.append(projection.state(batch, rows).rss)
    return np.concatenate(scores)


def _leaders(candidates: Array, rss: Array, most: int) -> Array:
    """The best few candidates, counting those with the same RSS as one."""
    order = np.argsort(rss)
    distinct = np.append(True, rss[order[1:]] > rss[order[:-1]] * 1.0001)
    return candidates[:, order[distinct][:most]]
