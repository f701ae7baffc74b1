"""The race against the step: each method's guess, and the size of its error."""

import numpy as np

from solverlab.figures.frame import Frame
from solverlab.figures.paths import Track, draw_progress, draw_track, step_span, value_span
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.notation import count, short
from solverlab.outcomes import Outcome
from solverlab.sameness import same
from solverlab.tools.page import Page
from solverlab.tools.race import Entrant
from solverlab.tools.solve.scene import Scene, dither

_MOST_ROOTS_DRAWN = 12
_MOST_GENERATIONS_DRAWN = 100
_LARGEST_ERROR = 1e250  # Leaves room for a log axis's margin.


def draw_guesses(page: Page, sheet: Sheet, scene: Scene) -> None:
    """The unknown against the step."""
    entrants = scene.race.entrants
    heights = Span.around(scene.landmarks(entrants))
    steps = step_span(max([_eventful(each, heights) for each in entrants], default=0))
    if scene.step is not None and scene.step > steps.high:
        steps = step_span(scene.race.last_step)
    window = Window(steps, heights)
    title = f"{scene.unknown} at each step"
    page.frame(sheet, Frame(window, "step", scene.unknown, title, whole_x=True))
    roots = [root for root in scene.problem.solution.roots if sheet.window.y.holds(root)]
    if page.shows_answer and 0 < len(roots) <= _MOST_ROOTS_DRAWN:
        for root in roots:
            sheet.level(root, "muted", dashed=True)
    for each in entrants:
        if each.method.name == "differential-evolution":
            _draw_spread(sheet, each)
    for index, each in enumerate(entrants):
        # A path that a later one retraces is drawn wider, so that it shows from underneath.
        retraced = any(
            same(each.run.points[:4], later.run.points[:4]) for later in entrants[index + 1 :]
        )
        track = _track(each, each.run.points[:, 0])
        draw_track(sheet, track, scene.step, width=5 if retraced else 1.8)
        sheet.key(each.method.label, each.method.color, each.method.marker)
    for each in entrants:
        if (mean := dither(each)) is not None:
            sheet.level(mean, each.method.color, dashed=True)
            sheet.key("mean of the pair", each.method.color)
    ends = [
        f"{each.method.label} ends"
        + f" at {short(each.run.points[-1, 0])}" * page.shows_answer
        + f" after {count(each.run.trace.moves, 'step')}."
        for each in entrants
    ]
    sheet.description = " ".join([f"{title}, from {short(scene.start)}.", *ends])


def _draw_spread(sheet: Sheet, entrant: Entrant) -> None:
    """The range of a population. Its best member alone is close from the start."""
    records = entrant.run.records[: int(sheet.window.x.high) + 2]
    steps = np.arange(0, len(records), len(records) // _MOST_GENERATIONS_DRAWN + 1)
    members = np.array([records[step].parts["population"] for step in steps])
    edges = np.append(members.min(axis=1), members.max(axis=1)[::-1])
    sheet.fill(np.append(steps, steps[::-1]), edges, entrant.method.color, alpha=0.15)
    sheet.hint = "The band holds the whole population."


def _eventful(entrant: Entrant, heights: Span) -> int:
    """How many steps are worth seeing: until the run leaves the figure, or arrives to the eye."""
    guesses = entrant.run.points[:, 0]
    visible = (heights.low <= guesses) & (guesses <= heights.high)
    if entrant.run.outcome is Outcome.CONVERGED:
        distances = np.abs(guesses - guesses[-1])
        visible = distances > 1e-3 * distances.max()
    return min(int(np.flatnonzero(visible).max(initial=0) * 1.3) + 3, len(guesses) - 1)


def draw_errors(page: Page, sheet: Sheet, scene: Scene) -> None:
    """The error's size against the step, on a log axis."""
    entrants = scene.race.entrants
    tracks = [
        _track(each, np.minimum(np.abs(each.run.values), _LARGEST_ERROR)) for each in entrants
    ]
    sizes = value_span([track.y for track in tracks], log=True)
    window = Window(step_span(scene.race.last_step), sizes.part(-0.08, 1))
    page.frame(sheet, Frame(window, "step", "size of the error", whole_x=True))
    floor = sheet.window.y.at(0.04)
    draw_progress(sheet, [t._replace(y=np.maximum(t.y, floor)) for t in tracks], scene.step)
    sheet.hint = "An error of exactly 0 is drawn at the bottom."
    courses = [
        f"{each.method.label} goes from {short(track.y[0], 3)} to {short(track.y[-1], 3)}."
        for each, track in zip(entrants, tracks, strict=True)
    ]
    sheet.description = " ".join(["The size of the error at each step, on a log axis.", *courses])


def _track(entrant: Entrant, heights: Array) -> Track:
    steps = np.arange(len(heights), dtype=float)
    return Track(steps, heights, entrant.method.color, entrant.method.marker)
