"""The figures of a fit: the data with the curve and its band, and the residuals."""

from typing import Any

import numpy as np

from solverlab.answers.fit import Fit
from solverlab.answers.fit.reading import left_inverse
from solverlab.answers.fit.statement import Statement
from solverlab.figures import fitted
from solverlab.figures.frame import Frame
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array, Mask
from solverlab.formula.numeric import array_function
from solverlab.formula.text import text
from solverlab.formula.tree import names
from solverlab.notation import count, short
from solverlab.outcomes import Outcome
from solverlab.settings import Switch, Text
from solverlab.tools.data import Data
from solverlab.tools.page import Page, Show
from solverlab.tools.region import Region

LOG_X, LOG_Y = (
    Switch("log-x", "Logarithmic x axis", False),
    Switch("log-y", "Logarithmic y axis", False),
)
BAND = Switch("band", "Confidence band", True)
TITLE = Text("title", "Title", "")
X_LABEL, Y_LABEL = Text("x-label", "x label", ""), Text("y-label", "y label", "")

_LONGEST_LABEL = 120


class Plots:
    """A model in one column is drawn against it; one in several, as measured against fitted."""

    def __init__(self, page: Page, region: Region, data: Data, statement: Statement) -> None:
        self.page, self.data = page, data
        table, left = data.table, statement.left
        self.is_curve = len(statement.columns) <= 1
        across = table.column(statement.columns[0]) if statement.columns else data.columns["x"]
        up = table.column(names(left)[0]) if left_inverse(left) else None
        self.across = across if self.is_curve else data.columns["x"]
        self.x: Array = self.across.values
        self.y = (
            up.values if up else array_function(left, names(left))(*map(table.get, names(left)))
        )
        self.shows_roles = self.is_curve and across is data.columns["x"] and up is data.columns["y"]
        y_title = up.title if up else text(left)

        group = region.group("Figure", folded=True)
        self.log_x, self.log_y = (group.ask(switch, resets=["view"]) for switch in (LOG_X, LOG_Y))
        self.band = group.ask(BAND)
        self.title = _ask_label(group, TITLE, "")
        x_title = across.title if self.is_curve else f"Fitted {y_title}"
        self.labels = _ask_label(group, X_LABEL, x_title), _ask_label(group, Y_LABEL, y_title)

    def frame(self, sheet: Sheet, sigma: Any) -> None:
        """Frame the data. The fit has no say, so that the axes hold still as the model changes."""
        x, y = self.x[self.data.kept], self.y[self.data.kept]
        if not len(x) and not (self.log_x or self.log_y):
            x = y = np.array([0.0, 10.0])
        elif (spread := self._spread(sigma)) is not None:
            y = np.concatenate([y, y - spread[self.data.kept], y + spread[self.data.kept]])
        up = Span.around(y, log=self.log_y)
        across = Span.around(x if self.is_curve else y, 0.04, log=self.log_x)
        self.page.frame(sheet, Frame(Window(across, up), *self.labels, self.title), "view")

    def _spread(self, sigma: Any) -> Array | None:
        return None if sigma is None else np.broadcast_to(sigma, self.y.shape)

    def draw(self, sheet: Sheet, fit: Fit | None, left_out: Mask, sigma: Any) -> None:
        """The curve, the band and the points."""
        if fit is not None and fit.outcome is not Outcome.UNDEFINED:
            self._draw_fit(sheet, fit)
        x, y, kept = self._places(fit), self.y, self.data.kept
        used = kept & ~left_out if fit is None else _mask(fit.used, len(y))
        if (spread := self._spread(sigma)) is not None:
            fitted.draw_error_bars(sheet, x[used], y[used], spread[used])
        fitted.draw_points(sheet, x[used], y[used])
        if (unused := kept & ~used).any():
            fitted.draw_points(sheet, x[unused], y[unused], "faint", hollow=True)
            sheet.key("Left out", "faint", "o")
        sheet.description = (
            f"{count(int(used.sum()), 'point')}: {' against '.join(self.labels[::-1])}."
        )
        if fit and not self.page.held:  # Screen readers wait until a drag is over.
            sheet.description += f" The fit is {fit.equation}."
        if hidden := int((kept & ((x <= 0) & self.log_x | (y <= 0) & self.log_y)).sum()):
            sheet.hint = f"A log axis cannot show {count(hidden, 'point')} at or below 0."

    def _places(self, fit: Fit | None) -> Array:
        if self.is_curve:
            return self.x
        if fit is None:
            return np.full(len(self.y), np.nan)
        return np.asarray(fit.predict(*map(self.data.table.get, fit.problem.columns)))

    def _draw_fit(self, sheet: Sheet, fit: Fit) -> None:
        trusted = fit.outcome is Outcome.CONVERGED
        if not self.is_curve:
            grid = sheet.window.x.grid(60)
            fitted.draw_fitted(sheet, grid, grid)
            sheet.key("Measured equals fitted", "accent")
            return
        # A wave or a narrow peak may have detail as fine as the rows themselves.
        grid = sheet.window.x.grid(400 if fit.is_linear else min(max(2 * fit.points, 900), 6000))
        label = "Fit" if trusted else "Best curve found"
        if self.page.request.export and len(fit.equation) < 70:  # A file has no headline.
            label = fit.equation.replace("*", "·").replace("-", "−")
        sheet.key(label, "accent")
        if (
            self.band
            and trusted
            and all(np.isfinite(fit.errors[p]) for p in fit.errors.keys() - fit.at_bounds)
        ):
            fitted.draw_band(sheet, grid, *fit.band(grid))
            sheet.key(f"{short(100 * fit.level)}% confidence band", "low", "s")
        fitted.draw_fitted(sheet, grid, fit.predict(grid), dashed=not trusted)

    def show_residuals(self, fit: Fit, across: Span | None) -> Show:
        """What the fit leaves over, under the same x axis as the main figure."""
        if fit.outcome is Outcome.UNDEFINED:
            return
        if (sheet := self.page.figure("residuals", "The residuals", aspect=0.2)) is None:
            return
        x, residuals = self._places(fit)[fit.used], fit.residuals
        spread = 1 / fit.problem.rows.weight
        reach = np.abs(residuals) + (spread if fit.weighted else 0)
        # Rounding errors are not blown up to look like a pattern.
        top = max(float(reach.max()), 1e-10 * float(np.abs(fit.problem.rows.target).max()))
        window = Window(
            across or Span.around(x, 0.04, log=self.log_x), Span.around([-top, top], 0.12)
        )
        x_label = self.labels[0] if self.page.request.export or across is None else ""
        self.page.frame(sheet, Frame(window, x_label, "Residual"))
        sheet.level(0, "accent")
        if fit.weighted:
            fitted.draw_error_bars(sheet, x, residuals, spread)
        elif len(x) <= 150:
            sheet.segments((x, np.zeros(len(x))), (x, residuals), "faint")
        fitted.draw_points(sheet, x, residuals)
        sheet.description = (
            f"Residuals from {short(residuals.min(), 3)} to {short(residuals.max(), 3)}."
        )
        yield sheet


def _ask_label(region: Region, setting: Text, usual: str) -> str:
    return (region.ask(setting, placeholder=usual).strip() or usual)[:_LONGEST_LABEL]


def _mask(indices: Any, length: int) -> Mask:
    mask = np.zeros(length, dtype=bool)
    mask[indices] = True
    return mask
