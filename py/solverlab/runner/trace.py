"""The record of a run, before it is judged."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from typing import TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from solverlab.floats import Array
from solverlab.methods.base import Step
from solverlab.runner.pair import Pair

Counts: TypeAlias = NDArray[np.int64]

_KEPT_BYTES = 16_000_000
_STEP_BYTES = 300
_ARRAY_BYTES = 120


class Ending(Enum):
    """What ended a run. None of these says whether it converged."""

    BUDGET = auto()  # It took all its steps.
    DEADLINE = auto()
    RULE = auto()  # The reader's stop rule fired.
    RETURNED = auto()  # The method stopped by a rule of its own.
    HALTED = auto()  # The judge saw no reason to go on.
    NO_VALUE = auto()  # The last point's value is infinite or undefined.
    NO_STEP = auto()  # The next point is not finite, or computing it raised `Trace.error`.


class Records(Sequence[Step]):
    """The steps as they were yielded. A long run keeps one stretch, and replays for the others."""

    def __init__(self, replay: Callable[[], Iterator[Step]] | None) -> None:
        self._replay = replay
        self._kept: list[Step] = []
        self._first = 0
        self._room = 0
        self.points: Array = np.empty((0, 0))

    def keep(self, steps: list[Step]) -> None:
        """Hold on to as many of these next steps as there is room for."""
        if steps and not self._room:
            parts = (steps[0].point, *steps[0].parts.values())
            size = sum(getattr(part, "nbytes", 0) + _ARRAY_BYTES for part in parts)
            self._room = max(8, _KEPT_BYTES // (_STEP_BYTES + size))
        self._kept += steps[: self._room - len(self._kept)]

    def __len__(self) -> int:
        return len(self.points)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        numbers = range(len(self))
        if isinstance(index, slice):
            return [self[number] for number in numbers[index]]
        number = numbers[index]
        if not 0 <= number - self._first < len(self._kept):
            if self._replay is None:
                return Step(self.points[number])
            self._first = max(0, number - self._room // 2)
            end = min(self._first + self._room, len(self))
            with np.errstate(all="ignore"):
                self._kept = list(islice(self._replay(), self._first, end))
        return _with_arrays(self._kept[number - self._first])


def _with_arrays(step: Step) -> Step:
    """The step as its readers expect it, if it was taken on pairs for speed."""
    if not isinstance(step.point, Pair):
        return step
    parts = {k: np.array([v.x, v.y]) if isinstance(v, Pair) else v for k, v in step.parts.items()}
    return Step(np.array([step.point.x, step.point.y]), step.value, **parts)


@dataclass
class Trace:
    """Row i of each array describes step i. `evaluations` is cumulative."""

    points: Array
    values: Array
    evaluations: Counts
    records: Records
    ending: Ending
    error: Exception | None = None

    @property
    def moves(self) -> int:
        """How many steps were taken after the start."""
        return len(self.points) - 1
