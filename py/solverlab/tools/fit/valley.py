"""The error surface of a straight line: the mean squared error over its slope and intercept."""

import math
from typing import Any, NamedTuple

import numpy as np

from solverlab.figures.frame import Frame
from solverlab.figures.landscape import draw_contours
from solverlab.figures.pen import Pen
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.tools.page import Page

ASPECT = 0.95  # Of the two figures that stand side by side.

Line = tuple[float, float]  # Slope and intercept.


class Valley(NamedTuple):
    """The error surface, which depends on the data only through these few numbers.

    Its coordinates are the slope and intercept against (x − origin)/unit.
    """

    origin: float
    unit: float
    mean: float  # Of x, as scaled.
    variance: float
    best: Line  # In these coordinates.
    least: float

    @staticmethod
    def of(x: Array, best: Line, least: float, *, scaled: bool) -> "Valley":
        """The surface for these x, given the best line and its mean squared error."""
        mean, spread = float(x.mean()), float(x.std())
        if scaled:
            return Valley(mean, spread, 0, 1, (best[0] * spread, best[1] + best[0] * mean), least)
        return Valley(0, 1, mean, spread**2, best, least)

    def point(self, line: Line) -> Line:
        """Where a line lies on the surface."""
        return line[0] * self.unit, line[1] + line[0] * self.origin

    def line(self, k: float, b: float) -> Line:
        """The line at a point of the surface."""
        return k / self.unit, b - k * self.origin / self.unit

    def error(self, k: Any, b: Any) -> Any:
        """The mean squared error: the least, plus what a tilt and a lift of the best line add."""
        tilt = k - self.best[0]
        lift = b - self.best[1] + self.mean * tilt
        return self.least + self.variance * tilt * tilt + lift * lift

    @property
    def hessian(self) -> Array:
        """The second derivatives, which are the same everywhere."""
        return np.multiply(2.0, [[self.variance + self.mean**2, self.mean], [self.mean, 1.0]])

    @property
    def curvatures(self) -> tuple[float, float]:
        """Along the valley and across it: the Hessian's eigenvalues."""
        (a, c), (_, d) = self.hessian.tolist()
        across = (a + d) / 2 + math.hypot((a - d) / 2, c)
        return 4 * self.variance / across, across

    @property
    def fewest_steps(self) -> float:
        """What gradient descent needs to gain six digits, at the highest rate that is safe."""
        along, across = self.curvatures
        # Each step leaves 1 − 2·along/across of the way along the valley.
        return math.log(1e6) * across / (2 * along)


def draw_valley(page: Page, sheet: Sheet, valley: Valley, usual: Line, yours: Line) -> None:
    """The contours, the lowest point, and the reader's line as a point that can be dragged."""
    best, mine = np.array(valley.best), valley.point(yours)
    tilt = 1.5 * abs(valley.point(usual)[0] - best[0])
    along_floor = tilt * math.sqrt(valley.variance + valley.mean**2)
    reach = np.maximum((tilt, along_floor), 1.2 * np.abs(mine - best))
    spans = (Span.around((at - r, at + r), 0) for at, r in zip(best, reach, strict=True))
    scaled = (valley.origin, valley.unit) != (0, 1)
    labels = [f"{name}, for scaled x" if scaled else name for name in ("slope k", "intercept b")]
    frame = Frame(Window(*spans), labels[0], labels[1], grid=False)
    if scaled:  # Then the bowl is seen to be round.
        frame = frame._replace(window=sheet.squared(frame))
    page.frame(sheet, frame, "surface-view")
    sheet.backdrop(_contours, valley)
    sheet.taps, sheet.hint = True, "Each point is a line."
    sheet.handle("yours", *mine, "Your line’s slope and intercept")
    sheet.description = "Contours of the mean squared error over the slope k and the intercept b."


def _contours(backdrop: Pen, valley: Valley) -> None:
    draw_contours(backdrop, valley.error(*backdrop.grid(3)))
