"""Turning sheets into pixels and files, with as little drawing as each change needs."""

from collections import deque
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from solverlab.figures.frame import apply_frame, new_axes
from solverlab.figures.marks import Dots, Stroke, Style
from solverlab.figures.sheet import Backdrop, Sheet
from solverlab.figures.theme import PIXELS_PER_INCH, Theme
from solverlab.sameness import same

_SPARE_STYLES = 200
_given_back: deque["Easel"] = deque(maxlen=4)


class Easel:
    """A matplotlib figure that lives across requests, with its backdrop kept as pixels."""

    def __init__(self) -> None:
        self._figure = Figure()
        self._canvas: Any = FigureCanvasAgg(self._figure)
        self._axes = new_axes(self._figure)
        self._furniture = set(self._axes.get_children())
        self._spare: dict[tuple[type, Style, str], Artist] = {}
        self._layout: object = None
        self._scenery: object = None
        self._saved_pixels: object = None
        self._marks: object = None

    @staticmethod
    def borrow() -> "Easel":
        """An easel that has been given back, if there is one: axes and ticks are slow to make."""
        return _given_back.pop() if _given_back else Easel()

    def give_back(self) -> None:
        """Let go of all that was drawn, and be ready for another figure."""
        self._clear()
        self._scenery = self._saved_pixels = self._marks = None
        _given_back.append(self)

    def paint(self, sheet: Sheet, density: float) -> memoryview | None:
        """The sheet as rows of RGBA pixels, or None if it looks just like the last one."""
        scenery = (sheet.size, density, sheet.theme, sheet.frame, sheet.backdrops)
        still_serves = same(scenery, self._scenery)
        if still_serves and same(sheet.marks, self._marks):
            return None
        self._marks = None
        if still_serves:
            self._canvas.restore_region(self._saved_pixels)
        else:
            self._scenery = None
            self._set_scenery(sheet, density)
            self._canvas.draw()
            self._saved_pixels = self._canvas.copy_from_bbox(self._figure.bbox)
            self._scenery = scenery
        for artist in self._placed(sheet):
            artist.draw(self._canvas.renderer)
        self._marks = sheet.marks
        pixels: memoryview = self._canvas.buffer_rgba()
        return pixels

    def save(self, sheet: Sheet, file_format: str) -> bytes:
        """The sheet as a PNG, SVG or PDF file, with its key."""
        self._scenery = None
        self._set_scenery(sheet, 1)
        self._add(sheet.marks, sheet.theme)
        if sheet.entries:
            samples = [
                Stroke(color, 2, dashed=False, alpha=1)
                if shape is None
                else Dots(color, 8, shape, hollow=False, alpha=1)
                for _, color, shape in sheet.entries
            ]
            self._axes.legend(
                [sample.create(sheet.theme) for sample in samples],
                [entry.label for entry in sheet.entries],
                loc="upper center",
                bbox_to_anchor=(0.5, 0),
                bbox_transform=self._figure.transFigure,
                ncols=max(1, sheet.size[0] // 200),
                frameon=False,
                labelcolor=sheet.theme.ink,
            )
        file = BytesIO()
        self._figure.savefig(file, format=file_format, dpi=300, bbox_inches="tight")
        return file.getvalue()

    def _clear(self) -> None:
        for artist in set(self._axes.get_children()) - self._furniture:
            artist.remove()
        self._axes.containers.clear()

    def _set_scenery(self, sheet: Sheet, density: float) -> None:
        self._clear()
        layout = (sheet.size, density, sheet.theme, sheet.frame)
        if layout != self._layout:
            dpi = PIXELS_PER_INCH * density
            # The canvas rounds its size down, so a hair is added.
            width, height = ((round(side * density) + 1e-6) / dpi for side in sheet.size)
            self._figure.set_dpi(dpi)
            self._figure.set_size_inches(width, height)
            self._figure.set_facecolor(sheet.theme.surface)
            apply_frame(self._axes, sheet.frame, sheet.size, sheet.theme)
            self._layout = layout
        backdrop = Backdrop(sheet, self._axes)
        for draw, inputs in sheet.backdrops:
            draw(backdrop, *inputs)
        self._add(backdrop.marks, sheet.theme)

    def _add(self, marks: list[tuple[Style, Any]], theme: Theme) -> None:
        for style, data in marks:
            artist = self._create(style, theme)
            style.place(artist, data)
            artist.set_zorder(5)
            artist.set_in_layout(False)
            self._axes.add_artist(artist)

    def _placed(self, sheet: Sheet) -> Iterator[Artist]:
        """One artist to a style, moved onto each mark in turn: making an artist is slow."""
        if len(self._spare) > _SPARE_STYLES:
            self._spare.clear()
        for style, data in sheet.marks:
            kind = (type(style), style, sheet.theme.surface)
            if kind not in self._spare:
                self._spare[kind] = self._create(style, sheet.theme)
            style.place(self._spare[kind], data)
            yield self._spare[kind]

    def _create(self, style: Style, theme: Theme) -> Artist:
        artist = style.create(theme)
        artist.set_figure(self._figure)
        artist.set_transform(self._axes.transAxes)
        artist.set_clip_box(self._axes.bbox)
        return artist
