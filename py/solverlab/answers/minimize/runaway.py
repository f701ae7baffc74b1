"""What to call a descent that does not come to rest."""

import numpy as np

from solverlab.answers.minimize.path import Path
from solverlab.answers.minimize.report import Ending
from solverlab.answers.minimize.result import Kind


def _distances(path: Path) -> list[float]:
    distances: list[float] = np.abs(np.array(path.points) - path.points[0]).max(axis=1).tolist()
    return distances


def ran_off(path: Path) -> bool:
    """Whether nearly all of the fall came early, and the path then went on vastly further."""
    level = path.value + 1e-3 * max(path.fall, 0.0)
    distances = _distances(path)
    early = next(d for d, value in zip(distances, path.values, strict=True) if value <= level)
    return distances[-1] > 1e4 * early > 0


def still_falling(path: Path) -> Ending:
    """Tell a fall without limit from one that dies away, by its share in the last stretch."""
    distances, heading = _distances(path), path.x - path.points[0]
    if path.value < -1e290:
        return Ending(Kind.UNBOUNDED if _falls_on(path) else Kind.OVERFLOW, heading=heading)
    start_size = np.abs(path.points[0]).max() or 1.0
    if distances[-1] < 30 * start_size or not path.box.open_names:
        return Ending(Kind.UNFINISHED)
    before = min(v for d, v in zip(distances, path.values, strict=True) if d <= distances[-1] / 30)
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
    return moved and not path.objective.value(beyond) > path.value
