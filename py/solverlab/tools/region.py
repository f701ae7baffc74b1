"""A part of the page that a tool fills with text and controls."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from solverlab.errors import InputError
from solverlab.settings import Setting
from solverlab.tools.blocks import Block, Span, Tone, paragraph
from solverlab.tools.link import Link

T = TypeVar("T")
V = TypeVar("V")

_PLAIN_NUMBER = re.compile(r"[-\d.e]+")


class Region:
    """A list of blocks. Asking for a setting shows its control and returns its value."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.blocks: list[Block] = []

    def add(self, *blocks: Block) -> None:
        """Show these blocks next."""
        self.blocks.extend(blocks)

    def say(self, *spans: Span, tone: Tone = "plain") -> None:
        """Show a paragraph."""
        self.add(paragraph(*spans, tone=tone))

    def clear(self) -> None:
        """Start again, as when a better answer arrives."""
        self.blocks.clear()

    def group(self, title: str = "", *, folded: bool = False, row: bool = False) -> "Region":
        """A region within this one: folded away behind its title, or laid out in a row."""
        inner = Region(self.link)
        self.add(
            {"kind": "group", "title": title, "folded": folded, "row": row, "blocks": inner.blocks}
        )
        return inner

    def ask(self, setting: Setting[T], *, resets: Sequence[str] = (), **look: Any) -> T:
        """The setting's value. Changing it takes the keys in `resets` out of the link."""
        control = self.control(setting, resets=resets, **look)
        value, typed = self.link.read(setting), self.link.params.get(setting.key, "0")
        if control.get("slider") and not _PLAIN_NUMBER.fullmatch(typed):
            control["value"] = value  # The page cannot place a slider at "1/8" by itself.
        return value

    def parse(
        self, setting: Setting[V], parser: Callable[[V], T], *, resets: Sequence[str] = ()
    ) -> T:
        """Like `ask`, through a parser. The parser's errors appear at this control."""
        return blame(setting.key, parser, self.ask(setting, resets=resets))

    def control(self, setting: Setting[Any], **look: Any) -> Block:
        """Show a control without reading it, unless the link hides it."""
        control = {"name": setting.key, "label": setting.label, **setting.control(), **look}
        if self.link.offers(setting.key, setting.label):
            self.add(control)
        return control


def blame(key: str, parser: Callable[[V], T], given: V) -> T:
    """`parser(given)`, with any InputError laid at the control that has this key."""
    try:
        return parser(given)
    except InputError as error:
        error.key = error.key or key
        raise
