"""The Solve page, from top to bottom."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from solverlab.answers.solve import Solution, find_roots
from solverlab.figures.sheet import Sheet
from solverlab.formula.unknown import Posed
from solverlab.methods.base import Method
from solverlab.methods.equations import METHODS
from solverlab.runner import loop
from solverlab.runner.equations import SWAP, attempt
from solverlab.runner.equations.problem import EquationProblem
from solverlab.runner.result import Run
from solverlab.settings import Switch
from solverlab.tools.page import READY, Page, Show
from solverlab.tools.race import Race
from solverlab.tools.run_tabs import show_run_tabs
from solverlab.tools.solve import report
from solverlab.tools.solve.asking import BETWEEN, ask_equation, ask_start, read_between
from solverlab.tools.solve.geometry import draw_plot
from solverlab.tools.solve.progress import draw_errors, draw_guesses
from solverlab.tools.solve.scene import Scene
from solverlab.work import Work

if TYPE_CHECKING:
    from solverlab.tools.own.entry import Arena

FIRST_FOUR = "brute-force,jump-back,split-search,proportional"
STEPS = replace(loop.STEPS, default=100, slider=(1, 500))
FOLLOW = Switch("follow", "Zoom in with the player", False)
MOST_ROOTS = 1000


def show(page: Page) -> Show:
    """Read the equation, find its roots, run the race, and draw it."""
    posed, typeset = ask_equation(page)
    between = page.side.parse(BETWEEN, read_between, resets=["view"])
    solution = yield from page.memory.work(_solve, posed, between)
    report.show_answer(page.answer, solution)
    problem = page.memory.recall(EquationProblem, posed, solution, between, page.link.read(SWAP))
    start = ask_start(page, problem)
    race = Race(page, METHODS, FIRST_FOUR, _arena)
    options = race.ask_limits(page.side, STEPS)
    (page.side if problem.swap else options).control(SWAP, resets=["view"])
    follow = options.ask(FOLLOW, resets=["view"])

    yield from race.run(_attempt, problem, start)
    scene = Scene(problem, start, race, page.player(race.last_step), follow)
    sheets = _sheets(page, scene)
    if page.request.edited:  # One who types is waiting for the answer, so it goes first.
        sheets = iter(list(sheets))
    else:
        yield from sheets

    race.announce()
    page.facts |= report.facts(scene)
    tab = show_run_tabs(
        page,
        race,
        scene.step,
        columns=lambda entrant: report.columns(problem, entrant),
        latex=lambda: [typeset],
        script=lambda: _script(scene),
    )
    report.show_comparison(page, scene, tab)
    yield READY
    yield from sheets
    yield from race.advise()


def _sheets(page: Page, scene: Scene) -> Iterator[Sheet]:
    if sheet := page.figure("guesses", "The guess against the step", "half", aspect=0.92):
        draw_guesses(page, sheet, scene)
        yield sheet
    if sheet := page.figure("plot", "The curve and the chosen method", "half", aspect=0.92):
        draw_plot(page, sheet, scene)
        yield sheet
    if sheet := page.figure("errors", "The error against the step", aspect=0.26):
        draw_errors(page, sheet, scene)
        yield sheet


def _solve(posed: Posed, between: tuple[float, float] | None) -> Work[Solution]:
    return find_roots(posed.fixed_error(), posed.unknown, between, MOST_ROOTS)


def _attempt(
    method: Method, settings: Mapping[str, object], problem: EquationProblem, start: float
) -> Work[Run]:
    return attempt(method, problem, {**settings, "start": start})


def _arena() -> "Arena":
    from solverlab.tools.solve.own import ARENA

    return ARENA


def _script(scene: Scene) -> str:
    from solverlab.tools.solve.script import script

    return script(scene)
