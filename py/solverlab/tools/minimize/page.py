"""The Minimize page, from top to bottom."""

from collections.abc import Generator
from itertools import islice
from time import perf_counter
from typing import Protocol

from solverlab.figures.sheet import Sheet
from solverlab.methods.base import Method
from solverlab.runner.minimum import descend
from solverlab.runner.result import Run
from solverlab.tools.minimize import answer as answers
from solverlab.tools.minimize.answer import Answer
from solverlab.tools.minimize.asking import Setup, ask, set_scene
from solverlab.tools.minimize.plots import draw_landscape, draw_values
from solverlab.tools.minimize.problem import Problem, typeset
from solverlab.tools.minimize.scene import Scene
from solverlab.tools.page import READY, Page, Show, Signal, Slot
from solverlab.tools.race import OWN, Entrant
from solverlab.tools.run_tabs import Columns, point_columns, show_run_tabs
from solverlab.tools.start import Point
from solverlab.work import Work

_ASPECTS = {"main": 0.27, "side": 0.5}
_REDRAW_SECONDS = 0.25
_USUAL_STEPS = 150


class Map(Protocol):
    """A figure that is drawn as it fills in."""

    def fill(self) -> Work[bool]: ...


def show(page: Page) -> Show:
    """Read the problem, run the race and draw it. The slower answers and the maps follow."""
    if "python" in page.link or "python-example" in page.link:
        from solverlab.tools.minimize.coded import show as show_coded

        yield from show_coded(page)
        return
    setup = ask(page)
    yield from setup.race.run(_descend, setup.problem, setup.start)
    filling = yield from (_present_global if setup.problem.closed else _present_local)(page, setup)
    if filling and not page.held:
        yield from _fill(page, setup, *filling)
    yield from setup.race.advise()


def _descend(
    method: Method, settings: dict[str, object], problem: Problem, start: Point
) -> Work[Run]:
    return descend(method, problem.objective(), start, settings, problem.bounds())


Presenting = Generator[Sheet | Signal | float | None, None, tuple[Map, Scene] | None]


def _present_local(page: Page, setup: Setup) -> Presenting:
    """The answer frames the runs, so they wait for it, unless it has a long valley to follow."""
    memory, given = page.memory, (setup.problem, setup.start)
    yield from islice(memory.work(answers.from_start, *given), _USUAL_STEPS)
    if not page.request.export and memory.finished(answers.from_start, *given) is None:
        yield from _present(page, setup, None)
    answer = yield from memory.work(answers.from_start, *given)
    return (yield from _present(page, setup, answer))


def _present_global(page: Page, setup: Setup) -> Presenting:
    """The runs at once, then the search's answer, then its proof. None waits for the next."""
    problem, memory = setup.problem, page.memory
    showing = not page.request.export
    if showing and memory.finished(answers.within_bounds, problem) is None:
        yield from _present(page, setup, None)
    answer = yield from memory.work(answers.within_bounds, problem)
    if showing and memory.finished(answers.proven, problem, answer) is None:
        yield from _present(page, setup, answer, proving=True)
    answer = yield from memory.work(answers.proven, problem, answer)
    return (yield from _present(page, setup, answer))


def _present(
    page: Page, setup: Setup, answer: Answer | None, *, proving: bool = False
) -> Presenting:
    """Draw and say what is known. Returns the map that is yet to be filled, if one is shown."""
    minima = tuple(tuple(each.at.values()) for each in (answer.minima if answer else ()))
    scene, race = set_scene(page, setup, minima), setup.race
    if answer and len(setup.axes) == len(setup.start):  # A slice does not pass through them.
        scene = scene._replace(ties=tuple(tuple(at.values()) for at in answer.found.ties))
    filling = None
    if sheet := main_sheet(page):
        filling = _draw(page, sheet, scene, setup.plot)
        yield sheet
    if "squares" in page.link and (sheet := page.figure("squares", "The squares", "side", 0.7)):
        from solverlab.tools.minimize.squares import draw_squares

        draw_squares(page, sheet, scene)
        yield sheet
    # The cards of a long race would push this figure out of sight.
    slot: Slot = "main" if len(race.listed) > 2 else "side"
    if sheet := values_sheet(page, slot):
        draw_values(page, sheet, scene, setup.against)
        yield sheet
    race.announce()
    answers.tell_answer(page, setup.problem, answer, race, proving=proving)
    if not (filling and page.request.export):
        _show_tabs(page, scene)
    yield READY
    return (filling, scene) if filling else None


def main_sheet(page: Page) -> Sheet | None:
    return page.figure("landscape", "The main figure", aspect=0.62)


def values_sheet(page: Page, slot: Slot) -> Sheet | None:
    return page.figure("values", "The value against the step", slot, _ASPECTS[slot])


def _draw(page: Page, sheet: Sheet, scene: Scene, plot: str) -> Map | None:
    """Draw the chosen plot. Each of the rarer ones is imported only when it is asked for."""
    focus = scene.race.focus
    if focus and focus.method.name == OWN:  # A map takes thousands of runs, in this interpreter.
        focus = None
    if plot == "surface":
        from solverlab.tools.minimize.relief import draw_relief

        draw_relief(page, sheet, scene)
        return None
    if plot == "basins" and focus:
        from solverlab.tools.minimize.basins import draw_basins

        return draw_basins(page, sheet, scene, focus)
    if plot == "rates" and focus and "rate" in focus.settings:
        from solverlab.tools.minimize.rates import draw_rates

        return draw_rates(page, sheet, scene, focus)
    draw_landscape(page, sheet, scene)
    if plot != "function":
        sheet.taps, sheet.handles = False, []
        which = "a built-in method" + " that has a rate" * (plot == "rates")
        sheet.hint = f"Follow {which} to see this map."
    return None


def _fill(page: Page, setup: Setup, filling: Map, scene: Scene) -> Show:
    """Work on a map, drawing it again now and then."""

    def redraw() -> Show:
        if sheet := main_sheet(page):
            _draw(page, sheet, scene, setup.plot)
            yield sheet

    if not page.memory.finished(type(filling).fill, filling):
        due = perf_counter() + _REDRAW_SECONDS / 4
        for progress in page.memory.work(type(filling).fill, filling):
            yield progress
            if perf_counter() > due and not page.request.export:
                yield from redraw()
                due = perf_counter() + _REDRAW_SECONDS
        yield from redraw()
    _show_tabs(page, scene)


def _show_tabs(page: Page, scene: Scene) -> None:
    problem = scene.problem

    def write_script() -> str:
        from solverlab.tools.minimize.script import script

        return script(problem, scene.start, scene.race.entrants, scene.spans(held=False))

    page.panel.clear()
    formulas = [page.memory.recall(typeset, problem.function)]
    tab = show_run_tabs(
        page,
        scene.race,
        scene.step,
        columns=step_columns,
        latex=lambda: formulas,
        script=write_script,
    )
    if problem.maximize and tab == "rule" and scene.race.focus:
        page.panel.say(
            "Methods go downhill, so f here is the negative of your function.", tone="note"
        )


def step_columns(entrant: Entrant) -> Columns:
    run = entrant.run
    return [*point_columns(entrant), ("value", run.values), ("evaluations", run.evaluations)]
