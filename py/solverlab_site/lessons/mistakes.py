"""Mistakes in a course's files. A build reports all of them at once, each with file and line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from solverlab.errors import InputError
from solverlab.notation import count
from solverlab_site.commands import BuildError


class Place(NamedTuple):
    """A line of a file, counted from 1."""

    path: Path
    line: int = 1

    def down(self, lines: int) -> "Place":
        return Place(self.path, self.line + lines)


class Mistakes:
    """The mistakes found so far."""

    def __init__(self) -> None:
        self.found: set[tuple[Place, str]] = set()

    def add(self, place: Place, message: str) -> None:
        self.found.add((place, message))

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        """Note any InputError of the block as a mistake at this place, and go on after it."""
        try:
            yield
        except InputError as error:
            self.add(place, str(error))

    def stop_if_any(self) -> None:
        if self.found:
            lines = [f"{at.path}:{at.line}: {message}" for at, message in sorted(self.found)]
            raise BuildError("\n".join([f"The course has {count(len(lines), 'mistake')}.", *lines]))


def choices(typed: str, names: Iterable[str]) -> str:
    """A sentence that offers what may have been meant."""
    names = sorted(names)
    if close := get_close_matches(typed, names, 1, 0.7):
        return f"Did you mean “{close[0]}”?"
    return f"The choices are: {', '.join(names)}." if names else "There are none."
