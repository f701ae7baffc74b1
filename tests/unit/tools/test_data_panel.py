"""The data panel, driven as the page drives it."""

import io
import json
import zlib
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from solverlab import InputError
from solverlab.tools.attachments import ATTACHMENTS
from solverlab.tools.data import Role, X, Y, data_panel, formula_sampler
from solverlab.tools.data.edits import Edits
from solverlab.tools.memory import Memory
from solverlab.tools.page import Page
from solverlab.tools.request import Request
from solverlab.work import finish

SPRING = "Springs\nLoad (N);Length (cm)\n0,5;10,2\n1;NA\n1,5;12,1\n2;13"
LARGE = "t,v\n" + "".join(f"{i},{2 * i}\n" for i in range(2000))
ORIGIN = {"window": [[0, 10, False], [0, 100, False]], "key": None, "turn": None}


class View:
    def __init__(self, roles=(X, Y), **params):
        self.params, self.memory, self.roles = params, Memory(), roles

    def show(self, changes=None, **request):
        params = {k: v for k, v in (self.params | (changes or {})).items() if v is not None}
        edited = list(changes or {})[:1]
        self.page = page = Page(Request("fit", params, edited=edited, **request), self.memory)
        sampler = formula_sampler(points=5)
        options = {"roles": self.roles, "figure": "plot", "resets": ["view"]}
        try:
            return finish(data_panel(page, page.side, sampler, new_point={"class": "b"}, **options))
        finally:
            self.params = page.link.params
            self.text = json.dumps(page.view(), allow_nan=False, ensure_ascii=False)

    def open(self, content, name=""):
        content = content.encode() if isinstance(content, str) else content
        key = f"{zlib.crc32(content):x}/{name}"
        ATTACHMENTS[key] = content
        return self.show({"open": key})

    def act(self, name):
        return self.show(self.page.side.blocks[0]["actions"][name])

    def move(self, u, v, handle=None, began=True):
        gesture = {"figure": "plot", "handle": handle, "u": u, "v": v, "began": began}
        return self.show(gestures=[{**gesture, "origin": ORIGIN}])

    def save(self):
        self.show(export="fit.solverlab.json")
        return self.page.file.content


@pytest.fixture(autouse=True)
def no_files():
    yield
    ATTACHMENTS.clear()


def points(data):
    return list(zip(data["x"].tolist(), data["y"].tolist(), strict=True))


def workbook(rows):
    book = openpyxl.Workbook()
    for row in [["Notes"], *rows]:
        book.active.append(row)
    book.create_sheet("Second").append([7, 8])
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_small_table_travels_in_the_link_and_its_gaps_are_named():
    view = View(view="0,1,0,1", edits="1,0,5")
    data = view.open(SPRING.encode("utf-16"), "spring.csv")
    assert view.params == {"data": SPRING}
    assert points(data) == [(0.5, 10.2), (1.5, 12.1), (2, 13)]
    assert data.columns["y"].title == "Length (cm)"
    assert "1 row left out: line 4 (Length is “NA”, not a number)." in view.text
    assert "Skipped line 1 (title)." in view.text
    assert "too large for a link" not in view.text


def test_a_large_table_stays_out_of_the_link_and_can_be_opened_again():
    view = View()
    view.open(LARGE, "run.csv")
    view.show({"edits": "2,1,99"})
    assert "data" not in view.params
    assert "too large for a link" in view.text
    ATTACHMENTS.clear()
    later = View(**view.params)
    with pytest.raises(InputError, match=r"Open “run\.csv” again"):
        later.show()
    assert points(later.open(LARGE, "run.csv"))[:2] == [(0, 99), (1, 2)]


def test_a_small_workbook_travels_as_its_chosen_sheet():
    view = View()
    view.open(workbook([["a", "b"], [1, 1.234], [2, 950], [3, 4]]), "book.xlsx")
    first = dict(view.params, edits="5,1,6")
    assert points(view.show({"sheet": "Second"})) == [(7, 8)]
    second = view.params
    ATTACHMENTS.clear()
    assert points(View(**first).show()) == [(1, 1.234), (2, 950), (3, 6)]
    assert points(View(**second).show()) == [(7, 8)]


def test_a_doubt_is_settled_by_a_button():
    view = View(data="x\ty\n1\t1,234\n2\t2,468")
    with pytest.raises(InputError, match="Line 2: “1,234” could mean") as caught:
        view.show()
    assert caught.value.key == "data"
    choice = view.page.side.blocks[0]["content"][0]["spans"][1]
    assert choice["button"] == "Read as 1.234"
    assert points(view.show(choice["changes"])) == [(1, 1.234), (2, 2.468)]


def test_edits_change_add_delete_and_rename():
    view = View(data=SPRING, y="Length", edits="4,1,11%2C5;5;7,0,3,1/4;3,0,oops;0,0,F,L (mm)")
    data = view.show()
    assert points(data) == [(1, 11.5), (2, 13), (3, 0.25)]
    assert [(c.name, c.title) for c in data.columns.values()] == [
        ("F", "Load (N)"),
        ("L", "L (mm)"),
    ]
    assert "line 3 (F is “oops”, not a number)" in view.text


@pytest.mark.parametrize("action", ["revert", "clear"])
def test_going_back_to_the_last_table_can_be_undone_too(action):
    view = View(blank="1")
    view.show()
    view.move(0.5, 0.5)
    view.act(action)
    assert points(view.act("undo")) == [(5, 50)]


def test_the_text_box_goes_on_from_the_edited_table():
    view = View(data="day;Mass (g);kind\n2024-01-01;1,5;a, b\n2024-01-09;2;c", edits="3,1,1.234")
    before = view.show().table
    after = View(data=view.page.side.blocks[0]["text"]).show().table
    assert [(c.title, c.values.tolist()) for c in after.columns] == [
        (c.title, c.values.tolist()) for c in before.columns
    ]


def test_edits_are_written_as_they_are_read():
    edits = Edits.read("3,1,a%3Bb%25;3,0,x;9;4,2,;9,0,1;9")
    assert str(edits) == "9;3,0,x,a%3Bb%25;4,2,"
    assert Edits.read(str(edits)) == edits
    with pytest.raises(InputError, match="damaged edit"):
        Edits.read("3,x")


def test_a_date_can_be_typed_into_a_column_of_dates():
    view = View(data="day,n\n2024-01-01,1\n2024-01-09,2", edits="4,0,2024-02-01,3")
    assert view.show()["x"].tolist() == [0, 8, 31]
    assert '"date": "2024-02-01"' in view.text


def test_a_date_among_numbers_is_not_taken_for_arithmetic():
    view = View(blank="1", edits="1,0,2024-01-31,5;2,0,31/01/2024,6;3,0,1000/4,7")
    assert points(view.show()) == [(250, 7)]
    assert "2 rows left out" in view.text


def test_imported_data_ignore_the_pointer_until_unlocked():
    view = View(data="1,2\n3,4")
    assert points(view.move(0.5, 0.5, "line 1")) == points(view.move(0.5, 0.5)) == [(1, 2), (3, 4)]
    view.show({"unlock": "1"})
    assert points(view.move(0.5, 0.5, "line 1")) == [(5, 50), (3, 4)]
    assert not view.open("5,6\n7,8").movable


def test_each_click_and_each_whole_drag_is_one_step_of_undo():
    view = View(blank="1")
    assert points(view.show()) == []
    view.move(0.1, 0.1)
    view.move(0.2, 0.2)
    view.move(0.3, 0.3, "line 1")
    view.show()  # The pointer rests.
    assert points(view.move(0.4, 0.4, "line 1", began=False)) == [(4, 40), (2, 20)]
    assert points(view.act("undo")) == [(1, 10), (2, 20)]
    assert points(view.act("undo")) == [(1, 10)]
    assert points(view.act("redo")) == [(1, 10), (2, 20)]
    view.move(0.9, 0.9)
    assert view.page.side.blocks[0]["actions"]["redo"] is None


def test_undo_brings_back_a_table_that_was_replaced():
    view = View(data="a,b,c\n1,2,3", edits="3,0,4,5,6")
    view.show()
    view.show({"y": "c"})
    view.open(LARGE)
    view.act("clear")
    assert view.act("undo").table.rows == 2000
    assert points(view.act("undo")) == [(1, 3), (4, 6)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("id,site,t,v\n1,a,5,7\n2,b,6,9", ["t", "v"]),
        ("y,w,x\n1,2,3", ["x", "y"]),
        ("y,t\n1,2", ["t", "y"]),
        ("Date,Time,v\n2024-01-31,23:50:00,5\n2024-01-31,23:55:00,6", ["Time", "v"]),
        ("Date,Time,v\n2024-01-30,9:00:00,5\n2024-01-31,8:30:00,6", ["Date", "v"]),
        ("id,v\n1,5\n2,7", ["id", "v"]),
    ],
)
def test_default_columns(text, names):
    assert [column.name for column in View(data=text).show().columns.values()] == names


def test_classes_and_optional_columns():
    roles = (X, Y, Role("class", "Class", "labels"), Role("sigma", "Uncertainty", "optional"))
    view = View(roles, data="kind,p,q,s\na,1,2,\nb,3,4,1", unlock="1")
    data = view.move(0.5, 0.5)
    assert (data["class"].tolist(), list(data.columns)) == (["a", "b", "b"], ["x", "y", "class"])
    np.testing.assert_array_equal(view.show({"sigma": "s"}).lines, [3])


@pytest.mark.parametrize(
    ("params", "message", "key"),
    [
        ({"data": "x,y\n1,a\n2,b"}, "y holds text, such as “a”", "data"),
        ({"data": "a,b\n1,2", "x": "c"}, "one of the table’s columns", "data"),
        ({"sample": "a x + b"}, "one variable", "sample"),
        ({"sample-range": "5"}, "lower end", "sample-range"),
    ],
)
def test_errors_are_laid_at_the_right_control(params, message, key):
    with pytest.raises(InputError, match=message) as caught:
        View(**params).show()
    assert caught.value.key == key


@pytest.mark.parametrize("content", [SPRING.encode(), LARGE.encode(), workbook([[1, 2]] * 4000)])
def test_a_saved_page_opens_whole(content):
    view = View(f="y = a x", embed="1")
    view.open(content, "run")
    expected = points(view.show({"edits": "3,1,99"}))
    for _ in range(2):  # What was opened from a saved file can be saved again.
        file = view.save()
        ATTACHMENTS.clear()
        view = View(f="other", sample="x^2")
        assert points(view.open(file, "fit.solverlab.json")) == expected
        assert view.params.keys() - {"data", "file"} == {"f", "edits"}
        assert view.params["f"] == "y = a x"


def test_a_file_of_the_first_version_opens():
    view = View()
    data = view.open((Path(__file__).parent / "first-version.solverlab.json").read_bytes(), "old")
    assert points(data) == [(0.5, 10.2), (1, 11.1), (2, 13), (2.5, 14)]
    assert [column.name for column in data.columns.values()] == ["F", "Length"]
    assert view.params["f"] == "y = k x + b"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"solverlab": 2, "tool": "fit"}', "later version"),
        ('{"solverlab": 1, "tool": "classify", "link": {}}', "saved from Classify"),
        ('{"solverlab": 1, "tool": "fit", "link": {"x": 1}}', "damaged"),
        ('{"solverlab": 1, "tool"', "damaged"),
        (" \n", "empty"),
    ],
)
def test_a_file_that_cannot_be_opened_changes_nothing(content, message):
    view = View(data="1,2")
    assert points(view.open(content, "old.json")) == [(1, 2)]
    assert message in view.page.side.blocks[0]["refusal"]
    assert view.params == {"data": "1,2"}
