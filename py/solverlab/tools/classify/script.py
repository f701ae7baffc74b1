"""The training as a program that needs only numpy and matplotlib."""

from collections.abc import Sequence

from solverlab.answers.classify.inputs import Term
from solverlab.answers.classify.logistic import Logistic
from solverlab.methods.base import Array
from solverlab.methods.descent import EPSILON
from solverlab.notation import plain
from solverlab.tools.classify.training import first_weights
from solverlab.tools.race import Entrant
from solverlab.tools.run_tabs import source_of

_NUMBERS_A_LINE = 10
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
    sources = (source_of(each.method).rstrip().split("\n\n\n") for each in entrants)
    functions = "\n\n\n".join(dict.fromkeys(function for each in sources for function in each))
    terms, across, up = model.scorer
    return _PROGRAM.format(
        imports="import math\n" * ("math." in functions),
        **{name: _array(values) for name, values in model.points._asdict().items()},
        penalty=plain(model.penalty),
        constants=f"EPSILON = {plain(EPSILON)}\n" * ("EPSILON" in functions),
        across=across,
        up=up,
        terms=", ".join(map(_term, terms)),
        functions=functions,
        start=first_weights(model).tolist(),
        runs="".join(f"    {each.method.label!r}: {_call(each)},\n" for each in entrants),
    )


def _array(values: Array) -> str:
    texts = list(map(plain, values.tolist()))
    lines = (texts[i : i + _NUMBERS_A_LINE] for i in range(0, len(texts), _NUMBERS_A_LINE))
    return "np.array([\n" + "".join(f"    {', '.join(line)},\n" for line in lines) + "], float)"


def _term(term: Term) -> str:
    return " * ".join("u" * term.i + "v" * term.j) or "np.ones_like(u)"


def _call(entrant: Entrant) -> str:
    method = entrant.method
    offered = {key: repr(value) for key, value in entrant.settings.items()} | {"x": "start"}
    arguments = [f"{key}={offered.get(key, key)}" for key in method.parameters]
    return f"islice({method.generator.__name__}({', '.join(arguments)}), {len(entrant.run.points)})"
