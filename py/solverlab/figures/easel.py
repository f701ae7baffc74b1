"""Turning sheets into pixels, with as little drawing as each change needs."""

from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg

from solverlab.figures.marks import draw_marks
from solverlab.figures.paper import Paper
from solverlab.figures.sheet import Sheet
from solverlab.figures.theme import PIXELS_PER_INCH
from solverlab.sameness import same


class Easel:
    """One figure's place across requests. Its frame and backdrops are kept as pixels."""

    def __init__(self) -> None:
        self._renderer: Any = None
        self._paper: Paper
        self._scenery: object = None
        self._saved_pixels: object = None
        self._marks: object = None

    def paint(self, sheet: Sheet, density: float) -> memoryview | None:
        """The sheet as rows of RGBA pixels, or None if it looks just like the last one."""
        scenery = (sheet.size, density, sheet.theme, sheet.frame, sheet.backdrops)
        still_serves = same(scenery, self._scenery)
        if still_serves and same(sheet.marks, self._marks):
            return None
        self._marks = None
        if still_serves:
            self._renderer.restore_region(self._saved_pixels)
        else:
            self._scenery = None
            self._start_afresh(sheet, density)
            draw_marks(self._paper, sheet.scenery())
            self._saved_pixels = self._renderer.copy_from_bbox(self._renderer.bbox)
            self._scenery = scenery
        draw_marks(self._paper, sheet.marks)
        self._marks = sheet.marks
        pixels: memoryview = self._renderer.buffer_rgba()
        return pixels

    def _start_afresh(self, sheet: Sheet, density: float) -> None:
        width, height = (round(side * density) for side in sheet.size)
        wanted, old = (width, height, PIXELS_PER_INCH * density), self._renderer
        if old is None or (old.width, old.height, old.dpi) != wanted:
            self._renderer = RendererAgg(*wanted)  # type: ignore[no-untyped-call]
        self._paper = Paper(self._renderer, sheet.area(self._renderer.bbox), sheet.theme)
        surface = np.frombuffer(bytes.fromhex(f"{sheet.theme.surface[1:]}ff"), np.uint32)
        np.asarray(self._renderer.buffer_rgba()).view(np.uint32).fill(surface[0])
