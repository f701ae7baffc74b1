"""Figures draw what the numbers say."""

import numpy as np
import pytest

from solverlab.figures.easel import Easel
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


def test_a_label_is_never_read_as_math():
    sheet = Sheet("test", (300, 200), LIGHT)
    label = r"Price $\undefined{$ <b>"
    sheet.set_frame(Frame(SQUARE, label, label, label))
    sheet.key(label, 0)
    assert b"<b>" not in Easel().save(sheet, "svg")
