"""The data that both views open on."""

from solverlab.tools.data import formula_sampler

SAMPLER = formula_sampler("2x + 3", "0, 10", points=20, noise=2)

# Link keys that mean nothing for another table.
TABLE_KEYS = ("view", "surface-view", "exclude", "range", "gap", "page", "player", "k", "b")
