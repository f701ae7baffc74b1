"""The one loop: it takes steps from any method, and owns the budget and the stop rules."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from time import perf_counter
from typing import Any, Protocol

import numpy as np

from solverlab.floats import Array
from solverlab.methods.base import Method, Step
from solverlab.runner.result import Judge, Run
from solverlab.runner.trace import Counts, Ending, Records, Taken, Trace
from solverlab.settings import Choice, Number
from solverlab.work import Work

MOST_STEPS = 100_000
STEPS = Number("steps", "Steps", 500, slider=(1, 10_000), limits=(0, MOST_STEPS), whole=True)
STOP = Choice(
    "stop",
    "Stop",
    "auto",
    {
        "auto": "On arrival",
        "value-change": "When the value barely changes",
        "step-size": "When the point barely moves",
        "never": "Never",
    },
)
TOLERANCE = Number("tolerance", "Tolerance", 1e-8, slider=(1e-14, 0.1), limits=(0, 1e300), log=True)
LIMITS = (STEPS, STOP, TOLERANCE)

DEADLINE_SECONDS = 30.0
_SLICE_SECONDS = 0.01
# Checks cost as much as dozens of steps, so they come in chunks. The sizes are fixed, which keeps
# a run the same on every machine.
_CHUNKS = (24, 104, 384)
_LATER_CHUNK = 1024


class Meter(Protocol):
    """Anything that counts its evaluations."""

    evaluations: int


class _Source:
    """Draws steps from a method, and notes what each cost and why they ran out."""

    def __init__(
        self, steps: Iterable[Taken], meter: Meter, records: Records, seconds: float
    ) -> None:
        self.steps, self.meter, self.seconds_left = iter(steps), meter, seconds
        self.records = records
        self.spent = 0
        self.stride = 4
        self.unbroken = 0.0
        self.ending: Ending | None = None
        self.error: Exception | None = None

    def fill(self, points: Array, costs: Counts, progress: float) -> Work[int]:
        """Fill rows with further steps and the evaluations spent by each. Returns how many."""
        filled = 0
        while filled < len(points) and self.ending is None:
            began = perf_counter()
            stride = min(self.stride, len(points) - filled)
            steps, spent = self._draw(stride)
            if steps:
                rows = slice(filled, filled + len(steps))
                if isinstance(steps[0], Step):
                    self.records.keep(steps)
                    steps = [step.point for step in steps]
                points[rows] = np.array(steps).reshape(len(steps), -1)
                costs[rows], filled = spent, rows.stop
            elapsed = perf_counter() - began
            self.stride = max(1, int(stride * _SLICE_SECONDS / max(elapsed, _SLICE_SECONDS / 16)))
            self.seconds_left -= elapsed
            self.unbroken += elapsed
            if self.seconds_left < 0:
                self.ending = self.ending or Ending.DEADLINE
            elif self.unbroken > _SLICE_SECONDS:
                self.unbroken = 0.0
                yield progress
        return filled

    def _draw(self, stride: int) -> tuple[list[Any], list[int]]:
        meter, steps, costs = self.meter, [], []
        others = meter.evaluations - self.spent  # The judge and other runs share the meter.
        try:
            with np.errstate(all="ignore"):
                for step in islice(self.steps, stride):
                    steps.append(step)
                    costs.append(meter.evaluations - others)
        except (ArithmeticError, np.linalg.LinAlgError) as error:
            self.ending, self.error = Ending.NO_STEP, error
        self.spent = meter.evaluations - others
        if len(steps) < stride:
            self.ending = self.ending or Ending.RETURNED
        return steps, costs


def run_method(
    method: Method,
    problem: Mapping[str, Any],
    settings: Mapping[str, Any],
    judge: Judge,
    meter: Meter,
    seconds: float = DEADLINE_SECONDS,
) -> Work[Run]:
    """Run a method on a problem, with settings from `method.read(given, LIMITS)`."""

    def begin() -> Iterator[Step]:
        return method.begin(problem, settings)

    trace = yield from follow(begin(), judge, meter, settings, replay=begin, seconds=seconds)
    return Run(trace, judge, method, settings)


def follow(
    steps: Iterable[Taken],
    judge: Judge,
    meter: Meter,
    limits: Mapping[str, Any],
    *,
    replay: Callable[[], Iterator[Taken]] | None = None,
    seconds: float = DEADLINE_SECONDS,
) -> Work[Trace]:
    """Record steps until something ends the run. The first step is the start.

    Steps may be bare points, if `replay` can give their parts when they are asked for.
    """
    rows = int(limits.get("steps", STEPS.default)) + 1
    points, values = np.empty((rows, len(judge.names))), np.empty(rows)
    evaluations = np.empty(rows, dtype=np.int64)
    records, sizes = Records(replay), iter(_CHUNKS)
    source = _Source(steps, meter, records, seconds)
    size, ending = 0, None
    while ending is None:
        fresh, chunk = size, slice(size, size + next(sizes, _LATER_CHUNK))
        size += yield from source.fill(points[chunk], evaluations[chunk], size / rows)
        if size > fresh:
            with np.errstate(all="ignore"):
                values[fresh:size] = judge.values(points[fresh:size])
                size, ending = _check(points[:size], values[:size], fresh, judge, limits)
        ending = ending or source.ending or (Ending.BUDGET if size == rows else None)
    if size < rows:  # Copies let go of the unused rows.
        points, values = points[:size].copy(), values[:size].copy()
    records.points = points
    error = source.error if ending is Ending.NO_STEP else None
    return Trace(points, values, evaluations[:size].copy(), records, ending, error)


def _check(
    points: Array, values: Array, fresh: int, judge: Judge, limits: Mapping[str, Any]
) -> tuple[int, Ending | None]:
    """How many rows to keep, and the first reason to end among the rows from `fresh` on."""
    size, ending = len(points), None
    sound = size
    if not np.isfinite(points[fresh:].sum() + values[fresh:].sum()):
        placed = np.all(np.isfinite(points[fresh:]), axis=1)
        for broken in np.flatnonzero(~(placed & np.isfinite(values[fresh:])))[:1].tolist():
            sound = fresh + broken
            kept = placed[broken] or sound == 0
            size, ending = (sound + 1, Ending.NO_VALUE) if kept else (sound, Ending.NO_STEP)
    rule = limits.get("stop", STOP.default)
    if rule == "auto" and sound:
        last = judge.halt(points[:sound], values[:sound])
        if last is not None:
            return last + 1, Ending.HALTED
    elif rule in {"value-change", "step-size"}:
        first = max(fresh - 1, 0)
        watched = values[:, None] if rule == "value-change" else points
        changes = np.linalg.norm(np.diff(watched[first:sound], axis=0), axis=1)
        fired = np.flatnonzero(changes < limits.get("tolerance", TOLERANCE.default))
        if len(fired):
            return first + int(fired[0]) + 2, Ending.RULE
    return size, ending
