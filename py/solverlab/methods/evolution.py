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
    values, best = costs(population), 0
    while np.any(np.ptp(population, axis=0) > 1e-10 * (high - low)):
        parents = three_others(members, rng)
        a, b, c = population[parents]
        mutants = bounds.clip(a + weight * (b - c))
        draws = rng.random(population.shape)
        # Every trial takes at least one coordinate from its mutant.
        crossed = (draws < crossover) | (draws == draws.min(axis=1, keepdims=True))
        trials = np.where(crossed, mutants, population)
        yield Step(
            population[best], values[best], population=population, parents=parents, trials=trials
        )
        scores = costs(trials)
        population = np.where((scores <= values)[:, None], trials, population)
        values = np.minimum(scores, values)
        best = int(values.argmin())
        if values[best] == values.max() == scores.max() < np.inf:
            break  # Nothing tells the members or their challengers apart.
    yield Step(population[best], values[best], population=population)


def three_others(members: int, rng: "np.random.Generator") -> np.ndarray:
    """Three rows of indices: for each member, three different members that are not itself."""
    offsets = 1 + rng.random((members - 1, members)).argsort(axis=0)[:3]
    return (np.arange(members) + offsets) % members
