"""Runs a method on an equation, and judges where it ended against the true roots."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from solverlab.answers.solve import find_roots
from solverlab.errors import InputError
from solverlab.floats import Array
from solverlab.formula.unknown import pose, read_interval
from solverlab.methods.base import Method, choose
from solverlab.methods.equations import METHODS
from solverlab.notation import count, short
from solverlab.outcomes import Outcome, Remedy, Verdict
from solverlab.runner.equations.case import Case
from solverlab.runner.equations.causes import explain_failure
from solverlab.runner.equations.patterns import Order, cycle, measure_order
from solverlab.runner.equations.problem import ROOTS_TO_JUDGE_BY, EquationProblem
from solverlab.runner.equations.remedies import suggestions
from solverlab.runner.loop import LIMITS, run_method
from solverlab.runner.result import Run
from solverlab.runner.trace import Ending, Trace
from solverlab.settings import Number, Switch
from solverlab.work import Work, finish

START = Number("start", "Start", 0, slider=(-10, 10))
SWAP = Switch("swap", "Swap the sides", False)

# Distances from the root, as shares of the scale: see `EquationJudge.scale`.
_ARRIVED = 1e-12  # There is no point in going on.
_CONVERGED = 1e-6
_CLOSE = 1e-2  # Enough for a run that was told to stop early, if it is as close as it promised.
_ROUGHLY = 0.05  # The same for split search, whose promise is a distance and not a share.
_LAST_PLACES = 2  # As many floats from the root count as on it, whatever the scale.
_REPEATS = 1e-8  # A cycle this exact will not turn out to be a slow approach.
_SHORT_RUN = 20  # A run this short is a table that someone asked for, so it is never cut.
_HOPPERS = {"brute-force", "jump-back", "split-search"}  # They may land on a root and go on.


class EquationJudge:
    """Decides when a run on an equation should end, and what to say of it."""

    def __init__(
        self, problem: EquationProblem, method: Method | None, settings: Mapping[str, Any]
    ) -> None:
        self.problem, self.method, self.settings = problem, method, settings
        self.name = method.name if method else ""
        self.names = (problem.posed.unknown,)

    def values(self, points: Array) -> Array:
        return np.array([self.problem.error_at(m) for m in points[:, 0].tolist()])

    def scale(self, root: float, guesses: Array) -> float:
        """What distances are measured against: the root's size, or the run's reach if that is less.

        So a millionth of a Unix time, which is half an hour, does not pass for close.
        """
        reach = float(np.abs(guesses - root).max())
        if self.method and self.method.searches:  # Its best guess may be close from the start.
            reach = max(reach, *(abs(end - root) for end in self.problem.between or (0,)))
        return min(abs(root) or 1.0, reach) or math.ulp(root)

    def halt(self, points: Array, values: Array) -> int | None:
        """Stop on arrival, and once a cycle or a flight is plain to see."""
        guesses = points[:, 0]
        if self.settings.get("steps", np.inf) <= _SHORT_RUN:
            return None
        if self.name not in _HOPPERS:
            root = self.problem.nearest_root(float(guesses[-1]))
            if root is not None:
                off = np.abs(guesses - root) / self.scale(root, guesses)
                near = (off <= _ARRIVED) | ((values == 0) & (off <= _CLOSE))
                near |= np.abs(guesses - root) <= _LAST_PLACES * math.ulp(root)
                if near[-1] or (near.any() and off[-1] <= _CONVERGED):
                    return int(near.argmax())
        home = max(abs(guesses[0]), abs(self.problem.known_root(float(guesses[0])) or 0), 1)
        if abs(guesses[-1]) > 1e15 * home and abs(values[-1]) > 0:
            return int((np.abs(guesses) > 1e15 * home).argmax())
        if len(guesses) > _SHORT_RUN and cycle(guesses, _REPEATS):
            ends = range(_SHORT_RUN, len(guesses), max(len(guesses) // 8, 4))
            return next(
                (end for end in ends if cycle(guesses[: end + 1], _REPEATS)), len(guesses) - 1
            )
        return None

    def case(self, trace: Trace) -> Case:
        guesses = trace.points[:, 0]
        if (loop := cycle(guesses)) and self.name == "jump-back":  # It dithers around any root.
            self.problem.search(min(loop), max(loop))
        if self.name == "brute-force":  # It may pass roots beyond those that were searched for.
            signs = np.sign(trace.values)
            for step in np.flatnonzero(signs[:-1] * signs[1:] < 0)[:2].tolist():
                self.problem.search(*sorted(guesses[step : step + 2].tolist()))
        dithers = loop and self.name == "jump-back"  # Around one root, with others maybe as near.
        root = self.problem.nearest_root(float(np.mean(loop) if dithers else guesses[-1]))
        if root is not None and loop and np.ptp(loop) <= _CONVERGED * self.scale(root, guesses):
            loop = []
        return Case(self.problem, self.name, self.settings, trace, root, loop)

    def verdict(self, trace: Trace) -> Verdict:
        if not len(trace.points):
            return Verdict(Outcome.UNDEFINED, "There was no first step.")
        case = self.case(trace)
        if case.root is None or case.loop or not self._has_converged(case, case.root):
            return explain_failure(case)
        off = abs(case.end - case.root)
        if not off and not trace.moves:
            return Verdict(Outcome.CONVERGED, f"{case.at(case.end)} is a root already.")
        closeness = f"off by {short(off, 2)}" if off else "right to the last digit"
        if not off and short(case.root) == short(case.root, None):
            closeness = "exactly"
        steps = count(trace.moves, "step")
        return Verdict(
            Outcome.CONVERGED, f"Converged in {steps} to {case.at(case.end)}, {closeness}."
        )

    def _has_converged(self, case: Case, root: float) -> bool:
        if np.isnan(case.trace.values[-1]):
            return False
        off, scale = abs(case.end - root), self.scale(root, case.guesses)
        if self.name == "jump-back" and self.settings["step"] > _CONVERGED * scale:
            return False
        # Far from zero, every point is relatively close to a root of sin x. So there must be gain.
        sizes = np.abs(case.trace.values)
        gained = (
            off <= _CLOSE * np.abs(case.guesses - root).max() and sizes[-1] <= 0.1 * sizes.max()
        )
        if off <= max((_CONVERGED if gained else _ARRIVED) * scale, _LAST_PLACES * math.ulp(root)):
            return True
        if case.trace.ending is Ending.RETURNED and self.name == "split-search":
            return bool(off <= min(2 * self.settings["smallest-step"], _ROUGHLY * scale))
        if off > _CLOSE * max(scale, min(abs(case.start - root), 10 * scale)):
            return False
        if case.trace.ending is Ending.RULE:
            return bool(gained and off <= 0.1 * _CLOSE * scale)
        if case.trace.ending is Ending.RETURNED and self.name == "brute-force":
            return True
        return self.problem.is_lost_in_rounding(case.end)  # As around a multiple root.

    def order(self, trace: Trace) -> Order | None:
        """The order of convergence that the run shows, if it shows one."""
        if not trace.moves or (self.method and self.method.searches):
            return None
        guesses = trace.points[:, 0]
        root = self.problem.known_root(float(guesses[-1]))
        if root is None or abs(guesses[-1] - root) > _CLOSE * self.scale(root, guesses):
            return None
        distances = np.abs(guesses - root)
        if self.name == "bisection":  # Its midpoints hop about, but its bracket shrinks steadily.
            distances = np.array([np.ptp(step.parts["bracket"]) for step in trace.records[-12:]])
        elif self.name in _HOPPERS:
            return None
        return measure_order(distances, 4e-15 * abs(root))

    def remedy(self, trace: Trace, verdict: Verdict) -> Work[Remedy | None]:
        if self.method is None or not len(trace.points):
            return None
        case, problem = self.case(trace), self.problem
        if case.root is None and problem.between is not None:  # A root may lie outside it.
            wider = yield from problem.solution_beyond()
            problem = EquationProblem(problem.posed, wider, problem.between, problem.swap)
        for remedy in suggestions(case._replace(problem=problem), verdict.outcome):
            yield None
            with suppress(InputError):  # A suggestion may lie outside a setting's limits.
                if (yield from self._helps(self.method, problem, remedy)):
                    return remedy
        return None

    def _helps(self, method: Method, old: EquationProblem, remedy: Remedy) -> Work[bool]:
        changes = dict(remedy.changes)
        swap, between = SWAP.read(changes.pop("swap", old.swap)), changes.pop("between", None)
        interval = read_interval(between.split(",")) if between else old.between
        problem = EquationProblem(old.posed, old.solution, interval, swap)
        run = yield from attempt(method, problem, {**self.settings, **changes})
        if self.name == "jump-back":  # It never converges: dithering around a root is its best.
            loop, root = cycle(run.points[:, 0]), problem.known_root(float(run.points[-1, 0]))
            return root is not None and len(loop) == 2 and abs(root - np.mean(loop)) <= np.ptp(loop)
        starts_on_root = "start" in changes and not run.trace.moves
        return run.outcome is Outcome.CONVERGED and not starts_on_root


def attempt(method: Method, problem: EquationProblem, given: Mapping[str, object]) -> Work[Run]:
    """One method's run, with settings by link key: its own, `start`, and the loop's limits."""
    settings = method.read(given, (START, *LIMITS))
    offered = {"error": problem.error, "slope": problem.slope, "m": settings["start"]}
    if "low" in method.parameters:
        offered["low"], offered["high"] = problem.bracket(settings["start"])
    judge = EquationJudge(problem, method, settings)
    return (yield from run_method(method, offered, settings, judge, problem))


def run_equation(
    name: str,
    text: str,
    start: float | Mapping[str, float] | None = None,
    *,
    between: Sequence[float | str] | None = None,
    unknown: str | None = None,
    parameters: Mapping[str, float] | None = None,
    swap: bool = False,
    **settings: object,
) -> Run:
    """A method's run on a typed equation. `parameters` gives values to the other letters."""
    method = choose(METHODS, name)
    if isinstance(start, Mapping):
        if len(start) != 1:
            raise START.refuse("one unknown and its value", dict(start))
        ((unknown, start),) = start.items()
    posed = pose(text, unknown, {} if parameters is None else parameters)
    if isinstance(between, str):
        between = between.split(",")
    interval = None if between is None else read_interval(between)
    roots = finish(find_roots(posed.fixed_error(), posed.unknown, interval, ROOTS_TO_JUDGE_BY))
    problem = EquationProblem(posed, roots, interval, SWAP.read(swap))
    return finish(attempt(method, problem, {"start": 0 if start is None else start, **settings}))
