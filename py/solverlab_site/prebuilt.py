"""Views computed at build time, by the same code that runs in the page."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from matplotlib import font_manager
from PIL import Image

from solverlab.errors import InputError
from solverlab.figures.theme import THEMES
from solverlab.tools import catalog
from solverlab.tools.request import Request
from solverlab.tools.session import Session
from solverlab_site.assets import Assets

# The widths that the style sheet gives a tool's figures on a laptop, and on a phone.
WIDE = {"main": 784, "side": 340}
NARROW = {"main": 343, "side": 343}


@dataclass
class Viewer:
    """A stand-in for the page: it sends requests to a tool, and keeps what the replies say."""

    tool: str
    params: dict[str, str] = field(default_factory=dict)
    view: dict[str, Any] = field(default_factory=dict)
    pictures: dict[str, Any] = field(default_factory=dict)
    pixels: dict[str, bytes] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    session: Session = field(default_factory=Session)

    def show(self, **request: Any) -> "Viewer":
        """Send a request for the current `params`. Bad input raises InputError."""
        for reply in self.session.reply(Request(self.tool, self.params, **request)):
            if reply is not None:
                self._receive(json.loads(reply[0]), reply[1])
        return self

    def image(self, figure: str) -> Image.Image:
        """A figure as it was last drawn."""
        size = self.pictures[figure]["pixels"]
        return Image.frombytes("RGBA", size, self.pixels[figure]).convert("RGB")

    def _receive(self, data: dict[str, Any], buffer: bytes | memoryview | None) -> None:
        if error := data.get("error"):
            raise InputError(error["message"], key=error["key"], span=error["span"])
        changed = self.params | data.get("changes", {})
        self.params = {key: text for key, text in changed.items() if text is not None}
        self.view |= data.get("view", {})
        if "figure" in data:
            self.pictures[data["figure"]] = data
            if buffer is not None:
                self.pixels[data["figure"]] = bytes(buffer)
        elif "file" in data and buffer is not None:
            self.files[data["file"]] = bytes(buffer)


def prebuild(assets: Assets, tool: str, params: Mapping[str, str]) -> dict[str, Any]:
    """What web/state/types.js calls Prebuilt, with each still's URL from the site's root."""
    if not any(font.name == "Inter" for font in font_manager.fontManager.ttflist):
        font_manager.fontManager.addfont(assets.figure_font)
    viewer = Viewer(tool, dict(params))
    stills: dict[str, list[dict[str, Any]]] = {}
    for widths in (NARROW, WIDE):
        for theme in THEMES:
            viewer.show(widths=widths, theme=theme, density=2)
            for name, _ in viewer.view["figures"]:
                file = io.BytesIO()
                viewer.image(name).save(file, "webp", quality=80, method=0)
                url = assets.add(f"{tool}-{name}.webp", file.getvalue())
                still = {"theme": theme, "narrow": widths is NARROW, "url": url}
                stills.setdefault(name, []).append(still | {"size": viewer.pictures[name]["size"]})
    declared = catalog.tool(tool)
    return {
        "tool": tool,
        "title": declared.title,
        "params": dict(params),
        "view": viewer.view,
        "pictures": viewer.pictures,
        "stills": stills,
        "examples": [example._asdict() for example in declared.examples],
    }
