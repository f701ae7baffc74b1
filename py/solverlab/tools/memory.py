"""Results kept from one request to the next, so that a drag computes only what it changes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, TypeVarTuple, cast

from solverlab.sameness import same
from solverlab.work import Work

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")


@dataclass
class _Entry:
    inputs: tuple[Any, ...]
    result: Any = None
    unfinished: Work[Any] | None = None


class Memory:
    """The last result of each function, or of each `slot` of it, with the inputs that gave it."""

    def __init__(self) -> None:
        self._entries: dict[tuple[object, str], _Entry] = {}
        self.notes: dict[str, Any] = {}

    def recall(self, compute: Callable[[*Inputs], T], *inputs: *Inputs, slot: str = "") -> T:
        """`compute(*inputs)`, called only if the inputs differ from last time."""
        entry = self._entry(compute, inputs, slot)
        if entry is None:
            entry = self._entries[compute, slot] = _Entry(inputs, compute(*inputs))
        return cast("T", entry.result)

    def work(
        self, start: Callable[[*Inputs], Work[T]], *inputs: *Inputs, slot: str = ""
    ) -> Work[T]:
        """Like `recall`, for slow work. Work that a newer request cut short goes on from there."""
        entry = self._entry(start, inputs, slot)
        if entry is None:
            entry = self._entries[start, slot] = _Entry(inputs, unfinished=start(*inputs))
        # Not `yield from`, which would close the work when this request is abandoned.
        while entry.unfinished is not None:
            try:
                progress = next(entry.unfinished)
            except StopIteration as end:
                entry.result, entry.unfinished = end.value, None
            except BaseException:
                self._entries.pop((start, slot), None)
                raise
            else:
                yield progress
        return cast("T", entry.result)

    def finished(
        self, start: Callable[[*Inputs], Work[T]], *inputs: *Inputs, slot: str = ""
    ) -> T | None:
        """The result of `work` for these inputs if it is known already, or else None."""
        entry = self._entry(start, inputs, slot)
        return None if entry is None else cast("T | None", entry.result)

    def _entry(self, function: object, inputs: tuple[Any, ...], slot: str) -> _Entry | None:
        entry = self._entries.get((function, slot))
        return entry if entry is not None and same(entry.inputs, inputs) else None
