"""How a run or a search ended, and what to tell the reader about it."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    """The kinds of ending. Only `CONVERGED` says that the result is right."""

    CONVERGED = "converged"
    STALLED = "stalled"
    CYCLING = "cycling"
    DIVERGED = "diverged"
    UNDEFINED = "undefined"
    OUT_OF_STEPS = "out-of-steps"
    OUT_OF_TIME = "out-of-time"


class Remedy(NamedTuple):
    """A one-click change of settings, by link key: `Remedy("Try 0.5", {"rate": "0.5"})`."""

    label: str
    changes: Mapping[str, str | None]  # None takes a key out of the link.


class Verdict(NamedTuple):
    """An outcome, a plain sentence that gives its cause, and a remedy where there is one."""

    outcome: Outcome
    sentence: str
    remedy: Remedy | None = None
