"""Running a figure without drawing it, to learn its facts, its parts and the keys that it uses."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from solverlab.tools import catalog
from solverlab.tools.goals import Known, knowledge
from solverlab.tools.link import Link
from solverlab.tools.memory import Memory
from solverlab.tools.page import Page
from solverlab.tools.request import Request
from solverlab_site import cache
from solverlab_site.sources import tool_digest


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

    link: Link
    facts: dict[str, float | str]
    view: dict[str, Any]
    keys: set[str]
    view_keys: set[str | None]

    @property
    def known(self) -> Known:
        return knowledge(self.facts, self.link.params)


def trial(tool: str, params: Mapping[str, str]) -> Trial:
    """Bad input raises InputError."""
    name = f"views/{cache.digest(tool_digest(tool), Path(__file__), repr(params))}"
    found: Trial = pickle.loads(
        cache.file(name, lambda: pickle.dumps(_run(tool, params))).read_bytes()
    )
    return found


def _run(tool: str, params: Mapping[str, str]) -> Trial:
    # Held, as in a drag, so that no time goes on remedies.
    page = Page(Request(tool, dict(params), held=True), Memory())
    page.link.params = watched = _Watched(page.link.params)
    page.link.check_version()
    for _ in catalog.tool(tool).show(page):
        pass
    view_keys = {sheet.view_key for sheet in page.sheets.values()}
    asked, page.link.params = set(watched.asked), dict(watched)
    return Trial(page.link, page.facts, page.view(), asked, view_keys)
