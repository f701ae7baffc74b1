"""Text as people paste and save it."""

import io
import subprocess
import sys

import numpy as np
import pytest

import solverlab as sl
from solverlab.tables import AmbiguityError, Kind, options

nan = float("nan")


def values(table):
    return [column.values.tolist() for column in table.columns]


def skips(table):
    return {skip.why: list(skip.lines) for skip in table.skipped}


SAME_TABLE = {
    "commas": "x,y\n0.5,1200\n-1.25,3\n2,4.5\n",
    "semicolons and decimal commas": "x;y\n0,5;1200\n-1,25;3\n2;4,5",
    "tabs and decimal commas": "x\ty\r\n0,5\t1200\r\n-1,25\t3\r\n2\t4,5\r\n",
    "spaces and decimal commas": "x y\n0,5 1200\n-1,25 3\n2 4,5",
    "aligned with spaces": "    x      y  \n  0.5   1200\n-1.25      3 \n    2    4.5",
    "aligned with tabs": "x\t\ty\n0.5\t\t1200\n-1.25\t3\n2\t\t4.5",
    "comma and space": "x, y\n0.5, 1200\n-1.25, 3\n2, 4.5",
    "comma and tab": "x,\ty\n0.5,\t1200\n-1.25,\t3\n2,\t4.5",
    "old Mac line ends": "x,y\r0.5,1200\r-1.25,3\r2,4.5",
    "quoted decimal commas": '"x","y"\n"0,5","1200"\n"-1,25","3"\n"2","4,5"',
    "thousands commas": 'x,y\n0.5,"1,200.0"\n-1.25,3\n2,4.5\n',
    "thousands points": "x;y\n0,5;1.200,0\n-1,25;3\n2;4,5",
    "thousands spaces": "x;y\n0,5;1\u202f200\n-1,25;3\n2;4,5",
    "thousands apostrophes": "x;y\n0.5;1’200\n-1.25;3\n2;4.5",
    "both decimal marks": "x\ty\n0,5\t1200\n-1.25\t3\n2\t4,5",
    "other minus signs": "x,y\n0.5,1200\n−1.25,3\n2,4.5",
    "accounting": "x,y\n0.5,$1200\n(1.25),$3\n2,$4.50",
    "powers of ten": "x\ty\n5E-1\t1.2×10³\n-1.25D0\t3\n2\t45 x 10^-1",
    "units in cells": "x,y\n0.5 s,1200kg\n-1.25 s,3 kg\n2 s,4.5 kg",
    "no header": "0.5,1200\n-1.25,3\n2,4.5",
    "title": "Lab 3: springs, part 2\n\nx,y\n0.5,1200\n-1.25,3\n2,4.5",
    "title and no header": "My data\n0.5,1200\n-1.25,3\n2,4.5",
    "details": "Device,A-7\nDate,2024-01-02\nSamples,3\nx,y\n0.5,1200\n-1.25,3\n2,4.5",
    "comments": "# made by me; 2024\nx,y\n0.5,1200\n#9,9\n-1.25,3\n% done\n2,4.5",
    "commented header": "# x y\n0.5 1200\n-1.25 3\n2 4.5",
    "empty rows and columns": "\n,,,\n,x,y,\n,0.5,1200,\n\n,,,\n,-1.25,3,\n  \n,2,4.5,\n,,,",
    "units row": "x,y\ns,kg\n0.5,1200\n-1.25,3\n2,4.5",
    "total": "x,y\n0.5,1200\n-1.25,3\n2,4.5\nTotal,1207.5\nMean:,402.5",
    "header again": "x,y\n0.5,1200\nx,y\n-1.25,3\n2,4.5",
    "second table": "x,y\n0.5,1200\n-1.25,3\n2,4.5\n\nslope,offset\n7,8",
    "declared separator": "sep=;\nx;y\n0.5;1200\n-1.25;3\n2;4.5",
    "markdown": "```\n| x | y |\n|---|--:|\n| 0.5 | 1200 |\n| -1.25 | 3 |\n| 2 | 4.5 |\n```",
    "points": "(0.5, 1200)\n(-1.25, 3)\n(2, 4.5)",
    "Python list": "[(0.5, 1200), (-1.25, 3), (2, 4.5)]\n",
    "lists": "x = [0.5, -1.25, 2]\ny = np.array([1200, 3, 4.5])",
    "typed lists": "x: 0,5 -1,25 2\ny: 1200 3 4,5",
    "remarks": "x y\n0.5 1200\n-1.25 3 # odd\n2 4.5",
    "whole lines in quotes": '"x,y"\n"0.5,1200"\n"-1.25,3"\n"2,4.5"',
    "stray semicolons": "x,y;;\n0.5,1200;;\n-1.25,3;;\n2,4.5;;",
    "full-width commas": "x，y\n0.5，1200\n-1.25，3\n2，4.5",
    "no-break spaces": "x\u00a0y\n0.5\u00a01200\n-1.25\u00a03\n2\u00a04.5",
    "message among the rows": "x,y\n0.5,1200\nsensor,reset\n-1.25,3\n2,4.5",
    "log": "Ready\nx=0.5 y=1200\nx=-1.25 y=3\nx=2 y=4.5",
    "log with units": "x: 0.5 s | y: 1200 *C\nx: -1.25 s | y: 3 *C\nx: 2 s | y: 4.5 *C",
    "log of one value a line": "x = 0.5\ny = 1200\nx = -1.25\ny = 3\nx = 2\ny = 4.5",
    "LaTeX": "\\begin{tabular}{cc}\n$x$ & \\textbf{y} \\\\ \\hline\n0.5 & $1.2\\times 10^{3}$ \\\\"
    "\n$-1.25$ & 3 \\\\\n2 & 4.5\n\\end{tabular}",
    "marked up": "| $x$ | y |\n|:-:|:-:|\n| 0.5 | **1200** |\n| -1.25 | 3 |\n| 2 | 4.5 |",
    "from a PDF": "x / s y / g\n5 × 10−1 1200\n-1.25 3\n2 45 x 10^(-1)",
    "footnotes": "x\ty (g)[1]\n0.5[a]\t1200[12]\n-1.25\t3\n2\t4.5",
    "a run's name": "Latest: x (s),Latest: y (m)\n0.5,1200\n-1.25,3\n2,4.5",
    "second run": "x\ty\n0.5\t1200\n-1.25\t3\n2\t4.5\n\nRun 2\nu\tv\n7\t8",
    "sideways under a title": "Table 2\nx\ts\t0.5\t-1.25\t2\ny\tg\t1200\t3\t4.5",
    "sideways in Markdown": "| x | 0.5 | -1.25 | 2 |\n|---|---|---|---|\n| y | 1200 | 3 | 4.5 |",
    "sideways": "x\t0.5\t-1.25\t2\ny\t1200\t3\t4.5",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_every_spelling_gives_the_same_table(text):
    table = sl.read_table(text)
    assert list(table) == ["x", "y"]
    assert values(table) == [[0.5, -1.25, 2], [1200, 3, 4.5]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(encoding):
    text = "Durée (µs)\tT (°C)\r\n0,1\t1\u00a0200\r\n0,2\t21\r\n"
    table = sl.read_table(text.encode(encoding))
    assert [(c.name, c.unit) for c in table.columns] == [("Duree", "µs"), ("T", "°C")]
    assert values(table) == [[0.1, 0.2], [1200, 21]]


def test_utf8_is_never_taken_for_windows_text():
    assert sl.read_table("x,T (°C)\n1,−3\n".encode())["T"].tolist() == [-3]


def test_sources(tmp_path):
    path = tmp_path / "my data.CSV"
    path.write_text("x,y\n1,2\n")
    for source in (path, str(path), path.read_bytes(), io.BytesIO(b"1,2"), io.StringIO("1,2")):
        assert values(sl.read_table(source)) == [[1], [2]]
    with pytest.raises(sl.InputError, match=r"Cannot open .*missing\.csv"):
        sl.read_table(str(tmp_path / "missing.csv"))


def test_pasted_text_loads_no_file_readers():
    script = (
        "import sys, solverlab as sl; sl.read_table('a;b\\n1,5;2');"
        "assert not {'charset_normalizer', 'openpyxl'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("text", "named", "readings"),
    [
        ("x\ty\n1\t950\n2\t1,234", "Line 3: “1,234”", [[950, 1234], [950, 1.234]]),
        ('x,y\n1,"1,234"\n2,"2,468"', "Line 2: “1,234”", [[1234, 2468], [1.234, 2.468]]),
        ("x;y\n1;1.234\n2;2.468", "Line 2: “1.234”", [[1.234, 2.468], [1234, 2468]]),
        ("x\ty\n1\t950\n2\t1.234", "Line 3: “1.234”", [[950, 1.234], [950, 1234]]),
        ("x\ty\n1\t0\n2\t1.200", "Line 3: “1.200”", [[0, 1.2], [0, 1200]]),
        ("x\ty\n1\t1.25\n2\t1,375", "Line 3: “1,375”", [[1.25, 1375], [1.25, 1.375]]),
        ("d,y\n01/02/2024,1\n01/03/2024,2", "Line 2: “01/02/2024”", [[1, 2], [1, 2]]),
    ],
)
def test_a_doubt_names_the_line_the_value_and_the_options(text, named, readings):
    with pytest.raises(AmbiguityError, match=named) as caught:
        sl.read_table(text)
    for way, expected in zip(caught.value.readings, readings, strict=True):
        assert all(f'{key}="{word}"' in str(caught.value) for key, word in way.changes.items())
        assert sl.read_table(text, **way.changes)["y"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("x\ty\n0,5\t1,234\n1\t2,468", [1.234, 2.468]),
        ("x\ty\n0.5\t1,234\n1\t2,468", [1234, 2468]),
        ("x\ty\n1\t1,234\n2\t1,234,567", [1234, 1234567]),
        ("x\ty\n1\t1,234\n2\t0,468", [1.234, 0.468]),
        ("x\ty\n1\t1.414\n2\t2", [1.414, 2]),
        ("x\ty\n1\t1,23,456\n2\t1,234", [123456, 1234]),
        ("x;y\n31.01.2024;1,5\n01.02.2024;1,234", [1.5, 1.234]),
    ],
)
def test_other_cells_settle_the_decimal_mark(text, y):
    assert sl.read_table(text)["y"].tolist() == y


def test_a_late_cell_settles_the_decimal_mark():
    table = sl.read_table("x\ty\n" + "1\t1,234\n" * 5000 + "2\t0,5\n")
    assert table["y"][[0, -1]].tolist() == [1.234, 0.5]


def test_one_column_of_commas():
    assert values(sl.read_table("1,2\n2,4")) == [[1, 2], [2, 4]]
    assert values(sl.read_table("mass\n1,05\n2,4")) == [[1.05, 2.4]]
    with pytest.raises(AmbiguityError, match="Line 2: “1,5” could be one number or several"):
        sl.read_table("mass\n1,5\n2,4")
    assert values(sl.read_table("mass\n1,5\n2,4", separator="none")) == [[1.5, 2.4]]


def test_unquoted_decimal_commas_between_commas_are_refused():
    with pytest.raises(AmbiguityError, match="Line 1 names 2 columns"):
        sl.read_table("x,y\n0,1,0,77\n0,2,0,61")


def test_rows_with_gaps_stay_and_are_named():
    table = sl.read_table("t,v,note\n1,2,a\n2,,b\n\n3,NA,\n4,1_0,\n,6,\n6,inf,\n7,8\n8,9\n9,1\n")
    np.testing.assert_array_equal(table["v"], [2, nan, nan, nan, 6, nan, 8, 9, 1])
    kept, left_out = table.complete(["t", "v"])
    assert table.lines[kept].tolist() == [2, 9, 10, 11]
    assert list(map(str, left_out)) == [
        "line 7 (t is empty)",
        "line 3 (v is empty)",
        "lines 5, 6 and 8 (v is “NA”, “1_0” or “inf”, not a number)",
    ]


def test_numbers_in_another_unit_are_not_mixed_in():
    table = sl.read_table("t,m\n1,5 g\n2,7 oz\n3,6 g\n4,7\n5,9 Mg\n6,800 mg")
    np.testing.assert_array_equal(table["m"], [5, nan, 6, nan, nan, 0.8])
    assert "“7 oz”, “7” or “9 Mg”, not a number in g" in str(table.complete(["m"])[1][0])


def test_skipped_lines_are_listed():
    table = sl.read_table('Run 4\n# note\nx,y,c\n1,2,"a\nb"\n2,1,234,b\n3,4,b\n4,5,a\nSum,11,\nEnd')
    assert table.lines.tolist() == [4, 7, 8]
    assert skips(table) == {
        "title": [1],
        "comment": [2],
        "more cells than the table's 3": [6],
        "total or summary": [9],
        "no numbers": [10],
    }


def test_a_short_row_between_spaces_is_not_shifted():
    table = sl.read_table("a b c\n1 2 3\n4   6\n7 8 9")
    assert table["b"].tolist() == [2, 8]
    assert skips(table) == {"fewer cells than the table's 3": [3]}


@pytest.mark.parametrize("text", ['x,y\n1,"2\n3,4\n5,6', 'x,c\n1,"\n2,"\n3,a'])
def test_an_open_quote_does_not_swallow_rows(text):
    with pytest.raises(sl.InputError, match="Line 2 has a quotation mark"):
        sl.read_table(text)


@pytest.mark.parametrize(
    ("header", "name", "unit"),
    [
        ("Time (s)", "Time", "s"),
        ("Time(s)", "Time", "s"),
        ("speed [m/s]", "speed", "m/s"),
        ("t / ms", "t", "ms"),
        ("Mass, kg", "Mass", "kg"),
        ("Air temp (°C)", "Air_temp", "°C"),
        ("Concentration of the sample (mM)", "Concentration", "mM"),
        ("Linear acceleration x (m/s^2)", "Linear_x", "m/s^2"),
        ("Nhiệt độ (°C)", "Nhiet_do", "°C"),
        ("Długość", "Dlugosc", ""),
        ("f(x)", "f_x", ""),
        ("ln(T)", "ln_T", ""),
        ("θ (rad)", "θ", "rad"),
        ("exp", "exp_value", ""),
        ("2nd try", "c2nd_try", ""),
        ("<b>=A1</b>", "b_A1_b", ""),
    ],
)
def test_short_names(header, name, unit):
    table = sl.read_table(f"n\t{header}\n1\t2")
    column = table.columns[1]
    assert (column.name, column.unit, column.header) == (name, unit, header)
    assert table[header] is table[name.upper()] is column.values


def test_names_are_distinct():
    assert list(sl.read_table("v,v,v2,,v (m)\n1,2,3,4,5")) == ["v", "v3", "v2", "column4", "v4"]
    assert list(sl.read_table("1,2,3,4,a\n5,6,7,8,b")) == ["x1", "x2", "x3", "y", "label"]
    assert list(sl.read_table("A,,B,\nt,v,t,v\n1,2,3,4")) == ["A_t", "A_v", "B_t", "B_v"]


def test_headers_between_spaces():
    assert list(sl.read_table("Time (s) Height (m)\n1 2\n3 4")) == ["Time", "Height"]
    assert list(sl.read_table("Day no   Air temp\n1  2\n3  4")) == ["Day_no", "Air_temp"]


def test_headers_that_hold_numbers():
    assert list(sl.read_table("dose,1,2\n0.5,3,4\n1,5,6\n2,7,8")) == ["dose", "c1", "c2"]
    assert list(sl.read_table("5 mM,10 mM\n3,4\n5,6")) == ["c5_mM", "c10_mM"]
    assert values(sl.read_table("2020,2021\n3,4", header=True)) == [[3], [4]]


def test_class_labels_are_text():
    table = sl.read_table(
        "Samples,4\n\nkind,x\nred,1\n Red ,2\nblue,3\nNA,4\nred.,5\nmean,6\nmean,7"
    )
    assert table.column("kind").kind is Kind.TEXT
    assert table["kind"].tolist() == ["red", "red", "blue", "", "red", "mean", "mean"]
    assert sl.read_table("1,1st\n2,2nd\n3,1st")["label"].tolist() == ["1st", "2nd", "1st"]
    assert sl.read_table("2009-10,1\n2010-11,2")["label"].tolist() == ["2009-10", "2010-11"]
    assert sl.read_table("#1,2\n#2,3")["label"].tolist() == ["#1", "#2"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "empty"),
        ("x,y\n", "No rows of numbers"),
        (b"\xd0\xcf\x11\xe0....", "old xls"),
        (b"PK\x03\x04....", "damaged"),
        (b"\x89PNG\r\n\x1a\n\x00\x81\x8d\xd8\xd8\xd8\x00", "not text"),
        ([1, 2], "not a list"),
    ],
)
def test_what_is_not_a_table(source, message):
    with pytest.raises(sl.InputError, match=message):
        sl.read_table(source)


def test_a_wrong_option():
    with pytest.raises(sl.InputError, match='decimal must be "point" or "comma"'):
        sl.read_table("1,2\n", decimal="dot")


def test_limits(monkeypatch):
    with pytest.raises(sl.InputError, match="1,000,000 rows"):
        sl.read_table("1,2\n" * 1_100_000)
    with pytest.raises(sl.InputError, match="50 MB"):
        sl.read_table(bytes(51 * 2**20))
    with pytest.raises(sl.InputError, match="2,000 columns"):
        sl.read_table("1," * 3000 + "\n")
    assert sl.read_table("1,2\n" + ",\n" * 1_048_575).rows == 1
    monkeypatch.setattr(options, "MOST_ROWS", 3000)
    assert sl.read_table("x,y\n" + "1,2\n" * 3000).rows == 3000
    with pytest.raises(sl.InputError, match="3,000 rows"):
        sl.read_table("x,y\n" + "1,2\n" * 3001)


def test_numbers_that_a_spreadsheet_kept_as_text():
    table = sl.read_table('a,b\n="1.5",\'2\n="2",\'-3.5\n')
    assert (table["a"].tolist(), table["b"].tolist()) == ([1.5, 2], [2, -3.5])


def test_uncertainties_in_a_cell_become_a_last_column():
    table = sl.read_table("L (cm);t\n2,3 ± 0,1;1\n3,5+/-0,25;2\n4 ± 1;3\n")
    assert [column.title for column in table.columns] == ["L (cm)", "t", "ΔL (cm)"]
    assert (table["L"].tolist(), table["ΔL"].tolist()) == ([2.3, 3.5, 4], [0.1, 0.25, 1])


def test_powers_of_ten_need_no_factor():
    assert sl.read_table("c,v\n10⁻³,1\n10^-2,2\n10^2,3")["c"].tolist() == [0.001, 0.01, 100]


@pytest.mark.parametrize("separator", ",;\t")
def test_notes_beside_the_table_cost_no_rows(separator):
    text = "x,y,,\n1,2,slope,1.5\n2,3,,\n3,5,,\n4,6,,\n".replace(",", separator)
    assert sl.read_table(text)["y"].tolist() == [2, 3, 5, 6]


@pytest.mark.parametrize(
    "text",
    [
        "     x  y\n0  0.5  2\n1  1.5  3",
        '"x" "y"\n"1" 0.5 2\n"2" 1.5 3',
        '"x"\t"y"\n"1"\t.5\t2\n"2"\t1.5\t3',
    ],
)
def test_row_numbers_with_no_name_shift_no_column(text):
    table = sl.read_table(text)
    assert (table["x"].tolist(), table["y"].tolist()) == ([0.5, 1.5], [2, 3])


def test_a_first_column_that_happens_to_count_is_still_data():
    assert sl.read_table("Run one\n1 0.5 2\n2 0.7 3")["x"].tolist() == [1, 2]


def test_a_header_of_two_lines_with_merged_cells():
    table = sl.read_table("Mass (g),Period,,Mean\n,A,B,\n50,0.5,0.7,0.6\n100,0.7,0.9,0.8")
    assert list(table) == ["Mass", "Period_A", "Period_B", "Mean"]
