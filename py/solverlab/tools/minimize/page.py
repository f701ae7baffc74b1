"""The Minimize page, from top to bottom."""

from collections.abc import Generator
from time import perf_counter
from typing import NamedTuple, Protocol

from solverlab.figures.sheet import Sheet
from solverlab.formula import scalar_function
from solverlab.methods.base import Method
from solverlab.methods.minimizers import METHODS, ONE_VARIABLE_ONLY
from solverlab.notation import plain
from solverlab.runner.minimum import descend
from solverlab.runner.result import Run
from solverlab.settings import Choice, Text
from solverlab.tools.listing import Listing
from solverlab.tools.minimize import answer as answers
from solverlab.tools.minimize.answer import Answer
from solverlab.tools.minimize.plots import draw_landscape, draw_values
from solverlab.tools.minimize.problem import Problem, read_function, read_limits, typeset
from solverlab.tools.minimize.scene import Plane, Scene
from solverlab.tools.page import READY, Page, Show, Signal, Slot
from solverlab.tools.race import Entrant, Race
from solverlab.tools.region import Region
from solverlab.tools.run_tabs import show_run_tabs
from solverlab.tools.start import Point, ask_start, point_text, usual_start
from solverlab.work import Work

FUNCTION = Text("f", "Function", "(1-x)^2 + 100(y-x^2)^2", "A function, such as x^2 + y^2")
BOUNDS = Text("bounds", "Bounds", "", "optional, as in -3, 3")
GOAL = Choice("goal", "Look for", "minimum", {"minimum": "Minimum", "maximum": "Maximum"})
AGAINST = Choice("against", "Compare by", "steps", {"steps": "Steps", "evaluations": "Evaluations"})
THROUGH = Choice(
    "through",
    "Slice through",
    "minimum",
    {"minimum": "The answer", "start": "The start", "step": "This step"},
)
_PLOTS = {"function": "2-D", "surface": "3-D", "basins": "Starts", "rates": "Rates"}
_ASPECTS = {"main": 0.27, "side": 0.5}
_REDRAW_SECONDS = 0.25


class Map(Protocol):
    """A figure that is drawn as it fills in."""

    def fill(self) -> Work[bool]: ...


class Setup(NamedTuple):
    """All that the controls say."""

    problem: Problem
    start: Point
    race: Race
    plot: str
    axes: tuple[int, ...]
    through: str
    against: str


def show(page: Page) -> Show:
    """Read the problem, run the race and draw it. The slower answers and the maps follow."""
    setup = _ask(page)
    problem, memory = setup.problem, page.memory
    yield from setup.race.run(_descend, problem, setup.start)
    if problem.closed:
        filling = yield from _present_global(page, setup)
    else:
        answer = yield from memory.work(answers.from_start, problem, setup.start)
        filling = yield from _present(page, setup, answer)
    if filling and not page.held:
        yield from _fill(page, setup, *filling)
    yield from setup.race.advise()


def _ask(page: Page) -> Setup:
    memory, side = page.memory, page.side
    function = page.formula(
        FUNCTION, lambda text: memory.recall(read_function, text), resets=["view", "rates"]
    )
    names = function.names
    page.preview(FUNCTION, memory.recall(typeset, function), function.notes)
    plot, axes, through = _ask_view(page, names)
    if plot == "rates":
        _move_rate(page)
    listed = page.link.params.get("method", "")
    offered = {
        name: method
        for name, method in METHODS.items()
        if len(names) == 1 or name not in ONE_VARIABLE_ONLY or name in listed
    }
    race = Race(page, offered, "gradient-descent")
    usual = usual_start(len(names), scalar_function(function.tree, names))
    moves = [] if plot == "rates" else page.moves("landscape")
    start = ask_start(page, Region(page.link), names, usual) if moves else usual
    for move in moves:
        moved = dict(zip(axes, (move.x, move.y), strict=False))
        page.link.change({"start": point_text([moved.get(k, x) for k, x in enumerate(start)])})
    start = ask_start(page, side, names, usual, resets=["view"])
    limits = side.parse(BOUNDS, lambda text: read_limits(text, names), resets=["view"])
    start = tuple(min(max(x, low), high) for x, (low, high) in zip(start, limits, strict=True))
    against = side.ask(AGAINST) if len(race.entrants) > 1 else None
    fold = race.ask_limits(side)
    problem = Problem(function, limits, fold.ask(GOAL, resets=["view"]) == "maximum")
    against = against or fold.ask(AGAINST)
    return Setup(problem, start, race, plot, axes, through, against)


def _ask_view(page: Page, names: tuple[str, ...]) -> tuple[str, tuple[int, ...], str]:
    """Which plot, of which variables, and through which point."""
    plots = dict(_PLOTS)
    if len(names) == 1:
        plots["function"] = "Curve"
        del plots["surface"]
        if page.link.params.get("plot") == "surface":
            page.link.change({"plot": None})
    plot = page.side.ask(Choice("plot", "Show", "function", plots), segments=True)
    if len(names) <= 2:
        return plot, tuple(range(len(names))), THROUGH.default
    row, chosen = page.side.group(row=True), list[str]()
    for key in ("across", "up"):
        options = {name: name for name in names if name not in chosen}
        if page.link.params.get(key) not in options:  # The formula or the other axis has changed.
            page.link.change({key: None})
        choice = Choice(key, key.capitalize(), next(iter(options)), options)
        chosen.append(row.ask(choice, resets=["view"], segments=False))
    return plot, tuple(map(names.index, chosen)), page.side.ask(THROUGH, segments=False)


def _move_rate(page: Page) -> None:
    """A click on the map of rates sets the rate of the method that is followed."""
    if moves := page.moves("landscape"):
        rehearsal = Page(page.request, page.memory)  # Its controls are thrown away.
        focus = Race(rehearsal, METHODS, "gradient-descent").focus
        if focus and "rate" in focus.keys:
            page.link.change({focus.keys["rate"]: plain(moves[-1].x, 3)})


def _descend(
    method: Method, settings: dict[str, object], problem: Problem, start: Point
) -> Work[Run]:
    return descend(method, problem.objective(), start, settings, problem.bounds())


Presenting = Generator[Sheet | Signal | float | None, None, tuple[Map, Scene] | None]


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
    scene, race = _scene(page, setup, answer), setup.race
    filling = None
    if sheet := _main_sheet(page):
        filling = _draw(page, sheet, scene, setup.plot)
        yield sheet
    # The cards of a long race would push this figure out of sight.
    slot: Slot = "main" if len(race.entrants) > 2 else "side"
    if "squares" in page.link and (sheet := page.figure("squares", "The squares", "side", 0.7)):
        from solverlab.tools.minimize.squares import draw_squares

        draw_squares(page, sheet, scene)
        yield sheet
    if sheet := page.figure("values", "The value against the step", slot, _ASPECTS[slot]):
        draw_values(page, sheet, scene, setup.against)
        yield sheet
    race.announce()
    answers.tell_answer(page, setup.problem, answer, race, proving=proving)
    if not (filling and page.request.export):
        _show_tabs(page, scene)
    yield READY
    return (filling, scene) if filling else None


def _scene(page: Page, setup: Setup, answer: Answer | None) -> Scene:
    problem, race = setup.problem, setup.race
    minima = tuple(tuple(each.at.values()) for each in (answer.minima if answer else ()))
    step = page.player(race.last_step)
    through = minima[0] if minima and page.shows_answer else setup.start
    if setup.through == "start":
        through = setup.start
    elif setup.through == "step" and race.focus:
        points = race.focus.run.points
        through = tuple(points[min(step or 0, len(points) - 1)].tolist())
    # The variables on show do not affect the slice, so moving them must not redraw it.
    fixed = tuple(0.0 if axis in setup.axes else x for axis, x in enumerate(through))
    return Scene(
        Plane(problem, setup.axes, fixed), setup.start, minima, race, step, page.shows_answer
    )


def _main_sheet(page: Page) -> Sheet | None:
    return page.figure("landscape", "The main figure", aspect=0.62)


def _draw(page: Page, sheet: Sheet, scene: Scene, plot: str) -> Map | None:
    """Draw the chosen plot. Each of the rarer ones is imported only when it is asked for."""
    focus = scene.race.focus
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
        sheet.hint = f"Choose a method{' that has a rate' * (plot == 'rates')} to see this map."
    return None


def _fill(page: Page, setup: Setup, filling: Map, scene: Scene) -> Show:
    """Work on a map, drawing it again now and then."""

    def redraw() -> Show:
        if sheet := _main_sheet(page):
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
    show_run_tabs(
        page, scene.race, scene.step, listing=_steps, latex=lambda: formulas, script=write_script
    )
    if problem.maximize and page.tab_bar and page.tab_bar["open"] == "rule" and scene.race.focus:
        page.panel.say(
            "Methods go downhill, so f here is the negative of your function.", tone="note"
        )


def _steps(entrant: Entrant) -> Listing:
    run = entrant.run
    return Listing(
        f"The steps of {entrant.method.label}",
        ["step", *run.names, "value", "evaluations"],
        len(run.points),
        lambda step: [step, *run.points[step], run.values[step], run.evaluations[step]],
    )
