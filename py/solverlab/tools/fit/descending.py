"""Descent on the error surface of a line, where every method should meet the closed form."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from solverlab.answers.fit import Fit
from solverlab.figures import fitted
from solverlab.figures.paths import Track, draw_track
from solverlab.figures.sheet import Sheet
from solverlab.floats import Array
from solverlab.formula import parse_expression
from solverlab.methods.base import Method, Vector
from solverlab.methods.minimizers import METHODS
from solverlab.methods.stochastic import MINI_BATCH
from solverlab.notation import point, short
from solverlab.outcomes import Outcome, Remedy, Verdict
from solverlab.runner.loop import STEPS
from solverlab.runner.minimum import descend
from solverlab.runner.objective import FormulaObjective
from solverlab.runner.result import Run
from solverlab.settings import Switch
from solverlab.tools import blocks
from solverlab.tools.fit.lines import YourLine, draw_line
from solverlab.tools.fit.report import equation_latex
from solverlab.tools.fit.valley import ASPECT, Line, Valley, draw_valley
from solverlab.tools.page import READY, Page, Show
from solverlab.tools.race import Entrant, Race
from solverlab.tools.region import Region
from solverlab.tools.run_tabs import Columns, point_columns, show_run_tabs
from solverlab.work import Work

SCALE = Switch("scale", "Scale x to mean 0 and spread 1", False)

_STEPS = replace(STEPS, default=1500)
_OFFERED = (
    METHODS["gradient-descent"],
    MINI_BATCH,
    METHODS["differential-evolution"],
    METHODS["momentum"],
    METHODS["newton"],
)
_RACE = "gradient-descent,mini-batch,differential-evolution"
_SCALED_KEYS = ("surface-view", "player", "rate", *(f"{method.name}.rate" for method in _OFFERED))
_SCALE_X = Remedy("Scale x", dict.fromkeys(_SCALED_KEYS) | {SCALE.key: "1"})
_PATIENCE = 50_000  # Steps.


# `Valley.error` as a formula, which the runner steps through on plain floats.
_ERROR = parse_expression("L + V (k - K)^2 + (b - B + M (k - K))^2", declared="LVKBMkb").tree


def _constants(valley: Valley) -> dict[str, float]:
    values = valley.least, valley.variance, valley.mean, *valley.best
    return dict(zip("LVMKB", values, strict=True))


class RowsError(FormulaObjective):
    """The mean squared error of a line, with its gradient on a few rows too."""

    def __init__(self, valley: Valley, x: Array, y: Array) -> None:
        super().__init__(_ERROR, "kb", constants=_constants(valley))
        self.rows = len(x)
        self._design = np.column_stack([(x - valley.origin) / valley.unit, np.ones(len(x))])
        self._y = y

    def gradient_on(self, line: Vector, rows: Any) -> Vector:
        """The gradient of the mean squared error of these rows alone."""
        if len(rows) == self.rows:
            return self.gradient(line)
        self.evaluations += 1
        design = self._design[rows]
        return np.asarray((design @ line - self._y[rows]) @ design * (2 / len(rows)))


def show_descent(
    page: Page, controls: Region, sheet: Sheet | None, x: Array, y: Array, best: Fit
) -> Show:
    """Race the methods from the reader's line."""
    scaled = controls.ask(SCALE, resets=_SCALED_KEYS)
    answer = best.parameters["k"], best.parameters["b"]
    valley = Valley.of(x, answer, best.rmse**2, scaled=scaled)
    yours = YourLine(page, x, y, answer, valley)
    panel, page.side.blocks[1:] = page.side.blocks[1:], []  # The data panel goes under the methods.
    race = Race(page, page.memory.recall(_methods, _usual_rate(valley)), _RACE)
    yours.ask(race.ask_limits(page.side, _STEPS))
    page.side.add(*panel)
    page.facts["rate_limit"] = 2 / valley.curvatures[1]
    start = valley.point(yours.line)
    yield from race.run(_descend, valley, x, y, start)
    step = page.player(race.last_step)

    if sheet:
        if page.shows_answer:
            draw_line(sheet, answer, "ink", dashed=True)
            sheet.key("Closed form", "ink")
        for each in race.entrants:
            draw_line(sheet, valley.line(*_at(each, step)), each.method.color)
        fitted.draw_points(sheet, x, y)
        yours.draw(sheet, "muted", dashed=True)
        sheet.hint = ""
        sheet.key("Start", "muted")
        sheet.description += " Each method's line is drawn on them."
        yield sheet
    if surface := page.figure("surface", "The error surface", "half", ASPECT):
        draw_valley(page, surface, valley, yours.usual, yours.line)
        _draw_race(surface, race, step)
        if page.shows_answer:
            for each in race.entrants:
                end = point(dict(zip("kb", _at(each, None), strict=True)))
                surface.description += f" {each.method.label} ends at {end}."
            surface.dots(*valley.best, "ink", size=15, shape="*")
            surface.key("Closed form", "ink", "*")
        surface.dots(*start, "muted", size=13, hollow=True)
        surface.key("Start", "muted", "o")
        yield surface

    page.answer.say("The closed form gives ", blocks.math(equation_latex(best)), tone="headline")
    page.answer.say(*_shape(valley), tone="note")
    race.announce()
    for each in race.entrants:
        if scaled and page.shows_answer and each.run.outcome is Outcome.CONVERGED:
            line = dict(zip("kb", valley.line(*_at(each, None)), strict=True))
            each.report.say(f"In the data's own units, {point(line)}.", tone="note")

    def script() -> str:
        from solverlab.tools.fit.lesson_scripts import descent_script

        return descent_script(x, y, start, race.entrants, scaled=scaled)

    formulas = [equation_latex(best)] * page.shows_answer
    show_run_tabs(page, race, step, columns=_columns, latex=lambda: formulas, script=script)
    yield READY
    yield from race.advise()


def _usual_rate(valley: Valley) -> float:
    """A safe rate, to two digits."""
    return float(f"{min(1 / valley.curvatures[1], 0.1):.1e}")


def _methods(rate: float) -> dict[str, Method]:
    """The methods on offer, with rates that suit the data."""

    def suited(method: Method) -> Method:
        changes: dict[str, Any] = {"default": rate, "slider": (rate / 100, rate * 20)}
        settings = (replace(s, **changes) if s.key == "rate" else s for s in method.settings)
        return replace(method, settings=tuple(settings))

    return {method.name: suited(method) for method in _OFFERED}


def _descend(
    method: Method, settings: dict[str, Any], valley: Valley, x: Array, y: Array, start: Line
) -> Work[Run]:
    if "rows" in method.parameters:
        error: FormulaObjective = RowsError(valley, x, y)
    else:
        error = FormulaObjective(_ERROR, "kb", constants=_constants(valley))
    run = yield from descend(method, error, start, settings)
    if "rate" not in settings or valley.fewest_steps < _PATIENCE:
        return run
    bowl = Valley.of(x, valley.best, valley.least, scaled=True)
    suited = settings | {"rate": _usual_rate(bowl)}
    return _Crawl(run, lambda: _descend(method, suited, bowl, x, y, bowl.point(start)))


class _Crawl(Run):
    """A run in a valley so narrow that no rate and no budget will do."""

    def __init__(self, run: Run, scaled: Callable[[], Work[Run]]) -> None:
        super().__init__(run.trace, run.judge, run.method, run.settings)
        self._scaled = scaled

    def advise(self) -> Work[Verdict]:
        """Scaling x, once it has been seen to end lower."""
        if self.outcome is Outcome.CONVERGED or self.outcome is Outcome.DIVERGED:
            return (yield from super().advise())
        helps = (yield from self._scaled()).value < self.value
        return self.diagnosis._replace(remedy=_SCALE_X if helps else None)


def _at(entrant: Entrant, step: int | None) -> Line:
    points = entrant.run.points
    k, b = points[-1 if step is None else min(step, len(points) - 1)].tolist()
    return k, b


def _draw_race(sheet: Sheet, race: Race, step: int | None) -> None:
    for each in reversed(race.entrants):
        k, b = each.run.points.T
        draw_track(sheet, Track(k, b, each.method.color, each.method.marker), step, width=1.6)
        if step is not None and step < len(k) and each.method.searches:
            members = each.run.records[step].parts["population"]
            sheet.dots(members[:, 0], members[:, 1], each.method.color, size=5, alpha=0.7)


def _shape(valley: Valley) -> list[blocks.Span]:
    """What the surface's shape means for gradient descent."""
    along, across = valley.curvatures
    limit = f"Gradient descent diverges unless its rate is under {short(2 / across, 3)}"
    if across < 4 * along:
        return [f"The surface is a round bowl. {limit}, and a safe rate leads straight down."]
    steps = float(f"{valley.fewest_steps:.2g}")
    return [
        f"The valley is {short(math.sqrt(across / along), 3)} times as long as wide. {limit}",
        f". Even then it needs {_many(steps)} steps or more to gain six digits.",
        *blocks.remedy_button(_SCALE_X),
    ]


def _many(number: float) -> str:
    return f"{number:,.0f}" if number < 1e12 else short(number, 2)


def _columns(entrant: Entrant) -> Columns:
    return [*point_columns(entrant), ("mean squared error", entrant.run.values)]
