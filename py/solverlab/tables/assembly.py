"""The steps from text or a workbook to a table: layout, columns, then stray rows."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from solverlab.tables.columns import read_columns
from solverlab.tables.delimited import split_text
from solverlab.tables.grid import Batch, Skipped, gather
from solverlab.tables.layout import NoNumbersError, find_layout
from solverlab.tables.options import Options
from solverlab.tables.sideways import turned
from solverlab.tables.strays import data_rows
from solverlab.tables.table import Skip, Table
from solverlab.work import Work


def read_text(text: str, options: Options) -> Work[Table]:
    """The table in delimited text."""
    return _read_rows(*split_text(text, options.separator), options)


def read_workbook(data: bytes, options: Options) -> Work[Table]:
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
    note = None
    if options.header is None and (sideways := turned(head, batches)):
        head, note = sideways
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
    return Table(tuple(columns), lines, tuple(skips), tuple(filter(None, [note, layout.note])))
