"""Adaptive differential evolution on several separate populations, advanced in one array.

Each island follows L-SHADE (Tanabe and Fukunaga, 2014) without its archive: it learns the weight
F and the crossover rate from its own successes, and it shrinks as the search goes on.
"""

import math

import numpy as np

from solverlab.answers.dice import Dice
from solverlab.answers.minimize.terrain import Box, Terrain
from solverlab.floats import Array

_MEMORIES = 4
_ELITE = 0.15


def costs(terrain: Terrain, points: Array) -> Array:
    """The values at points of any shape, variables first. Undefined counts as worst."""
    values = terrain.values(points.reshape(len(points), -1))
    ranked: Array = np.fmin(values, math.inf).reshape(points.shape[1:])
    return ranked


class Islands:
    """`points` has axes for variable, island and member. Members are in order, the best first."""

    def __init__(
        self, terrain: Terrain, box: Box, dice: Dice, points: Array, values: Array
    ) -> None:
        self.terrain, self.dice = terrain, dice
        self.low, self.high = box.low[:, None, None], box.high[:, None, None]
        self.points, self.values = points, values
        self.memory = np.full((2, len(values), _MEMORIES), 0.5)
        # Half the islands start by changing few variables at a time, and half by changing most.
        self.memory[1, ::2], self.memory[1, 1::2] = 0.9, 0.2
        self.generation = 0

    def keep(self, members: int) -> None:
        """Sort each island, and drop its worst."""
        islands, present = self.values.shape
        order = self.values.argsort(axis=1, kind="stable")[:, :members]
        order += present * np.arange(islands)[:, None]
        self.values = self.values.take(order)
        self.points = self.points.reshape(len(self.points), -1).take(order, axis=1)

    def evolve(self) -> None:
        """Challenge each member x with x + F·(elite − x + a − b), and keep the better."""
        x = self.points
        size, islands, members = x.shape
        draws = self.dice.uniform(5 + size, islands, members)
        weight, crossover = self.memory.take(np.arange(members) % _MEMORIES, axis=2)
        weight = np.minimum(np.abs(weight + 0.1 * np.tan(math.pi * (draws[0] - 0.5))), 1.0)
        crossover = np.minimum(np.maximum(crossover + 0.4 * (draws[1] - 0.5), 0.0), 1.0)
        draws[2] *= max(_ELITE, 2 / members)
        picks = (draws[2:5] * members).astype(np.intp) + members * np.arange(islands)[:, None]
        elite, a, b = x.reshape(size, -1).take(picks, axis=1).swapaxes(0, 1)
        crossed = draws[5:] <= np.maximum(crossover, draws[5:].min(axis=0))
        trials = x + crossed * weight * (elite - x + a - b)
        # Members that ring a deeper basin never land in it, but their center does.
        trials[:, :, -1] = x[:, :, : members // 2].sum(axis=2) / (members // 2)
        trials = np.minimum(np.maximum(trials, self.low), self.high)
        if self.generation % 2:  # Going only halfway to a bound keeps members from piling on it.
            trials = np.where(
                (trials == self.low) | (trials == self.high), x / 2 + trials / 2, trials
            )
        values = costs(self.terrain, trials)
        self._learn(weight, crossover, values < self.values)
        self.points = np.where(values <= self.values, trials, x)
        self.values = np.minimum(values, self.values)

    def _learn(self, weight: Array, crossover: Array, won: np.ndarray) -> None:
        """Remember the settings that won, leaning to the larger weights, which keep variety."""
        slot = self.memory[:, :, self.generation % _MEMORIES]
        winning = weight * won
        # The old setting counts as one more winner, so an island with none keeps it.
        slot[0] = ((winning * weight).sum(axis=1) + slot[0] ** 2) / (winning.sum(axis=1) + slot[0])
        slot[1] = ((crossover * won).sum(axis=1) + slot[1]) / (won.sum(axis=1) + 1)
        self.generation += 1

    def gathered(self) -> bool:
        """Whether the better half of every island has closed in on one point."""
        better = self.points[:, :, : self.points.shape[2] // 2]
        return bool((np.abs(better - better[:, :, :1]) <= 1e-4 * (self.high - self.low)).all())
