"""The reader's own line: its controls, its handles on the data, and its point on the surface."""

import math

import numpy as np

from solverlab.figures.sheet import Sheet
from solverlab.figures.theme import Color
from solverlab.floats import Array
from solverlab.notation import plain, tex
from solverlab.settings import Number
from solverlab.tools.fit.valley import Line, Valley
from solverlab.tools.page import Page
from solverlab.tools.region import Region

_GRIPS = {"left grip": 0.12, "right grip": 0.88}  # Shares of the way along the data.


class YourLine:
    """A line that starts out plainly wrong, for the reader to improve."""

    def __init__(self, page: Page, x: Array, y: Array, best: Line, valley: Valley) -> None:
        self.page = page
        low, width = float(x.min()), float(np.ptp(x))
        self._height = float(np.ptp(y)) or abs(float(y[0])) or 1.0
        self._steep = self._height / width
        self._grips = {name: low + share * width for name, share in _GRIPS.items()}
        self._middle = float(x.mean())
        k = _rounded(best[0] - math.copysign(0.5 * self._steep, best[0]), self._steep / 10)
        b = float(y.mean()) - 0.1 * self._height - k * self._middle
        self.usual: Line = k, _rounded(b, self._height / 20)
        reach = 1.5 * self._steep, self._height + 1.5 * self._steep * abs(self._middle)
        self._settings = [
            Number(key, label, usual, slider=(_rounded(at - r, r / 5), _rounded(at + r, r / 5)))
            for key, label, usual, at, r in zip(
                "kb", ("Slope k", "Intercept b"), self.usual, best, reach, strict=True
            )
        ]
        for move in page.moves("surface"):
            k, _ = valley.line(move.x, move.y)
            self._set(k, valley.origin, move.y)
        for move in page.moves("plot"):
            if move.handle in self._grips:
                (other,) = (at for name, at in self._grips.items() if name != move.handle)
                k, b = self.line
                pivot = k * other + b
                self._set((move.y - pivot) / (self._grips[move.handle] - other), other, pivot)

    @property
    def line(self) -> Line:
        """The slope and intercept in the link."""
        k, b = map(self.page.link.read, self._settings)
        return k, b

    def _set(self, k: float, x: float, y: float) -> None:
        """Make the line one of slope k through (x, y), with no more digits than can be seen."""
        k = _rounded(k, self._steep / 1000)
        b = _rounded(y - k * x, self._height / 3000)
        self.page.link.change({"k": plain(k), "b": plain(b)})

    def ask(self, region: Region) -> None:
        """Show the sliders."""
        for setting in self._settings:
            region.ask(setting)

    def draw(self, sheet: Sheet, color: Color, *, dashed: bool = False) -> None:
        """The line on the data, with two grips."""
        k, b = self.line
        draw_line(sheet, (k, b), color, dashed=dashed)
        at = np.array(list(self._grips.values()))
        sheet.dots(at, k * at + b, color, size=13, hollow=True)
        for name, x in self._grips.items():
            sheet.handle(name, x, k * x + b, f"The {name} of your line")


def draw_line(sheet: Sheet, line: Line, color: Color, *, dashed: bool = False) -> None:
    """A straight line across the figure."""
    x = sheet.window.x.grid(2)
    with np.errstate(all="ignore"):
        sheet.line(x, line[0] * x + line[1], color, width=2.2, dashed=dashed)


def line_latex(line: Line) -> str:
    """A line's equation."""
    k, b = line
    return rf"y = {tex(k, None)}\,x {'-' if b < 0 else '+'} {tex(abs(b), None)}"


def _rounded(value: float, step: float) -> float:
    return round(value, -math.floor(math.log10(step)))
