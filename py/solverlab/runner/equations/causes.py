"""Why a run did not end at a root: what is particular to its method comes first."""

import math
from collections.abc import Callable

import numpy as np

from solverlab.methods.equations.brackets import straddle
from solverlab.notation import short
from solverlab.outcomes import Outcome, Verdict
from solverlab.runner.equations.case import ASSUME_RISING, Case, ran_away
from solverlab.runner.equations.general import general_cause, still_short
from solverlab.runner.trace import Ending


def explain_failure(case: Case) -> Verdict:
    """The verdict on a run that did not converge."""
    if not math.isfinite(case.trace.values[0]) and "bracket" not in case.trace.records[0].parts:
        fault = "has no value" if math.isnan(case.trace.values[0]) else "overflows"
        return Verdict(Outcome.UNDEFINED, f"The error {fault} at {case.at(case.start)}.")
    particular = _PARTICULAR.get(case.method)
    verdict = _wrong_way(case) or (particular and particular(case)) or general_cause(case)
    return (verdict.outcome is Outcome.DIVERGED and _on_its_way(case)) or verdict


def _on_its_way(case: Case) -> Verdict | None:
    """A simple method that leaves one root behind, or the interval, may be walking to another."""
    if case.method not in ASSUME_RISING or case.trace.ending is not Ending.BUDGET:
        return None
    problem, direction = case.problem, -float(np.sign(case.trace.values[-1]))
    if not (np.diff(case.guesses) * direction > 0).all():
        return None
    if problem.root_ahead(case.end, direction) is None:
        problem.search_beyond()
    root = problem.root_ahead(case.end, direction)
    if root is None or not problem.is_smooth(min(case.end, root), max(case.end, root)):
        return None
    return still_short(case, root)


def _wrong_way(case: Case) -> Verdict | None:
    """The simple methods go down when the error is positive, which is wrong if it falls."""
    root = case.problem.known_root(case.start)
    if case.method not in ASSUME_RISING or root is None or case.trace.moves < 1:
        return None
    first_move = float(case.guesses[1]) - case.start
    if case.problem.slope_at(root) < 0 and first_move * (root - case.start) <= 0:
        if case.loop or (root != case.root and not ran_away(case)):
            return None
        stopped = case.trace.ending in {Ending.RETURNED, Ending.RULE}
        return Verdict(
            Outcome.STALLED if stopped else Outcome.DIVERGED,
            f"Heads away from the root at {case.show(root)}: it assumes that the error rises with "
            f"{case.problem.posed.unknown}, but here the error falls.",
        )
    return None


def _brute_force(case: Case) -> Verdict | None:
    errors, step = case.trace.values, case.settings["step"]
    closest = int(np.nanargmin(np.abs(errors)))
    near = float(case.guesses[closest])
    missed, root = case.problem.nearest_root(near), case.goal()
    if missed is None or root is None or case.trace.ending is not Ending.BUDGET:
        return None
    if case.end == case.start:
        sentence = f"A step of {short(step)} goes nowhere from {case.at(case.start)}."
        return Verdict(Outcome.STALLED, sentence) if case.trace.moves else None
    if abs(near - missed) <= 1e-9 * abs(step):
        prediction = short(float(case.problem.predictions(np.array(near))), None)
        return Verdict(
            Outcome.DIVERGED,
            f"Missed by rounding: step {closest} predicts {prediction}, "
            "which fails the test for equality, so it walks on.",
        )
    needed = (root - case.start) / step
    if needed < 0:
        sentence = f"Walks away from the root at {case.show(root)}, which lies behind the start."
        return Verdict(Outcome.DIVERGED, sentence)
    if needed > case.trace.moves:
        steps = short(math.ceil(min(needed, 1e300)))
        sentence = f"The root at {case.show(root)} is {steps} steps from the start."
        return Verdict(Outcome.OUT_OF_STEPS, f"Out of steps after {case.trace.moves:,}. {sentence}")
    before, after = (case.show(case.start + step * n) for n in (int(needed), int(needed) + 1))
    sentence = f"Walked past the root at {case.show(root)}, stepping from {before} to {after}."
    return Verdict(Outcome.DIVERGED, sentence)


def _jump_back(case: Case) -> Verdict | None:
    if case.end == case.root and not case.loop:
        sentence = f"Ended on the root at {case.show(case.end)}, but its next step would leave it."
        return Verdict(Outcome.OUT_OF_STEPS, sentence)
    if len(case.loop) != 2:
        return None
    low, high = sorted(case.loop)
    mean, sentence = (low + high) / 2, f"Dithers between {case.show(low)} and {case.show(high)}"
    if case.root is None or abs(case.root - mean) > 0.51 * (high - low):
        return Verdict(Outcome.CYCLING, f"{sentence}, where the sign changes with no root.")
    off = short(round(abs(mean - case.root) / (high - low), 9) * (high - low), 3)
    return Verdict(
        Outcome.CYCLING,
        f"{sentence}, since its step never shrinks. "
        f"Their mean, {case.show(mean)}, is off by {off}.",
    )


def _split_search(case: Case) -> Verdict | None:
    if case.trace.ending is not Ending.RETURNED or case.root is None:
        return None
    first, sentence = case.settings["step"], f"Stopped at {case.at(case.end)}"
    if case.root < case.start - first and case.trace.moves:
        return Verdict(
            Outcome.STALLED,
            f"{sentence}: its halving steps add up to less than the first step, {short(first)}, "
            f"so it cannot fall to the root at {case.show(case.root)}.",
        )
    smallest = short(case.settings["smallest-step"])
    return Verdict(
        Outcome.STALLED, f"{sentence}, as its step was down to {smallest}. {case.aside()}"
    )


def _proportional(case: Case) -> Verdict | None:
    rising = [root for root in case.problem.solution.roots if case.problem.slope_at(root) > 0]
    if not rising:
        return None
    goal = case.goal()
    root = min(rising, key=lambda root: (root != goal, abs(root - case.start)))
    gain = case.settings["rate"] * case.problem.slope_at(root)
    if gain < 2 or not case.guesses.min() <= root <= case.guesses.max():
        return None
    cause = (
        f"Each step overshoots: rate × slope is {short(gain, 3)} at the root, and must be under 2."
    )
    return general_cause(case._replace(root=root), cause)


def _newton(case: Case) -> Verdict | None:
    if case.trace.ending is not Ending.NO_STEP or ran_away(case):
        return None
    # At a corner the slope's formula may give 0, but the slope does not fade to 0 beside it.
    gap = 1e-9 * abs(case.end) or 1e-100
    here, near, far = (abs(case.problem.slope_at(case.end + n * gap)) for n in (0, 1, 100))
    if math.isnan(here) or (not here and near > 0.9 * far):
        sentence = (
            f"The error has no slope at {case.at(case.end)}, so there is no tangent to follow."
        )
        return Verdict(Outcome.UNDEFINED, f"{sentence} {case.aside()}")
    return _level_line(case, "tangent")


def _secant(case: Case) -> Verdict | None:
    if case.trace.ending is not Ending.NO_STEP or ran_away(case):
        return None
    second = case.start + case.settings["spacing"]
    if second == case.start:
        sentence = (
            f"A spacing of {short(case.settings['spacing'])} gives one point, and a line needs two."
        )
    elif math.isnan(case.problem.error_at(second)):
        sentence = f"The error has no value at the second point, {case.at(second)}."
    else:
        return _level_line(case, "secant")
    return Verdict(Outcome.UNDEFINED, f"{sentence} {case.aside()}")


def _level_line(case: Case, line: str) -> Verdict | None:
    if not isinstance(case.trace.error, ZeroDivisionError):
        return None
    if case.trace.moves and case.guesses[-2] == case.end:
        return Verdict(Outcome.STALLED, f"Stopped moving at {case.at(case.end)}. {case.aside()}")
    cause = f"the {line} is level there, so it never meets zero"
    if line == "tangent" and case.problem.is_sloping(case.end):
        cause = "the slope there is lost in rounding"
    sentence = f"Divides by zero at {case.at(case.end)}: {cause}. {case.aside()}"
    return Verdict(Outcome.UNDEFINED, sentence)


def _bracketing(case: Case) -> Verdict | None:
    error = case.problem.error_at
    low, high = sorted(case.trace.records[0].parts["bracket"])
    for end in (low, high):
        if math.isnan(error(end)):
            sentence = f"The error has no value at the bracket's end, {case.at(end)}."
            return Verdict(Outcome.UNDEFINED, f"{sentence} {case.aside()}")
    if not straddle(error(low), error(high)):
        sentence = f"The error has the same sign at {case.show(low)} and {case.show(high)}"
        return Verdict(Outcome.STALLED, f"{sentence}, so nothing is bracketed. {case.aside()}")
    a, b = sorted(case.trace.records[-1].parts["bracket"])
    if case.trace.ending is Ending.NO_VALUE:
        a, b = case.end - 1e-9 * (b - a), case.end + 1e-9 * (b - a)
    place = 0.0 if a <= 0 <= b else case.end
    gap = max(b - a, 1e-8 * abs(place))
    beside = error(place - gap), error(place + gap)
    if b - a <= 1e-6 * (high - low) and straddle(*beside) and not case.problem.is_smooth(a, b):
        # Closer in, the rise across a pole grows, and that across a hole shrinks.
        near, far = (
            abs(beside[1] - beside[0]),
            abs(error(place + 30 * gap) - error(place - 30 * gap)),
        )
        kind = "pole" if near > 1.5 * far else "hole" if 1.5 * near < far else "jump"
        return Verdict(
            Outcome.STALLED,
            f"Closed in on a {kind} at {case.at(place)}: the error changes sign there without "
            "passing through zero.",
        )
    if math.isinf(case.trace.values[-1]):
        sentence = f"The error overflows at {case.at(case.end)}, inside the bracket."
        return Verdict(Outcome.UNDEFINED, f"{sentence} {case.aside()}")
    return None


def _evolution(case: Case) -> Verdict | None:
    if case.root is None:
        return None
    population = case.trace.records[-1].parts["population"]
    off, (low, high) = abs(case.end - case.root), case.problem.bracket(case.settings["start"])
    gap = f"{short(off, 2)} from the root at {case.show(case.root)}"
    if not low <= case.root <= high:
        sentence = (
            f"The members stay between {case.show(low)} and {case.show(high)}. {case.aside()}"
        )
        return Verdict(Outcome.STALLED, sentence)
    if case.settings["slip"]:
        sentence = f"Still {gap}: F·a + (b − c) pulls challengers toward 0, so close ones are rare."
        return Verdict(Outcome.STALLED, sentence)
    spread = max(population) - min(population)
    if spread < 1e-3 * off:
        sentence = f"The population collapsed {gap}: with b − c at 0, no challenger is new."
        return Verdict(Outcome.STALLED, sentence)
    if case.trace.ending is Ending.BUDGET:
        return Verdict(
            Outcome.OUT_OF_STEPS, f"Out of steps after {case.trace.moves:,}: still {gap}."
        )
    return None


_PARTICULAR: dict[str, Callable[[Case], Verdict | None]] = {
    "brute-force": _brute_force,
    "jump-back": _jump_back,
    "split-search": _split_search,
    "proportional": _proportional,
    "newton": _newton,
    "secant": _secant,
    "bisection": _bracketing,
    "chandrupatla": _bracketing,
    "differential-evolution": _evolution,
}
