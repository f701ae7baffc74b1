"""Where a table comes from: text in the link, or a file that the page holds.

The page attaches whatever is pasted or opened under "checksum/name" (pasted text has no name), and
sets the key `open` to that. A small table then moves into the key `data`. A large one stays where
it is, and the key `file` names it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from solverlab.errors import InputError
from solverlab.tables import Options, Table, reading
from solverlab.tables.options import check_bytes
from solverlab.tables.reader import WORKBOOK, decode
from solverlab.tools.attachments import ATTACHMENTS
from solverlab.tools.data import saved
from solverlab.tools.link import Link
from solverlab.work import Work, finish

OPEN, DATA, FILE, BLANK = "open", "data", "file", "blank"
OPTIONS = tuple(option.name for option in fields(Options))
KEYS = (DATA, FILE, BLANK, *OPTIONS)

LONGEST_IN_LINK = 6_000  # Characters. Links much longer are cut short by mail and course software.


class Source(NamedTuple):
    """A table's text or bytes, with the name of its file. `contents` is None if that is missing."""

    name: str
    contents: str | bytes | None
    options: Options


def take_in(link: Link, tool: str, resets: Iterable[str]) -> bool:
    """Make what was just pasted or opened the page's data. True if it was a whole saved state."""
    key = link.params[OPEN]
    link.change({OPEN: None})
    content = ATTACHMENTS.get(key)
    if content is not None and saved.is_saved(content):
        _restore(link, tool, key, saved.read(content))
        return True
    if content is None or key == link.params.get(FILE):
        return False
    check_bytes(len(content))
    changes: dict[str, str | None] = {**dict.fromkeys([*KEYS, *resets]), FILE: key}
    if len(content) <= 4 * LONGEST_IN_LINK and not content.startswith(WORKBOOK):
        text = (decode(content) if _name(key) else _pasted(content)).replace("\r\n", "\n")
        if not text.strip():
            raise InputError("That is empty, so the data are as they were.")
        if len(text) <= LONGEST_IN_LINK:
            changes |= {DATA: text.rstrip("\n"), FILE: None}
    link.change(changes)
    return False


def _restore(link: Link, tool: str, key: str, state: saved.Saved) -> None:
    if state.tool != tool:
        page = state.tool[:20].capitalize()
        raise InputError(f"This file was saved from {page}. Open it on that page.")
    cleared = dict.fromkeys(filter(saved.is_state, link.params))
    link.change({**cleared, **state.params, **({} if state.content is None else {FILE: key})})


def saved_state(link: Link, tool: str) -> bytes:
    """The file that `take_in` makes the same page from."""
    state = saved.Saved(tool, link.params)
    if FILE in link and (attached := _attached(link.params[FILE])):
        params = {key: text for key, text in link.params.items() if key != FILE}
        state = saved.Saved(tool, params, *attached)
    return saved.write(state)


def _name(key: str) -> str:
    return key.partition("/")[2]


def _pasted(content: bytes) -> str:
    return content.decode(errors="replace")


def _attached(key: str) -> tuple[str, bytes] | None:
    content = ATTACHMENTS.get(key)
    if content is not None and saved.is_saved(content):
        state = saved.read(content)
        return None if state.content is None else (state.name, state.content)
    return None if content is None else (_name(key), content)


def file_contents(key: str, _is_attached: bool) -> tuple[str, str | bytes | None]:
    """A file's name and contents. The flag is for `Memory`: it changes when the file arrives."""
    name, content = _attached(key) or (_name(key), None)
    return name, content if name or content is None else _pasted(content)


def find_source(params: Mapping[str, str], file: tuple[str, str | bytes | None] | None) -> Source:
    """The link's table, given the name and contents of its file if it has one."""
    options = Options(*(params.get(key) or None for key in OPTIONS))
    if file is None:
        return Source("", params[DATA], options)
    if file[1] is None and DATA in params:
        return Source(file[0], params[DATA], _for_copy(options))
    return Source(*file, options)


def read_source(source: Source) -> Work[Table]:
    """The table, which the link or the page must hold."""
    if source.contents is None:
        what = f"“{source.name[:80]}”" if source.name else "the pasted table"
        raise InputError(
            f"This link’s data were too large to travel in it. Open {what} again, or the file"
            " that was saved from this page. The link’s settings and edits are kept."
        )
    return reading(source.contents, source.options)


def _for_copy(options: Options) -> Options:
    return replace(options, sheet=None, separator="tab", decimal="point")


def sheet_copy(source: Source, table: Table) -> str | None:
    """A workbook's sheet as text for the link, if it is small and reads back the same."""
    if not isinstance(source.contents, bytes) or table.sheet is None:
        return None
    if 2 * max(table.rows * len(table), int(table.lines[-1])) > LONGEST_IN_LINK:
        return None
    from solverlab.tables.cells import label
    from solverlab.tables.workbook import Workbook

    batches = islice(Workbook(source.contents).batches(table.sheet), 20)
    text = "\n".join("\t".join(map(label, row)) for batch in batches for row in batch.rows)
    text = text.rstrip()
    if len(text) > LONGEST_IN_LINK:
        return None
    try:
        copy = finish(reading(text, _for_copy(source.options)))
    except InputError:
        return None
    alike = list(copy) == list(table) and np.array_equal(copy.lines, table.lines)
    return (
        text
        if alike and all(str(copy[n].tolist()) == str(table[n].tolist()) for n in table)
        else None
    )
