"""Using a tool without a browser, as the builder and the tests do."""

import json
from dataclasses import dataclass, field
from typing import Any

from PIL import Image

from solverlab.errors import InputError
from solverlab.tools.request import Request
from solverlab.tools.session import Session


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
            self.pictures[data["figure"]] = self.pictures.get(data["figure"], {}) | data
            if buffer is not None:
                self.pixels[data["figure"]] = bytes(buffer)
        elif "file" in data and buffer is not None:
            self.files[data["file"]] = bytes(buffer)
