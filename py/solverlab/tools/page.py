"""What a tool works with: the link, the regions to fill, figures, the player and the tabs."""

from collections.abc import Callable, Generator, Mapping, Sequence
from enum import Enum
from typing import Any, Literal, NamedTuple, TypeVar

from solverlab.figures.frame import Frame
from solverlab.figures.sheet import Sheet
from solverlab.figures.theme import THEMES
from solverlab.formula import Note
from solverlab.settings import Number, Text
from solverlab.tools import gestures
from solverlab.tools.blocks import Block, Span, button
from solverlab.tools.link import Link
from solverlab.tools.memory import Memory
from solverlab.tools.region import Region, blame
from solverlab.tools.request import Request

T = TypeVar("T")
Slot = Literal["main", "half", "side"]

PLAYER = Number("player", "The player's step", 0, limits=(0, 1e9), whole=True)

# Under this width, two figures do not fit side by side. The style sheet has the same figure.
_NARROW = 560
_GAP = 16

# The numbers of a run end at the answer.
_TELLING_TABS = {"rule", "table"}


class Signal(Enum):
    """A tool yields READY once the page is worth showing, before work that can arrive later."""

    READY = "ready"


READY = Signal.READY

# A tool yields each finished sheet, READY, and the progress of its work.
Show = Generator[Sheet | Signal | float | None, None, None]


class Example(NamedTuple):
    """An entry of the Examples menu: the link keys that it sets, under a heading."""

    label: str
    params: Mapping[str, str]
    group: str = ""


class Tool(NamedTuple):
    """A page. The first example is what it opens on, and so sets no keys."""

    title: str
    summary: str
    show: Callable[["Page"], Show]
    examples: Sequence[Example]


class File(NamedTuple):
    """A download."""

    name: str
    content: bytes


class Page:
    """One request's view of a tool. The tool fills it from the top each time."""

    def __init__(self, request: Request, memory: Memory) -> None:
        self.request, self.memory = request, memory
        self.held = request.held
        self.link = Link(request.params)
        self.inputs = Region(self.link)  # Across the top.
        self.answer = Region(self.link)
        self.side = Region(self.link)  # Beside the figures, or under them on a phone.
        self.panel = Region(self.link)  # Under the tabs.
        self.shows_answer = self.link.offers("answer", "The answer")
        self.figures: dict[str, Slot] = {}
        self.sheets: dict[str, Sheet] = {}
        self.playback: Block | None = None
        self.tab_bar: Block | None = None
        self.file: File | None = None
        self.facts: dict[str, float | str] = {}  # What an exercise can ask about.
        self._postponed: list[Callable[[], object]] = []
        view_changes, self._moves = gestures.interpret(request.gestures)
        self.link.change(view_changes)

    def may_tell(self, part: str) -> bool:
        """Whether a part may give the answer away: it is shown anyway, or `show` names the part."""
        return self.shows_answer or self.link.asks_for(part)

    def formula(
        self, setting: Text, parser: Callable[[str], T], *, resets: Sequence[str] = ()
    ) -> T:
        """Show the large formula box, and return what the parser makes of its text."""
        self.inputs.control(setting, kind="formula", resets=["player", "page", *resets])
        return blame(setting.key, parser, self.link.read(setting))

    def preview(
        self, setting: Text, latex: str, notes: Sequence[Note] = (), *remarks: Span
    ) -> None:
        """Show how a formula was understood, with the parser's notes on it."""
        spans = list(remarks)
        for note in notes:
            spans.append(f" {note.text}")
            if note.mend:
                spans.append(button(note.mend.label, {setting.key: note.mend.text}))
        if self.link.offers("preview", "The typeset formula"):
            self.inputs.add({"kind": "preview", "latex": latex, "spans": spans})

    def moves(self, figure: str) -> list[gestures.Move]:
        """The clicks and drags on a figure since the last request. Handle them before reading."""
        return [move for move in self._moves if move.figure == figure]

    def figure(
        self, name: str, label: str, slot: Slot = "main", aspect: float = 0.66
    ) -> Sheet | None:
        """A blank sheet to draw on and then yield, or None if the link hides this figure.

        `aspect` is height over width. A phone gets a squarer figure.
        """
        if not self.link.offers(name, label):
            return None
        width = self.request.widths["side" if slot == "side" else "main"]
        if slot == "half" and width >= _NARROW:
            width = (width - _GAP) // 2
        width = min(max(width, 200), 2400)
        height = max(width * aspect, min(width, 420) * min(1.45 * aspect, 0.95))
        height = max(min(height, self.request.tallest), 160)
        self.figures[name] = slot
        self.sheets[name] = Sheet(name, (width, round(height)), THEMES[self.request.theme])
        return self.sheets[name]

    def frame(self, sheet: Sheet, frame: Frame, key: str | None = None) -> None:
        """Give a sheet its frame, which holds still during a drag.

        With a `key`, the reader can pan and zoom, and that key of the link holds the window.
        """
        sheet.view_key = key
        last: Frame | None = self.memory.notes.get(f"frame of {sheet.name}")
        if key is not None and key in self.link:
            window = gestures.read_window(key, self.link.params[key], frame.window)
            frame = frame._replace(window=window)
        elif self.held and last is not None and last[1:] == frame[1:]:  # All but the window.
            frame = last
        self.memory.notes[f"frame of {sheet.name}"] = frame
        sheet.set_frame(frame)

    def turn(self, sheet: Sheet, key: str, default: tuple[float, float]) -> tuple[float, float]:
        """Let a drag turn a 3-D view. Returns its angles around and above, in degrees."""
        sheet.view_key = key
        sheet.turn = gestures.read_turn(key, self.link.params[key]) if key in self.link else default
        return sheet.turn

    def player(self, last: int, noun: str = "step") -> int | None:
        """Show the player. Returns its step, or None until it is used: then draw the whole run."""
        if self.link.offers("player", "The player"):
            self.playback = {"last": last, "noun": noun}
        return min(int(self.link.read(PLAYER)), last) if PLAYER.key in self.link else None

    def tabs(self, labels: Mapping[str, str]) -> str | None:
        """Show tabs, by link text and label. Returns the open one, for which to fill `panel`."""
        shown = {
            name: label
            for name, label in labels.items()
            if (name not in _TELLING_TABS or self.may_tell(name)) and self.link.offers(name, label)
        }
        if self.request.export:
            return "export"
        if not shown:
            return None
        chosen = self.link.params.get("tab", "")
        chosen = chosen if chosen in shown else next(iter(shown))
        self.tab_bar = {"tabs": list(shown.items()), "open": chosen}
        return chosen

    def later(self, write: Callable[[], object]) -> None:
        """Put off writing some text until it is to be sent, so that the figures go first."""
        self._postponed.append(write)

    def view(self) -> dict[str, Any]:
        """All that the page shows but the pixels."""
        while self._postponed:
            self._postponed.pop(0)()
        return {
            "inputs": self.inputs.blocks,
            "answer": self.answer.blocks if self.shows_answer else [],
            "side": self.side.blocks,
            "panel": self.panel.blocks,
            "figures": list(self.figures.items()),
            "player": self.playback,
            "tabs": self.tab_bar,
            "examples": self.link.offers("examples", "The Examples menu"),
            "parts": list(self.link.parts.items()),
            "goal": self._assessment(),
        }

    def _assessment(self) -> Block | None:
        if not self.request.goal:
            return None
        from solverlab.tools.goals import assess

        return assess(self.request.goal, self.facts, self.link.params)
