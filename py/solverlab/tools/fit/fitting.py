"""The view "Fit my data"."""

from typing import Any

import numpy as np

from solverlab.answers.fit import Fit, fitting
from solverlab.answers.fit.statement import Statement
from solverlab.formula.text import text
from solverlab.formula.tree import name, names, number, sub, substitute
from solverlab.outcomes import Outcome
from solverlab.tables import Table
from solverlab.tools.blocks import Span, button
from solverlab.tools.data import Data, Role, X, Y, data_panel
from solverlab.tools.fit import leaving, report
from solverlab.tools.fit.choosing import COMPARE, Chooser
from solverlab.tools.fit.constraints import (
    ask_constraints,
    ask_uncertainty,
    check_uncertainties,
    mention_uncertainties,
)
from solverlab.tools.fit.plots import Plots
from solverlab.tools.fit.predicting import ask_predictions, mark_predictions
from solverlab.tools.fit.sample import SAMPLER, TABLE_KEYS
from solverlab.tools.listing import paged
from solverlab.tools.page import Page, Show
from solverlab.work import Work

ROLES = (X, Y, Role("sigma", "Uncertainty of y", "optional"))
TABS = {"results": "Results", "table": "Residuals", "code": "Code", "export": "Export"}


def show_fit(page: Page) -> Show:
    """Fit the model to the data, and report on it."""
    models = page.side.group()
    picking = page.link.read(leaving.PICK)
    data = yield from data_panel(
        page, page.side, SAMPLER, roles=ROLES, figure=None if picking else "plot", resets=TABLE_KEYS
    )
    chooser = Chooser(page, data)
    statement = chooser.ask(models)
    measured = names(statement.left)
    spreads = [data.columns["sigma"].name] if "sigma" in data.columns else []
    data.keep(*statement.columns, *measured, *spreads)

    predictions, settings = page.side.group(), page.side.group()
    plots = Plots(page, page.side, data, statement)
    (sigma, sigma_source), absolute, level = ask_uncertainty(settings, data, measured[0])
    drawable = plots.is_curve or page.shows_answer  # Otherwise the fitted values are an axis.
    if sheet := page.figure("plot", "The data and the fit", aspect=0.56) if drawable else None:
        plots.frame(sheet, sigma)
        if picking and plots.is_curve:
            leaving.pick(page, sheet, data.table.lines, plots.x, plots.y)
            sheet.taps, sheet.hint = True, "Click a point to leave it out, or to bring it back."
        elif plots.shows_roles:
            data.offer_points(sheet)
    left_out = leaving.ask_left_out(settings, data.table.lines, plots.across)
    shared = {"sigma": sigma, "absolute_sigma": absolute, "exclude": left_out | ~data.kept}
    check_uncertainties(sigma, data, data.kept & ~left_out)
    options = ask_constraints(settings, statement.parameters) | {"level": level}

    found, marks = None, []
    if not data.kept.any():
        page.answer.say("There are no points to fit. Paste a table, or add some.", tone="headline")
    elif shared["exclude"].all():
        page.answer.say("Every point is left out. See “Leave out points”.", tone="headline")
    else:
        found = yield from page.memory.work(_fitting, statement, data.table, shared | options)
    fit = found if page.shows_answer else None
    if fit is not None and fit.outcome is Outcome.CONVERGED:
        marks = yield from ask_predictions(page, predictions, fit, data.table)
    if sheet:
        plots.draw(sheet, fit, left_out, sigma)
        mark_predictions(sheet, marks)
        yield sheet
    if found is not None:
        page.facts |= found.parameters | {"outcome": found.outcome, "points": found.points}
        page.facts |= {"rss": found.rss, "rmse": found.rmse, "r_squared": found.r_squared}
    if fit is None:
        return
    report.headline(page.answer, fit, data.table, *_origin_remedy(fit))
    if sigma is None:
        mention_uncertainties(page.answer, data, measured[0])
    yield from plots.show_residuals(fit, sheet.window.x if sheet else None)
    call = _call_options(data, shared, options) | {"sigma": sigma_source}
    _fill_tabs(page, fit, data, call, plots.labels)
    if page.link.read(COMPARE):
        yield from chooser.compare(models, shared)


def _fitting(statement: Statement, table: Table, options: dict[str, Any]) -> Work[Fit]:
    return fitting(statement, table, **options)


def _origin_remedy(fit: Fit) -> list[Span]:
    """A button that measures far-off columns from near their data, where that is the cure."""
    origins = fit.problem.far_columns
    if not (
        fit.needs_origin or (fit.outcome is Outcome.CONVERGED and fit.digits is None and origins)
    ):
        return []
    moved = {column: sub(name(column), number(origin)) for column, origin in origins.items()}
    formula = f"{text(fit.statement.left)} = {text(substitute(fit.statement.right, moved))}"
    return [" ", button("Rewrite the model", {"f": formula})]


def _call_options(data: Data, shared: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `sl.fit` that differ from its defaults."""
    given = {key: value for key, value in options.items() if value and value != 0.95}
    if not shared["absolute_sigma"]:
        given["absolute_sigma"] = False
    if len(rows := np.flatnonzero(shared["exclude"] & data.kept)):
        given["exclude"] = rows
    return given


def _fill_tabs(
    page: Page, fit: Fit, data: Data, options: dict[str, Any], labels: tuple[str, str]
) -> None:
    tab = page.tabs(TABS)
    if tab == "results":
        report.results(page.panel, fit)
    elif tab == "table":
        page.panel.add(paged(report.residual_listing(fit, data.table), page.link))
    elif tab == "code":
        from solverlab.tools.fit.scripts import show_code

        if "edits" in page.link:
            page.panel.say(
                "This call needs a data.csv that has your edits in it. The script under Export"
                " has them already.",
                tone="warning",
            )
        show_code(page.panel, fit, options)
    elif tab == "export":
        from solverlab.tools.export import offer_exports
        from solverlab.tools.fit.scripts import script

        trusted = fit.outcome is Outcome.CONVERGED
        tables = {"parameters": report.parameter_listing(fit)} if trusted else {}
        offer_exports(
            page,
            tables=tables | {"residuals": report.residual_listing(fit, data.table)},
            latex=[report.equation_latex(fit), *report.parameter_lines(fit)] if trusted else [],
            script=None if fit.outcome is Outcome.UNDEFINED else lambda: script(fit, labels),
        )
