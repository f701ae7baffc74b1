"""Figures draw what the numbers say."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from solverlab.figures.easel import Easel
from solverlab.figures.files import figure_file
from solverlab.figures.frame import Frame
from solverlab.figures.sheet import Sheet
from solverlab.figures.theme import LIGHT
from solverlab.figures.window import Span, Window

SQUARE = Window(Span(-1, 1), Span(-1, 1))


def inked(sheet, density=1):
    """The row and column of each pixel that is not blank."""
    pixels = np.asarray(Easel().paint(sheet, density))
    assert pixels.shape == (round(sheet.size[1] * density), round(sheet.size[0] * density), 4)
    return np.nonzero(pixels[..., :3].min(axis=-1) < 200)


def test_a_runaway_path_stays_on_its_own_line():
    sheet = Sheet("test", (200, 200), LIGHT)
    sheet.set_frame(Frame(Window(Span(-1, 1), Span(-0.5, 1.5)), bare=True))
    swings = (-1.9) ** np.arange(1000.0)
    sheet.line(swings, -swings, width=1)
    rows, columns = inked(sheet)
    assert len(rows) > 100
    assert abs(rows - columns - 50).max() <= 2


@pytest.mark.parametrize("density", [1, 1.25, 2.625])
def test_a_dot_lands_where_the_page_puts_its_handle(density):
    sheet = Sheet("test", (333, 217), LIGHT)
    sheet.set_frame(Frame(SQUARE, bare=True))
    sheet.dots(0.5, -0.25, size=6)
    sheet.handle("dot", 0.5, -0.25, "The dot")
    rows, columns = inked(sheet, density)
    (handle,) = sheet.handles
    assert columns.mean() / density == pytest.approx(333 * handle["u"], abs=1)
    assert rows.mean() / density == pytest.approx(217 * (1 - handle["v"]), abs=1)


def every_kind_of_mark():
    sheet = Sheet("test", (320, 224), LIGHT)
    sheet.set_frame(Frame(SQUARE, "across", "up", "Title"))
    sheet.mosaic(np.array([[(1, 0, 0), (1, 1, 1)], [(1, 1, 1), (1, 1, 1)]]))
    sheet.fill([0.2, 1, 1], [1, 1, 0.2], "#0000ff", alpha=1)
    sheet.tiles([[0.2, 1, 1]], [[-1, -1, -0.2]], "#00ff00")
    sheet.line([-3, 0], [3, 0], width=6)
    sheet.dots(0, 0.6, size=20)
    sheet.label(-0.3, 0.8, "Label")
    return sheet


def test_marks_land_in_their_own_corners():
    sheet = every_kind_of_mark()
    pixels = np.asarray(Easel().paint(sheet, 1))
    left, top, width, height = map(int, sheet.box)
    area = pixels[top : top + height, left : left + width, :3]
    corners = area[-9, 9], area[9, -9], area[-9, -9]
    assert [each.tolist() for each in corners] == [[255, 0, 0], [0, 0, 255], [0, 255, 0]]


def test_a_saved_figure_is_the_one_on_the_screen():
    sheet, margin = every_kind_of_mark(), 30
    saved = np.asarray(Image.open(BytesIO(figure_file(sheet, "png"))), dtype=int)
    shown = np.asarray(Easel().paint(sheet, 300 / 96), dtype=int)
    inside = saved[margin:, margin:][: len(shown), : shown.shape[1]]
    assert (abs(inside - shown).max(axis=-1) > 128).mean() < 0.005


def test_a_label_is_never_read_as_math():
    sheet = Sheet("test", (300, 200), LIGHT)
    label = r"Price $\undefined{$ <b>"
    sheet.set_frame(Frame(SQUARE, label, label, label))
    sheet.key(label, 0)
    assert b"<b>" not in figure_file(sheet, "svg")
