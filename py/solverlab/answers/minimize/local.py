"""The minimum of the basin that a start lies in, or the reason that there is none."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from solverlab.answers.minimize.bottom import by_values, reach_bottom
from solverlab.answers.minimize.formulas import FormulaTerrain
from solverlab.answers.minimize.kinks import follow_edge
from solverlab.answers.minimize.passing import first_dip
from solverlab.answers.minimize.path import Path
from solverlab.answers.minimize.probe import Ground, is_faint, scattered, slide
from solverlab.answers.minimize.report import Ending, report, start_note
from solverlab.answers.minimize.result import Kind, Minimum
from solverlab.answers.minimize.runaway import still_falling
from solverlab.answers.minimize.soft import judge_soft, short_of_a_limit
from solverlab.answers.minimize.survey import Survey
from solverlab.answers.minimize.terrain import Box, Limits, Terrain, quietly
from solverlab.formula.tree import Node
from solverlab.work import Work

_HOPS = 16
_RETURNS = 3
_EXTRA_TRIES = 3  # For a descent that is slow, but shows no sign of running away.


def local_minimum(
    tree: Node,
    names: Sequence[str],
    start: Mapping[str, float] | Sequence[float],
    bounds: Limits | None = None,
    *,
    maximize: bool = False,
) -> Work[Minimum]:
    """The local minimum downhill from the start, which is first moved within any bounds."""
    return minimum_from(FormulaTerrain(tree, names, maximize), Box(names, bounds), start)


def minimum_from(
    terrain: Terrain, box: Box, start: Mapping[str, float] | Sequence[float]
) -> Work[Minimum]:
    """The local minimum of any terrain."""
    numbers = [start[name] for name in terrain.names] if isinstance(start, Mapping) else start

    def work() -> Work[Minimum]:
        path = Path(terrain, box, box.clip(np.array(numbers, float)))
        note = yield from start_note(path)
        ending = yield from settle_in_basin(path)
        found = report(path, ending, note if path.fall > 0 else "")
        if found.kind in {Kind.UNFINISHED, Kind.ASYMPTOTE}:
            return (yield from _from_further_off(path)) or found
        return found

    return quietly(work())


def _from_further_off(path: Path) -> Work[Minimum | None]:
    """The minimum that a path has crept about in, if a longer descent comes back to it.

    A start right beside a very flat minimum gives no length by which to judge arrival.
    """
    near = 1e-3 * np.abs(path.x).max()
    if path.travel.max() > near:
        return None
    longer = Path(
        path.terrain, path.box, path.box.clip(path.x + 100 * near * scattered(len(path.x))[0])
    )
    found = report(longer, (yield from settle(longer)))
    returned = found.kind is Kind.MINIMUM and np.abs(longer.x - path.x).max() <= near
    return found if returned else None


def settle_in_basin(path: Path) -> Work[Ending]:
    """Settle, going back to any dip that the way there passed over."""
    ending, since = (yield from settle(path)), 0
    for _ in range(_RETURNS):
        if not (passed := first_dip(path, since)):
            break
        since, dip = passed
        path.go_back(since)
        path.move(dip, path.terrain.value(dip))
        ending = yield from settle(path)
    return ending


def settle(path: Path) -> Work[Ending]:
    """Descend, look around, and go on from any lower ground, until none is in sight."""
    if not math.isfinite(path.value):
        return Ending(Kind.OVERFLOW if path.value < 0 else Kind.UNDEFINED)
    for hop in range(_HOPS):
        rest = yield from reach_bottom(path)
        if rest is None:
            if hop < _EXTRA_TRIES and still_falling(path).kind is Kind.UNFINISHED:
                continue
            break
        survey = Survey(path, rest)
        # A degenerate minimum always has lower ground very near, so each look starts further out.
        yield from survey.explore(min(1e-12 * 30.0**hop, 1e-6))
        if ending := _dead_end(path, survey):
            return ending
        if survey.is_edge() and (yield from _slips_along_edge(path, survey)):
            continue
        if way := survey.way_down():
            x = path.box.clip(path.x + way.offset)
            path.move(*slide(path.terrain, path.box, x, path.terrain.value(x), way.offset))
        elif rest.firm:
            faint = is_faint(path.terrain, path.box, path.x, rest.axes, survey.units, path.fall)
            unreached = (yield from short_of_a_limit(path, survey, [])) if faint else None
            return unreached or Ending(Kind.MINIMUM, survey)
        elif ending := (yield from judge_soft(path, survey)):
            return ending
    return still_falling(path)


def settle_unless(path: Path, has_left: Callable[[], bool]) -> Ending | None:
    """Settle at one go, or return None as soon as the path has left."""
    work = settle(path)
    while not has_left():
        try:
            next(work)
        except StopIteration as end:
            ending: Ending = end.value
            return None if has_left() else ending
    return None


def _dead_end(path: Path, survey: Survey) -> Ending | None:
    """The reason that there is no minimum to go on to, if the survey shows one."""
    if not survey.rest.firm and survey.is_pole():
        return Ending(Kind.POLE, survey)
    if path.fall > 0 and (onward := survey.false_edge()) is not None:
        return Ending(Kind.RUNAWAY, heading=onward)
    if (onward := survey.endless_slope()) is not None:
        return Ending(Kind.ASYMPTOTE, survey, onward)
    stranded = path.fall <= 16 * survey.noise and not (path.searched or survey.is_enclosed())
    return Ending(Kind.PLATEAU, survey) if stranded and survey.is_plateau() else None


def _slips_along_edge(path: Path, survey: Survey) -> Work[bool]:
    """Whether the path could move on to lower ground along the edge of the domain."""
    if len(path.x) > 1:
        ways = [sight.offset / survey.reach(sight) for sight in survey.sights(Ground.HIGHER)]
        yield from follow_edge(path, [path.box.clip(survey.x + way / 10) for way in ways])
        if path.terrain.kinked and not path.terrain.rough:
            yield from by_values(path, survey.rest)
    return path.value < survey.value - survey.value_error()
