"""Rows among the data that are not data: totals, notes, a repeated header, a second table."""

import re

import numpy as np

from solverlab.floats import Mask
from solverlab.tables.cells import is_missing
from solverlab.tables.grid import Skipped, is_blank
from solverlab.tables.table import Column, Kind, Lines

_SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|summe|gesamt|somme|suma|mean|average|avg|mittelwert|moyenne"
    r"|median|std\.?( ?dev\.?)?|stdev|sd|sem|standard (deviation|error)|min|max|count|σ|合计|合計)"
    r" ?[:=]?",
    re.IGNORECASE,
)
_MOST_SUMMARIES = 8


def data_rows(columns: list[Column], lines: Lines, skipped: Skipped) -> Mask:
    """Which rows are data. The others are added to `skipped`, unless they are blank."""
    numeric = [column for column in columns if column.kind is not Kind.TEXT]
    kept = np.zeros(len(lines), dtype=bool)
    for column in numeric:
        kept |= column.filled
    blank: set[int] = set()  # And the titles that follow a blank row.
    for row in np.flatnonzero(~kept).tolist():
        texts = [_text(column, row) for column in columns]
        words = [_text(column, row) for column in numeric]
        if is_blank(texts):
            blank.add(row)
            continue
        after_gap = row - 1 in blank or lines[row] > lines[row - 1] + 1
        if texts == [column.header for column in columns]:
            skipped["header again"].append(int(lines[row]))
        elif after_gap and _is_header(words) and kept[:row].any() and kept[row:].any():
            skipped["another table"] += lines[row:].tolist()
            kept[row:] = False
            break
        elif all(map(is_missing, words)) and any(words):
            kept[row] = True  # A gap in the data, to be counted among the rows left out.
        else:
            skipped["no numbers"].append(int(lines[row]))
            if after_gap and sum(map(bool, texts)) == 1:
                blank.add(row)
    for row in _summaries(columns, kept):
        skipped["total or summary"].append(int(lines[row]))
        kept[row] = False
    return kept


def _text(column: Column, row: int) -> str:
    """What a cell holds, unless that is a value."""
    return str(column.values[row]) if column.kind is Kind.TEXT else column.unread.get(row, "")


def _is_header(words: list[str]) -> bool:
    return len(set(words)) == len(words) > 1 and not any(map(is_missing, words))


def _summaries(columns: list[Column], kept: Mask) -> list[int]:
    """The last rows, as far as each has a word such as "Total" that is not one of the labels."""
    rows: list[int] = []
    for row in np.flatnonzero(kept)[:0:-1][:_MOST_SUMMARIES].tolist():
        named = [column for column in columns if _SUMMARY.fullmatch(_text(column, row))]
        if not any(_stands_alone(column, row) for column in named):
            break
        rows.insert(0, row)
    return rows


def _stands_alone(column: Column, row: int) -> bool:
    return column.kind is not Kind.TEXT or int((column.values == column.values[row]).sum()) == 1
