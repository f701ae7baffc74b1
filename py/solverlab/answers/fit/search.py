"""The search for the best nonlinear parameters, from no starting guess.

Each round scores many guesses on a few rows, and lets ever fewer of them descend on ever more
rows. Rounds alternate between fresh guesses and the best fit with a feature or two guessed anew.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from solverlab.answers.dice import Dice
from solverlab.answers.fit.adequacy import Doubt, has_stray, is_streaky, streakiness
from solverlab.answers.fit.comb import best_tooth
from solverlab.answers.fit.descent import descend
from solverlab.answers.fit.guesses import guess
from solverlab.answers.fit.jumps import place_jumps
from solverlab.answers.fit.linear import lengths
from solverlab.answers.fit.problem import Rows, Values
from solverlab.answers.fit.projection import Projection
from solverlab.answers.fit.race import race, score
from solverlab.answers.fit.survey import Survey
from solverlab.floats import Array
from solverlab.formula.tree import Node
from solverlab.work import Work

_MIDDLING_ROWS, _JUDGING_ROWS = 600, 8000
_GUESSES, _RUNNERS = 200, 12  # In a round, for each of up to four parameters.
_MOST_PAIRS = 10
_MOST_ROUNDS, _PAIRS_OF_RESTARTS = 20, 2
_FAINT_PATIENCE = 5
_MANY_PARAMETERS, _MANY_WITH_WAVES = 6, 3


class Best(NamedTuple):
    """A round's winner, its RSS, and how many runners arrived at it."""

    candidate: Array
    rss: float
    arrivals: int


_NOTHING = Best(np.empty(0), np.inf, 0)


class Found(NamedTuple):
    """The nonlinear parameters found, if any gave a defined curve."""

    candidate: Array | None
    left_start: bool  # Whether the user's start led to a worse fit.
    doubt: Doubt


def search(projection: Projection, *, widely: bool, seed: int, hint: Values) -> Work[Found]:
    """The best nonlinear parameters from the start, the hint and, if `widely`, guesses."""
    survey, names = Survey(projection.problem, Dice(seed)), projection.nonlinear
    rows = survey.sample(_JUDGING_ROWS)
    start = {p: v for p, v in projection.problem.start.items() if p in names}
    best, doubt = _NOTHING, Doubt.NONE
    if len(start) == len(names):
        best = yield from _follow(projection, np.array([start[p] for p in names]), rows)
    elif start:
        best = yield from _round(projection, survey, rows, [start], np.inf)
    started = best
    if hint:
        hinted = yield from _follow(projection, np.array([hint[p] for p in names]), rows)
        best = _better(best, hinted)
    if widely or not start:
        best = yield from _rounds(projection, survey, rows, best)
        if np.isfinite(best.rss):
            best, doubt = yield from _second_opinions(projection, survey, rows, best)
            best = Best(*(yield from best_tooth(projection, best.candidate, best.rss, rows)), 1)
    if not np.isfinite(best.rss):
        return Found(None, False, doubt)
    kept_start = best.candidate is started.candidate
    found = yield from place_jumps(projection, survey, best.candidate)
    # A start that no search could better is a second opinion too.
    return Found(found, bool(start) and not kept_start, Doubt.NONE if kept_start else doubt)


def _follow(projection: Projection, candidate: Array, rows: Rows) -> Work[Best]:
    given = projection.centered(projection.clip(candidate[:, None]))
    end, state = yield from descend(projection, given, rows, 1000)
    return Best(projection.centered(end, -1)[:, 0], float(state.rss[0]), 1)


def _better(old: Best, new: Best, noise: float = 0.0) -> Best:
    return new if new.rss < old.rss * (1 - 1e-7) - noise else old


def _rounds(projection: Projection, survey: Survey, rows: Rows, best: Best) -> Work[Best]:
    names = projection.nonlinear
    features = [group for group in projection.groups if len(group) < len(names)]
    exact = _rounding(rows)
    idle, misfit = 0, None
    for _ in range(_MOST_ROUNDS):
        kept: list[Mapping[str, float]] = [{}]
        if repairing := bool(features and misfit is not None and idle % 2 == 0):
            values = dict(zip(names, best.candidate, strict=True))
            anew = _pairs(features, survey.dice) if idle and len(features) > 2 else features
            kept = [{p: values[p] for p in names if p not in group} for group in anew]
        survey.study(misfit if repairing else None)
        found = yield from _round(projection, survey, rows, kept, best.rss)
        # Creeping along a valley is no reason to go on searching.
        idle = 0 if found.rss < best.rss * 0.999 - exact else idle + 1
        if not repairing and abs(found.rss - best.rss) < 1e-4 * best.rss:
            best = best._replace(arrivals=best.arrivals + found.arrivals)
        best = _better(best, found, exact)
        if np.isfinite(best.rss):
            if best is found or misfit is None:
                misfit = _misfit(projection, survey, best)
            if best.rss <= exact or idle >= _patience(projection, survey, best, misfit):
                break
    return best


def _second_opinions(
    projection: Projection, survey: Survey, rows: Rows, best: Best
) -> Work[tuple[Best, Doubt]]:
    """Search anew while a hard or weighted fit plainly misses something, until two searches agree.

    Repairs move only a feature or two, so they cannot undo five peaks that fit the dips instead.
    Nor can a search see past a few rows that outweigh the rest, so some even them out.
    """
    count, problem = len(projection.nonlinear), projection.problem
    rugged = count >= (_MANY_WITH_WAVES if projection.waves else _MANY_PARAMETERS)
    if not rugged and problem.rows.weight.max() < 2 * problem.rows.weight.min():
        return best, Doubt.NONE
    even = Survey(replace(problem, rows=problem.rows.evened()), survey.dice)

    def misses(fit: Best) -> bool:
        misfit = _misfit(projection, survey, fit)
        evened = misfit * (even.rows.weight / survey.rows.weight)
        return fit.rss > _rounding(rows) and (is_streaky(evened) or has_stray(misfit))

    for view in (even, survey) * _PAIRS_OF_RESTARTS:
        if not misses(best):
            return best, Doubt.NONE
        other = yield from _rounds(projection, view, view.sample(_JUDGING_ROWS), _NOTHING)
        if np.isfinite(other.rss):
            other = yield from _follow(projection, other.candidate, rows)
        agree = abs(other.rss - best.rss) <= 0.1 * best.rss / len(rows.target)
        best = _better(best, other)
        if agree:
            return best, Doubt.MISFIT if rugged else Doubt.NONE
    return best, Doubt.RIVALS if misses(best) else Doubt.NONE


def _rounding(rows: Rows) -> float:
    """An RSS this small is an exact fit."""
    return 1e-26 * float(lengths(rows.target * rows.weight)) ** 2


def _misfit(projection: Projection, survey: Survey, best: Best) -> Array:
    state = projection.state(projection.centered(best.candidate[:, None]), survey.rows)
    misfit: Array = state.block[-1, 0]
    return misfit


def _pairs(features: list[tuple[str, ...]], dice: Dice) -> list[tuple[str, ...]]:
    """Some pairs of features. Two that cancel each other can only be moved together."""
    pairs = [one + other for one, other in combinations(features, 2)]
    return [pairs[index] for index in np.argsort(dice.uniform(len(pairs)))[:_MOST_PAIRS]]


def _patience(projection: Projection, survey: Survey, best: Best, misfit: Array) -> int:
    """How many rounds in a row must find nothing better before the search ends."""
    count = len(projection.nonlinear)
    if (count > 1 or projection.waves) and survey.is_faint(misfit):
        return _FAINT_PATIENCE + count // 4  # The noise has many minima as deep as this one.
    streaky = streakiness(misfit) > len(misfit) ** -0.5
    if best.arrivals >= 5 * count and len(projection.groups) == 1:
        return (streaky and count > 1) + (count > 2)  # There is no other feature to miss.
    easy = count <= 2 and best.arrivals >= 3 and not projection.waves
    return (0 if easy else 1 + count // 4) + (min(count, 3) if streaky else 0)


def _round(
    projection: Projection,
    survey: Survey,
    rows: Rows,
    kept: list[Mapping[str, float]],
    record: float,
) -> Work[Best]:
    """The winner among new guesses, shared out between the given sets of kept values."""
    effort = min(len(projection.nonlinear), 4)
    few = max(64, 10 * len(projection.problem.parameters))
    plans: list[tuple[Mapping[str, float], list[Node]]] = [(values, []) for values in kept]
    if kept == [{}] and projection.bumps:
        plans.append(({}, projection.bumps))
    guesses, runners = _GUESSES * effort // len(plans), _RUNNERS * effort // len(plans) + 1
    field = []
    for plan in plans:
        candidates = guess(projection, survey, guesses, *plan)
        scores = yield from score(projection, candidates, survey.sample(few))
        # The very best tend to crowd one valley, so later picks reach further down the ranks.
        ranks = np.arange(runners)
        ranks += ((ranks / runners) ** 3 * guesses / 6).astype(int)
        field.append(candidates[:, np.argsort(scores)[ranks]])
    ends, rss = yield from race(projection, np.hstack(field), survey.sample(2 * few), 12, 1e-4)
    arrivals, ends = int((rss <= rss.min() * 1.001).sum()), _leaders(ends, rss, 5)
    if len(survey.rows.target) > _MIDDLING_ROWS:
        ends, rss = yield from race(projection, ends, survey.sample(_MIDDLING_ROWS), 50, 1e-8)
        ends = _leaders(ends, rss, 2)
    ends, rss = yield from race(projection, ends, rows, 50, 1e-8, record, first_damping=1e-3)
    return Best(ends[:, rss.argmin()], float(rss.min()), arrivals)


def _leaders(candidates: Array, rss: Array, most: int) -> Array:
    """The best few candidates, counting those with the same RSS as one."""
    order = np.argsort(rss)
    distinct = np.append(True, rss[order[1:]] > rss[order[:-1]] * 1.0001)
    return candidates[:, order[distinct][:most]]
