"""What surrounds a reader's code while it runs: a clock, and somewhere to print."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from types import CodeType

from solverlab.own_code.orders import MOST_PRINTED

PATIENCE_SECONDS = 5.0
_TOOL = 4  # One of the numbers that sys.monitoring leaves free.


class Stuck(BaseException):
    """The code has gone too long without a result. `except Exception` must not catch this."""


class Console(io.TextIOBase):
    """Keeps the first of what is printed, and counts the rest."""

    def __init__(self) -> None:
        self.text = ""
        self.length = 0

    def write(self, text: str) -> int:
        if self.length < MOST_PRINTED:
            self.text += text[: MOST_PRINTED - self.length]
        self.length += len(text)
        return len(text)


class Watch:
    """Interrupts a loop or a recursion in the code that it follows, at the reader's own line.

    It cannot see into a library's call. For that, the page ends the whole interpreter.
    """

    def __init__(self) -> None:
        self.console = Console()
        self._deadline = 0.0

    def renew(self) -> None:
        """The code has given a result, so it gets its full time for the next."""
        self._deadline = perf_counter() + PATIENCE_SECONDS

    def follow(self, code: CodeType) -> None:
        """Look at the clock at each call and each turn of a loop in this code."""
        if sys.version_info >= (3, 12):
            monitoring = sys.monitoring
            if monitoring.get_tool(_TOOL) is None:
                monitoring.use_tool_id(_TOOL, "solverlab")
            events = monitoring.events.JUMP | monitoring.events.PY_START
            monitoring.set_local_events(_TOOL, code, events)
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                self.follow(inner)

    @contextmanager
    def running(self) -> Iterator[None]:
        """One slice of work. Other orders, each with a watch of its own, run in between."""
        if sys.version_info >= (3, 12):
            for event in (sys.monitoring.events.JUMP, sys.monitoring.events.PY_START):
                sys.monitoring.register_callback(_TOOL, event, self._check)
        streams = sys.stdin, sys.stdout, sys.stderr
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self.console, self.console
        self.renew()
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams

    def _check(self, *_: object) -> None:
        if perf_counter() > self._deadline:
            raise Stuck
