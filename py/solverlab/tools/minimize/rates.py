"""The map of rates: how the outcome, and the place where a run ends, depend on the rate."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from solverlab.figures.frame import Frame
from solverlab.figures.pen import Pen
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.methods.base import Method
from solverlab.notation import short
from solverlab.outcomes import Outcome
from solverlab.runner.minimum.sweeps import Sweep, at_rates
from solverlab.tools.minimize.problem import Problem
from solverlab.tools.minimize.scene import Scene
from solverlab.tools.page import Page
from solverlab.tools.race import Entrant
from solverlab.tools.start import Point
from solverlab.work import Work

_MOST_RATES, _FEWEST_RATES = 320, 32
_MOST_NUMBERS = 2_000_000  # In the paths of one batch of runs.
_TAIL = 48
_COLORS = {
    Outcome.CONVERGED: 2,
    Outcome.OUT_OF_STEPS: 1,
    Outcome.CYCLING: 5,
    Outcome.DIVERGED: 0,
    Outcome.UNDEFINED: 3,
    Outcome.STALLED: 9,
    Outcome.OUT_OF_TIME: 8,
}


class Rates:
    """For each rate tried so far: the outcome, and the points where the run ended up."""

    def __init__(
        self,
        method: Method,
        settings: Mapping[str, Any],
        problem: Problem,
        start: Point,
        span: Span,
    ) -> None:
        self.sweep = Sweep(method, problem.objective(), problem.bounds(), settings)
        self.start, self.span = np.array(start), span
        self.ends: dict[float, tuple[Outcome, Array]] = {}

    def fill(self) -> Work[bool]:
        """Try a few rates across the range, and then those in between."""
        numbers = (self.sweep.settings["steps"] + 1) * len(self.start)
        rates = self.span.grid(min(max(_MOST_NUMBERS // numbers, _FEWEST_RATES), _MOST_RATES))
        rates = np.concatenate([rates[offset::8] for offset in (0, 4, 2, 6, 1, 3, 5, 7)])
        batch = min(max(_MOST_NUMBERS // numbers, 1), _MOST_RATES // 4)
        for first in range(0, len(rates), batch):
            for run in (yield from at_rates(self.sweep, self.start, rates[first : first + batch])):
                tail = run.points[-_TAIL if run.outcome is Outcome.CYCLING else -1 :]
                self.ends[run.settings["rate"]] = (run.outcome, tail.copy())
                yield None
        return True


def draw_rates(page: Page, sheet: Sheet, scene: Scene, entrant: Entrant) -> Rates:
    """The map so far, with the chosen rate marked. The caller goes on to fill it."""
    problem, rate, axis = scene.problem, entrant.settings["rate"], scene.plane.axes[0]
    across = Span(min(1e-5, max(rate / 10, 1e-290)), max(10, min(10 * rate, 1e290)), log=True)
    up, label = scene.spans(held=True)[0], f"where {problem.names[axis]} ends up"
    best = problem.objective().f(np.array(scene.minima[0])) if scene.minima else np.nan
    gap = problem.objective().f(np.array(scene.start)) - best
    if len(problem.names) > 1 and 1e-280 < gap < 1e280:
        up, label = (
            Span(1e-13 * gap, 100 * gap, log=True),
            f"gap in value left to the {problem.goal}",
        )
    page.frame(sheet, Frame(Window(across, up), "rate", label, grid=False), "rates")
    others = {key: value for key, value in entrant.settings.items() if key != "rate"}
    rates = page.memory.recall(Rates, entrant.method, others, problem, scene.start, sheet.window.x)
    sheet.backdrop(_bands, problem, sorted(rates.ends.items()), axis, best)
    seen = {outcome for outcome, _ in rates.ends.values()}
    for outcome, color in _COLORS.items():
        if outcome in seen:
            sheet.key(outcome.replace("-", " "), color, "s")
    knob = sheet.window.y.at(0.96)
    sheet.line((rate, rate), sheet.window.y[:2], "ink", width=1.5)
    sheet.dots(rate, knob, "ink", size=12, hollow=True)
    sheet.handle("rate", rate, knob, "The rate")
    sheet.taps, sheet.hint = True, f"{entrant.method.label} at every rate. Click to choose one."
    good = [rate for rate, (outcome, _) in rates.ends.items() if outcome is Outcome.CONVERGED]
    extent = f"from {short(min(good), 2)} to {short(max(good), 2)}" if good else "are not in view"
    sheet.description = (
        f"The outcome at each rate. Rates that converge {'run ' * bool(good)}{extent}."
    )
    return rates


def _bands(
    backdrop: Pen,
    problem: Problem,
    ends: list[tuple[float, tuple[Outcome, Array]]],
    axis: int,
    best: float,
) -> None:
    """A band of color for each stretch of rates with one outcome, and a dot for each end."""
    if not ends:
        return
    across, up = backdrop.window
    rates = np.array([rate for rate, _ in ends])
    outcomes = [outcome for _, (outcome, _) in ends]
    edges = [across.low, *np.sqrt(rates[1:]) * np.sqrt(rates[:-1]), across.high]
    changes = [index for index in range(1, len(ends)) if outcomes[index] != outcomes[index - 1]]
    for first, last in zip([0, *changes], [*changes, len(ends)], strict=True):
        x = [edges[first], edges[last], edges[last], edges[first]]
        backdrop.fill(x, [up.low, up.low, up.high, up.high], _COLORS[outcomes[first]], alpha=0.13)
    for outcome in sorted(set(outcomes) - {Outcome.DIVERGED, Outcome.UNDEFINED}):
        tails = [(rate, tail) for rate, (ending, tail) in ends if ending is outcome]
        points = np.vstack([tail for _, tail in tails])
        y = points[:, axis]
        if up.log:
            y = np.maximum(problem.objective().batch(points) - best, up.at(0.015))
        at = np.repeat([rate for rate, _ in tails], [len(tail) for _, tail in tails])
        backdrop.dots(at, y, _COLORS[outcome], size=2.2 if outcome is Outcome.CYCLING else 3.5)
