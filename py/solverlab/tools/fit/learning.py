"""The view "Learning least squares", and its first topic: squares and sums."""

import numpy as np

from solverlab.answers.fit import Fit, fitting
from solverlab.figures import fitted
from solverlab.figures.frame import Frame
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.notation import count, plain, short
from solverlab.outcomes import Outcome
from solverlab.settings import Choice, Switch
from solverlab.tools.blocks import badge, button, math
from solverlab.tools.data import data_panel
from solverlab.tools.fit import sums
from solverlab.tools.fit.lines import YourLine, draw_line, line_latex
from solverlab.tools.fit.report import equation_latex
from solverlab.tools.fit.sample import SAMPLER, TABLE_KEYS
from solverlab.tools.fit.valley import ASPECT, Line, Valley, draw_valley
from solverlab.tools.listing import Listing, paged
from solverlab.tools.page import Page, Show
from solverlab.tools.region import Region
from solverlab.work import Work

TOPIC = Choice(
    "topic",
    "Topic",
    "squares",
    {"squares": "Squares", "descent": "Descent", "overfitting": "Overfitting"},
)
BEST = Switch("best", "Show the best line", True)

_YOURS = 3  # A color.
_MOST_SQUARES = 300
_LARGEST = 1e40


def show_lesson(page: Page, views: Region) -> Show:
    """The data, and the topic that the link asks for."""
    topic = views.ask(TOPIC, segments=True, resets=["tab", "page", "player"])
    controls = page.side.group()
    data = yield from data_panel(page, page.side, SAMPLER, figure="plot", resets=TABLE_KEYS)
    x, y = data["x"], data["y"]
    if sheet := page.figure("plot", "The data", "half", ASPECT):
        across, up = (values if len(values) else (0, 10) for values in (x, y))
        window = Window(Span.around(across, 0.1), Span.around(up, 0.15))
        page.frame(sheet, Frame(window, data.columns["x"].title, data.columns["y"].title), "view")
        data.offer_points(sheet)
        sheet.description = f"{count(len(x), 'point')}."

    best, lack = None, _lack(x, y, 4 if topic == "overfitting" else 2)
    if not lack:
        best = yield from page.memory.work(_fitting, "y = k x + b", x, y)
        page.facts |= {"points": best.points, "best_rss": best.rss}
        page.facts |= {f"best_{p}": value for p, value in best.parameters.items()}
    if best is None:
        page.answer.say(lack, tone="headline")
        if sheet:
            fitted.draw_points(sheet, x, y)
            yield sheet
    elif topic == "overfitting":
        from solverlab.tools.fit.overfitting import show_overfitting

        yield from show_overfitting(page, views, sheet, x, y)
    elif topic == "descent":
        from solverlab.tools.fit.descending import show_descent

        yield from show_descent(page, controls, sheet, x, y, best)
    else:
        yield from _show_squares(page, controls, sheet, x, y, best)


def _lack(x: Array, y: Array, needed: int) -> str:
    """Why these data will not do, if they will not."""
    if np.count_nonzero(np.diff(np.sort(x))) + 1 < needed:
        return f"This needs points at {needed} or more different x."
    sizes = [np.abs(x).max(), np.ptp(x), np.abs(y).max() or 1]
    if not 1 / _LARGEST < min(sizes) <= max(sizes) < _LARGEST:
        return "These numbers are too large or too small to square. “Fit my data” can take them."
    return ""


def _fitting(model: str, x: Array, y: Array) -> Work[Fit]:
    return fitting(model, {"x": x, "y": y})


def _show_squares(
    page: Page, controls: Region, sheet: Sheet | None, x: Array, y: Array, best: Fit
) -> Show:
    answer = best.parameters["k"], best.parameters["b"]
    valley = Valley.of(x, answer, best.rmse**2, scaled=False)
    yours = YourLine(page, x, y, answer, valley)
    yours.ask(controls)
    reveals = controls.ask(BEST) and page.shows_answer
    k, b = yours.line
    with np.errstate(all="ignore"):
        guesses = k * x + b
        total = float((y - guesses) @ (y - guesses))
    page.facts |= {"k": k, "b": b, "rss": total}
    _compare(page, controls, (k, b), total, best if reveals else None)
    if sheet:
        if len(x) <= _MOST_SQUARES:
            fitted.draw_squares(sheet, x, y, guesses, _YOURS)
        sheet.key("Your line", _YOURS)
        if reveals:
            draw_line(sheet, answer, "accent")
            sheet.key("Best line", "accent")
        fitted.draw_points(sheet, x, y)
        yours.draw(sheet, _YOURS)
        sheet.hint = "Drag a ring or a point." if sheet.taps else "Drag a ring."
        sheet.description += f" The squares on your line's residuals add up to {short(total)}."
        yield sheet
    if surface := page.figure("surface", "The error surface", "half", ASPECT):
        draw_valley(page, surface, valley, yours.usual, (k, b))
        surface.key("Your line", _YOURS, "o")
        if reveals:
            surface.dots(*answer, "accent", size=17, shape="*")
            surface.key("Best line", "accent", "*")
        surface.dots(k, b, _YOURS, size=13, hollow=True)
        yield surface
    yield from _fill_tabs(page, x, y, guesses, best)


def _compare(page: Page, controls: Region, line: Line, total: float, best: Fit | None) -> None:
    """The sum of the reader's squares, and how near that is to the least."""
    region = page.answer if page.shows_answer else controls
    region.say(
        "The squares on ", math(line_latex(line)), f" add up to {short(total, 5)}.", tone="headline"
    )
    if best is None:
        region.say("Make that as small as you can.", tone="note")
        return
    k, b = (plain(best.parameters[p], best.digits) for p in "kb")
    close = total <= 1.01 * best.rss + 1e-9 * float(np.var(best.problem.rows.target))
    region.say(
        f"The least possible is {short(best.rss, 5)}, for ",
        math(equation_latex(best)),
        ". ",
        badge("Yours is within 1%", "good")
        if close
        else button("Move mine there", {"k": k, "b": b}),
        tone="note",
    )


def _fill_tabs(page: Page, x: Array, y: Array, guesses: Array, best: Fit) -> Work[None]:
    closed_forms = (
        {"sums": "The four sums", "quadratic": "The quadratic"} if page.shows_answer else {}
    )
    tab = page.tabs(closed_forms | {"table": "Table", "export": "Export"})

    def row(i: int) -> list[float]:
        across, up, guess = float(x[i]), float(y[i]), float(guesses[i])
        return [across, up, across * across, across * up, guess, (up - guess) * (up - guess)]

    listing = Listing("The points", ["x", "y", "x²", "xy", "your line", "square"], len(x), row)
    if tab == "sums":
        sums.show_line_sums(page.panel, x, y, best)
    elif tab == "quadratic":
        curve = yield from page.memory.work(_fitting, "y = k1 x^2 + k2 x + b", x, y, slot=tab)
        determined = curve.outcome is Outcome.CONVERGED
        sums.show_normal_equations(page.panel, x, y, curve if determined else None)
    elif tab == "table":
        page.panel.add(paged(listing, page.link))
    elif tab == "export":
        from solverlab.tools.export import offer_exports
        from solverlab.tools.fit.lesson_scripts import sums_script

        offer_exports(
            page,
            tables={"points": listing},
            latex=[equation_latex(best)] if page.shows_answer else [],
            script=lambda: sums_script(x, y),
        )
