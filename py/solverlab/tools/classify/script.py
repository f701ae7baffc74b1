"""The training as a program that needs only numpy and matplotlib."""

from collections.abc import Sequence

from solverlab.answers.classify.inputs import Term
from solverlab.answers.classify.logistic import Logistic
from solverlab.methods.descent import EPSILON
from solverlab.notation import plain
from solverlab.tools.classify.training import first_weights
from solverlab.tools.race import Entrant
from solverlab.tools.scripting import array_source, method_call, method_sources

_PROGRAM = '''\
"""Logistic regression, as it was trained in Solver Lab."""

from __future__ import annotations

{imports}from itertools import islice

import matplotlib.pyplot as plt
import numpy as np

x = {x}
y = {y}
sides = {sides}
PENALTY = {penalty}
{constants}

def inputs(x, y):
    """What the weights multiply, along the last axis."""
    u = (x - {across.center!r}) / {across.spread!r}
    v = (y - {up.center!r}) / {up.spread!r}
    return np.stack([{terms}], axis=-1)


rows = sides[:, None] * inputs(x, y)  # A point is on its own side if its row @ w is above 0.
penalties = PENALTY * (np.arange(rows.shape[1]) > 0)


def cost(w):
    return np.logaddexp(0, -rows @ w).mean() + penalties @ w**2 / 2


def gradient(w):
    return -(1 / (1 + np.exp(rows @ w))) @ rows / len(rows) + penalties * w


def hessian(w):
    odds = np.exp(-abs(rows @ w))
    return (rows.T * odds / (1 + odds) ** 2) @ rows / len(rows) + np.diag(penalties)


def Step(w, *details, **parts):
    """Of each step, this program keeps only the weights."""
    return w


class Bounds:
    """Nothing limits the weights."""

    def clip(self, w):
        return w

    def free(self, w, slopes):
        return np.ones(len(w), dtype=bool)


{functions}


start, bounds = np.array({start}), Bounds()
runs = {{
{runs}}}
grid = np.meshgrid(np.linspace(x.min(), x.max(), 200), np.linspace(y.min(), y.max(), 200))
plt.scatter(x, y, c=sides, cmap="coolwarm_r")
for number, (label, steps) in enumerate(runs.items()):
    with np.errstate(all="ignore"):
        *_, w = steps
        print(f"{{label}}: loss {{cost(w)}}, accuracy {{100 * np.mean(rows @ w > 0)}}%")
        print("  weights", w.tolist())
        plt.contour(*grid, inputs(*grid) @ w, [0], colors=f"C{{number}}")
plt.show()
'''


def script(model: Logistic, entrants: Sequence[Entrant]) -> str:
    """The methods' own source, each called as the page called it and for as many steps."""
    functions = method_sources(entrants)
    terms, across, up = model.scorer
    return _PROGRAM.format(
        imports="import math\n" * ("math." in functions),
        **{name: array_source(values) for name, values in model.points._asdict().items()},
        penalty=plain(model.penalty),
        constants=f"EPSILON = {plain(EPSILON)}\n" * ("EPSILON" in functions),
        across=across,
        up=up,
        terms=", ".join(map(_term, terms)),
        functions=functions,
        start=first_weights(model).tolist(),
        runs="".join(f"    {e.method.label!r}: {method_call(e, x='start')},\n" for e in entrants),
    )


def _term(term: Term) -> str:
    return " * ".join("u" * term.i + "v" * term.j) or "np.ones_like(u)"
