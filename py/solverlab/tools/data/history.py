"""Undo and redo. The data are all in the link, so a step back is a change of its keys."""

from typing import NamedTuple

Keys = dict[str, str | None]

_MOST_STEPS = 200


class _State(NamedTuple):
    data: Keys
    beside: Keys


class History:
    """The states that the data have been in, and which of them is showing."""

    def __init__(self) -> None:
        self._states: list[_State] = []
        self._place = -1
        self._action: str | None = None

    def record(self, data: Keys, beside: Keys, action: str | None, *, is_new: bool) -> None:
        """Note this request's state. Changes in a row with one `action`, as a drag, are one step.

        The keys `beside` the data, such as the choice of columns, come back with them, but a change
        to those alone is no step. A table that `is_new` is a step even if it was here before.
        """
        for offset in (0,) if is_new else (0, -1, 1):
            if self._holds(offset, data):
                self._place += offset
                self._states[self._place] = _State(data, beside)
                self._action = None if offset else self._action
                return
        joins = action is not None and action == self._action
        earlier = self._states[: self._place + (not joins)]
        self._states = [*earlier, _State(data, beside)][-_MOST_STEPS:]
        self._place, self._action = len(self._states) - 1, action

    def end_action(self) -> None:
        """Make the next change a step of its own."""
        self._action = None

    def step(self, direction: int) -> Keys | None:
        """The changes that go one step back (-1) or forward (1), if there is such a step."""
        if not 0 <= self._place + direction < len(self._states):
            return None
        here, there = self._states[self._place], self._states[self._place + direction]
        changes = {key: text for key, text in there.data.items() if text != here.data.get(key)}
        return changes if changes.keys() == {"edits"} else changes | there.beside

    def _holds(self, offset: int, data: Keys) -> bool:
        place = self._place + offset
        return 0 <= place < len(self._states) and self._states[place].data == data
