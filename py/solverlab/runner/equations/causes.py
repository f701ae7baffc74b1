"""Why a run did not end at a root: first what is particular to its method, then what any can do."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from solverlab.answers.solve.solution import digits_to_show
from solverlab.floats import Array
from solverlab.methods.equations.brackets import straddle
from solverlab.notation import count, listing, short
from solverlab.outcomes import Outcome, Verdict
from solverlab.runner.equations.patterns import is_closing, is_fleeing, is_swelling, is_swinging
from solverlab.runner.equations.problem import EquationProblem
from solverlab.runner.trace import Ending, Trace

ASSUME_RISING = {"jump-back", "split-search", "proportional"}


class Case(NamedTuple):
    """The evidence. `root` is the one nearest the run's end, and `loop` the values it repeats."""

    problem: EquationProblem
    method: str
    settings: Mapping[str, Any]
    trace: Trace
    root: float | None
    loop: list[float]

    @property
    def guesses(self) -> Array:
        return self.trace.points[:, 0]

    @property
    def start(self) -> float:
        return float(self.guesses[0])

    @property
    def end(self) -> float:
        return float(self.guesses[-1])

    def show(self, value: float) -> str:
        """A value of the unknown, with the digits to tell the start, the end and the root apart."""
        marks = [self.start, self.end, *self.loop, *([] if self.root is None else [self.root])]
        spread = max(marks) - min(marks)
        return short(value, digits_to_show(value, spread if spread > 1e-13 * abs(value) else 0))

    def at(self, value: float) -> str:
        return f"{self.problem.posed.unknown} = {self.show(value)}"

    def aside(self) -> str:
        """Where the answer really is."""
        solution, first = self.problem.solution, self.problem.known_root(self.start)
        if self.root is None or first is None:
            return solution.sentence if solution.proven else "No root is known."
        inside = solution.between.low <= self.end <= solution.between.high
        if solution.roots == [self.root] and (inside or self.problem.between is None):
            return f"The root is {self.show(self.root)}."
        if self.root in solution.roots and not inside:  # Others may lie nearer.
            return f"There is a root at {self.show(first)}."
        return f"The nearest root is {self.show(self.root)}."

    def goal(self) -> float | None:
        """The root that the run hovers around, or walks toward, or else that nearest its start."""
        root, later = self.root, self.guesses[self.trace.moves // 2 :]
        if self.method == "brute-force":
            if (ahead := self.problem.root_ahead(self.start, self.settings["step"])) is not None:
                return ahead
        elif root is not None and later.min() <= root <= later.max() and not _ran_away(self):
            return root
        return self.problem.known_root(self.start)


def explain_failure(case: Case) -> Verdict:
    """The verdict on a run that did not converge."""
    if not math.isfinite(case.trace.values[0]) and "bracket" not in case.trace.records[0].parts:
        fault = "has no value" if math.isnan(case.trace.values[0]) else "overflows"
        return Verdict(Outcome.UNDEFINED, f"The error {fault} at {case.at(case.start)}.")
    particular = _PARTICULAR.get(case.method)
    verdict = _wrong_way(case) or (particular and particular(case)) or _general(case)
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
    return _still_short(case, root)


def _still_short(case: Case, root: float) -> Verdict:
    gap = f"{short(abs(case.end - root), 2)} from the root at {case.show(root)}"
    return Verdict(Outcome.OUT_OF_STEPS, f"Out of steps after {case.trace.moves:,}: still {gap}.")


def _general(case: Case, cause: str = "") -> Verdict:
    trace, where, aside = case.trace, case.at(case.end), cause or case.aside()
    steps = count(trace.moves, "step")
    if case.loop:
        return Verdict(Outcome.CYCLING, f"Cycles {_describe_loop(case.loop)}. {aside}")
    if _ran_away(case):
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
        return _still_short(case, case.root)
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


def _ran_away(case: Case) -> bool:
    home = case.start if case.root is None else case.root
    distance, at_first = abs(case.end - home), abs(case.start - home)
    if math.isinf(case.trace.values[-1]) or distance > 1e9 * max(at_first, abs(home), 1.0):
        return True
    if case.trace.ending is Ending.RETURNED or not is_fleeing(case.guesses, home):
        return False
    return distance > 3 * max(at_first, 4 * abs(float(case.guesses[1]) - case.start))


def _wrong_way(case: Case) -> Verdict | None:
    """The simple methods go down when the error is positive, which is wrong if it falls."""
    root = case.problem.known_root(case.start)
    if case.method not in ASSUME_RISING or root is None or case.trace.moves < 1:
        return None
    first_move = float(case.guesses[1]) - case.start
    if case.problem.slope_at(root) < 0 and first_move * (root - case.start) <= 0:
        if case.loop or (root != case.root and not _ran_away(case)):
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
    return _general(case._replace(root=root), cause)


def _newton(case: Case) -> Verdict | None:
    if case.trace.ending is not Ending.NO_STEP or _ran_away(case):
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
    if case.trace.ending is not Ending.NO_STEP or _ran_away(case):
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
    return Verdict(
        Outcome.UNDEFINED,
        f"Divides by zero at {case.at(case.end)}: the {line} is level there, so it never meets "
        f"zero. {case.aside()}",
    )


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
