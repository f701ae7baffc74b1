"""Generated files: what was written is read back, and nothing but InputError is ever raised."""

import csv
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import solverlab as sl
from solverlab.tables import AmbiguityError

PIECES = [
    *'0123456789,,,;;\t\t\n\n\n\n  ..--""#%()[]|:/eE\r\0\u00a0−µ٣²',
    *("1,234", "1.5", "01/02/2024", "2024-13-45", "0000-01-01", "9998-12-31 47:59", "10:30"),
    *("NA", "Total", "x", "Time (s)", "1e999", "sep=", "Jan", " kg", "---", "9" * 30, "\n1,2\n"),
]


def garbled(rng):
    if rng.random() < 0.4:
        return "".join(rng.choices(PIECES, k=rng.randrange(40))) + "\n"
    separator, kinds = rng.choice(",;\t |"), rng.choices(PIECES[-20:], k=rng.randint(1, 4))
    rows = [
        [kind if rng.random() < 0.7 else "".join(rng.choices(PIECES, k=2)) for kind in kinds]
        for _ in range(rng.randint(1, 6))
    ]
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.mark.filterwarnings("error")
def test_only_a_table_or_an_input_error_comes_out():
    rng = random.Random(0)
    tables = 0
    for _ in range(3000):
        text = garbled(rng)
        header = rng.choice([None, None, True, False])
        try:
            table = sl.read_table(text.encode() if rng.random() < 0.05 else text, header=header)
        except sl.InputError:
            continue
        tables += 1
        assert {len(values) for values in table.values()} == {table.rows} != {0}, text
        assert len(set(table)) == len(table.columns), text
    assert tables > 500


def test_commas_may_be_in_the_titles_alone():
    assert sl.read_table("run 1, a\nrun 2, b\nrun 3, c\nx\n4\n").rows


@given(
    rows=st.lists(st.tuples(*[st.integers(-(10**9), 10**9)] * 2), min_size=1, max_size=8),
    places=st.integers(0, 4),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([(".", ""), (",", ""), (".", ","), (",", "."), (",", "\u00a0")]),
    header=st.booleans(),
)
def test_numbers_are_read_back_or_asked_about(rows, places, separator, marks, header):
    numbers = [[whole / 10**places for whole in row] for row in rows]
    style = str.maketrans({".": marks[0], ",": marks[1]})
    file = io.StringIO()
    cells = [[f"{number:,.{places}f}".translate(style) for number in row] for row in numbers]
    csv.writer(file, delimiter=separator).writerows([["x", "y"]] * header + cells)
    try:
        table = sl.read_table(file.getvalue())
    except AmbiguityError:
        return
    if (marks[1], places) != (".", 0):  # Alone, 1.234 has a decimal point.
        assert [list(row) for row in zip(table["x"], table["y"], strict=True)] == numbers
