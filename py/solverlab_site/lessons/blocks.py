"""Reading a `figure` block: a tool, its link keys, what to check, and a caption."""

import html
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from solverlab.errors import InputError
from solverlab.tables import Options, read_table
from solverlab.tables.reader import WORKBOOK, decode
from solverlab.tools import catalog
from solverlab.tools.data.source import Source, sheet_copy
from solverlab_site.lessons.mistakes import Mistakes, Place, choices

DIRECTIONS = ("expect", "aim", "solution", "hint")  # No tool may have a link key of these names.
LARGEST_TABLE = 500_000  # Bytes. The table travels in the page, and in "Open full size".

_ENTRY = re.compile(r"([^\s:=]+)\s*[:=][ \t]*(.*)", re.DOTALL)
_LINK = re.compile(r"([a-z]+)(?:/(?:index\.html)?)?(?:#(.*))?$", re.IGNORECASE)


class Line(NamedTuple):
    text: str
    place: Place


@dataclass
class FigureBlock:
    """`written` holds the place of each key that has a line of its own."""

    place: Place
    tool: str
    params: dict[str, str]
    caption: Line
    written: dict[str, Place] = field(default_factory=dict)
    directions: dict[str, list[Line]] = field(default_factory=lambda: {d: [] for d in DIRECTIONS})


def read_block(text: str, place: Place, mistakes: Mistakes) -> FigureBlock | None:
    """The block that opens at `place`, or None if it has a mistake."""
    before = len(mistakes.found)
    lines = [Line(line, place.down(at)) for at, line in enumerate(text.split("\n"), 1)]
    while lines and not lines[0].text.strip():
        del lines[0]
    end = next((at for at, line in enumerate(lines) if not line.text.strip()), len(lines))
    first, *entries = _unfolded(lines[:end]) or [Line("", place)]
    caption = Line("\n".join(line.text for line in lines[end + 1 :]), first.place.down(end + 1))
    block = FigureBlock(place, "", {}, caption)
    with mistakes.at(first.place):
        block.tool, block.params = _read_link(first.text)
    for entry in entries:
        with mistakes.at(entry.place):
            _enter(block, entry)
    if "file" in block.written:
        with mistakes.at(block.written["file"]):
            block.params["data"] = _table_text(place.path.parent, block.params)
    return block if len(mistakes.found) == before else None


def _unfolded(lines: list[Line]) -> list[Line]:
    """An indented line continues the one before."""
    entries: list[Line] = []
    for line in lines:
        if entries and line.text[0].isspace():
            entries[-1] = Line(f"{entries[-1].text}\n{line.text.rstrip()}", entries[-1].place)
        else:
            entries.append(line)
    return entries


def _read_link(text: str) -> tuple[str, dict[str, str]]:
    """The tool and keys in a tool's name, a link, or the iframe snippet of Share."""
    if source := re.search(r'src="([^"]*)"', text):
        text = html.unescape(source[1])
    match = _LINK.search(text.strip())
    tool = match[1].lower() if match else ""
    if match is None or tool not in catalog.NAMES:
        advice = choices(tool, catalog.NAMES)
        raise InputError(f"A figure's first line is a tool's name, or a link from Share. {advice}")
    pairs = (pair.partition("=") for pair in (match[2] or "").split("&"))
    params = {unquote(key): unquote(value) for key, equals, value in pairs if equals}
    if params.get("v") == "1":
        del params["v"]
    return tool, {key: value for key, value in params.items() if key not in {"embed", "theme"}}


def _enter(block: FigureBlock, entry: Line) -> None:
    match = _ENTRY.fullmatch(entry.text)
    if match is None:
        raise InputError("Write “key: value” here. A caption goes after an empty line.")
    first, _, rest = match[2].partition("\n")
    key, value = match[1].lower(), f"{first.strip()}\n{textwrap.dedent(rest)}".strip()
    if key in DIRECTIONS:
        block.directions[key].append(Line(value, entry.place))
    elif key in block.written:
        raise InputError(f"“{key}” is set on line {block.written[key].line} already.")
    else:
        is_list = key in {"show", "hide", "method"}
        block.params[key] = ",".join(value.replace(",", " ").split()) if is_list else value
        block.written[key] = entry.place


def read_changes(text: str) -> dict[str, str]:
    """The keys in "rate = 0.4; start = 1, 2"."""
    matches = [_ENTRY.fullmatch(part.strip()) for part in re.split(r";(?=\s*[\w.-]+\s*[:=])", text)]
    if not all(matches):
        raise InputError(f"“{text}” sets no key. Write it as in “rate = 0.4; start = 1”.")
    return {match[1].lower(): match[2] for match in matches if match}


def split_changes(text: str) -> tuple[str, dict[str, str]]:
    """The two halves of "steps with rate = 0.4"."""
    subject, *changes = re.split(r"\swith\s", text, maxsplit=1)
    return subject.strip(), read_changes(changes[0]) if changes else {}


def course_file(folder: Path, name: str) -> Path:
    """A file of the course. Nothing outside its folder is ever published."""
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise InputError(f"“{name}” is outside the course's folder. Copy it in.")
    if not path.is_file():
        others = (each.relative_to(folder).as_posix() for each in folder.rglob(f"*{path.suffix}"))
        raise InputError(f"There is no file “{name}”. {choices(name, others)}")
    return path


def _table_text(folder: Path, params: dict[str, str]) -> str:
    """The text of the table that `file` names, which takes the place of that key."""
    path = course_file(folder, params.pop("file"))
    if path.stat().st_size > LARGEST_TABLE:
        raise InputError(f"A figure's table may have {LARGEST_TABLE // 1000} kB at most.")
    content = path.read_bytes()
    if not content.startswith(WORKBOOK):
        return decode(content).replace("\r\n", "\n").rstrip("\n")
    table = read_table(content, sheet=params.pop("sheet", None))
    text = sheet_copy(Source(path.name, content, Options()), table)
    if text is None:
        raise InputError(f"“{path.name}” is too large to go in as a workbook. Save it as CSV.")
    params |= {"separator": "tab", "decimal": "point"}
    return text
