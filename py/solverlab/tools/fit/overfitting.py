"""Overfitting: polynomials of rising degree, judged on points that they were not shown."""

from functools import partial

import numpy as np

from solverlab.figures import fitted
from solverlab.figures.frame import Frame
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.notation import short
from solverlab.settings import Number
from solverlab.tools.fit.valley import ASPECT
from solverlab.tools.listing import Listing, paged
from solverlab.tools.page import Page, Show
from solverlab.tools.region import Region

HIGHEST = 12
DEGREE = Number("degree", "Degree", 9, slider=(0, HIGHEST), limits=(0, HIGHEST), whole=True)

_TRAINED, _HELD_OUT = 1, 0  # Colors.


class Polynomials:
    """The best polynomial of every degree, fitted to two points in every three along x."""

    def __init__(self, x: Array, y: Array) -> None:
        self.held_out = np.zeros(len(x), dtype=bool)
        self.held_out[np.argsort(x, kind="stable")[1:-1:3]] = True
        shown = ~self.held_out
        self._middle, self._reach = (x.max() + x.min()) / 2, np.ptp(x) / 2
        self.highest = min(len(np.unique(x[shown])) - 1, HIGHEST)
        # The first columns of a QR factorization serve every lower degree too.
        q, r = np.linalg.qr(self._powers(x[shown]))
        self._coefficients = np.cumsum(np.linalg.pinv(r, 1e-14) * (y[shown] @ q), axis=1)
        squares = (self.curves(x) - y) ** 2
        self.training_errors: Array = np.sqrt(squares[:, shown].mean(axis=1))
        self.held_out_errors: Array = np.sqrt(squares[:, self.held_out].mean(axis=1))
        self.rounding = 1e-10 * float(np.abs(y).max()) or 1e-10
        self.best = int(np.maximum(self.held_out_errors, self.rounding).argmin())

    def _powers(self, x: Array) -> Array:
        return np.vander(
            (x - self._middle) / self._reach, self.highest + 1, increasing=True
        ).astype(float)

    def curves(self, x: Array) -> Array:
        """The value of each degree's polynomial (down) at each x (across)."""
        return np.asarray(self._powers(x) @ self._coefficients).T


def show_overfitting(page: Page, region: Region, sheet: Sheet | None, x: Array, y: Array) -> Show:
    """One degree's curve on the data, beside the errors of all degrees."""
    found = page.memory.recall(Polynomials, x, y)
    degree = min(int(region.ask(DEGREE)), found.highest)
    trained, held_out = found.training_errors[degree], found.held_out_errors[degree]
    page.facts |= {"degree": degree, "best_degree": found.best}
    page.facts |= {"training_error": float(trained), "held_out_error": float(held_out)}
    seen, unseen = (short(error * (error > found.rounding), 3) for error in (trained, held_out))
    page.answer.say(
        f"Degree {degree} misses the points it saw by {seen}, and the held-out points by {unseen}.",
        tone="headline",
    )
    page.answer.say(
        _moral(found, degree),
        " Every third point is held out of the fit, to stand for new data.",
        tone="note",
    )
    if sheet:
        grid = sheet.window.x.grid(300)
        curve = found.curves(grid)[degree]
        hidden = x[found.held_out], y[found.held_out]
        fitted.draw_fitted(sheet, grid, curve)
        fitted.draw_points(sheet, x[~found.held_out], y[~found.held_out], _TRAINED)
        fitted.draw_points(sheet, *hidden, _HELD_OUT, hollow=True)
        sheet.key("Training points", _TRAINED, "o")
        sheet.key("Held out (hollow)", _HELD_OUT, "o")
        sheet.description = f"The data with the best polynomial of degree {degree}."
        yield sheet
    if errors := page.figure("errors", "Error against degree", "half", ASPECT):
        _draw_errors(page, errors, found, degree)
        yield errors
    listing = Listing(
        "Errors by degree",
        ["degree", "training error", "held-out error"],
        found.highest + 1,
        lambda d: [d, found.training_errors[d], found.held_out_errors[d]],
    )
    tab = page.tabs({"table": "Table", "export": "Export"})
    if tab == "table":
        page.panel.add(paged(listing, page.link))
    elif tab == "export":
        from solverlab.tools.export import offer_exports
        from solverlab.tools.fit.lesson_scripts import overfitting_script

        script = partial(overfitting_script, x, y, found.highest, degree)
        offer_exports(page, tables={"errors": listing}, latex=[], script=script)


def _moral(found: Polynomials, degree: int) -> str:
    least = max(found.held_out_errors[found.best], found.rounding)
    if degree == found.best:
        return "No other degree does better on the held-out points."
    if found.held_out_errors[degree] < 1.25 * least:
        return f"That is close to the best, which is degree {found.best}."
    if degree > found.best:
        return f"Overfitting: the curve follows the noise. Degree {found.best} predicts best."
    return f"Underfitting: the curve is too stiff for the data. Degree {found.best} predicts best."


def _draw_errors(page: Page, sheet: Sheet, found: Polynomials, degree: int) -> None:
    degrees = np.arange(found.highest + 1.0)
    # A curve through every training point has no error, and a log axis has no place for that.
    floor = max(found.held_out_errors.min() / 30, found.rounding)
    series = {
        "Training": (np.maximum(found.training_errors, floor), _TRAINED),
        "Held out": (np.maximum(found.held_out_errors, floor), _HELD_OUT),
    }
    up = Span.around([errors for errors, _ in series.values()], log=True)
    page.frame(
        sheet,
        Frame(
            Window(Span.around(degrees, 0.05), up), "degree", "root mean square error", whole_x=True
        ),
    )
    sheet.upright(degree, "muted", dashed=True)
    for label, (errors, color) in series.items():
        sheet.line(degrees, errors, color)
        sheet.dots(degrees, errors, color, size=5)
        sheet.dots(degree, errors[degree], color, size=11)
        sheet.key(label, color)
    least = f" The held-out error is least at degree {found.best}."
    sheet.description = "Error against degree." + least * page.shows_answer
