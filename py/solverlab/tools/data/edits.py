"""Changes to a table, kept in the link as a list so that the table itself is never lost.

Entries are divided by semicolons, and name a row by its line in the source and a column by its
place from 0. `7,1,2.5` puts 2.5 into line 7, column 1, and further values go into the columns that
follow. A new line adds a row, `7` alone deletes one, and line 0 holds the columns' short names.
"""

import math
import re
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from solverlab.errors import InputError
from solverlab.notation import plain, read_number
from solverlab.tables import Column, Kind, Table

KEY = "edits"
NAMES_LINE = 0
_ENTRY = re.compile(r"([0-9]{1,9})(?:,([0-9]{1,4}),(.*))?", re.DOTALL)
_DATE = re.compile(r"(\d+([-/.])\d+\2\d+|\d{4}[-/]\d+|\d+/\d{4})([ T]\d+:[\d:.]+)?")
_ESCAPES = str.maketrans({"%": "%25", ",": "%2C", ";": "%3B"})


class Edits(NamedTuple):
    """The latest text of each changed cell, by line and then by column, and the deleted lines."""

    cells: dict[int, dict[int, str]]
    deleted: set[int]

    @classmethod
    def read(cls, text: str) -> "Edits":
        """The edits in a link."""
        edits = cls({}, set())
        for entry in filter(None, text.split(";")):
            found = _ENTRY.fullmatch(entry)
            if not found:
                raise InputError(f"The link has a damaged edit, “{entry[:40]}”.", key=KEY)
            line = int(found[1])
            if found[2] is None:
                edits.deleted.add(line)
                edits.cells.pop(line, None)
            else:
                texts = map(unquote, found[3].split(","))
                edits.cells.setdefault(line, {}).update(enumerate(texts, int(found[2])))
        return edits

    def __str__(self) -> str:
        entries = [str(line) for line in sorted(self.deleted)]
        for line, row in self.cells.items():
            for place in sorted(row):
                text = row[place].translate(_ESCAPES)
                if place - 1 in row:
                    entries[-1] += f",{text}"
                else:
                    entries.append(f"{line},{place},{text}")
        return ";".join(entries)

    def next_line(self, table: Table) -> int:
        """The line for a new row: one that the source, skipped lines included, has never had."""
        skipped = [skip.lines[-1] for skip in table.skipped]
        return max([int(table.lines.max(initial=0)), *skipped, *self.cells, *self.deleted]) + 1


def edited(table: Table, text: str) -> Table:
    """The table with the link's edits made. Columns that they leave alone are shared."""
    edits = Edits.read(text)
    names = edits.cells.pop(NAMES_LINE, {})
    changed = np.array(sorted(edits.cells), np.int32)
    added = changed[changed > table.lines.max(initial=0)]
    lines = np.concatenate([table.lines, added])
    rows = {
        line: row
        for line, row in zip(
            changed.tolist(), np.searchsorted(lines, changed).tolist(), strict=True
        )
        if lines[row] == line
    }
    columns = []
    for place, column in enumerate(table.columns):
        typed = {row: edits.cells[n][place] for n, row in rows.items() if place in edits.cells[n]}
        columns.append(_with_cells(column, typed, len(added)))
    if edits.deleted:
        kept = np.ones(len(lines), dtype=bool)
        places = np.searchsorted(lines, gone := np.array(sorted(edits.deleted)))
        kept[[p for p, n in zip(places, gone, strict=True) if p < len(lines) and lines[p] == n]] = 0
        columns, lines = [column.take(kept) for column in columns], lines[kept]
    return replace(table, columns=_renamed(columns, names), lines=lines)


def _with_cells(column: Column, typed: dict[int, str], added: int) -> Column:
    if not (typed or added):
        return column
    gap = "" if column.kind is Kind.TEXT else math.nan
    values = np.concatenate([column.values, np.full(added, gap, column.values.dtype)])
    unread = dict(column.unread)
    for row, text in typed.items():
        values[row] = text.strip() if column.kind is Kind.TEXT else _value(text, column)
        unread.pop(row, None)
        if column.kind is not Kind.TEXT and math.isnan(values[row]) and text.strip():
            unread[row] = text.strip()
    return replace(column, values=values, unread=unread)


def _value(text: str, column: Column) -> float:
    """The number that was typed into a cell, or nan."""
    if column.origin is None and (date := _DATE.fullmatch(text.strip())) and date[2]:
        return math.nan  # Not 1992 for 2024-01-31, though 1000/3 is a number.
    try:
        return read_number(without_dates(text, column))
    except InputError:
        return math.nan


def without_dates(text: str, column: Column) -> str:
    """What was typed for a column, with the number for each date, lest 2024-01-31 mean 1992."""
    if (origin := column.origin) is None:
        return text

    def number(found: re.Match[str]) -> str:
        try:
            return plain((origin.fromisoformat(found[0]) - origin) / _step(column))
        except ValueError:
            message = f"Type “{found[0][:40]}” as a date such as 2024-01-31, or in {column.unit}."
            raise InputError(message) from None

    return _DATE.sub(number, text)


def _step(column: Column) -> timedelta:
    return timedelta(**{column.unit.partition(" ")[0]: 1})  # As in "days since 2024-01-02".


def cell_text(column: Column, row: int, digits: int | None = None) -> str:
    """A cell as it would be typed."""
    value = column.values[row]
    if column.kind is Kind.TEXT:
        return str(value)
    return column.unread.get(row, "") if math.isnan(value) else plain(value, digits)


def date_text(column: Column, value: float) -> str:
    """The date that a value of the column stands for, or "" if it is not one."""
    from solverlab.tables.dates import spell

    try:
        return spell(column.origin + value * _step(column)) if column.origin else ""
    except (ValueError, OverflowError):
        return ""


def _renamed(columns: list[Column], typed: dict[int, str]) -> tuple[Column, ...]:
    """The columns with the names that were typed. "t" leaves an axis's label, "t (s)" sets it."""
    if not typed:
        return tuple(columns)
    from solverlab.tables.names import short_names, split_unit

    wanted = [column.name for column in columns]
    for place, text in typed.items():
        if place < len(columns) and text.strip():
            wanted[place], unit = split_unit(text.strip())
            if unit and columns[place].origin is None:
                columns[place] = replace(columns[place], label=wanted[place], unit=unit)
    names = short_names(wanted, [column.kind is Kind.TEXT for column in columns])
    return tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True))
