"""One live view: running its tool for each request, and sending only what has changed."""

import json
from collections import defaultdict
from collections.abc import Iterator
from time import perf_counter
from typing import Any

from solverlab.errors import InputError
from solverlab.figures.easel import Easel
from solverlab.figures.sheet import Sheet
from solverlab.figures.theme import swatch
from solverlab.tools import catalog, gestures
from solverlab.tools.memory import Memory
from solverlab.tools.page import READY, Page
from solverlab.tools.request import Errand, Request

Message = tuple[str, bytes | memoryview | None]
# None is a pause, at which a newer request may take over.
Replies = Iterator[Message | None]

# Before anything is shown, pauses are rare, or a steady drag would never see a frame.
_FIRST_SLICE = 0.12
_LATER_SLICE = 0.008
# A drag that is too slow for the display may move on after a figure, leaving the rest this stale.
_FRAME, _TEXT_LAG = 0.016, 0.15

_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


class Session:
    """What a view keeps between requests. Losing it costs time, but no state: the link has that."""

    def __init__(self) -> None:
        self.facts: dict[str, float | str] = {}
        self._memory = Memory()
        self._easels: defaultdict[str, Easel] = defaultdict(Easel)
        self._pictures: dict[str, dict[str, Any]] = {}
        self._sent: dict[str, str] = {}
        self._view_due = 0.0

    def reply(self, request: Request) -> Replies:
        """The messages that bring the page up to date with a request."""
        page = Page(request, self._memory)
        self.facts = page.facts
        if request.resend:
            for known in (self._easels, self._pictures, self._sent):
                known.clear()
        try:
            page.link.check_version()
            yield from self._export(page) if request.export else self._show(page)
        except Errand as errand:
            yield from self._changes(page)
            yield _encode({"errand": str(errand)}), None
        except InputError as error:
            yield from self._changes(page)
            self._sent.clear()  # The page merges what there is into its last good view.
            yield _encode({"error": _describe(error), "partial": page.view()}), None

    def _show(self, page: Page) -> Replies:
        began = perf_counter()
        pause_at = began + _FIRST_SLICE
        for item in catalog.tool(page.request.tool).show(page):
            yield from self._changes(page)
            if isinstance(item, Sheet):
                yield from self._picture(item, page.request.density)
                is_paired = page.figures.get(item.name) == "half"  # Its partner must keep up.
                if page.held and not is_paired and began + _FRAME < perf_counter() < self._view_due:
                    yield None
            elif item is READY or perf_counter() > pause_at:
                yield self._view(page) if item is READY else (_encode({"progress": item}), None)
                yield None
                pause_at = perf_counter() + _LATER_SLICE
        yield from self._changes(page)
        yield self._view(page)

    def _export(self, page: Page) -> Replies:
        try:
            for _ in catalog.tool(page.request.tool).show(page):
                if page.file is not None:
                    break
                yield None
        except InputError:
            if page.file is None:  # Saving the state must work while a formula is at fault.
                raise
        if page.file is None:
            raise InputError("That file is no longer on offer. Choose it again.")
        yield _encode({"file": page.file.name}), page.file.content

    def _changes(self, page: Page) -> Replies:
        if page.link.changes:
            yield _encode({"changes": page.link.changes}), None
            page.link.changes = {}

    def _view(self, page: Page) -> Message:
        self._view_due = perf_counter() + _TEXT_LAG
        for name in self._easels.keys() - page.figures.keys():
            del self._easels[name]
            self._pictures.pop(name, None)
        parts = ((name, _encode(part)) for name, part in page.view().items())
        changed = ",".join(f'"{name}":{text}' for name, text in parts if self._is_news(name, text))
        return f'{{"view":{{{changed}}}}}', None

    def _picture(self, sheet: Sheet, density: float) -> Replies:
        pixels = self._easels[sheet.name].paint(sheet, density)
        parts = {
            "size": sheet.size,
            "pixels": [round(side * density) for side in sheet.size],
            "description": sheet.description,
            "hint": sheet.hint,
            "key": [{"label": e.label, **swatch(e.color, e.shape)} for e in sheet.entries],
            **gestures.geometry(sheet),
        }
        last, self._pictures[sheet.name] = self._pictures.get(sheet.name, {}), parts
        changed = {key: part for key, part in parts.items() if key not in last or part != last[key]}
        if changed or pixels is not None:
            yield _encode({"figure": sheet.name, **changed}), pixels

    def _is_news(self, name: str, text: str) -> bool:
        known = self._sent.get(name) == text
        self._sent[name] = text
        return not known


def _describe(error: InputError) -> dict[str, Any]:
    return {"message": str(error), "key": error.key, "span": error.span, "mend": error.mend}
