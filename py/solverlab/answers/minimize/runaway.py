"""What to call a descent that does not come to rest."""

import numpy as np

from solverlab.answers.minimize.path import Path
from solverlab.answers.minimize.report import Ending
from solverlab.answers.minimize.result import Kind


def _distances(path: Path) -> list[float]:
    distances: list[float] = np.abs(np.array(path.points) - path.points[0]).max(axis=1).tolist()
    return distances


def _lowest_within(path: Path, fraction: float) -> float:
    """The lowest value that the path reached within a fraction of its final distance."""
    distances = _distances(path)
    pairs = zip(distances, path.values, strict=True)
    return min(value for distance, value in pairs if distance <= fraction * distances[-1])


def _start_size(path: Path) -> float:
    return float(np.abs(path.points[0]).max()) or 1.0


def is_swamped(path: Path, noise: float) -> bool:
    """Whether the path went so far out that rounding stopped it, and not the function."""
    if not _distances(path)[-1] > 1e4 * _start_size(path):
        return False
    noise = max(noise, _coarseness(path))
    return noise > max(1e-6 * abs(path.fall), 1e6 * path.terrain.noise(path.points[0]))


def _coarseness(path: Path) -> float:
    """The climb to the next floats on both sides, in a valley too narrow for them to follow."""
    climbs = (
        min(path.terrain.value(path.box.clip(path.x + way)) for way in (nudge, -nudge)) - path.value
        for nudge in np.diag(4 * np.spacing(path.x))
    )
    return max(climbs)


def ran_off(path: Path, noise: float) -> bool:
    """Whether nearly all of the fall came early, and the path then went on vastly further."""
    late_fall = _lowest_within(path, 1e-4) - path.value
    return noise < late_fall < 1e-3 * path.fall


def still_falling(path: Path) -> Ending:
    """Tell a fall without limit from one that dies away, by its share in the last stretch."""
    distances, heading = _distances(path), path.x - path.points[0]
    if path.value < -1e290:
        return Ending(Kind.UNBOUNDED if _falls_on(path) else Kind.OVERFLOW, heading=heading)
    start_size = _start_size(path)
    if distances[-1] < 30 * start_size or not path.box.open_names:
        return Ending(Kind.UNFINISHED)
    before = _lowest_within(path, 1 / 30)
    share = (before - path.value) / (path.fall or 1.0)
    if share > 1e-2 and (path.escaped or distances[-1] > 1e12 * start_size):
        return Ending(Kind.UNBOUNDED, heading=heading)
    if share < 1e-9:
        return Ending(Kind.ASYMPTOTE, heading=heading, remaining=before - path.value)
    return Ending(Kind.RUNAWAY, heading=heading)


def _falls_on(path: Path) -> bool:
    """Whether the overflow goes on past the end of the path, as it does not at a pole."""
    beyond = path.box.clip(path.x + 0.5 * (path.x - path.points[0]))
    moved = bool(path.box.open_names) and bool((beyond != path.x).any())
    return moved and not path.terrain.value(beyond) > path.value
