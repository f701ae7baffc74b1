"""The ways in which any method can fail to reach a root."""

import math

import numpy as np

from solverlab.answers.solve.solution import digits_to_show
from solverlab.notation import count, listing, short
from solverlab.outcomes import Outcome, Verdict
from solverlab.runner.equations.case import Case, ran_away
from solverlab.runner.equations.patterns import is_closing, is_swelling, is_swinging
from solverlab.runner.trace import Ending


def still_short(case: Case, root: float) -> Verdict:
    gap = f"{short(abs(case.end - root), 2)} from the root at {case.show(root)}"
    return Verdict(Outcome.OUT_OF_STEPS, f"Out of steps after {case.trace.moves:,}: still {gap}.")


def general_cause(case: Case, cause: str = "") -> Verdict:
    trace, where, aside = case.trace, case.at(case.end), cause or case.aside()
    steps = count(trace.moves, "step")
    if case.loop:
        return Verdict(Outcome.CYCLING, f"Cycles {_describe_loop(case.loop)}. {aside}")
    if ran_away(case):
        there = ", where the error overflows" * math.isinf(trace.values[-1])
        return Verdict(Outcome.DIVERGED, f"Ran away, to {where} in {steps}{there}. {aside}")
    if trace.ending is Ending.NO_VALUE:
        sentence = f"Step {trace.moves} landed on {where}, where the error has no value."
        return Verdict(Outcome.UNDEFINED, f"{sentence} {aside}")
    if trace.ending is Ending.NO_STEP:
        return Verdict(Outcome.UNDEFINED, f"No step can be computed from {where}. {aside}")
    if trace.ending is Ending.DEADLINE:
        return Verdict(Outcome.OUT_OF_TIME, f"Out of time after {steps}, at {where}. {aside}")
    if trace.ending is not Ending.BUDGET:
        why = "The stop rule fired" if trace.ending is Ending.RULE else "Stopped"
        error = f"is {short(trace.values[-1], 3)}" if trace.values[-1] else "rounds to 0"
        sentence = f"{why} after {steps} at {where}, where the error {error}."
        return Verdict(Outcome.STALLED, f"{sentence} {aside}")
    if case.root is not None and not cause and is_closing(case.guesses, case.root):
        return still_short(case, case.root)
    if case.root is not None and is_swelling(case.guesses, case.root):
        return Verdict(Outcome.DIVERGED, f"Swings ever wider, to {where} in {steps}. {aside}")
    later = case.guesses[trace.moves // 2 :]
    moves = np.sign(np.diff(later))
    turns = np.count_nonzero(np.diff(moves[moves != 0]))
    if trace.moves >= 20 and turns > len(later) / 8:
        digits = max(3, digits_to_show(case.end, float(np.ptp(later))) - 3)
        span = f"between {short(later.min(), digits)} and {short(later.max(), digits)}"
        if is_swinging(later):
            return Verdict(Outcome.CYCLING, f"Swings back and forth {span}. {aside}")
        return Verdict(Outcome.CYCLING, f"Never settles: it wanders {span} with no repeat. {aside}")
    return Verdict(Outcome.OUT_OF_STEPS, f"Out of steps after {trace.moves:,}, at {where}. {aside}")


def _describe_loop(loop: list[float]) -> str:
    digits = 4 + math.ceil(math.log10(max(map(abs, loop)) / (max(loop) - min(loop))))
    values = [short(value, digits) for value in sorted(loop)]
    if len(loop) > 4:
        return f"through {len(loop)} values from {values[0]} to {values[-1]}"
    return f"{'between' if len(loop) == 2 else 'through'} {listing(values)}"
