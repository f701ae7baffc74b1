"""Whether a fit is a true minimum, and which of its parameters the data determine."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from solverlab.answers.fit.adequacy import Doubt
from solverlab.answers.fit.estimate import Estimate, estimate
from solverlab.answers.fit.linear import lengths
from solverlab.answers.fit.models import measured_from
from solverlab.answers.fit.problem import Problem
from solverlab.answers.fit.structure import breaking, is_linear
from solverlab.floats import EPSILON
from solverlab.notation import count, listing
from solverlab.outcomes import Outcome
from solverlab.work import Work

# At a minimum the residuals are perpendicular to every way that the curve can move. This is the
# largest cosine allowed: the relative offset of Bates and Watts (1981).
_OFFSET = 1e-5


class Judgment(NamedTuple):
    """The outcome of a fit, with its reason and the parameters that are to blame."""

    outcome: Outcome
    sentence: str
    undetermined: tuple[str, ...] = ()
    needs_origin: bool = False  # Whether the fit works once x is measured from near the data.


def judging(problem: Problem, found: Estimate, seed: int) -> Work[Judgment]:
    """The judgment. If a fit has failed far from 0, it is tried nearby, to see if that is why."""
    judgment, origins = _judge(problem, found), problem.far_columns
    if judgment.outcome is Outcome.CONVERGED or not origins:
        return judgment
    pairs = zip(problem.columns, problem.rows.columns, strict=True)
    columns = tuple(column - origins.get(name, 0) for name, column in pairs)
    moved = replace(problem, rows=problem.rows._replace(columns=columns))
    retried = yield from estimate(moved, widely=True, seed=seed)
    no_better = lengths(retried.misfit) >= lengths(found.misfit)
    if no_better or _judge(moved, retried).outcome is not Outcome.CONVERGED:
        return judgment
    cause = (
        f"{listing(list(origins))} lies so far from 0 that the parameters outgrow floating point"
    )
    sentence = f"No fit: {cause}. {origin_advice(origins)}"
    return Judgment(Outcome.STALLED, sentence, problem.parameters, needs_origin=True)


def origin_advice(origins: Mapping[str, float]) -> str:
    """How to measure columns from near their data."""
    moves = [f"{measured_from(name, origin)} for {name}" for name, origin in origins.items()]
    return f"Write {listing(moves)}."


@np.errstate(all="ignore")
def _judge(problem: Problem, found: Estimate) -> Judgment:
    """Only a minimum that pins down every parameter has converged."""
    rows = len(found.misfit)
    if not np.isfinite([*found.values.values(), float(lengths(found.misfit))]).all():
        return _undefined(problem)
    flagged = zip(problem.parameters, found.solution.undetermined, strict=True)
    loose = tuple(
        p
        for p, tied in flagged
        if p not in found.at_bounds and (tied or _is_idle(problem, found, p))
    )
    if loose:
        if rows < len(problem.parameters):
            reason = f"{count(rows, 'point')} cannot fix {len(problem.parameters)} parameters"
        elif set(loose) <= set(breaking(problem.model, loose, "jump")):
            reason = "a jump fits as well anywhere between the same two points"
        elif len(loose) > 1:
            reason = "a change in one can be made up for by the rest"
        else:
            reason = "other values fit as well"
        sentence = f"The data cannot determine {listing(loose)}: {reason}."
        return Judgment(Outcome.STALLED, sentence, loose)
    if not found.exact and (giants := _giants(problem, found)):
        return _runaway(giants)
    if found.exact or _is_stationary(problem, found) or _is_at_kink(problem, found):
        return _minimum(found.doubt, count(rows, "point"))
    return _unfinished(problem, found)


def _minimum(doubt: Doubt, points: str) -> Judgment:
    """The verdict on a true minimum, which need not be the lowest."""
    if doubt is Doubt.RIVALS:
        sentence = (
            "This may not be the best fit: the model has many minima, and no second search found"
            " this one. Give starting values, or try a simpler model."
        )
        return Judgment(Outcome.STALLED, sentence)
    if doubt is Doubt.MISFIT:
        sentence = f"Best fit found to {points}. Starting values might lead to a better one."
        return Judgment(Outcome.CONVERGED, sentence)
    return Judgment(Outcome.CONVERGED, f"Best fit to {points}.")


def _undefined(problem: Problem) -> Judgment:
    sentence = "No fit: the model is undefined or overflows at some row, for all the values tried."
    if signed := [c for c, (low, high) in problem.ranges.items() if low <= 0 < high]:
        sentence += f" Try leaving out the rows where {listing(signed, 'or')} is 0 or below."
    return Judgment(Outcome.UNDEFINED, sentence, problem.parameters)


def _is_idle(problem: Problem, found: Estimate, p: str) -> bool:
    """Whether a parameter's effect has all but vanished, as a decay's rate does once it is huge.

    Its slope then says that only a vast change would move the curve, and that proves false.
    """
    if is_linear(problem.model, [p]):
        return False
    rows, values, place = problem.rows, found.values, problem.parameters.index(p)
    length = float(found.solution.lengths[place])
    nudge = 1e3 * _rounding(problem, found) / length
    if nudge < 1e-6 * abs(values[p]):
        return False
    change = lengths(problem.misfit(values | {p: values[p] + nudge}, rows) - found.misfit)
    return not 0.5 < change / (nudge * length or 1) < 2


def _rounding(problem: Problem, found: Estimate) -> float:
    sizes = np.abs([found.values[p] for p in problem.parameters])
    height = lengths(problem.rows.target * problem.rows.weight)
    return EPSILON * float(sizes @ found.solution.lengths + height)


def _is_stationary(problem: Problem, found: Estimate) -> bool:
    allowed = _OFFSET * lengths(found.misfit) + 8 * _rounding(problem, found)
    return bool(found.solution.explained <= allowed)


def _is_at_kink(problem: Problem, found: Estimate) -> bool:
    """Whether the RSS has a corner here, with no way down along any axis of the error ellipsoid."""
    if not breaking(problem.model, problem.parameters):
        return False
    least = lengths(found.misfit)
    here = np.array([found.values[p] for p in problem.parameters])
    moves = [*found.solution.root.high.T * least, found.solution.coefficients.high]
    for move in (share * move for move in moves for share in (1e-2, -1e-2, 1e-4, -1e-4)):
        trial = dict(zip(problem.parameters, here + move, strict=True))
        lower = lengths(problem.misfit(trial, problem.rows)) < least * (1 - 1e-7)
        if lower and not problem.outside_bounds(trial):
            return False
    return True


def _giants(problem: Problem, found: Estimate) -> tuple[str, ...]:
    """Parameters that grew, canceling each other, until only rounding stopped them."""
    sizes = np.abs([found.values[p] for p in problem.parameters])
    huge = sizes * found.solution.lengths > 1e3 * lengths(problem.rows.target * problem.rows.weight)
    blurred = _rounding(problem, found) * lengths(found.solution.root.high) > 0.01 * sizes
    return tuple(compress(problem.parameters, blurred)) if (huge & blurred).any() else ()


def _runaway(running: tuple[str, ...]) -> Judgment:
    reason = "the fit keeps improving toward a limit that the model cannot reach"
    sentence = f"The data cannot determine {listing(running)}: {reason}."
    return Judgment(Outcome.DIVERGED, sentence, running)


def _unfinished(problem: Problem, found: Estimate) -> Judgment:
    """The verdict on a fit that the slopes say could still be bettered."""
    steps = zip(problem.parameters, found.solution.coefficients.high, strict=True)
    sizes = {p: abs(value) for p, value in found.values.items()}
    running = tuple(p for p, step in steps if sizes[p] and not abs(step) <= 0.3 * sizes[p])
    if running:
        return _runaway(running)
    sentence = "The fit stopped short of a minimum, so these values are only the best found."
    return Judgment(Outcome.STALLED, sentence)
