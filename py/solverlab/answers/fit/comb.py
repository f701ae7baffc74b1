"""The best of the many close minima of a wave that has no free phase and lies far from x = 0.

In a sin(w x) over the years 2000 to 2020, a change of w that adds one turn at 2010 barely changes
the curve. So the RSS has a minimum for each such turn, like the teeth of a comb.
"""

import math

import numpy as np

from solverlab.answers.fit.problem import Rows
from solverlab.answers.fit.projection import Projection
from solverlab.answers.fit.race import race
from solverlab.answers.fit.structure import RESULT, Wave, isolate, uses
from solverlab.floats import Array
from solverlab.formula.numeric import array_function
from solverlab.formula.tree import number, substitute
from solverlab.work import Work

_MOST_HOPS = 30


def best_tooth(
    projection: Projection, candidate: Array, rss: float, rows: Rows
) -> Work[tuple[Array, float]]:
    """The candidate and its RSS, after hopping to better teeth for as long as there are any."""
    for wave in projection.waves:
        if wave.phases or wave.column not in projection.problem.far_columns:
            continue
        for _ in range(_MOST_HOPS):
            teeth = _other_teeth(projection, wave, candidate)
            ends, scores = yield from race(projection, teeth, rows, 20, 1e-8, record=rss)
            if not scores.min(initial=math.inf) < rss * (1 - 1e-7):
                break
            candidate, rss = ends[:, scores.argmin()], float(scores.min())
    return candidate, rss


def _other_teeth(projection: Projection, wave: Wave, candidate: Array) -> Array:
    """The candidate with its angle at the middle of the data moved by parts of a turn, or many."""
    low, high = projection.problem.ranges[wave.column]
    angle = substitute(wave.angle, {wave.column: number((low + high) / 2)})
    p = uses(angle, projection.nonlinear)[-1]
    if (inverse := isolate(angle, p)) is None:
        return np.empty((len(candidate), 0))
    farthest = math.log(abs(low + high) / (high - low), 1.5)
    hops = sorted({round(1.5**k) + odd for k in range(math.ceil(farthest)) for odd in (-0.5, 0, 1)})
    angles = projection.evaluate((angle,), candidate) + np.outer([-math.pi, math.pi], hops).ravel()
    angles = np.concatenate([angles, -angles])  # A negative speed has a comb of its own.
    teeth = np.repeat(candidate[:, None], len(angles), axis=1)
    solved = array_function(inverse, (RESULT, *projection.nonlinear))
    teeth[projection.nonlinear.index(p)] = solved(angles, *candidate)
    return projection.clip(teeth)
