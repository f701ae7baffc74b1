"""Generated classes. Links hold only the recipe, so what a recipe gives never changes."""

import math
from collections.abc import Callable, Mapping, Sequence
from random import Random

import numpy as np

from solverlab.settings import Choice, Number
from solverlab.tables import Column, Kind, Table
from solverlab.tables.samples import MOST_POINTS, normal
from solverlab.tools.data import Sampler
from solverlab.tools.data.samples import SAMPLE_SEED, ask_seed
from solverlab.tools.memory import Memory
from solverlab.tools.region import Region

LABELS = ("A", "B")
SHAPE = Choice(
    "sample",
    "Sample",
    "blobs",
    {"blobs": "Blobs", "rings": "Rings", "xor": "XOR", "moons": "Moons"},
)
POINTS = Number("points", "Points", 120, slider=(4, 500), limits=(2, MOST_POINTS), whole=True)
NOISE = Number("noise", "Noise", 0.1, slider=(0, 1.5), limits=(0, 1e6))

# From a side, −1 or +1, and two numbers between 0 and 1, to a point.
Shape = Callable[[int, float, float], tuple[float, float]]


def _polar(radius: float, turns: float) -> tuple[float, float]:
    return radius * math.cos(math.tau * turns), radius * math.sin(math.tau * turns)


def _blob(side: int, around: float, out: float) -> tuple[float, float]:
    """Two slanting ovals, side by side."""
    along, across = _polar(out**0.7, around)
    along, across = 3.6 * along - 0.5 * side, 0.95 * across + 1.2 * side
    return 0.9 * along - 0.42 * across, 0.42 * along + 0.9 * across


def _ring(side: int, around: float, out: float) -> tuple[float, float]:
    return _polar(1.5 * math.sqrt(out) if side > 0 else 2.2 + 0.9 * out, around)


def _quadrant(side: int, around: float, out: float) -> tuple[float, float]:
    half, across = divmod(2 * around, 1)
    sign = 1 - 2 * half
    return sign * (0.4 + 2.6 * across), side * sign * (0.4 + 2.6 * out)


def _moon(side: int, around: float, out: float) -> tuple[float, float]:
    x, y = _polar(2.3 + 0.7 * out, around / 2)
    return x + 1.3 * side, side * (0.6 - y)


_SHAPES: Mapping[str, Shape] = {"blobs": _blob, "rings": _ring, "xor": _quadrant, "moons": _moon}


def sample(shape: str, points: int, noise: float, seed: int) -> Table:
    """Points of each class in turn, moved by normal noise and rounded to three decimals."""
    rng, rows = Random(seed), []
    for index in range(points):
        place = _SHAPES[shape](2 * (index % 2) - 1, rng.random(), rng.random())
        rows.append([round(exact + noise * normal(rng), 3) for exact in place])
    x, y = np.array(rows).T.copy()
    labels = np.array(LABELS, dtype=object)[np.arange(points) % 2]
    columns = Column("x", x), Column("y", y), Column("class", labels, Kind.TEXT)
    return Table(columns, np.arange(1, points + 1, dtype=np.int32))


def _make(region: Region, memory: Memory, resets: Sequence[str]) -> Table:
    points, noise = int(region.ask(POINTS, resets=resets)), region.ask(NOISE, resets=resets)
    return memory.recall(sample, region.link.read(SHAPE), points, noise, ask_seed(region, resets))


SAMPLER = Sampler(_make, [setting.key for setting in (SHAPE, POINTS, NOISE, SAMPLE_SEED)])
