"""Reading a fit forward and backward: y from x, and x from y."""

import numpy as np

from solverlab.answers.fit import Fit
from solverlab.errors import InputError
from solverlab.figures.sheet import Sheet
from solverlab.formula.tree import names
from solverlab.formula.typeset import latex, name_latex
from solverlab.notation import listing, read_number, short, tex
from solverlab.settings import Text
from solverlab.tables import Column, Table
from solverlab.tools.blocks import Span, math
from solverlab.tools.data.edits import date_text, without_dates
from solverlab.tools.fit.constraints import items
from solverlab.tools.fit.report import resolving_digits
from solverlab.tools.page import Page
from solverlab.tools.region import Region
from solverlab.work import Work

AT = Text("at", "y from x", "", "Type an x")
TARGET = Text("target", "x from y", "", "Type a y")

_MOST_SHOWN = 6
Point = tuple[float, float]


def ask_predictions(page: Page, region: Region, fit: Fit, table: Table) -> Work[list[Point]]:
    """Show both boxes with their answers, and return the points to mark on the curve."""
    group = region.group("Predict", folded=True)
    columns = fit.statement.columns
    if not columns:
        return []
    y = name_latex(names(fit.statement.left)[0]) if fit.inverse else latex(fit.statement.left)
    hint = AT.placeholder if len(columns) == 1 else ", ".join(f"{c} = 1" for c in columns)
    marks = []
    setting = Text(AT.key, AT.label, "", hint)
    if at := group.parse(setting, lambda text: _read_point(text, [*map(table.column, columns)])):
        value, (low, high) = float(fit.predict(*at)), fit.band(*at)
        group.say(*_estimate(fit, y, value, float(low), float(high)), *_beyond(fit, at))
        marks.append((at[0], value))
    if len(columns) > 1:
        return []
    measured = table.column(names(fit.statement.left)[0])
    for target in group.parse(TARGET, lambda text: _read_point(text, [measured])):
        if not fit.inverse:
            group.say("Where ", math(f"{y} = {tex(target, None)}"), ":", tone="note")
        roots = yield from page.memory.work(_crossings, fit, target)
        for root in roots[:_MOST_SHOWN]:
            shown = _estimate(fit, name_latex(columns[0]), root, *_back_interval(fit, root))
            when = date_text(table.column(columns[0]), root).partition(".")[0]
            group.say(*shown, f" That is {when}." * bool(when), *_beyond(fit, [root]))
        if len(roots) > _MOST_SHOWN:
            group.say(f"And {len(roots) - _MOST_SHOWN:,} more.", tone="note")
        if not roots:
            is_level = np.allclose(fit.predict(fit.problem.ranges[columns[0]]), target, 1e-12, 0)
            course = "is level at" if is_level else "does not reach"
            group.say(f"The curve {course} {short(target)} near the data.", tone="note")
        marks += [(root, target) for root in roots[:_MOST_SHOWN]]
    return marks


def _read_point(text: str, columns: list[Column]) -> list[float]:
    if not text.strip():
        return []
    if len(columns) == 1:
        return [read_number(without_dates(text, columns[0]).rpartition("=")[2])]
    typed = {name.strip(): value for name, _, value in (i.partition("=") for i in items(text))}
    if set(typed) != {column.name for column in columns}:
        raise InputError(f"Give values of {listing([column.name for column in columns])}.")
    return [read_number(without_dates(typed[column.name], column)) for column in columns]


def _crossings(fit: Fit, y: float) -> Work[list[float]]:
    """Where the curve reaches y: among the data, and the nearest place on each side of them."""
    low, high = fit.problem.ranges[fit.problem.columns[0]]
    for margin in (1, 100) if low < high else ():
        reach = margin * (high - low)
        if roots := (yield from fit.inverting(y, (low - reach, high + reach))):
            slack = 1e-9 * (high - low)
            below = [x for x in roots if x < low - slack]
            above = [x for x in roots if x > high + slack]
            return roots[len(below) : len(roots) - len(above)] + below[-1:] + above[:1]
    return []


def _back_interval(fit: Fit, x: float) -> Point:
    """The band's half height at x, carried through the curve's slope."""
    low, high = fit.problem.ranges[fit.problem.columns[0]]
    near = np.array([x, x + 1e-6 * (high - low)])
    with np.errstate(all="ignore"):
        slope = np.diff(fit.curve([near]))[0] / (near[1] - near[0])
        reach = float(fit.critical_value * fit.curve_error([near])[0] / abs(slope))
    return x - reach, x + reach


def _estimate(fit: Fit, label: str, value: float, low: float, high: float) -> list[Span]:
    """A value, with its confidence interval if it has one."""
    if high - low == np.inf:
        return [math(f"{label} = {tex(value, 3)}"), ", too uncertain for an interval."]
    if not 1e-12 * abs(value) < high - low:
        return [math(f"{label} = {tex(value, 12)}"), "."]
    digits = resolving_digits(low, high)
    ends = f"{short(low, digits)} to {short(high, digits)}"
    return [
        math(f"{label} = {tex(value, digits + 1)}"),
        f", {short(100 * fit.level)}% interval {ends}.",
    ]


def _beyond(fit: Fit, at: list[float]) -> list[Span]:
    ranges = zip(at, fit.problem.ranges.values(), strict=True)
    return [] if all(low <= x <= high for x, (low, high) in ranges) else [" Beyond the data."]


def mark_predictions(sheet: Sheet, points: list[Point]) -> None:
    """Show each prediction on the curve, with a guide to both axes."""
    for x, y in points:
        corner = sheet.window.x.low, sheet.window.y.low
        sheet.line((x, x, corner[0]), (corner[1], y, y), 0, width=1, dashed=True)
        sheet.dots(x, y, 0, size=9, shape="D")
