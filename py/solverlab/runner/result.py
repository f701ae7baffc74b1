"""A finished run, as pages and programs see it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from solverlab.floats import Array
from solverlab.methods.base import Method, Moment
from solverlab.outcomes import Outcome, Remedy, Verdict
from solverlab.runner.trace import Trace
from solverlab.work import Work, finish


class Judge(Protocol):
    """What the loop asks about one kind of problem. A judge serves a single run."""

    @property
    def names(self) -> Sequence[str]:
        """The variables."""

    def values(self, points: Array) -> Array:
        """The value to report at each row of `points`."""

    def halt(self, points: Array, values: Array) -> int | None:
        """Given the run so far, the step at which it should end, or None to go on."""

    def verdict(self, trace: Trace) -> Verdict:
        """How the run ended, and why. This is on the path from a slider to its figure."""

    def remedy(self, trace: Trace, verdict: Verdict) -> Work[Remedy | None]:
        """A change of settings that has been tried and helps."""


class Row(NamedTuple):
    """One step of a run: where it was, and the value there."""

    at: dict[str, float]
    value: float


class Run:
    """The steps that a method took, and the verdict on them.

    `diagnosis` is the verdict without a remedy. Finding one takes trial runs, so it is left to
    `advise`, or to the first use of `verdict`.
    """

    def __init__(
        self, trace: Trace, judge: Judge, method: Method | None, settings: Mapping[str, Any]
    ) -> None:
        self.trace, self.judge, self.method, self.settings = trace, judge, method, settings
        self.names = tuple(judge.names)
        self.points, self.values = trace.points, trace.values
        self.evaluations, self.records = trace.evaluations, trace.records
        self._advised: Verdict | None = None

    @cached_property
    def diagnosis(self) -> Verdict:
        """The outcome and its cause."""
        with np.errstate(all="ignore"):
            return self.judge.verdict(self.trace)

    def advise(self) -> Work[Verdict]:
        """The diagnosis, with a remedy if one is found to help."""
        if self._advised is None:
            verdict = self.diagnosis
            if verdict.remedy is None and verdict.outcome is not Outcome.CONVERGED:
                remedy = yield from self.judge.remedy(self.trace, verdict)
                verdict = verdict._replace(remedy=remedy)
            self._advised = verdict
        return self._advised

    @property
    def verdict(self) -> Verdict:
        """The outcome, its cause, and a remedy where there is one."""
        return finish(self.advise())

    @property
    def outcome(self) -> Outcome:
        """How the run ended."""
        return self.diagnosis.outcome

    @cached_property
    def steps(self) -> list[Row]:
        """Every step. Step 0 is the start."""
        return [self.row(number) for number in range(len(self.points))]

    def row(self, number: int) -> Row:
        """One step, without the cost of listing them all."""
        at = dict(zip(self.names, self.points[number].tolist(), strict=True))
        return Row(at, float(self.values[number]))

    @property
    def at(self) -> dict[str, float]:
        """Where the run ended."""
        return self.row(-1).at

    @property
    def value(self) -> float:
        """The value where the run ended."""
        return self.row(-1).value

    def moment(self, number: int) -> Moment:
        """A step in its setting, for a method's `explain` and `arrows`."""
        step = self.records[number]
        after = self.records[number + 1] if number < self.trace.moves else None
        return Moment(number, step, after, self.settings, self.names)

    def __repr__(self) -> str:
        return f"<Run: {self.diagnosis.sentence}>"
