"""A fit in words and tables."""

from collections.abc import Iterator
from math import floor, isfinite, log10

from solverlab.answers.fit import Fit
from solverlab.answers.fit.structure import uses
from solverlab.formula.text import text
from solverlab.formula.tree import names
from solverlab.formula.typeset import latex, name_latex
from solverlab.notation import short, tex
from solverlab.outcomes import Outcome
from solverlab.tables import Table
from solverlab.tables.table import Skip
from solverlab.tools.blocks import Span, math, table
from solverlab.tools.listing import Cell, Listing
from solverlab.tools.region import Region

_MOST_IN_HEADLINE = 6


def equation_latex(fit: Fit) -> str:
    """The fitted equation."""
    return f"{latex(fit.statement.left)} = {latex(fit.tree)}"


def measurement(value: float, error: float, digits: int = 6) -> str:
    """LaTeX for a value and its error, which keeps two digits and so sets the value's last."""
    if not (isfinite(value) and 1e-12 * abs(value) < error < float("inf")) or error < 1e-300:
        return tex(value, digits)
    last = floor(log10(float(f"{error:.2g}"))) - 1
    first = floor(log10(max(abs(value), error)))
    power = 0 if first >= -3 and last <= 2 and first < 12 else first
    decimals = max(power - last, 0)
    pair = (round(number / 10.0**power, power - last) + 0.0 for number in (value, error))
    both = r" \pm ".join(f"{number:.{decimals}f}" for number in pair)
    return rf"({both})\times10^{{{power}}}" if power else both


def resolving_digits(low: float, high: float) -> int:
    """Enough significant digits to show the width of an interval, unless that is mere rounding."""
    size = max(abs(low), abs(high))
    if not 1e-12 * size < high - low < float("inf"):
        return 6
    return max(floor(log10(size)) - floor(log10(high - low)) + 3, 4)


def parameter_lines(fit: Fit) -> list[str]:
    """Each fitted parameter with its standard error, in LaTeX."""
    # In an exact fit the errors are rounding noise.
    exact = fit.rmse <= 1e-13 * abs(fit.problem.rows.target).max() and not fit.absolute
    return [
        f"{name_latex(p)} = "
        + measurement(fit.parameters[p], 0 if exact else fit.errors[p], fit.digits or 17)
        for p in uses(fit.statement.right, fit.problem.parameters)
    ]


def headline(region: Region, fit: Fit, source: Table, *remedies: Span) -> None:
    """The equation and its parameters or, if the fit cannot be trusted, the reason."""
    if fit.outcome is Outcome.CONVERGED:
        region.say(math(rf"\displaystyle {equation_latex(fit)}"), tone="headline")
        lines = parameter_lines(fit)
        figures = lines if len(lines) <= _MOST_IN_HEADLINE else []
        if fit.absolute and isfinite(fit.reduced_chi_squared):
            figures.append(rf"\chi^2_\nu = {tex(fit.reduced_chi_squared, 3)}")
        elif isfinite(fit.r_squared):
            figures.append(f"R^2 = {tex(fit.r_squared, _r_digits(fit))}")
        spans = [span for line in figures for span in (math(f"{{{line}}}"), "\N{EM SPACE} ")]
        columns = map(source.column, (*names(fit.statement.left), *fit.statement.columns))
        origins = [f" {column.name} is in {column.unit}." for column in columns if column.origin]
        region.say(*spans, fit.sentence, *origins, tone="note")
    else:
        region.say(fit.sentence, *remedies, tone="headline")
        if len(fit.undetermined) > 1 and fit.points > len(fit.parameters) and not remedies:
            region.say("If one is a known constant, type its value in the model.", tone="note")
    if len(fit.undefined):
        skipped = Skip("the model is undefined there", source.lines[fit.undefined].tolist())
        region.say(f"Left out: {skipped}.", tone="warning")
    if fit.cautions:
        region.say(" ".join(fit.cautions), *remedies * (fit.digits is None), tone="warning")


def _r_digits(fit: Fit) -> int:
    """Enough digits to show how far R² is from 1."""
    return min(max(4, 1 - floor(log10(max(1 - fit.r_squared, 1e-12)))), 12)


def results(region: Region, fit: Fit) -> None:
    """The tables of parameters and of statistics, with the conventions behind them."""
    if fit.outcome is Outcome.UNDEFINED:
        region.say("There is no fit to describe.", tone="note")
        return
    level = f"{short(100 * fit.level)}%"
    as_typed = uses(fit.statement.right, fit.parameters)
    columns = ["Parameter", "Value", "Standard error", f"{level} confidence interval"]
    region.add(table("Parameters", columns, (_parameter_row(fit, p) for p in as_typed)))
    statistics = {
        "RSS": short(fit.rss),
        "RMSE": short(fit.rmse),
        "R²": short(fit.r_squared, max(_r_digits(fit), 6) if isfinite(fit.r_squared) else 6),
        "Reduced χ²": short(fit.reduced_chi_squared),
        "AICc": short(fit.aicc),
        "Degrees of freedom": f"{fit.degrees_of_freedom:,}",
    }
    region.add(table("Goodness of fit", list(statistics), [list(statistics.values())]))
    region.say(*_conventions(fit), "RMSE is √(RSS/n).", tone="note")


def _conventions(fit: Fit) -> Iterator[str]:
    if fit.absolute:
        yield "Standard errors follow from your uncertainties, taken as standard deviations, and "
        yield "intervals from the normal distribution. "
    else:
        yield "Standard errors are scaled by the scatter of the residuals, and intervals use "
        yield "Student’s t. "
    if not fit.is_linear:
        yield "Both treat the model as linear near the best fit. "
    if fit.absolute:
        yield "A reduced χ² near 1 bears the uncertainties out. "
    elif not fit.weighted:
        yield "With no uncertainties given, reduced χ² is the variance of the residuals. "


def _parameter_row(fit: Fit, p: str) -> list[Span]:
    digits = max(fit.digits or 17, resolving_digits(*fit.intervals[p]))
    cells: list[Span] = [math(name_latex(p)), short(fit.parameters[p], digits)]
    if p in fit.fixed:
        return [*cells, "fixed", ""]
    if p in fit.undetermined:
        return [*cells, "not determined", ""]
    if p in fit.at_bounds:
        return [*cells, "at its bound", ""]
    if (fit.outcome is not Outcome.CONVERGED and not fit.undetermined) or not isfinite(
        fit.errors[p]
    ):
        return [*cells, "unknown", ""]
    low, high = fit.intervals[p]
    return [*cells, short(fit.errors[p], 4), f"{short(low, digits)} to {short(high, digits)}"]


def parameter_listing(fit: Fit) -> Listing:
    """The parameters, for a spreadsheet."""
    order, level = list(fit.parameters), f"{short(100 * fit.level)}%"

    def row(index: int) -> list[Cell]:
        p = order[index]
        return [p, fit.parameters[p], fit.errors[p], *fit.intervals[p]]

    columns = ["parameter", "value", "standard error", f"{level} low", f"{level} high"]
    return Listing("The parameters", columns, len(order), row)


def residual_listing(fit: Fit, source: Table) -> Listing:
    """Each fitted row: its line, the model's columns, the value to match, the fit and the rest."""
    (columns, target, weight), lines = fit.problem.rows, source.lines[fit.used]

    def row(i: int) -> list[Cell]:
        cells = [lines[i], *(c[i] for c in columns), target[i], target[i] - fit.residuals[i]]
        return [*cells, fit.residuals[i], *[1 / weight[i]] * fit.weighted]

    names = ["line", *fit.problem.columns, text(fit.statement.left), "fitted", "residual"]
    return Listing(
        "The points and residuals", names + ["uncertainty"] * fit.weighted, fit.points, row
    )
