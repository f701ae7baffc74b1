"""The curve with its roots, and on it what the chosen method sees at each step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solverlab.figures import equation_steps as draw
from solverlab.figures.frame import Frame
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.notation import count, short
from solverlab.tools.page import Page
from solverlab.tools.race import Entrant
from solverlab.tools.solve.curve import heights, sample
from solverlab.tools.solve.scene import Scene, dither, square

_LINES_BEFORE_PLAY = 5
_MOST_MOVES = 120
_MOST_BRACKETS = 12


class Steps(NamedTuple):
    """A run as far as the player's step, `now`. Before play, that is None and all of it shows."""

    scene: Scene
    entrant: Entrant
    now: int | None
    tells: bool  # Whether a label may give the answer away.

    @property
    def color(self) -> int:
        return self.entrant.method.color

    def recent(self, most: int, ahead: int = 0) -> slice:
        """The steps up to the current one and some `ahead`; before play, the first ones."""
        if self.now is None:
            return slice(0, most + ahead)
        return slice(max(self.now + 1 - most, 0), self.now + 1 + ahead)

    def guesses(self, most: int, ahead: int = 0) -> Array:
        return self.entrant.run.points[self.recent(most, ahead), 0]


def draw_plot(page: Page, sheet: Sheet, scene: Scene) -> None:
    """The error against the unknown, or for the proportional method its cobweb."""
    focus, steps = scene.race.focus, None
    if focus is not None:
        now = None if scene.step is None else min(scene.step, focus.run.trace.moves)
        steps = Steps(scene, focus, now, page.shows_answer)
    noun, draw_steps = _geometry(focus) if focus else ("", _hops)
    title = f"{focus.method.label}: {noun}" if focus else "The error"
    across = _across(scene, steps)
    if steps and draw_steps is _cobweb:
        frame = Frame(Window(across, across), scene.unknown, f"next {scene.unknown}", title)
        page.frame(sheet, frame, "view")
        start = scene.start, scene.start
    else:
        window = Window(across, page.memory.recall(heights, scene.problem, across, scene.start))
        page.frame(sheet, Frame(window, scene.unknown, "error", title), "view")
        start = scene.start, 0.0
    x, errors = page.memory.recall(sample, scene.problem, sheet.window.x)
    roots = np.array(scene.problem.solution.roots if page.shows_answer else [])
    if steps and draw_steps is _cobweb:
        sheet.line(x[[0, -1]], x[[0, -1]], "faint", width=1.2)
        sheet.line(x, x - steps.entrant.settings["rate"] * errors, "ink", width=1.8)
        sheet.key(f"{scene.unknown} − rate × error", "ink")
        _draw_roots(sheet, roots, roots)
    else:
        _draw_doubts(page, sheet, scene)
        sheet.level(0, "muted")
        sheet.line(x, errors, "ink", width=1.8 if len(roots) < 40 else 0.8)
        _draw_roots(sheet, roots, 0 * roots)
    if any("m" in each.method.parameters for each in scene.race.entrants):
        sheet.dots(*start, "ink", size=11, hollow=True)
        sheet.handle("start", *start, "The start")
        sheet.taps, sheet.hint = True, "Click or drag to move the start."
    if steps:
        draw_steps(sheet, steps)
    low, high, _ = sheet.window.x
    shown = f" It shows {count(int(((low <= roots) & (roots <= high)).sum()), 'root')}."
    span = f"{scene.unknown} from {short(low, 3)} to {short(high, 3)}"
    sheet.description = f"{title}, for {span}.{shown * page.shows_answer}"


def _across(scene: Scene, steps: Steps | None) -> Span:
    if steps and scene.follow and steps.now is not None:
        parts = steps.entrant.run.records[steps.now].parts
        around = [*parts.get("bracket", ()), *parts.get("population", ())]
        return Span.around([*steps.guesses(1 + ("last" in parts), ahead=1), *around], 0.6)
    if scene.problem.between:
        return Span.around(scene.problem.between, 0.04)
    span = Span.around(scene.landmarks([steps.entrant] if steps else []), 0)
    is_cobweb = steps is not None and _geometry(steps.entrant)[1] is _cobweb
    near = span.part(-0.2, 1.2) if is_cobweb else span.part(-2.5, 3.5)
    roots = [root for root in scene.problem.solution.roots if near.holds(root)]
    if not roots:
        return span.part(-0.6, 1.6)
    return Span.around([span.low, span.high, *roots], 0.2)


def _draw_doubts(page: Page, sheet: Sheet, scene: Scene) -> None:
    solution = scene.problem.solution
    for stretches, color, label in (
        (solution.undecided, "muted", "undecided"),
        (solution.equal, "accent", "the sides agree"),
    ):
        if stretches and page.shows_answer:
            for low, high in stretches[:_MOST_MOVES]:
                draw.draw_band(sheet, low, high, color, 0.22)
            sheet.key(label, "faint" if color == "muted" else color, "s")


def _draw_roots(sheet: Sheet, x: Array, y: Array) -> None:
    seen = (sheet.window.x.low <= x) & (x <= sheet.window.x.high)
    if seen.any():
        crowded = np.count_nonzero(seen) > 25
        shape = "o" if crowded else "*"
        sheet.dots(x[seen], y[seen], "accent", size=4 if crowded else 17, shape=shape)
        sheet.key("root", "accent", shape)


def _draw_points(sheet: Sheet, steps: Steps, most: int) -> None:
    """The guesses on the curve, with the current one large."""
    run, marker = steps.entrant.run, steps.entrant.method.marker
    sheet.dots(
        steps.guesses(most), run.values[steps.recent(most)], steps.color, size=6, shape=marker
    )
    if steps.now is not None:
        here = run.points[steps.now, :1], run.values[steps.now : steps.now + 1]
        draw.draw_risers(sheet, *here, steps.color)
        sheet.dots(*here, steps.color, size=12, shape=marker)


def _hops(sheet: Sheet, steps: Steps) -> None:
    draw.draw_hops(sheet, steps.guesses(_MOST_MOVES), steps.color, 1 if steps.now is None else 0.35)
    if steps.now is not None:
        draw.draw_hops(sheet, steps.guesses(1, ahead=1), steps.color, 1)
    _draw_points(sheet, steps, _MOST_MOVES)
    if (mean := dither(steps.entrant)) is not None:
        sheet.dots(mean, 0, steps.color, size=9, shape="x")
        sheet.key("mean of the pair" + f", {short(mean)}" * steps.tells, steps.color, "X")


def _lines(sheet: Sheet, steps: Steps) -> None:
    """Each tangent or secant, from the curve to where it meets zero."""
    run = steps.entrant.run
    most = _LINES_BEFORE_PLAY if steps.now is None else 1
    records = run.records[steps.recent(most)]
    x, y = steps.guesses(most), run.values[steps.recent(most)]
    draw.draw_risers(sheet, x, y, steps.color)
    with np.errstate(all="ignore"):
        if all("slope" in step.parts for step in records):
            other, slopes = x, np.array([step.parts["slope"] for step in records])
        else:
            other = np.array([step.parts["last"] for step in records])
            other_y = np.array([step.parts["last_miss"] for step in records])
            slopes = (y - other_y) / (x - other)
            sheet.dots(other, other_y, steps.color, size=7, hollow=True)
        across = sheet.window.x
        zeros = np.clip(x - y / slopes, across.at(-1), across.at(2))
        ends = np.sort([x, other, np.where(np.isnan(zeros), x, zeros)], axis=0)[[0, -1]]
        reach = 0.06 * across.size if steps.now is None and slopes.all() else across.size
        ends += [[-reach], [reach]] / np.hypot(1, slopes * across.size / sheet.window.y.size)
        left, right = ((end, y + slopes * (end - x)) for end in ends)
        sheet.segments(left, right, steps.color, width=1.5)
    sheet.dots(zeros, np.zeros(len(zeros)), steps.color, size=6)
    _draw_points(sheet, steps, most)
    a = square(steps.scene)
    if a is not None and "slope" in records[0].parts and steps.now is not None and x[0]:
        sheet.dots(a / x[0], 0, steps.color, size=9, shape="x")
        sheet.key(f"{short(a)} / {steps.scene.unknown}", steps.color, "X")


def _brackets(sheet: Sheet, steps: Steps) -> None:
    records = steps.entrant.run.records[steps.recent(_MOST_BRACKETS)]
    brackets = [(min(step.parts["bracket"]), max(step.parts["bracket"])) for step in records]
    draw.draw_band(sheet, *brackets[0 if steps.now is None else -1], steps.color, 0.12)
    draw.draw_rows(sheet, brackets, steps.color)
    sheet.key("the bracket, step by step", steps.color)
    _draw_points(sheet, steps, _MOST_BRACKETS)


def _population(sheet: Sheet, steps: Steps) -> None:
    members = np.array(steps.entrant.run.records[steps.now or 0].parts["population"])
    errors = steps.scene.problem.errors(members)
    draw.draw_band(sheet, members.min(), members.max(), steps.color, 0.1)
    draw.draw_risers(sheet, members, errors, steps.color)
    sheet.dots(members, errors, steps.color, size=9)
    sheet.key(f"generation {steps.now or 0}", steps.color, "o")


def _cobweb(sheet: Sheet, steps: Steps) -> None:
    draw.draw_cobweb(
        sheet, steps.guesses(_MOST_MOVES), steps.color, 1 if steps.now is None else 0.4
    )
    if steps.now is not None:
        move = steps.guesses(1, ahead=1)
        draw.draw_cobweb(sheet, move, steps.color, 1)
        sheet.dots(move[0], move[0], steps.color, size=12, shape=steps.entrant.method.marker)


def _geometry(entrant: Entrant) -> tuple[str, Callable[[Sheet, Steps], None]]:
    """How a method's steps are drawn. The reader's is drawn like one that names the same parts."""
    if entrant.method.name in _GEOMETRY:
        return _GEOMETRY[entrant.method.name]
    named = set.intersection(*(set(step.parts) for step in entrant.run.records))
    alike = (name for name, parts in _PARTS_DRAWN.items() if parts <= named)
    return _GEOMETRY[next(alike, "brute-force")]


_PARTS_DRAWN = {
    "newton": {"slope"},
    "secant": {"last", "last_miss"},
    "bisection": {"bracket"},
    "differential-evolution": {"population"},
}
_GEOMETRY: dict[str, tuple[str, Callable[[Sheet, Steps], None]]] = {
    "brute-force": ("the hops", _hops),
    "jump-back": ("the hops", _hops),
    "split-search": ("the hops", _hops),
    "proportional": ("the cobweb", _cobweb),
    "newton": ("the tangents", _lines),
    "secant": ("the secants", _lines),
    "bisection": ("the bracket", _brackets),
    "chandrupatla": ("the bracket", _brackets),
    "differential-evolution": ("members", _population),
}
