"""Whether two formulas are the same function, and if not, a point that shows it.

Both are bounded with interval arithmetic, so rounding is never taken for a difference.
"""

import math
import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from solverlab.calculus.places import edges
from solverlab.floats import Array, Mask
from solverlab.formula.interval import interval_function
from solverlab.formula.numeric import scalar_function
from solverlab.formula.tree import Node, names, walk

_POINTS_A_KIND = 160
_ENOUGH_POINTS = 8
_SHARP = 1e-7
_FRIENDLY = (1, 2, 3, -1, -2, 0.5, 4, 5, -3, -0.5, 10, -10, 0.1, 100, -100)


class Comparison(NamedTuple):
    """`same` is None if too few points could be compared. `at` is where two that differ do so."""

    same: bool | None
    at: dict[str, float]
    expected: float = math.nan
    given: float = math.nan


def compare(expected: Node, given: Node, domain: Node) -> Comparison:
    """Compare them wherever both `expected` and `domain` are defined."""
    letters = names(expected, given, domain) or ("x",)
    judged = [expected, given, domain]
    points = _points(len(letters), judged)
    differ, agree = _judge(judged, letters, points)
    if not differ.any():
        return Comparison(True if np.count_nonzero(agree) >= _ENOUGH_POINTS else None, {})
    # The verdict rests on irregular points. One that is easy to check by hand is better to show.
    easy = np.hstack([_friendly(len(letters)), *(_rounded(points[:, differ], n) for n in (2, 4))])
    shows = _judge(judged, letters, easy)[0]
    for edge in interval_function(edges(domain), letters)(*([row, row] for row in easy)):
        shows &= edge.excludes_zero()  # On a corner or a jump there is no derivative to quote.
    candidates = np.hstack([easy[:, shows], points[:, differ]]).T.tolist()[:400]
    both = scalar_function([expected, given], letters)
    point = next((p for p in candidates if math.isfinite(sum(both(*p)))), candidates[0])
    return Comparison(False, dict(zip(letters, point, strict=True)), *both(*point))


@np.errstate(all="ignore")
def _judge(trees: Sequence[Node], letters: Sequence[str], points: Array) -> tuple[Mask, Mask]:
    """Where the first two trees surely differ, and where they agree to many digits."""
    expected, given, domain = interval_function(trees, letters)(*([row, row] for row in points))
    counts = expected.smooth & domain.smooth
    apart = given.smooth & ((given.low > expected.high) | (given.high < expected.low))
    spread = np.maximum(expected.high, given.high) - np.minimum(expected.low, given.low)
    sharp = given.smooth & (spread < _SHARP * np.abs(expected.low) + 1e-12)
    return counts & (apart | given.empty), counts & sharp


def _points(letters: int, trees: Sequence[Node]) -> Array:
    """Irregular points, one a column: at many scales, and near the numbers in the formulas."""
    rng = random.Random(0)
    fixed = [part for part in walk(*trees) if not part.mask]
    sizes = [abs(value) for value in scalar_function(fixed, ())() if 1e-50 < abs(value) < 1e50]
    sizes = list(dict.fromkeys([1.0, *sizes]))
    sizes += [a / b for a in sizes[:8] for b in sizes[:8] if a != b]

    def near_a_number(closest: float) -> float:
        size = rng.choice(sizes)
        return size + rng.uniform(-1, 1) * rng.choice([1, size]) * 10 ** rng.uniform(closest, 0)

    kinds: list[Callable[[], float]] = [
        lambda: rng.uniform(0, 1),
        lambda: rng.uniform(0, 12),
        lambda: 10 ** rng.uniform(-6, 8),
        *(partial(near_a_number, closest) for closest in (-3, -3, -3, -9, -9)),
    ]
    count = _POINTS_A_KIND if letters < 8 else _POINTS_A_KIND // 4
    rows = [[draw() for draw in kinds for _ in range(count)] for _ in range(letters)]
    signs = [[rng.choice([-1.0, 1.0]) for _ in row] for row in rows]
    positive = np.array(rows)
    mixed = np.array([rng.sample(row, len(row)) for row in rows]) * signs
    return np.hstack([positive, -positive, mixed])


def _friendly(letters: int) -> Array:
    count = len(_FRIENDLY)
    return np.array(
        [[_FRIENDLY[(i + k) % count] for i in range(count)] for k in range(letters)], float
    )


def _rounded(points: Array, digits: int) -> Array:
    return np.array([[float(f"{x:.{digits}g}") for x in row[:200]] for row in points])
