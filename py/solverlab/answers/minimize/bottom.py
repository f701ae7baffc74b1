"""Getting to the bottom of a basin, by whichever means the function allows."""

import numpy as np

from solverlab.answers.minimize.kinks import sharpen
from solverlab.answers.minimize.newton import descend, rest_at
from solverlab.answers.minimize.path import Path, Rest
from solverlab.answers.minimize.survey import Survey
from solverlab.floats import Array
from solverlab.work import Work

_STEPS = 1600
_STEPS_TO_MEET_A_KINK = 25


def reach_bottom(path: Path) -> Work[Rest | None]:
    """Descend by Newton's method, rounded kinks or values. None means that it is still falling."""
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
            rest = yield from by_values(path, rest_at(path))
    if terrain.rough and not (rest and rest.firm) and not path.escaped:
        rest = yield from by_values(path, rest or rest_at(path))
    return rest


def by_values(path: Path, rest: Rest) -> Work[Rest | None]:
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
