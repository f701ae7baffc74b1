"""Tables as instruments save them and lab notebooks have them."""

import numpy as np
import pytest

import solverlab as sl
from solverlab.tables import Kind
from solverlab.tools.data.roles import X, Y, choose


def read_column(header, cells):
    rows = "".join(f"{row}\t{cell}\n" for row, cell in enumerate(cells.split("|")))
    return sl.read_table(f"row\t{header}\n{rows}")


@pytest.mark.parametrize(
    ("header", "cells", "numbers", "unit"),
    [
        ("R (Ω)", "470|1k|4k7|1M", [470, 1000, 4700, 1e6], "Ω"),
        ("R (kΩ)", "1k|4.7k|10k", [1, 4.7, 10], "kΩ"),
        ("C", "470p|100n|2.2u", [470e-12, 100e-9, 2.2e-6], ""),
        ("f", "200 Hz|500 Hz|1.1 kHz", [200, 500, 1100], "Hz"),
        ("U (V)", "850 mV|950 mV|1.5 V", [0.85, 0.95, 1.5], "V"),
        ("c", "1M|2M|3M", [1, 2, 3], "M"),
        ("c", "500 mM|1 M|2 M", [0.5, 1, 2], "M"),
        ("GDP", "$900M|$1.2B|$2B", [9e8, 1.2e9, 2e9], "$"),
        ("P", "$1,200|$900|(45)", [1200, 900, -45], "$"),
        ("Dilution", "1:10|1:20|1:40", [0.1, 0.05, 0.025], "1:10 is 0.1"),
        ("c", "1|1/8|1/64", [1, 0.125, 0.015625], ""),
        ("t", "1:10|1:20|1:40", [70, 80, 100], "minutes of h:mm, or seconds of m:ss"),
        ("Age", "Day 1|Day 3|Day 10", [1, 3, 10], ""),
        ("Quarter", "2020 Q4|2021Q1|Q2 2021", [0, 92, 182], "days since 2020-10-01"),
    ],
)
def test_cells(header, cells, numbers, unit):
    column = read_column(header, cells).columns[1]
    assert (column.values.tolist(), column.unit) == (numbers, unit)


@pytest.mark.parametrize("cells", ["1/5|1/12|1/19", "Class 1|Class 2|Class 3", "3×103|2×104|5×105"])
def test_cells_that_may_mean_something_else_stay_text(cells):
    assert read_column("c", cells).columns[1].kind is Kind.TEXT


@pytest.mark.parametrize(
    "cells",
    [
        "2.0 ± 0.1 cm|4.0 ± 0.2 cm",
        "(2.0 +- 0.1) cm|(4.0 +- 0.2) cm",
        "2 cm ± 1 mm|4 cm ± 2 mm",
        "2 cm ± 5%|4 cm ± 5%",
        "2.0(1) cm|4.00(20) cm",
    ],
)
def test_uncertainties(cells):
    _, length, spread = read_column("L", cells).columns
    np.testing.assert_allclose([length.values, spread.values], [[2, 4], [0.1, 0.2]])
    assert length.unit == spread.unit == "cm"


def test_a_log_keeps_its_times_and_lists_what_is_not_understood():
    lines = ["T=21.5 H=40", "T=21.6 H=41", "21.7", "T=nan H=42", "T=21.9 H=43"]
    table = sl.read_table("".join(f"00:00:0{n}.500 -> {line}\n" for n, line in enumerate(lines)))
    assert table["clock"].tolist() == [0.5, 1.5, 3.5, 4.5]
    np.testing.assert_array_equal(table["T"], [21.5, 21.6, np.nan, 21.9])
    assert [skip.lines for skip in table.skipped] == [[3]]


@pytest.mark.parametrize("first", ["Jan 5 2024 12:3", "Run: 1"])
def test_a_colon_in_a_table_does_not_make_it_a_log(first):
    table = sl.read_table("a,b,c\n" + "".join(f"{first}{n},{n},4\n" for n in range(5)))
    assert table["b"].tolist() == [0, 1, 2, 3, 4]


def test_settings_in_rows_do_not_turn_the_table_under_them():
    table = sl.read_table("Range,0,10,20\nGain,1,2,3\nx,y\n1,2\n2,3\n3,4\n4,5")
    assert table["y"].tolist() == [2, 3, 4, 5]


@pytest.mark.parametrize(("header", "cells"), [("L (m)", "5 mm|6 mm|7"), ("N (M)", "1.2|2|500k")])
def test_a_number_of_doubtful_size_is_a_gap(header, cells):
    assert read_column(header, cells).columns[1].filled.tolist() == [True, True, False]


def test_years_across_the_top_are_turned_however_many_rows_there_are():
    rows = "".join(f"Land {n},GDP,{n},..,3,4\n" for n in range(400))
    table = sl.read_table(f"Source,WDI\n\nCountry,Series,2001,2002,2003,2004\n{rows}")
    assert table["Year"].tolist() == [2001, 2002, 2003, 2004]
    np.testing.assert_array_equal(table["Land_399"], [399, np.nan, 3, 4])
    assert "line 1 " in table.notes[0].text


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("t,x\n0,1\n1,3", "t x"),
        ("Trial,m,T\n1,5,2\n2,7,3", "m T"),
        ("Trial,T\n1,2\n2,3", "Trial T"),
        ("L,ΔL,T\n1,0.1,2\n2,0.2,3", "L T"),
        ("Time,Temp,A1\n0,37,2\n1,37,3", "Time A1"),
        ("Date,Time,F\n2024-01-01 10:00:01,0,5\n2024-01-01 10:00:02,1,7", "Time F"),
        ("Length,2500,,0,0\n" + "".join(f",,,{n},{2 * n}\n" for n in range(1, 40)), "y z"),
    ],
)
def test_the_first_choice_of_columns(text, chosen):
    table = sl.read_table(text)
    places = choose(table, (X, Y), (None, None))
    assert [list(table)[places[role]] for role in "xy"] == chosen.split()


@pytest.mark.parametrize("line", ["- {}, {}", "* {} {}", "• ({}, {})"])
def test_a_bullet_is_no_minus_sign(line):
    text = "".join(f"{line.format(x, y)}\n" for x, y in [(-1, 2), (2, 4), (3, 7)])
    assert [column.tolist() for column in sl.read_table(text).values()] == [[-1, 2, 3], [2, 4, 7]]


def test_a_spaced_minus_sign_is_no_bullet():
    assert sl.read_table("x,y\n- 2,1\n- 1,2\n0,3")["x"].tolist() == [-2, -1, 0]


@pytest.mark.parametrize(("unit", "sizes"), [("mm", [1, 2, 4]), ("%", [5, 5, 5])])
def test_a_fit_brings_uncertainties_to_the_unit_of_what_was_measured(unit, sizes):
    rows = "".join(f"{x},{y},{s}\n" for x, y, s in zip([1, 2, 3], [2, 4, 8], sizes, strict=True))
    table = sl.read_table(f"t,L (cm),dL ({unit})\n{rows}")
    by_hand = sl.fit("L = k t", table, sigma=[0.1, 0.2, 0.4])
    assert sl.fit("L = k t", table, sigma="dL").errors == pytest.approx(by_hand.errors)
