"""The record of a run, before it is judged."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from solverlab.floats import Array
from solverlab.methods.base import Step

Counts: TypeAlias = NDArray[np.int64]
# A step, or one entry for each variable: its value, or its own step.
Taken: TypeAlias = Step | tuple[Any, ...]

_KEPT_BYTES = 16_000_000
_STEP_BYTES = 300
_ARRAY_BYTES = 120
_ROOM_FOR_FLOATS = 4000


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
    """The steps as they were yielded. One stretch is kept, and any other is replayed."""

    def __init__(self, replay: Callable[[], Iterator[Taken]] | None) -> None:
        self._replay = replay
        self._rest: Iterator[Taken] | None = None
        self._kept: list[Taken] = []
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
            room = self._room or _ROOM_FOR_FLOATS
            if self._rest is None or not 0 <= number - self._first < room:
                self._first, self._kept = max(0, number - room // 2), []
                self._rest = islice(self._replay(), self._first, None)
            with np.errstate(all="ignore"):
                self._kept += islice(self._rest, number + 1 - self._first - len(self._kept))
        return _joined(self._kept[number - self._first])


def _joined(step: Taken) -> Step:
    """The step with arrays in it, if it was taken variable by variable."""
    if isinstance(step, Step):
        return step
    parts = {name: np.array([each.parts[name] for each in step]) for name in step[0].parts}
    return Step(np.array([each.point for each in step]), None, **parts)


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
