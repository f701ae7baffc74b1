"""Running a figure without drawing it, to learn its facts, its parts and the keys that it uses."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from solverlab.tools import catalog
from solverlab.tools.goals import Known, knowledge
from solverlab.tools.memory import Memory
from solverlab.tools.page import Page
from solverlab.tools.request import Request


class _Watched(dict[str, str]):
    """Link keys that remember which of them were asked for."""

    def __init__(self, params: Mapping[str, str]) -> None:
        super().__init__(params)
        self.asked: set[str] = set()

    def __contains__(self, key: object) -> bool:
        self.asked.add(str(key))
        return super().__contains__(key)

    def __getitem__(self, key: str) -> str:
        self.asked.add(key)
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        self.asked.add(key)
        return super().get(key, default)


class Trial(NamedTuple):
    """A page as its tool left it, and the keys that the tool looked for."""

    page: Page
    keys: set[str]

    @property
    def known(self) -> Known:
        return knowledge(self.page.facts, dict(self.page.link.params))


def trial(tool: str, params: Mapping[str, str]) -> Trial:
    """Bad input raises InputError."""
    return _trial(tool, tuple(params.items()))


@lru_cache(maxsize=32)
def _trial(tool: str, pairs: tuple[tuple[str, str], ...]) -> Trial:
    page = Page(Request(tool, dict(pairs)), Memory())
    page.link.params = watched = _Watched(page.link.params)
    page.link.check_version()
    for _ in catalog.tool(tool).show(page):
        pass
    return Trial(page, set(watched.asked))
