"""The whole state of a page as a file: its link's keys, and any table too large for the link."""

import base64
import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from solverlab.errors import InputError

VERSION = 1
_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"solverlab"\s*:')
_NOT_STATE = {
    "embed",
    "hide",
    "show",
    "theme",
}  # These belong to the page that the file is opened in.


class Saved(NamedTuple):
    """A tool's name, its link's keys, and the name and bytes of the file that its data are in."""

    tool: str
    params: Mapping[str, str]
    name: str = ""
    content: bytes | None = None


def is_state(key: str) -> bool:
    """Whether a key of the link is saved and restored."""
    return key not in _NOT_STATE


def is_saved(content: bytes) -> bool:
    """Whether a file is one of these, and not a table."""
    return bool(_OPENING.match(content))


def write(saved: Saved) -> bytes:
    """The file, in JSON."""
    link = {key: text for key, text in saved.params.items() if is_state(key)}
    document: dict[str, object] = {"solverlab": VERSION, "tool": saved.tool, "link": link}
    if saved.content is not None:
        document["file"] = {"name": saved.name, "base64": base64.b64encode(saved.content).decode()}
    return json.dumps(document, indent=2).encode() + b"\n"


def read(content: bytes) -> Saved:
    """What a file holds."""
    try:
        document = json.loads(content)
        if (version := document["solverlab"]) == VERSION:
            link = {key: text for key, text in document["link"].items() if is_state(key)}
            saved = Saved(str(document["tool"]), {key: "" + text for key, text in link.items()})
            if (file := document.get("file")) is None:
                return saved
            table = base64.b64decode(file["base64"], validate=True)
            return saved._replace(name=str(file["name"]), content=table)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("This saved file is damaged, so it cannot be opened.") from None
    raise InputError(
        f"This file is in format {str(version)[:20]}, and this site reads format {VERSION}. "
        "It may come from a later version of Solver Lab."
    )
