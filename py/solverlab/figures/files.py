"""Turning a sheet into a PNG, SVG or PDF file."""

from io import BytesIO

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from solverlab.figures.lettering import font_for
from solverlab.figures.marks import draw_marks
from solverlab.figures.paper import Paper
from solverlab.figures.sheet import Entry, Sheet
from solverlab.figures.theme import PIXELS_PER_INCH, POINTS_PER_PIXEL, Theme, marker


class _Drawing(Artist):
    """A whole sheet, over the whole figure."""

    def __init__(self, sheet: Sheet, figure: Figure) -> None:
        super().__init__()
        self._sheet, self._whole = sheet, figure.transFigure
        self._marks = sheet.scenery() + sheet.marks

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:  # noqa: ARG002
        return Bbox.unit().transformed(self._whole)

    def draw(self, renderer: RendererBase) -> None:
        area = self._sheet.area(self.get_window_extent())
        draw_marks(Paper(renderer, area, self._sheet.theme), self._marks)


def figure_file(sheet: Sheet, file_format: str) -> bytes:
    """The sheet, with its key underneath."""
    width, height = sheet.size
    inches = width / PIXELS_PER_INCH, height / PIXELS_PER_INCH
    figure = Figure(inches, facecolor=sheet.theme.surface)
    figure.add_artist(_Drawing(sheet, figure))
    if sheet.entries:
        figure.legend(
            [_sample(entry, sheet.theme) for entry in sheet.entries],
            [entry.label for entry in sheet.entries],
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            ncols=max(1, width // 200),
            frameon=False,
            labelcolor=sheet.theme.ink,
            prop=font_for("".join(entry.label for entry in sheet.entries)),
        )
    file = BytesIO()
    figure.savefig(file, format=file_format, dpi=300, bbox_inches="tight")
    return file.getvalue()


def _sample(entry: Entry, theme: Theme) -> Line2D:
    color = theme.color(entry.color)
    if entry.shape is None:
        return Line2D([], [], color=color, linewidth=2 * POINTS_PER_PIXEL)
    size = 7 * POINTS_PER_PIXEL
    return Line2D(
        [], [], color=color, linestyle="none", marker=marker(entry.shape), markersize=size
    )
