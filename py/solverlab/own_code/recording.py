"""Writing down a method's steps as plain numbers and text."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from solverlab.methods.base import Step
from solverlab.notation import count
from solverlab.own_code.orders import METHOD
from solverlab.own_code.program import MisuseError
from solverlab.own_code.watch import Watch
from solverlab.runner.loop import Meter

_MOST_COORDINATES = 1_000_000
_MOST_IN_PARTS = 500_000  # Later steps keep only their points.


class Recording:
    """A column for each thing that is known of a step. `printed` is how much had been by then."""

    def __init__(self, size: int, meter: Meter, watch: Watch) -> None:
        self.points: list[list[float]] = []
        self.values: list[float | None] = []
        self.evaluations: list[int] = []
        self.printed: list[int] = []
        self.parts: list[dict[str, Any]] = []
        self._size, self._meter, self._watch = size, meter, watch
        self._room = _MOST_IN_PARTS

    def take(self, steps: Iterator[Any]) -> Iterator[Step]:
        """The steps, copied as they pass, so that a method is free to change its arrays."""
        for given in steps:
            step = given if isinstance(given, Step) else Step(given)
            point = _numbers(step.point)
            if point is None or point.size != self._size:
                needed = f"A step must be {count(self._size, 'real number')}"
                raise _misuse(f"{needed}, not {step.point!r:.60}.", steps)
            if len(self.points) * self._size > _MOST_COORDINATES:
                raise _misuse("That is too many steps to hand to the page. Ask for fewer.", steps)
            self.points.append(point.astype(float).ravel().tolist())
            self.values.append(float(step.value) if isinstance(step.value, float) else None)
            self.evaluations.append(self._meter.evaluations)
            self.printed.append(self._watch.console.length)
            if self._room > 0:
                self.parts.append({name: self._plain(part) for name, part in step.parts.items()})
            self._watch.renew()
            yield Step(self.points[-1])

    def columns(self, rows: int | None = None) -> dict[str, Any]:
        """The record, or its first rows."""
        names = ("points", "values", "evaluations", "printed", "parts")
        return {name: getattr(self, name)[:rows] for name in names}

    def _plain(self, part: object) -> Any:
        numbers = _numbers(part)
        self._room -= 2 + (0 if numbers is None else numbers.size)
        if numbers is None or numbers.ndim > 2 or numbers.size > _MOST_IN_PARTS:
            return str(part)[:60]
        return numbers.tolist()


def _numbers(given: object) -> np.ndarray | None:
    try:
        numbers = np.asarray(given)
    except ValueError:  # Its rows differ in length.
        return None
    return numbers if numbers.dtype.kind in "iuf" else None


def _misuse(message: str, steps: Iterator[Any]) -> MisuseError:
    """The error, at the `yield` where the method now rests."""
    frame = getattr(steps, "gi_frame", None)
    return MisuseError(message, METHOD, frame and frame.f_lineno)
