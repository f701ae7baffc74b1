"""The typed text, with the means to point into it."""

from collections.abc import Mapping
from typing import NamedTuple

from solverlab.errors import InputError, Mend
from solverlab.formula.tree import ZERO, Node


class Token(NamedTuple):
    """A terminal of the grammar, its place in the text, and the tree or the name it stands for."""

    kind: str
    start: int
    end: int
    text: str = ""
    tree: Node = ZERO

    @property
    def type(self) -> str:
        """The kind, by the name that lark's parser asks for."""
        return self.kind


class Note(NamedTuple):
    """How something that has two readings was read, and a mend that gives the other."""

    text: str
    mend: Mend | None = None


class Source:
    """A formula as it was typed, and the notes made while reading it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.notes: dict[str, Note] = {}

    def quote(self, start: int, end: int) -> str:
        typed = self.text[start:end].strip()
        return f"“{typed}”" if len(typed) <= 30 else f"“{typed[:29]}…”"

    def mend(self, label: str, start: int, end: int, replacement: str) -> Mend:
        return Mend(label, self.text[:start] + replacement + self.text[end:])

    def mend_each(self, label: str, replacements: Mapping[Token, str]) -> Mend:
        pieces, start = [], 0
        for token in sorted(replacements, key=lambda token: token.start):
            pieces += [self.text[start : token.start], replacements[token]]
            start = token.end
        return Mend(label, "".join(pieces) + self.text[start:])

    def error(self, message: str, start: int, end: int, mend: Mend | None = None) -> InputError:
        """An error in which "@" stands for the faulty text and its place."""
        place = f"{self.quote(start, end)} at character {start + 1:,}"
        return InputError(message.replace("@", place, 1), span=(start, end), mend=mend)

    def note(self, topic: str, text: str, mend: Mend | None = None) -> None:
        """Keep the first note on each topic."""
        self.notes.setdefault(topic, Note(text, mend))
