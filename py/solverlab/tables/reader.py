"""The one way in: a path, bytes, a file or pasted text, to a table."""

import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO

from solverlab.errors import InputError
from solverlab.outcomes import Remedy
from solverlab.tables.columns import read_columns
from solverlab.tables.delimited import split_text
from solverlab.tables.grid import Batch, Skipped, gather
from solverlab.tables.layout import NoNumbersError, find_layout, turned
from solverlab.tables.options import MOST_BYTES, Options, check_bytes
from solverlab.tables.strays import data_rows
from solverlab.tables.table import Note, Skip, Table
from solverlab.work import Work, finish

_WORKBOOK, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SIDEWAYS = Note(
    "Each line was read as a column.",
    Remedy("Read lines as rows", {"header": "no"}),
)


def read_table(
    source: str | bytes | os.PathLike[str] | IO[str] | IO[bytes],
    *,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    header: bool | str | None = None,
) -> Table:
    """The columns of a CSV, TSV, text or xlsx file, or of pasted text.

    A string of one line is a path. The options are needed only where the file leaves a doubt, and
    then the error names the one to give.

    >>> table = read_table("Time (s);Height\\n0,1;0,77\\n0,2;0,61")
    >>> table["Time"].tolist(), table.column("Time").unit
    ([0.1, 0.2], 's')
    """
    named = {True: "yes", False: "no"}[header] if isinstance(header, bool) else header
    return finish(reading(_contents(source), Options(sheet, separator, decimal, dates, named)))


def _contents(source: str | bytes | os.PathLike[str] | IO[str] | IO[bytes]) -> str | bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str) and (re.search("[\n\r\0]", source) or not source.strip()):
        return source
    try:
        if isinstance(source, str | os.PathLike):
            path = Path(source).expanduser()
            check_bytes(path.stat().st_size)
            with path.open("rb") as file:
                return file.read(MOST_BYTES + 1)
        if hasattr(source, "read"):
            return source.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot open “{str(source)[:200]}”: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError('The file is in another encoding: open it with mode "rb".') from error
    raise InputError(f"A table is read from a path, text or a file, not a {type(source).__name__}.")


def reading(contents: str | bytes, options: Options) -> Work[Table]:
    """The table in some text, or in the bytes of a file. It never opens a path."""
    check_bytes(len(contents))
    if isinstance(contents, bytes):
        if contents.startswith(_WORKBOOK):
            return (yield from _read_workbook(contents, options))
        contents = _decode(contents)
    if not contents or contents.isspace():
        raise InputError("The table is empty.")
    batches, separator = split_text(contents, options.separator)
    return (yield from _read_rows(batches, separator, options))


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    if data.startswith(_OLD_WORKBOOK):
        raise InputError("This is an old xls workbook, or has a password. Save it as xlsx or CSV.")
    # Numbers have no language to judge by, so judge next to nothing: the first that decodes wins.
    best = from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=10).best()
    if best is None:
        raise InputError("This file is not text or an xlsx workbook. Save it as CSV in UTF-8.")
    return str(best)


def _read_workbook(data: bytes, options: Options) -> Work[Table]:
    """The sheet that was asked for, or else the first that holds a table."""
    from solverlab.tables.workbook import Workbook

    book = Workbook(data)
    names = book.names if options.sheet is None else (book.name_of(options.sheet),)
    fallback = None
    for name in names:
        with suppress(NoNumbersError):
            table = yield from _read_rows(book.batches(name), None, options)
            table = replace(table, sheets=book.names, sheet=name)
            if table.rows > 2 and len(table) > 1:
                return table
            fallback = fallback or table  # A cover sheet may hold a date or a version number.
    if fallback is None:
        raise NoNumbersError
    return fallback


def _read_rows(batches: Iterator[Batch], separator: str | None, options: Options) -> Work[Table]:
    head = next((batch for batch in batches if any(map(any, batch.rows))), Batch([], []))
    notes = []
    if options.header is None and len(head.rows) < 100 and (sideways := turned(head)):
        head, notes = sideways, [_SIDEWAYS]
    skipped: Skipped = defaultdict(list)
    layout = find_layout(head, separator, options.header, skipped)
    start = bisect_right(head.lines, layout.last_line)
    body = chain([Batch(head.rows[start:], head.lines[start:], head.done)], batches)
    texts, lines = yield from gather(body, layout.shape, skipped)
    if not len(lines):
        raise NoNumbersError
    columns = yield from read_columns(texts, layout.headers, lines, separator, options)
    kept = data_rows(columns, lines, skipped)
    if not kept.any():
        raise NoNumbersError
    if not kept.all():
        columns, lines = [column.take(kept) for column in columns], lines[kept]
    skips = sorted((Skip(*item) for item in skipped.items()), key=lambda skip: skip.lines[0])
    return Table(tuple(columns), lines, tuple(skips), tuple(filter(None, [*notes, layout.note])))
