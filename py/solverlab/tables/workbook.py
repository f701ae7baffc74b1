"""An xlsx workbook into rows of cells, read by openpyxl."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

import openpyxl

from solverlab.errors import InputError
from solverlab.notation import listing
from solverlab.tables.cells import SURE_POINT
from solverlab.tables.grid import Batch, Row
from solverlab.tables.options import MOST_ROWS, MOST_UNPACKED_BYTES, check_shape, too_large

_BATCH_ROWS = 300
_LAST_ROW = 1_048_576  # Of any sheet.
_END_OF_FULL_ROW = b"</v></c></row>"


@contextmanager
def _opening() -> Iterator[None]:
    """Report a damaged file, for which openpyxl raises errors of every kind."""
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles, which play no part here.
            yield
    except InputError:
        raise
    except Exception as error:
        message = "This file is damaged or is not an xlsx workbook. Save it as xlsx or CSV."
        raise InputError(message) from error


class Workbook:
    """The sheets of a workbook, with those that are hidden last."""

    def __init__(self, data: bytes) -> None:
        with _opening():
            _check_unpacked(zipfile.ZipFile(io.BytesIO(data)))
            book = openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True, keep_links=False
            )
            sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        self._sheets: dict[str, Any] = {sheet.title: sheet for sheet in sheets}
        self.names = tuple(self._sheets)

    def name_of(self, sheet: str) -> str:
        """The name of the sheet that was asked for, in any letter case."""
        for name in self.names:
            if name.strip().casefold() == str(sheet).strip().casefold():
                return name
        sheets = listing([f"“{name}”" for name in self.names])
        raise InputError(f"No sheet is called “{sheet}”. There are {sheets}.", key="sheet")

    def batches(self, name: str) -> Iterator[Batch]:
        """The rows of a sheet, as text."""
        sheet = self._sheets[name]
        stated = sheet.max_row
        sheet.reset_dimensions()  # Some programs state too few rows, which would lose the rest.
        source = sheet.iter_rows(values_only=True)
        read = 0
        while read <= _LAST_ROW:
            with _opening():
                rows = [_texts(row) for row in islice(source, _BATCH_ROWS)]
            if not rows:
                return
            lines = range(read + 1, read + len(rows) + 1)
            read += len(rows)
            yield Batch(rows, lines, min(read / stated, 1) if stated else None)
        check_shape(read)


def _check_unpacked(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise too_large(f"{MOST_UNPACKED_BYTES >> 20} MB for a workbook once it is unpacked")
    for part in archive.infolist():
        if part.file_size > MOST_ROWS * len(_END_OF_FULL_ROW):
            with archive.open(part) as file:
                rows = 0
                while chunk := file.read(2**22):
                    rows += chunk.count(_END_OF_FULL_ROW)
            check_shape(rows - 100)  # A few may be titles.


def _texts(row: tuple[object, ...]) -> Row:
    width = len(row)
    while width and row[width - 1] is None:
        width -= 1
    check_shape(0, width)
    return [_text(value) for value in row[:width]]


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).replace(".", SURE_POINT)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return "" if value is None else str(value).replace("\n", " ")
