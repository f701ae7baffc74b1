"""Descent by values alone, for where derivatives fail: along a jump, an edge or an unknown kink.

This is the covariance matrix adaptation of Hansen (2016), "The CMA evolution strategy: a
tutorial". A cloud of trial points stretches along whatever narrow way leads down.
"""

import math

import numpy as np

from solverlab.answers.dice import Dice
from solverlab.answers.minimize.path import Path, Rest
from solverlab.floats import EPSILON, Array
from solverlab.work import Work


class _Cloud:
    """A normal distribution: its center, its overall size, and a matrix that gives its shape."""

    def __init__(self, center: Array, sizes: Array) -> None:
        n = len(center)
        self.members = 12 + 2 * min(n, 14)
        ranks = np.log((self.members + 1) / 2) - np.log(np.arange(1, self.members // 2 + 1))
        self.weights = ranks / ranks.sum()
        mass = self.mass = 1 / float(self.weights @ self.weights)
        self.memory = (mass + 2) / (n + mass + 5)
        self.path_rate = 2 / ((n + 1.3) ** 2 + mass)
        self.rank_rate = min(0.8, 2 * (mass - 1.75 + 1 / mass) / ((n + 2) ** 2 + mass))
        self.center, self.shape, self.size = center, np.diag(sizes), 1.0
        self.drift = np.zeros(n)

    def learn(self, draws: Array) -> None:
        """Move and reshape toward the better half of the draws, which come best first.

        The shape is updated as a factor (Beyer and Sendhoff, 2017), which needs no eigenvalues.
        """
        best = draws[:, : len(self.weights)]
        mean = best @ self.weights
        n, memory = len(mean), self.memory
        self.center = self.center + self.size * (self.shape @ mean)
        self.drift = (1 - memory) * self.drift + math.sqrt(self.mass * memory * (2 - memory)) * mean
        stretch = self.path_rate * np.outer(self.drift, self.drift)
        stretch += self.rank_rate * (best * self.weights) @ best.T
        keep = 1 - (self.path_rate + self.rank_rate) / 2
        self.shape = keep * self.shape + self.shape @ stretch / 2
        self.size *= math.exp(min(memory / 2 * (float(self.drift @ self.drift) / n - 1), 1))

    def widths(self) -> Array:
        """The standard deviation in each variable."""
        widths: Array = self.size * np.sqrt((self.shape**2).sum(axis=1))
        return widths


def drift_down(path: Path, units: Array) -> Work[Rest | None]:
    """Extend the path until the cloud shrinks to a point. None means that it is still falling."""
    terrain, box, dice = path.terrain, path.box, Dice(len(path.points))
    n = len(units)
    sizes = np.maximum(1e-3 * units, 1e3 * EPSILON * np.abs(path.x))
    cloud = _Cloud(path.x, sizes * (box.low < box.high))
    patience, idle = 60 + 30 * n, 0
    for _ in range(1000 + 400 * n):
        draws = dice.normal(n, cloud.members)
        free = cloud.center + cloud.size * (cloud.shape @ draws).T
        points = box.clip(free)
        values = terrain.values(points.T)
        # Stray draws rank last, the nearest first, which keeps the cloud where it can learn.
        strays = np.isnan(values) | (points != free).any(axis=1)
        order = np.lexsort((np.where(strays, (draws**2).sum(axis=0), values), strays))
        cloud.learn(draws[:, order])
        best = points[np.argmin(np.where(np.isnan(values), math.inf, values))]
        value, idle = terrain.value(best), idle + 1
        if value < path.value and value < path.value - terrain.noise(best):
            idle = 0
            path.move(best, value)
        if path.escaped:
            return None
        widths = cloud.widths()
        if idle > patience or (widths <= 1e-14 * units + 8 * EPSILON * np.abs(path.x)).all():
            axes = np.linalg.svd(cloud.shape / units[:, None])[0].T * units
            return Rest(False, np.minimum(widths, 1e-3 * units), axes)
        yield None
    return None
