"""One figure as a tool describes it: a frame, a backdrop, marks, and what can be dragged."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVarTuple

from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from solverlab.figures.frame import Frame, frame_marks, plot_box
from solverlab.figures.marks import Mark
from solverlab.figures.pen import Pen
from solverlab.figures.theme import Color, Theme
from solverlab.figures.window import UNIT, Window

Inputs = TypeVarTuple("Inputs")


class Entry(NamedTuple):
    """One line of a figure's key."""

    label: str
    color: Color
    shape: int | str | None


class Sheet(Pen):
    """A description of a figure, made afresh for each request. An `Easel` turns it into pixels.

    Set the frame first. The frame and the backdrops are drawn again only when they change, so
    whatever holds still during a drag belongs in a backdrop.
    """

    def __init__(self, name: str, size: tuple[int, int], theme: Theme) -> None:
        super().__init__(theme)
        self.name, self.size = name, size
        self.frame = Frame(UNIT, bare=True)
        self.backdrops: list[tuple[Callable[..., None], tuple[Any, ...]]] = []
        self.entries: list[Entry] = []
        self.handles: list[dict[str, Any]] = []
        self.description = ""  # For screen readers, made from the live values.
        self.hint = ""  # Shown under the figure: what the pointer can do here.
        self.taps = False  # Whether a click on the figure is a move.
        self.view_key: str | None = None
        self.turn: tuple[float, float] | None = None
        self.set_frame(self.frame)

    def set_frame(self, frame: Frame) -> None:
        """Choose the window and the labels."""
        self.frame, self.window = frame, frame.window
        self.box = plot_box(frame, *self.size)

    def squared(self, frame: Frame) -> Window:
        """The frame's window, widened so that circles look round in it."""
        box = plot_box(frame, *self.size)
        return frame.window.squared(box.width, box.height)

    def backdrop(self, draw: Callable[[Pen, *Inputs], None], *inputs: *Inputs) -> None:
        """Have `draw(pen, *inputs)` called, unless the last picture of it still serves."""
        self.backdrops.append((draw, inputs))

    def scenery(self) -> list[Mark]:
        """The marks of the frame and the backdrops, which go under the sheet's own."""
        pen = Pen(self.theme)
        pen.window, pen.box = self.window, self.box
        for draw, inputs in self.backdrops:
            draw(pen, *inputs)
        return frame_marks(self.frame, self.size) + pen.marks

    def area(self, whole: Bbox) -> Bbox:
        """The plotting area, in a figure that covers `whole`."""
        (left, top, width, height), (x, y, across, up) = self.box, whole.bounds
        across, up = across / self.size[0], up / self.size[1]
        bottom = self.size[1] - top - height
        return Bbox.from_bounds(x + left * across, y + bottom * up, width * across, height * up)

    def key(self, label: str, color: Color, shape: int | str | None = None) -> None:
        """Name a line, or a marker, in the key: under the figure in the page, on it in a file."""
        self.entries.append(Entry(label, color, shape))

    def handle(self, name: str, x: float, y: float, label: str) -> None:
        """Let the pointer and the arrow keys move this point. The tool draws the point itself."""
        self.handle_each({name: label}, x, y)

    def handle_each(self, labels: Mapping[str, str], x: ArrayLike, y: ArrayLike) -> None:
        """Like `handle` for many points, given with their names and labels in order."""
        u, v = (fractions.round(5).tolist() for fractions in self.fractions(x, y))
        self.handles += [
            {"name": name, "label": label, "u": across, "v": up}
            for (name, label), across, up in zip(labels.items(), u, v, strict=True)
            if 0 <= across <= 1 and 0 <= up <= 1
        ]
