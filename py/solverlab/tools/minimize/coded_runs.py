"""Runs on a function written in Python. To judge one takes its values, so the sandbox does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from solverlab.answers.minimize.result import Kind
from solverlab.errors import InputError
from solverlab.floats import Array
from solverlab.methods.base import Method
from solverlab.methods.minimizers import ONE_VARIABLE_ONLY
from solverlab.outcomes import Outcome, Remedy, Verdict
from solverlab.own_code.orders import FUNCTION, METHOD
from solverlab.runner.result import Run
from solverlab.runner.trace import Ending, Records, Trace
from solverlab.tools.minimize import own
from solverlab.tools.minimize.problem import Problem
from solverlab.tools.own.entry import OwnEntry
from solverlab.tools.own.errands import Report, order, words
from solverlab.tools.own.steps import Reported, explain
from solverlab.tools.page import Page
from solverlab.tools.race import OWN, Entrant, Race
from solverlab.tools.start import Point
from solverlab.work import Work


class _Witness(NamedTuple):
    """Stands in for the judge of a run that has been judged already."""

    names: Sequence[str]
    heights: Array
    said: Verdict

    def values(self, points: Array) -> Array:
        return self.heights[: len(points)]

    def halt(self, points: Array, values: Array) -> None: ...

    def verdict(self, trace: Trace) -> Verdict:  # noqa: ARG002
        return self.said

    def remedy(self, trace: Trace, verdict: Verdict) -> Work[Remedy | None]:  # noqa: ARG002
        yield None
        return None


class ReportedRun(Run):
    """A run as the sandbox tells it, with what the code printed and its held-out score."""

    def __init__(
        self, report: Report, method: Method, settings: Mapping[str, Any], names: Sequence[str]
    ) -> None:
        reported = Reported(report.checked(), len(names))
        with report.reading() as data:
            heights = np.array(data["heights"], dtype=float).reshape(len(reported.points))
            said = Verdict(Outcome(data["outcome"]), words(data["sentence"]))
            ending = Ending[data["ending"]]
            self.held_out = float(data["held_out"]) if "held_out" in data else None
            if not len(heights):
                raise ValueError(heights)
        records = Records(reported.replay)
        records.keep(reported.steps)
        records.points = reported.points
        trace = Trace(reported.points, heights, reported.costs.astype(np.int64), records, ending)
        if not reported.has_every_part:
            method = replace(method, explain=explain, arrows=None)
        super().__init__(trace, _Witness(names, heights, said), method, settings)
        self.printed = report.printed()


class Best(NamedTuple):
    """The best end of any run, and whose it is."""

    at: Point
    value: float
    label: str


class Polished(NamedTuple):
    """What the local search says, from the best point."""

    kind: Kind
    sentence: str


def run_built_in(
    method: Method, settings: Mapping[str, Any], page: Page, problem: Problem, start: Point
) -> Work[Run]:
    """A built-in method's run on the reader's function."""
    if method.name in ONE_VARIABLE_ONLY and len(start) > 1:
        raise InputError(f"{method.label} works on one variable only.", key="method")
    yield None
    report = order(page, method.name, [FUNCTION], _race(method, settings, problem, start))
    inputs = report, method, settings, problem.names
    return page.memory.recall(ReportedRun, *inputs, slot=method.name)


def _run_own(
    entry: OwnEntry, entrant: Entrant, page: Page, problem: Problem, start: Point
) -> Work[Run]:
    yield None
    details = _race(entry.method, entrant.settings, problem, start) | entry.details(entrant)
    report = order(page, OWN, [METHOD, FUNCTION], details)
    inputs = report, entry.method, entrant.settings, problem.names
    run = page.memory.recall(ReportedRun, *inputs, slot=OWN)
    entry.printed = run.printed
    return run


def _race(
    method: Method, settings: Mapping[str, Any], problem: Problem, start: Point
) -> dict[str, Any]:
    details = {"task": "race", "method": method.name, "settings": settings, "start": start}
    return details | own.posed(problem)


def best_of(problem: Problem, race: Race) -> Best | None:
    """The best point at which a run ended, of those that have a value."""
    ends = [
        Best(tuple(each.run.at.values()), each.run.value, each.method.label)
        for each in race.entrants
        if np.isfinite(each.run.value) and each.run.outcome is not Outcome.DIVERGED
    ]
    return min(ends, key=lambda end: problem.sign * end.value, default=None)


def polish(page: Page, problem: Problem, start: Point) -> Polished:
    """The checked minimum downhill from a point."""
    details = {"task": "answer", "start": start, **own.posed(problem)}
    with order(page, "answer", [FUNCTION], details).checked().reading() as data:
        return Polished(Kind(data["kind"]), words(data["sentence"]))


ARENA = own.ARENA._replace(run=_run_own)
