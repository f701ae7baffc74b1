"""Python that repeats a fit: with Solver Lab, or with numpy and matplotlib alone."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from solverlab.answers.fit import Fit
from solverlab.answers.fit.structure import with_values
from solverlab.formula.derivative import gradient
from solverlab.formula.text import python_name, python_source, text
from solverlab.formula.tree import Node, name, substitute
from solverlab.outcomes import Outcome
from solverlab.tools.blocks import code
from solverlab.tools.region import Region
from solverlab.tools.scripting import array_source

_MOST_INLINE = 2000


def show_code(region: Region, fit: Fit, options: Mapping[str, Any]) -> None:
    """The call that gives this fit from a saved table, and the heart of what it runs."""
    from inspect import getsource

    from solverlab.answers.fit import descent, linear

    model = f"{text(fit.statement.left)} = {text(fit.statement.right)}"
    sources = {key: _literal(value) for key, value in options.items()}
    arguments = [repr(model), "table", *(f"{key}={s}" for key, s in sources.items() if s)]
    listed = "".join(f"    {argument},\n" for argument in arguments)
    call = (
        'import solverlab as sl\n\ntable = sl.read_table("data.csv")\n'
        f"fit = sl.fit(\n{listed})\n"
        "print(fit.outcome, fit.parameters, fit.errors, fit.rss)\n"
    )
    region.add(code(call, "This fit, in a notebook"))
    if fit.is_linear:
        region.say("The model is linear in its parameters, so one factorization solves it.")
        region.add(code(getsource(linear.triangle), "QR factorization"))
    else:
        region.say(
            "Hundreds of guesses are drawn from the scales of the data. The best of them descend"
            " together, and at each step the parameters that enter linearly are solved for exactly."
        )
        region.add(code(getsource(descent.descend), "Levenberg-Marquardt"))


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple):  # Bounds.
        return repr(tuple(end if math.isfinite(end) else None for end in value))
    if isinstance(value, np.ndarray):  # Row indices.
        runs = np.split(value, np.flatnonzero(np.diff(value) > 1) + 1)
        parts = (
            f"*range({run[0]}, {run[-1] + 1})" if len(run) > 1 else f"{run[0]}" for run in runs
        )
        return f"[{', '.join(parts)}]"
    return value if isinstance(value, str) else repr(value)  # Text is Python already.


def script(fit: Fit, labels: tuple[str, str]) -> str:
    """The fit with its standard errors or, where it has none, the curve that was found."""
    problem = fit.problem
    model = with_values(problem.model, {p: fit.parameters[p] for p in fit.at_bounds})
    free = [p for p in problem.parameters if p not in fit.at_bounds]
    xs = ["x"] if len(problem.columns) == 1 else [f"x{k + 1}" for k in range(len(problem.columns))]
    spelled = dict(zip(problem.columns, xs, strict=True))
    spelled |= {p: python_name(p) + "_" * (python_name(p) in xs) for p in free}
    model = substitute(model, {old: name(new) for old, new in spelled.items()})
    unknowns = [spelled[p] for p in free]
    inputs, signature = ", ".join(xs), ", ".join(xs + unknowns)
    left = fit.statement.left
    y_label = labels[1] if left.op == "name" else text(left)
    if fit.outcome is Outcome.CONVERGED and free:
        finding = _refinement(fit, model, xs, dict(zip(free, unknowns, strict=True)))
    else:
        found = ", ".join(repr(fit.parameters[p]) for p in free)
        finding = f"print({fit.sentence!a})\nvalues = [{found}]\n"
        finding += f'print("One of the best curves found has", dict(zip({free!a}, values)))' * bool(
            free
        )
    return f'''\
"""A least-squares fit."""

import matplotlib.pyplot as plt
import numpy as np

{_data(fit, xs)}


def model({signature}):
    return {python_source(model)} + 0 * {xs[0]}


{finding}
print("RSS =", np.sum((y - model({inputs}, *values)) ** 2))

{_plot(fit, inputs)}
plt.xlabel({labels[0]!r}, parse_math=False)
plt.ylabel({y_label!r}, parse_math=False)
plt.show()
'''


def _refinement(fit: Fit, model: Node, xs: list[str], spelled: Mapping[str, str]) -> str:
    """Gauss-Newton steps from near the fit, and its standard errors."""
    free, unknowns = list(spelled), list(spelled.values())
    inputs, signature = ", ".join(xs), ", ".join(xs + unknowns)
    slopes = "".join(f"        {python_source(slope)},\n" for slope in gradient(model, unknowns))
    start = [float(f"{fit.parameters[p]:.{fit.digits or 17}g}") for p in free]
    spare = f"misfit @ misfit / (len(y) - {len(free)})" if fit.degrees_of_freedom else "np.nan"
    variance = "1" if fit.absolute else spare
    return f'''\
def slopes({signature}):
    """The model's derivative by each parameter."""
    columns = np.broadcast_arrays(
{slopes}        {xs[0]},
    )
    return np.nan_to_num(np.column_stack(columns[:-1]))


# Gauss-Newton steps, from where the search ended.
values = np.array({start})
for _ in range({2 if fit.is_linear else 20}):
    misfit = (y - model({inputs}, *values)) / sigma
    jacobian = slopes({inputs}, *values) / sigma[:, None]
    lengths = np.linalg.norm(jacobian, axis=0)
    inverse = np.linalg.pinv(jacobian / lengths) / lengths[:, None]
    step = inverse @ misfit
    if np.sum(((y - model({inputs}, *(values + step))) / sigma) ** 2) < misfit @ misfit:
        values += step

variance = {variance}
errors = np.sqrt(variance * np.sum(inverse**2, axis=1))
for name, value, error in zip({free!a}, values, errors):
    print(name, "=", value, "+/-", error)'''


def _data(fit: Fit, xs: list[str]) -> str:
    columns, target, weight = fit.problem.rows
    arrays = dict(zip(xs, columns, strict=True)) | {"y": target}
    arrays |= {"sigma": 1 / weight} if fit.weighted else {}
    if fit.points <= _MOST_INLINE:
        lines = [f"{key} = {array_source(values)}" for key, values in arrays.items()]
    else:
        places = [*range(1, len(xs) + 2), *[len(xs) + 4] * fit.weighted]
        lines = [
            "# Download the CSV of the points and residuals, and save it beside this script.",
            f"{', '.join(arrays)} = np.loadtxt(",
            '    "fit-residuals.csv", delimiter=",", skiprows=1, encoding="utf-8",',
            f"    usecols={places},",
            ").T",
        ]
    return "\n".join(lines + ["sigma = np.ones(len(y))"] * (not fit.weighted))


def _plot(fit: Fit, inputs: str) -> str:
    bars = "sigma" if fit.weighted else "None"
    if inputs != "x":
        return (
            f'plt.errorbar(model({inputs}, *values), y, {bars}, fmt="o")\n'
            "plt.axline((y[0], y[0]), slope=1)"
        )
    return (
        "grid = np.linspace(x.min(), x.max(), 1000)\n"
        f'plt.errorbar(x, y, {bars}, fmt="o")\n'
        "plt.plot(grid, model(grid, *values))"
    )
