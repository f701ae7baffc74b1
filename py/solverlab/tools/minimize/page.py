"""The Minimize page, from top to bottom."""

from solverlab.answers.minimize.local import local_minimum
from solverlab.errors import InputError
from solverlab.formula import Expression, parse_function, scalar_function
from solverlab.formula.typeset import latex, name_latex
from solverlab.methods.base import Method
from solverlab.methods.minimizers import METHODS
from solverlab.outcomes import Outcome
from solverlab.runner.minimum import descend
from solverlab.runner.objective import FormulaObjective
from solverlab.runner.result import Run
from solverlab.settings import Text
from solverlab.tools.listing import Listing
from solverlab.tools.minimize.scene import Scene, draw_landscape, draw_values
from solverlab.tools.page import READY, Page, Show
from solverlab.tools.race import Entrant, Race
from solverlab.tools.run_tabs import show_run_tabs
from solverlab.tools.start import Point, ask_start, point_text, usual_start
from solverlab.work import Work

FUNCTION = Text("f", "Function", "(1-x)^2 + 100(y-x^2)^2", "A function, such as x^2 + y^2")


def show(page: Page) -> Show:
    """Read the problem, run the race, and draw it."""
    memory = page.memory
    function = page.formula(FUNCTION, lambda text: memory.recall(_read, text), resets=["view"])
    tree, names = function.tree, function.names
    typeset = memory.recall(_typeset, function)
    page.preview(FUNCTION, typeset, function.notes)

    for move in page.moves("landscape"):
        page.link.change({"start": point_text((move.x, move.y)[: len(names)])})
    race = Race(page, METHODS, "gradient-descent")
    usual = usual_start(len(names), scalar_function(tree, names))
    start = ask_start(page, page.side, names, usual, resets=["view"])
    race.ask_limits(page.side)

    answer = yield from memory.work(local_minimum, tree, names, start)
    yield from race.run(_descend, function, start)
    found = tuple(answer.at.values()) if answer.outcome is Outcome.CONVERGED else None
    scene = Scene(function, start, found, race, page.player(race.last_step))
    if sheet := page.figure("landscape", "The main figure", aspect=0.62):
        draw_landscape(page, sheet, scene)
        yield sheet
    if sheet := page.figure("values", "The value against the step", "side", aspect=0.5):
        draw_values(page, sheet, scene)
        yield sheet

    page.answer.say(answer.sentence, tone="headline")
    if answer.note:
        page.answer.say(answer.note, tone="note")
    race.announce()
    show_run_tabs(page, race, scene.step, listing=_steps, latex=lambda: [typeset], script=None)
    yield READY
    yield from race.advise()


def _read(text: str) -> Expression:
    function = parse_function(text)
    if not 1 <= len(function.names) <= 2:
        raise InputError("Type a function of one or two variables, such as x^2 + y^2.")
    return function


def _typeset(function: Expression) -> str:
    arguments = ", ".join(map(name_latex, function.names))
    return f"{name_latex(function.head)}({arguments}) = {latex(function.tree)}"


def _descend(
    method: Method, settings: dict[str, object], function: Expression, start: Point
) -> Work[Run]:
    return descend(method, FormulaObjective(function.tree, function.names), start, settings)


def _steps(entrant: Entrant) -> Listing:
    run = entrant.run
    return Listing(
        f"The steps of {entrant.method.label}",
        ["step", *run.judge.names, "value", "evaluations"],
        len(run.points),
        lambda step: [step, *run.points[step], run.values[step], run.evaluations[step]],
    )
