"""The controls of Minimize, and the scene that they set."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from solverlab.answers.minimize.posing import read_posed
from solverlab.errors import InputError
from solverlab.formula import Expression, scalar_function
from solverlab.methods.minimizers import METHODS, ONE_VARIABLE_ONLY
from solverlab.notation import plain
from solverlab.settings import Choice, Text
from solverlab.tools.minimize.problem import Problem, read_function, read_limits, typeset
from solverlab.tools.minimize.scene import Plane, Scene
from solverlab.tools.page import Page
from solverlab.tools.race import Race
from solverlab.tools.region import Region, blame
from solverlab.tools.start import Point, ask_start, point_text, usual_start

if TYPE_CHECKING:
    from solverlab.tools.own.entry import Arena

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


class Setup(NamedTuple):
    """All that the controls say."""

    problem: Problem
    start: Point
    race: Race
    plot: str
    axes: tuple[int, ...]
    through: str
    against: str


def ask(page: Page) -> Setup:
    """Show every control for a formula, and read it."""
    memory = page.memory
    text, maximize = page.formula(FUNCTION, read_posed, resets=["view", "rates"])
    function = blame(FUNCTION.key, lambda typed: memory.recall(read_function, typed), text)
    names = function.names
    page.preview(FUNCTION, memory.recall(typeset, function), function.notes)
    plot = _ask_plot(page, names)
    if plot == "rates":
        _move_rate(page)
    limits = read_limits("", names)
    with suppress(InputError):  # It is reported once its control is shown.
        limits = read_limits(page.link.read(BOUNDS), names)
    usual = usual_start(names, limits, scalar_function(function.tree, names))
    return ask_setup(page, function, plot, usual, _arena, maximize=maximize)


def ask_setup(
    page: Page,
    function: Expression,
    plot: str,
    usual: Point,
    arena: "Callable[[], Arena]",
    *,
    maximize: bool | None = None,
) -> Setup:
    """The controls that any function has.

    `usual` is the start if the link gives none. `maximize` is the goal, if the formula states it.
    """
    side, names = page.side, function.names
    axes, through = _ask_slice(page, names)
    listed = page.link.params.get("method", "")
    offered = {
        name: method
        for name, method in METHODS.items()
        if len(names) == 1 or name not in ONE_VARIABLE_ONLY or name in listed
    }
    race = Race(page, offered, "gradient-descent", arena)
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
    if maximize is None:
        maximize = fold.ask(GOAL, resets=["view"]) == "maximum"
    problem = Problem(function, limits, maximize)
    against = against or fold.ask(AGAINST)
    return Setup(problem, start, race, plot, axes, through, against)


def _arena() -> "Arena":
    from solverlab.tools.minimize.own import ARENA

    return ARENA


def _ask_plot(page: Page, names: tuple[str, ...]) -> str:
    plots = dict(_PLOTS)
    if len(names) == 1:
        plots["function"] = "Curve"
        del plots["surface"]
        if page.link.params.get("plot") == "surface":
            page.link.change({"plot": None})
    return page.side.ask(Choice("plot", "Show", "function", plots), segments=True)


def _ask_slice(page: Page, names: tuple[str, ...]) -> tuple[tuple[int, ...], str]:
    """Which variables are shown, and through which point."""
    if len(names) <= 2:
        return tuple(range(len(names))), THROUGH.default
    row, chosen = page.side.group(row=True), list[str]()
    for key in ("across", "up"):
        options = {name: name for name in names if name not in chosen}
        if page.link.params.get(key) not in options:  # The formula or the other axis has changed.
            page.link.change({key: None})
        choice = Choice(key, key.capitalize(), next(iter(options)), options)
        chosen.append(row.ask(choice, resets=["view"], segments=False))
    return tuple(map(names.index, chosen)), page.side.ask(THROUGH, segments=False)


def _move_rate(page: Page) -> None:
    """A click on the map of rates sets the rate of the method that is followed."""
    if moves := page.moves("landscape"):
        rehearsal = Page(page.request, page.memory)  # Its controls are thrown away.
        focus = Race(rehearsal, METHODS, "gradient-descent", _arena).focus
        if focus and "rate" in focus.keys:
            page.link.change({focus.keys["rate"]: plain(moves[-1].x, 3)})


def set_scene(page: Page, setup: Setup, minima: tuple[Point, ...]) -> Scene:
    """Show the player, and choose the slice. The best of the minima comes first."""
    problem, race = setup.problem, setup.race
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
