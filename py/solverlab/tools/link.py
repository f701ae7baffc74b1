"""The state of a view: the keys of its link, and which parts of the page they hide."""

from collections.abc import Mapping
from typing import TypeVar

from solverlab.errors import InputError
from solverlab.settings import Setting

T = TypeVar("T")

VERSION = "1"


class Link:
    """The keys of a link, as one request reads and changes them."""

    def __init__(self, params: Mapping[str, str]) -> None:
        self.params = dict(params)
        self.changes: dict[str, str | None] = {}
        self.parts: dict[str, str] = {}
        self._hidden = _names(params.get("hide", ""))
        self._shown = _names(params["show"]) if "show" in params else None

    def __contains__(self, key: str) -> bool:
        return key in self.params

    def check_version(self) -> None:
        """Refuse a link whose keys may mean something that this release does not know."""
        version = self.params.get("v") or VERSION
        if version != VERSION:
            raise InputError(
                f"This link is in format {version[:20]}, and this site reads format {VERSION}. "
                "It may come from a later version of Solver Lab.",
                key="v",
            )

    def read(self, setting: Setting[T]) -> T:
        """The setting's value: from the link, or else its default."""
        given = self.params.get(setting.key)
        return setting.default if given is None else setting.read(given)

    def change(self, changes: Mapping[str, str | None]) -> None:
        """Set keys, for the rest of this request and in the page. None takes a key out."""
        for key, text in changes.items():
            if text == self.params.get(key):
                continue
            self.changes[key] = text
            if text is None:
                del self.params[key]
            else:
                self.params[key] = text

    def offers(self, name: str, label: str) -> bool:
        """Whether a part of the page is shown. Asking lists it among those that Share can hide.

        The name `rate` covers `adam.rate` too.
        """
        self.parts.setdefault(name, label)
        names = {name, name.rpartition(".")[2]}
        return not names & self._hidden and (self._shown is None or bool(names & self._shown))

    def asks_for(self, name: str) -> bool:
        """Whether `show` lists a part by name."""
        return name in (self._shown or ())


def _names(text: str) -> set[str]:
    return {name.strip() for name in text.split(",")}
