"""Workbooks."""

import io
import zipfile
from datetime import date, time, timedelta

import numpy as np
import openpyxl
import pytest

import solverlab as sl


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def rewritten(data, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return file.getvalue()


ROWS = [["Time (s)", "v"], [1, 1.234], [2, 950], [3, 1e-7]]


def test_the_first_sheet_with_a_table_is_read_and_others_can_be_chosen():
    data = workbook(Cover=[["Version", 2]], Empty=[], Run=ROWS, Other=[["a", "b"], [5, 6]])
    table = sl.read_table(data)
    assert (table.sheet, table.sheets) == ("Run", ("Cover", "Empty", "Run", "Other"))
    assert table["v"].tolist() == [1.234, 950, 1e-7]
    assert sl.read_table(data, sheet="other")["b"].tolist() == [6]
    with pytest.raises(sl.InputError, match=r"No sheet is called “Nope”.*“Run”"):
        sl.read_table(data, sheet="Nope")


def test_an_offset_table_keeps_its_row_numbers():
    rows = [
        ["Results"],
        [],
        [None, "x", "y"],
        [None, 1, 2],
        [],
        [None, 2, "#DIV/0!"],
        [None, 3, "4,5"],
    ]
    table = sl.read_table(workbook(Sheet=rows))
    assert table.lines.tolist() == [4, 6, 7]
    np.testing.assert_array_equal(table["y"], [2, np.nan, 4.5])


def test_a_decimal_option_leaves_real_numbers_alone():
    table = sl.read_table(workbook(Sheet=[*ROWS, [4, "1.234"]]), decimal="comma")
    assert table["v"].tolist() == [1.234, 950, 1e-7, 1234]


def test_dates_and_times():
    rows = [[date(2024, 2, day), time(0, day), timedelta(hours=10 * day)] for day in (1, 2, 4)]
    table = sl.read_table(workbook(Sheet=[["day", "clock", "lap"], *rows]))
    assert table["day"].tolist() == [0, 1, 3]
    assert table["clock"].tolist() == [60, 120, 240]
    assert table["lap"].tolist() == [36_000, 72_000, 144_000]


def test_a_wrong_stated_size_loses_no_rows():
    data = rewritten(workbook(Sheet=ROWS), lambda part: part.replace(b'"A1:B4"', b'"A1:B2"'))
    assert sl.read_table(data).rows == 3


def test_a_damaged_sheet():
    data = rewritten(workbook(Sheet=ROWS), lambda part: part.replace(b"</sheetData>", b"<"))
    with pytest.raises(sl.InputError, match="damaged"):
        sl.read_table(data)


def test_a_workbook_that_unpacks_huge_is_refused():
    file = io.BytesIO(workbook(Sheet=ROWS))
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(2**20))
    with pytest.raises(sl.InputError, match="once it is unpacked"):
        sl.read_table(file.getvalue())
