"""Python that repeats a fit: with Solver Lab, or with numpy and matplotlib alone."""

import math
from collections.abc import Mapping
from textwrap import fill
from typing import Any

import numpy as np

from solverlab.answers.fit import Fit
from solverlab.answers.fit.structure import with_values
from solverlab.figures.window import Floats
from solverlab.formula.derivative import gradient
from solverlab.formula.text import python_name, python_source, text
from solverlab.formula.tree import name, substitute
from solverlab.tools.blocks import code
from solverlab.tools.region import Region

MOST_INLINE = 2000


def show_code(region: Region, fit: Fit, options: Mapping[str, Any]) -> None:
    """The call that gives this fit from a saved table, and the heart of what it runs."""
    from inspect import getsource

    from solverlab.answers.fit import descent, linear

    model = f"{text(fit.statement.left)} = {text(fit.statement.right)}"
    arguments = [repr(model), "table", *(f"{key}={_literal(v)}" for key, v in options.items())]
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
    return repr(value)


def script(fit: Fit, labels: tuple[str, str]) -> str:
    """Gauss-Newton steps from near the fit, its standard errors, and a plot."""
    problem = fit.problem
    model = with_values(problem.model, {p: fit.parameters[p] for p in fit.at_bounds})
    free = [p for p in problem.parameters if p not in fit.at_bounds]
    xs = ["x"] if len(problem.columns) == 1 else [f"x{k + 1}" for k in range(len(problem.columns))]
    spelled = dict(zip(problem.columns, xs, strict=True))
    spelled |= {p: python_name(p) + "_" * (python_name(p) in xs) for p in free}
    model = substitute(model, {old: name(new) for old, new in spelled.items()})
    unknowns = [spelled[p] for p in free]
    inputs, signature = ", ".join(xs), ", ".join(xs + unknowns)
    slopes = "".join(f"        {python_source(slope)},\n" for slope in gradient(model, unknowns))
    start = [float(f"{fit.parameters[p]:.{fit.digits or 17}g}") for p in free]
    left = fit.statement.left
    y_label = labels[1] if left.op == "name" else text(left)
    variance = "1" if fit.absolute else f"misfit @ misfit / (len(y) - {len(free)})"
    return f'''\
"""A least-squares fit, with standard errors."""

import matplotlib.pyplot as plt
import numpy as np

{_data(fit, xs)}


def model({signature}):
    return {python_source(model)} + 0 * {xs[0]}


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
    print(name, "=", value, "+/-", error)
print("RSS =", np.sum((y - model({inputs}, *values)) ** 2))

{_plot(fit, inputs)}
plt.xlabel({labels[0]!r}, parse_math=False)
plt.ylabel({y_label!r}, parse_math=False)
plt.show()
'''


def _data(fit: Fit, xs: list[str]) -> str:
    columns, target, weight = fit.problem.rows
    arrays = dict(zip(xs, columns, strict=True)) | {"y": target}
    arrays |= {"sigma": 1 / weight} if fit.weighted else {}
    if fit.points <= MOST_INLINE:
        lines = [_array(key, values) for key, values in arrays.items()]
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


def _array(key: str, values: Floats) -> str:
    line = f"{key} = np.array({values.tolist()})"
    return fill(line, 100, subsequent_indent="    ", break_on_hyphens=False)


def sums_script(x: Floats, y: Floats) -> str:
    """The best line from the four sums, and a plot."""
    return f'''\
"""The least-squares line, from four sums."""

import matplotlib.pyplot as plt
import numpy as np

{_array("x", x)}
{_array("y", y)}

n, A, B, C, D = len(x), np.sum(x**2), np.sum(x), np.sum(x * y), np.sum(y)
k = (C * n - B * D) / (A * n - B**2)
b = (A * D - C * B) / (A * n - B**2)
print("k =", k)
print("b =", b)

plt.plot(x, y, "o")
plt.plot(x, k * x + b)
plt.show()
'''
