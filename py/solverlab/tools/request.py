"""What the page asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Request:
    """The state of one view, and how it is shown. Only `tool` is needed."""

    tool: str
    params: dict[str, str] = field(default_factory=dict)  # The link's keys.
    id: str = ""  # Names the view: a lesson has several in one worker.
    widths: dict[str, int] = field(default_factory=lambda: {"main": 780, "side": 340})
    tallest: int = 560  # The most that a figure may measure, in CSS pixels.
    density: float = 1
    theme: str = "light"
    held: bool = False  # A drag is under way, so axes should hold still.
    edited: list[str] = field(default_factory=list)  # Keys typed into since the last request.
    gestures: list[dict[str, Any]] = field(default_factory=list)
    goal: str = ""  # What an exercise asks for: see goals.py.
    export: str = ""  # The name of a file that the Export tab offers.
    ran: dict[str, int] = field(default_factory=dict)  # Keys whose code was run, and which press.
    report: Sequence[str] | None = None  # An errand's order, and what the sandbox answered.
    resend: bool = False  # The page has ignored some replies, as it does after Stop.
    close: bool = False  # The view has gone.


class Errand(Exception):  # noqa: N818
    """Work for the sandbox. The page has it done, and asks again with the report."""
