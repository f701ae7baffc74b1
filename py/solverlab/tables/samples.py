"""Noisy samples of a formula. Links hold only the recipe, so what a recipe gives never changes."""

import math
import random
from collections.abc import Callable, Mapping

import numpy as np

from solverlab.errors import InputError
from solverlab.formula import parse_function
from solverlab.formula.numeric import scalar_function
from solverlab.notation import listing, short
from solverlab.tables.table import Column, Table

MOST_POINTS = 100_000


def normal(rng: random.Random) -> float:
    """Box and Muller's normal deviate. Python promises the same stream only for `random()`."""
    return math.sqrt(-2 * math.log(1 - rng.random())) * math.cos(math.tau * rng.random())


NOISES: Mapping[str, Callable[[random.Random], float]] = {
    "normal": normal,
    "uniform": lambda rng: 2 * rng.random() - 1,
    "below": lambda rng: -rng.random(),  # Its mean is -1/2, so it pulls a fitted line down.
}


def noisy_sample(
    formula: str,
    *,
    points: int = 30,
    between: tuple[float, float] = (0, 10),
    noise: float = 1,
    kind: str = "normal",
    seed: int = 0,
) -> Table:
    """Columns x and y: the formula at evenly spaced points, plus `noise` times a random draw.

    The draw is normal, uniform on (-1, 1), or uniform on (-1, 0] for the kind "below". A formula in
    another letter gives its name to the first column. Where it is undefined, y is nan.
    """
    low, high = between
    if not 2 <= points <= MOST_POINTS:
        raise InputError(f"A sample has from 2 to {MOST_POINTS:,} points, not {points:,}.")
    if not 0 < high - low < math.inf:
        raise InputError(f"A range must run upward, not from {short(low)} to {short(high)}.")
    if not 0 <= noise < math.inf:
        raise InputError(f"The noise must be 0 or more, not {short(noise)}.")
    if kind not in NOISES:
        raise InputError(f"The kind of noise must be {listing(list(NOISES), 'or')}, not “{kind}”.")
    function = parse_function(formula)
    if len(function.names) > 1:
        raise InputError(
            f"A sample needs a formula in one variable, but this has {listing(function.names)}."
            " Put in numbers for the others."
        )
    name = function.names[0] if function.names else "x"
    f, rng = scalar_function(function.tree, (name,)), random.Random(seed)
    xs = [low + (high - low) * index / (points - 1) for index in range(points)]
    ys = np.array([f(x) + noise * NOISES[kind](rng) for x in xs])
    ys[~np.isfinite(ys)] = math.nan
    if np.isnan(ys).all():
        raise InputError(f"The formula has no value between {short(low)} and {short(high)}.")
    columns = Column(name, np.array(xs)), Column("x" if name == "y" else "y", ys)
    return Table(columns, np.arange(1, points + 1, dtype=np.int32))
