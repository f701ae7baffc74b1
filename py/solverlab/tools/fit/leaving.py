"""Leaving points out of a fit: by their line in the table, by a range of x, or with a click."""

import re

import numpy as np

from solverlab.errors import InputError
from solverlab.figures.sheet import Sheet
from solverlab.floats import Array, Mask
from solverlab.settings import Switch, Text
from solverlab.tables.table import Column, Lines
from solverlab.tools.data.edits import without_dates
from solverlab.tools.page import Page
from solverlab.tools.region import Region, blame
from solverlab.tools.start import read_point

PICK = Switch("pick", "Pick points to leave out", False)
EXCLUDE = Text("exclude", "Table lines", "", "3, 10-12")
RANGE = Text("range", "x outside", "", "0, 10")
GAP = Text("gap", "x between", "", "4, 6")

_RUN = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")
_NEAR = 24  # Pixels.


def ask_left_out(region: Region, lines: Lines, across: Column) -> Mask:
    """Which rows the reader has left out."""
    group = region.group("Leave out points", folded=True)
    group.control(PICK)
    x = across.values
    left_out = np.zeros(len(lines), dtype=bool)
    for first, last in group.parse(EXCLUDE, _read_runs):
        left_out |= (lines >= first) & (lines <= last)
    for setting in (GAP, RANGE):
        if ends := group.parse(setting, lambda text: _read_ends(without_dates(text, across))):
            left_out |= ((x >= ends[0]) & (x <= ends[1])) == (setting is GAP)
    return left_out


def pick(page: Page, sheet: Sheet, lines: Lines, x: Array, y: Array) -> None:
    """Leave out the point nearest each click on a framed sheet, or bring it back."""
    for move in page.moves(sheet.name):
        (u, v), (across, up) = sheet.fractions(x, y), sheet.fractions(move.x, move.y)
        distances = np.hypot((u - across) * sheet.box.width, (v - up) * sheet.box.height)
        if (distances < _NEAR).any():
            runs = blame(EXCLUDE.key, _read_runs, page.link.read(EXCLUDE))
            page.link.change({EXCLUDE.key: _toggled(runs, int(lines[np.nanargmin(distances)]))})


def _read_ends(text: str) -> list[float]:
    return sorted(read_point(text.replace(" to ", ";"), ("from", "to"))) if text.strip() else []


def _read_runs(text: str) -> list[tuple[int, int]]:
    runs = []
    for item in re.findall(r"[^\s,;]+", re.sub(r"\s*(?:[-–]|to)\s*", "-", text)):
        if not (found := _RUN.fullmatch(item)):
            raise InputError(f"“{item[:40]}” is not a line number. Type them as in 3, 10-12.")
        first, last = sorted((int(found[1]), int(found[2] or found[1])))
        runs.append((first, last))
    return runs


def _toggled(runs: list[tuple[int, int]], line: int) -> str | None:
    if any(first <= line <= last for first, last in runs):
        halves = [((a, min(b, line - 1)), (max(a, line + 1), b)) for a, b in runs]
        runs = [(a, b) for pair in halves for a, b in pair if a <= b]
    else:
        runs = [*runs, (line, line)]
    return ", ".join(f"{a}-{b}" if a < b else f"{a}" for a, b in sorted(runs)) or None
