"""Differential evolution, which needs only the function's values."""

from collections.abc import Iterator

import numpy as np

from solverlab.methods.base import Batch, Step, Vector
from solverlab.methods.bounds import Bounds


def differential_evolution(
    costs: Batch,
    x: Vector,
    bounds: Bounds,
    rng: "np.random.Generator",
    members: int,
    weight: float,
    crossover: float,
) -> Iterator[Step]:
    """Challenge each member with a + F·(b − c), made from three others, and keep the better.

    This is DE/rand/1/bin of Storn and Price (1997). The weight is their F.
    """
    low, high = bounds.region(x)
    population = np.vstack([x, rng.uniform(low, high, (members - 1, len(x)))])
    values = costs(population)
    value, alike = values[0], False
    while not alike and np.any(np.ptp(population, axis=0) > 1e-10 * (high - low)):
        parents = three_others(members, rng)
        a, b, c = population[parents]
        mutants = bounds.clip(a + weight * (b - c))
        draws = rng.random(population.shape)
        # Every trial takes at least one coordinate from its mutant.
        crossed = (draws < crossover) | (draws == draws.min(axis=1, keepdims=True))
        trials = np.where(crossed, mutants, population)
        yield Step(x, value, population=population, parents=parents, trials=trials)
        scores = costs(trials)
        population = np.where((scores <= values)[:, None], trials, population)
        values = np.minimum(scores, values)
        if values.min() < value:
            x, value = population[values.argmin()], values.min()
        alike = scores.max() - value <= 1e-14 * abs(value)  # Only rounding tells them apart.
    yield Step(x, value, population=population)


def three_others(members: int, rng: "np.random.Generator") -> np.ndarray:
    """Three rows of indices: for each member, three different members that are not itself."""
    offsets = 1 + rng.random((members - 1, members)).argsort(axis=0)[:3]
    return (np.arange(members) + offsets) % members
