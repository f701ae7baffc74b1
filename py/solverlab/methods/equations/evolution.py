"""Differential evolution on one unknown, where it needs no crossover."""

from collections.abc import Iterator
from math import inf, isnan

import numpy as np

from solverlab.methods.base import Step
from solverlab.methods.equations.simple import Curve
from solverlab.methods.evolution import three_others


def differential_evolution(
    error: Curve,
    low: float,
    high: float,
    rng: "np.random.Generator",
    members: int,
    weight: float,
    slip: bool,
) -> Iterator[Step]:
    """Challenge each member with a + F·(b − c), made from three others, and keep the better.

    The weight is F. A common `slip` puts it on a instead, which pulls every challenger toward 0.
    """
    population = rng.uniform(low, high, members).tolist()
    costs = [size(error(m)) for m in population]
    while True:
        yield Step(population[costs.index(min(costs))], population=tuple(population))
        if min(population) == max(population):
            return
        for member, others in enumerate(three_others(members, rng).T.tolist()):
            a, b, c = (population[other] for other in others)
            challenger = weight * a + (b - c) if slip else a + weight * (b - c)
            if low <= challenger <= high and (cost := size(error(challenger))) < costs[member]:
                population[member], costs[member] = challenger, cost


def size(miss: float) -> float:
    """How bad an error is. One that is undefined is the worst of all."""
    return inf if isnan(miss) else abs(miss)
