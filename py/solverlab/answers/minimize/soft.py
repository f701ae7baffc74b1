"""What kind of place a descent has ended in, where the curvature cannot say."""

import math

import numpy as np

from solverlab.answers.minimize.bottom import reach_bottom
from solverlab.answers.minimize.path import Path, Rest
from solverlab.answers.minimize.probe import Ground
from solverlab.answers.minimize.report import Ending
from solverlab.answers.minimize.result import Kind
from solverlab.answers.minimize.runaway import is_swamped, ran_off, still_falling
from solverlab.answers.minimize.survey import Survey
from solverlab.answers.minimize.terrain import Terrain
from solverlab.floats import Array, Mask
from solverlab.work import Work

_LONG_HOP = 0.1


def judge_soft(path: Path, survey: Survey) -> Work[Ending | None]:
    """Name the place, or return None after moving to a lower one."""
    if is_swamped(path, survey.noise):
        return still_falling(path)
    level = [s.offset * min(_LONG_HOP / survey.reach(s), 1) for s in survey.flats()]
    if not level and len(path.x) > 1:
        level = yield from _try_valley(path, survey)
        if path.value < survey.value - survey.value_error():
            return None
    if path.box.open_names and ran_off(path, survey.noise) and not (yield from _draws_back(path)):
        return Ending(Kind.ASYMPTOTE, survey, path.x - path.points[0])
    kind = Kind.VALLEY if level else Kind.EDGE if survey.is_edge() else Kind.MINIMUM
    return (yield from short_of_a_limit(path, survey, level)) or Ending(kind, survey)


def short_of_a_limit(path: Path, survey: Survey, level: list[Array]) -> Work[Ending | None]:
    """The ending, if a saturated part is all that makes this place look like a minimum."""
    if (
        not path.box.open_names
        or (way := (yield from _saturating_way(path, survey, level))) is None
    ):
        return None
    nearby = path.box.around(path.x, path.units / 2)
    if path.fall <= survey.noise or path.terrain.may_break_in(nearby):
        return Ending(Kind.UNREACHED, survey)
    return Ending(Kind.ASYMPTOTE, survey, way if way @ (path.x - path.points[0]) > 0 else -way)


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


def _saturating_way(path: Path, survey: Survey, level: list[Array]) -> Work[Array | None]:
    """A way along which the ground stays as low, and a saturated part is driven further."""
    x, heading = path.x, path.x - path.points[0]
    for argument in path.terrain.saturating(path.points[0], x, survey.noise):
        here = argument.value(x)

        def change(way: Array, argument: Terrain = argument, here: float = here) -> float:
            return abs(argument.value(x + way) - here)

        ways = level
        if not ways:
            # The variable that did most to drive it goes further, and the others may follow.
            moves = np.diag(heading)
            move = moves[np.nan_to_num([change(-move) for move in moves], nan=-1).argmax()]
            leg, _ = yield from _floor_after(survey, move / 2, move != 0)
            noise = survey.noise + 4 * path.terrain.noise(leg.x) + 1e-14 * leg.fall
            ways = [leg.x - x] * (leg.value <= path.value + noise)
        for way in ways:
            if not change(way) <= 1e-3 * max(map(change, np.diag(way))):
                return way
    return None


def _floor_after(survey: Survey, hop: Array, pinned: Mask) -> Work[tuple[Path, Rest | None]]:
    """The descent from the end of a hop, in the variables that are not pinned."""
    box = survey.path.box
    start = box.clip(survey.x + hop)
    across = box.around(start, np.where(pinned, 0.0, math.inf))
    leg = Path(survey.path.terrain, across, start, survey.units)
    return leg, (yield from reach_bottom(leg)) if math.isfinite(leg.value) else None


def _try_valley(path: Path, survey: Survey) -> Work[list[Array]]:
    """Hop along a curved valley, and find its floor there. Returns the hop, if that is level.

    If it is lower, the path moves there.
    """
    sights = [sight for sight in survey.pairs[0] if sight.ground is not Ground.BOUND]
    if not (len(survey.rest.axes) and sights):
        return []
    short_hop = min(max(100 * max(map(survey.reach, sights)), 1e-3), _LONG_HOP)
    walls = []
    for sight in sights:
        way = sight.offset / survey.reach(sight)
        pinned = np.arange(len(way)) == np.abs(way / survey.units).argmax()
        # Rounding can hide the climb over a short hop, so only the long one can show level ground.
        for length in (short_hop, _LONG_HOP):
            leg, rest = yield from _floor_after(survey, length * way, pinned)
            if not rest:
                break
            rise = leg.value - survey.value
            if rise < -survey.value_error():
                path.move(leg.x, leg.value)
                return []
            if rise > survey.noise + Survey(leg, rest).noise:
                walls.append((np.abs(leg.x - survey.x), rise))
                break
        else:
            return [leg.x - survey.x]
    rises = [rise for _, rise in walls]
    for hop, rise in walls:
        # Walls of unequal height show that the lowest point lies to one side.
        share = math.sqrt(survey.noise / rise) + (rise - min(rises)) / sum(rises) / 2
        survey.blur = np.maximum(survey.blur, share * hop)
        survey.value_blur = max(survey.value_blur, share**2 * rise)
    return []
