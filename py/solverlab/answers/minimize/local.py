"""The minimum of the basin that a start lies in, or the reason that there is none."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from solverlab.answers.minimize.formulas import FormulaTerrain
from solverlab.answers.minimize.kinks import follow_edge, sharpen
from solverlab.answers.minimize.newton import descend, rest_at
from solverlab.answers.minimize.passing import first_dip
from solverlab.answers.minimize.path import Path, Rest
from solverlab.answers.minimize.probe import Ground, scattered, slide
from solverlab.answers.minimize.report import Ending, report, start_note
from solverlab.answers.minimize.result import Kind, Minimum
from solverlab.answers.minimize.runaway import is_swamped, ran_off, still_falling
from solverlab.answers.minimize.survey import Survey
from solverlab.answers.minimize.terrain import Box, Limits, Terrain, quietly
from solverlab.floats import Array
from solverlab.formula.tree import Node
from solverlab.work import Work

_STEPS = 1600
_STEPS_TO_MEET_A_KINK = 25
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
            return Ending(Kind.MINIMUM, survey)
        elif ending := (yield from _judge_soft(path, survey)):
            return ending
    return still_falling(path)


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


def reach_bottom(path: Path) -> Work[Rest | None]:
    """Descend by whichever means the function allows. None means that it is still falling."""
    terrain = path.terrain
    rest = yield from descend(path, _STEPS_TO_MEET_A_KINK if terrain.kinked else _STEPS)
    if path.escaped:
        return None
    if terrain.kinked and not (rest and rest.firm and terrain.kink_sizes([path.x]).all()):
        if sharp := (yield from sharpen(path, path.units)):
            smooth = rest_at(path)
            rest = smooth if smooth.firm and terrain.kink_sizes([path.x]).all() else sharp
        elif not path.escaped:
            yield from descend(path, _STEPS // 4)
            rest = yield from _by_values(path, rest_at(path))
    if terrain.rough and not (rest and rest.firm) and not path.escaped:
        rest = yield from _by_values(path, rest or rest_at(path))
    return rest


def _by_values(path: Path, rest: Rest) -> Work[Rest | None]:
    """Descend without derivatives, unless they succeeded or there is nothing to follow."""
    from solverlab.answers.minimize.cloud import drift_down  # Few functions need it.

    if path.escaped:
        return None
    survey = Survey(path, rest)
    if rest.firm or survey.is_pole():
        return rest
    yield from survey.explore(1e-9)
    if survey.is_plateau():
        return rest
    return (yield from drift_down(path, np.maximum(path.units, _units_by_slope(path))))


def _units_by_slope(path: Path) -> Array:
    """How far each variable must go to matter, since one of large units may have barely moved."""
    units = path.box.high - path.box.low
    for gradient, hessian in map(path.terrain.slopes, (path.points[0], path.x)):
        units = np.fmin(units, path.fall / np.abs(gradient))
        units = np.fmin(units, np.sqrt(path.fall / np.abs(hessian.diagonal())))
    return np.nan_to_num(units, posinf=0.0)


def _slips_along_edge(path: Path, survey: Survey) -> Work[bool]:
    """Whether the path could move on to lower ground along the edge of the domain."""
    if len(path.x) > 1:
        ways = [sight.offset / survey.reach(sight) for sight in survey.sights(Ground.HIGHER)]
        yield from follow_edge(path, [path.box.clip(survey.x + way / 10) for way in ways])
        if path.terrain.kinked and not path.terrain.rough:
            yield from _by_values(path, survey.rest)
    return path.value < survey.value - survey.value_error()


def _judge_soft(path: Path, survey: Survey) -> Work[Ending | None]:
    """Name a place that curvature could not, or return None after moving to a lower one."""
    if is_swamped(path, survey.noise):
        return still_falling(path)
    level = bool(survey.flats())
    if not level and len(path.x) > 1:
        level = yield from _try_valley(path, survey)
        if path.value < survey.value - survey.value_error():
            return None
    if path.box.open_names and ran_off(path, survey.noise) and not (yield from _draws_back(path)):
        return Ending(Kind.ASYMPTOTE, survey, path.x - path.points[0])
    return Ending(Kind.VALLEY if level else Kind.EDGE if survey.is_edge() else Kind.MINIMUM, survey)


def _draws_back(path: Path) -> Work[bool]:
    """Whether a descent from further on returns, as it would not along an asymptote.

    A path seems to run off whenever a variable of large units is the last to settle.
    """
    heading = path.x - path.points[0]
    leg = Path(path.terrain, path.box, path.box.clip(path.x + heading / 2))
    if not path.value < leg.value < math.inf:
        return False
    yield from reach_bottom(leg)
    return bool(np.abs(leg.x - path.x).max() < np.abs(heading).max() / 20)


def _try_valley(path: Path, survey: Survey) -> Work[bool]:
    """Whether a curved valley is level: hop along it, and find its floor there.

    If that is lower, the path moves there.
    """
    if not len(survey.rest.axes):
        return False
    for sight in survey.pairs[0]:
        if sight.ground is Ground.BOUND:
            continue
        way = sight.offset / survey.reach(sight)
        pinned = np.arange(len(way)) == np.abs(way / survey.units).argmax()
        across = np.where(pinned, 0.0, math.inf)
        # Rounding can hide the climb over a short hop, so only the long one can show level ground.
        for length in (min(max(100 * survey.reach(sight), 1e-3), 0.1), 0.1):
            start = path.box.clip(survey.x + length * way)
            leg = Path(path.terrain, path.box.around(start, across), start, survey.units)
            if not (math.isfinite(leg.value) and (rest := (yield from reach_bottom(leg)))):
                break
            rise = leg.value - survey.value
            if rise < -survey.value_error():
                path.move(leg.x, leg.value)
                return False
            if rise > survey.noise + Survey(leg, rest).noise:
                blur = np.abs(leg.x - survey.x) * math.sqrt(survey.noise / rise)
                survey.blur = np.maximum(survey.blur, blur)
                break
        else:
            return True
    return False
