"""From the end of a descent to the answer that the reader sees."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from solverlab.answers.minimize.newton import rest_at
from solverlab.answers.minimize.path import Path
from solverlab.answers.minimize.probe import Ground
from solverlab.answers.minimize.result import Kind, Minimum, headline, sure_digits, tidiest
from solverlab.answers.minimize.survey import Survey
from solverlab.floats import EPSILON, Array
from solverlab.work import Work

_FOUND = {Kind.MINIMUM, Kind.VALLEY, Kind.EDGE}


class Ending(NamedTuple):
    """The kind of place where a descent ended, with what is known of it."""

    kind: Kind
    survey: Survey | None = None
    # The way in which it ran off, and how much of the fall may be still to come.
    heading: Array | None = None
    remaining: float = 0.0


def report(path: Path, ending: Ending, note: str = "") -> Minimum:
    """The answer, in the terms of the user's own function."""
    terrain, box, kind = path.terrain, path.box, ending.kind
    x, value = path.x, path.value
    errors, value_error = np.zeros_like(x), ending.remaining
    if ending.survey:
        errors, value_error = ending.survey.error(), ending.survey.value_error()
    if kind is Kind.ASYMPTOTE and ending.heading is not None:
        # What is still to come is of the order of the fall over the last tenth of the way.
        way = ending.heading / np.abs(ending.heading).max() * path.travel.max()
        value_error += min(1e-9 * path.fall, 20 * abs(terrain.value(x - way / 10) - value))
    if kind is Kind.POLE:
        errors = np.maximum(errors, 1e-12 * path.travel)
    if kind in _FOUND and ending.survey:
        errors = np.where(_specks(path), np.abs(x), errors)
        level = value + min(value_error, 4 * terrain.noise(x))
        if kind is Kind.VALLEY:
            errors = _within_valley(path, errors, value + value_error)
        roundest = _roundest(path, errors)
        if (gap := ending.survey.gap()) is not None:
            kind, errors = Kind.UNREACHED, np.maximum(errors, gap) + 1e-10 * path.units
        elif terrain.opaque and _is_unreached(path, kind, errors, value_error):
            kind, errors = Kind.UNREACHED, errors + 1e-10 * path.units
        elif terrain.value(roundest) <= level:
            x, value = roundest, terrain.value(roundest)
    if kind is Kind.UNREACHED:
        way = _way_in(path)
        limit, doubt, distance = _approach(path, way)
        if doubt < value_error:
            value, value_error, errors = limit, doubt, np.minimum(errors, distance)
        value_error += 1e-12 * float(np.fmax(path.fall, terrain.value(x + way) - path.value))
    value = terrain.sign * (value + terrain.offset) + 0.0
    names, change = terrain.names, float(path.travel.max())
    texts = (sure_digits(*pair, change) for pair in zip(x.tolist(), errors.tolist(), strict=True))
    signs = (_sign(kind, *pair, change) for pair in zip(x.tolist(), errors.tolist(), strict=True))
    on_bound = ((x == box.low) | (x == box.high)) & (box.low < box.high)
    sentence = headline(
        kind,
        terrain.sign < 0,
        sure_digits(value, value_error + 2 * EPSILON * abs(terrain.offset), path.fall),
        [" ".join(words) for words in zip(names, signs, texts, strict=True)],
        bounded=[name for name, held in zip(names, on_bound, strict=True) if held],
        heading=_runaways(path, ending.heading),
    )
    at = dict(zip(names, (x + 0.0).tolist(), strict=True))
    return Minimum(at, value, kind, sentence, note, maximum=terrain.sign < 0)


def _way_in(path: Path) -> Array:
    """From the end of the path back to its start, or further if a search began it close by."""
    way: Array = path.points[0] - path.x
    if not (path.searched and (np.abs(way) < 1e-3 * path.units).all()):
        return way
    sides = np.array([path.box.clip(path.x + side * path.units) for side in (1, -1)])
    values = np.where((sides != path.x).any(axis=1), path.terrain.values(sides.T), np.nan)
    return way if np.isnan(values).all() else sides[np.nanargmin(values)] - path.x


def _approach(path: Path, way: Array) -> tuple[float, float, Array]:
    """The limit at the end of the path, its error, and how far back on the way it was read.

    Right beside a hole, rounding can swamp the value.
    """
    terrain = path.terrain
    points = [path.x + way * 10.0**-power for power in range(1, 13)]
    readings = [
        (value, abs(value - terrain.value(before)) + 4 * terrain.noise(point), abs(before - path.x))
        for before, point in pairwise(points)
        if math.isfinite(value := terrain.value(point)) and way.any()
    ]
    sound = (reading for reading in readings if math.isfinite(reading[1]))
    return min(sound, key=lambda reading: reading[1], default=(path.value, math.inf, way))


def _sign(kind: Kind, number: float, error: float, change: float) -> str:
    """So that an unsure 1.23, shown as 1, is not taken for exactly 1."""
    cut = sure_digits(number, error, change) != sure_digits(number, 0.0, change)
    return "≈" if cut and kind in _FOUND and error > 1e-4 * max(abs(number), change) else "="


def _runaways(path: Path, heading: Array | None) -> dict[str, float]:
    if heading is None:
        return {}
    least, runaways = 1e-2 * np.abs(heading).max(), {}
    for i, name in enumerate(path.terrain.names):
        back = np.where(np.arange(len(heading)) == i, path.points[0], path.x)
        # A variable that was only carried along is no part of the cause.
        if abs(heading[i]) > least and not path.terrain.value(back) <= path.value:
            runaways[name] = float(heading[i])
    return runaways


def _specks(path: Path) -> list[bool]:
    """Which variables are so near 0 that the function cannot tell the difference."""
    level = path.value + path.terrain.noise(path.x)
    return [
        0 < abs(number) < 1e-12 * path.units.max()
        and path.terrain.value(path.box.clip(path.x * (np.arange(len(path.x)) != i))) <= level
        for i, number in enumerate(path.x.tolist())
    ]


def _roundest(path: Path, errors: Array) -> Array:
    box = path.box
    x = box.clip(np.array(list(map(tidiest, path.x.tolist(), errors.tolist()))))
    return np.where((path.x == box.low) | (path.x == box.high), path.x, x)


def _within_valley(path: Path, errors: Array, level: float) -> Array:
    """The errors, cut down if so few digits would name a point that is off the valley's floor."""
    cuts = (np.minimum(errors, path.units * 10.0**-power) for power in range(7))
    return next((cut for cut in cuts if path.terrain.value(_roundest(path, cut)) <= level), errors)


def _is_unreached(path: Path, kind: Kind, errors: Array, value_error: float) -> bool:
    """Whether code falls all the way to a round point, and has a jump or a hole there."""
    x = _roundest(path, np.minimum(errors + 1e-10 * path.units, 1e-5 * path.units))
    if kind is Kind.VALLEY or any(float(f"{number:.7g}") != number for number in x.tolist()):
        return False
    value, level = path.terrain.value(x), path.value + value_error + 1e-9 * path.fall
    halfway = (x + path.x) / 2
    if not (path.terrain.value(halfway) <= level or np.allclose(x, path.x, 4 * EPSILON, 0)):
        return False
    # Rounding can put a point just past an edge that belongs to the domain.
    return kind is not Kind.EDGE if math.isnan(value) else value > level + 1e-3 * path.fall


def survey_start(path: Path, closeness: float) -> Work[Survey]:
    """A survey in all directions from a point that is not known to be a minimum."""
    survey = Survey(path, rest_at(path)._replace(firm=False))
    yield from survey.explore(closeness)
    return survey


def start_note(path: Path) -> Work[str]:
    """A remark if the start is a level point but no minimum, where slope alone would stop."""
    terrain, start = path.terrain, path.x
    if not math.isfinite(path.value):
        return ""
    gradient, hessian = terrain.slopes(start)
    if not (np.abs(gradient) <= 16 * EPSILON * (np.abs(hessian) @ np.abs(start))).all():
        return ""
    survey = yield from survey_start(path, 1e-12)
    grounds = {sight.ground for sight in survey.sights()}
    if Ground.LOWER not in grounds:
        return ""
    if Ground.HIGHER in grounds:
        place = "a level point of inflection" if len(start) == 1 else "a saddle point"
    else:
        place = "a maximum" if terrain.sign > 0 else "a minimum"
    return f"The start is {place}, so the search stepped off it to one side."
