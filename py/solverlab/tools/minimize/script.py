"""A script that repeats the race with numpy and matplotlib alone, from the methods' own source."""

from collections.abc import Sequence
from inspect import getsource
from textwrap import indent

from solverlab.figures.window import Span
from solverlab.formula.derivative import gradient, hessian
from solverlab.formula.text import python_name, python_source
from solverlab.formula.tree import Node, neg
from solverlab.methods.base import Step
from solverlab.methods.bounds import Bounds
from solverlab.methods.descent import EPSILON
from solverlab.runner.objective import differences
from solverlab.tools.minimize.problem import Problem
from solverlab.tools.race import Entrant
from solverlab.tools.scripting import method_call, method_sources
from solverlab.tools.start import Point

_COST = '''def cost(point):
    """An undefined point is worse than any other."""
    return np.fmin(f(point), np.inf)
'''
_COSTS = """def costs(points):
    return np.array([cost(point) for point in points])
"""
_SLOPES = """def gradient(point):
    return differences(f, point, np.spacing(1.0) ** (1 / 3))


def hessian(point):
    rows = differences(gradient, point, np.spacing(1.0) ** (1 / 4))
    return (rows + rows.T) / 2
"""


def script(
    problem: Problem, start: Point, entrants: Sequence[Entrant], spans: list[Span], python: str = ""
) -> str:
    """The program. Each method takes as many steps as it did in the page.

    `python` is the reader's code, if the function is not a formula.
    """
    asked = {name for each in entrants for name in each.method.parameters}
    functions = _coded(problem, python, asked) if python else _functions(problem, asked)
    functions += [_COST] * bool(asked & {"cost", "costs"}) + [_COSTS] * ("costs" in asked)
    code = "\n\n".join([*functions, getsource(Step), getsource(Bounds), method_sources(entrants)])
    runs = "".join(
        f'    "{e.method.name}": {method_call(e, x="start.copy()")},\n' for e in entrants
    )
    low, high = (
        repr(list(ends)).replace("inf", "np.inf") for ends in zip(*problem.limits, strict=True)
    )
    value = "-f" if problem.maximize else "f"
    negated = ", by minimizing its negative f" * problem.maximize
    imports = "import math\n" * ("math." in code)
    imports += "from contextlib import suppress\nfrom itertools import islice"
    imports += ", product" * ("product(" in code)
    constants = f"\nEPSILON = {EPSILON}\n" * ("EPSILON" in code)
    return f'''\
"""Looks for the {problem.goal} of a function{negated}."""

from __future__ import annotations

{imports}

import matplotlib.pyplot as plt
import numpy as np
{constants}

{code}


def follow(steps):
    """The points, up to a Hessian that cannot be inverted. Rounding can decide when one comes."""
    points = []
    with suppress(np.linalg.LinAlgError):
        for step in steps:
            points.append(step.point)
    return np.array(points)


bounds = Bounds({low}, {high})
start = bounds.clip(np.array({list(map(float, start))}))
runs = {{
{runs}}}

np.seterr(all="ignore")  # A run that diverges overflows.
paths = {{name: follow(steps) for name, steps in runs.items()}}
for name, path in paths.items():
    print(name, "after", len(path) - 1, "steps:", path[-1].tolist(), "value", {value}(path[-1]))

{_plot(problem, spans, value)}
plt.legend()
plt.show()
'''


def _functions(problem: Problem, asked: set[str]) -> list[str]:
    names = problem.names
    tree = neg(problem.function.tree) if problem.maximize else problem.function.tree
    unpack = f"    {', '.join(map(python_name, names))}{',' * (len(names) == 1)} = point\n"

    def array(name: str, rows: list[str]) -> str:
        entries = "".join(f"        {row},\n" for row in rows)
        return f"def {name}(point):\n{unpack}    return np.array([\n{entries}    ], dtype=float)\n"

    def row(entries: Sequence[Node]) -> str:
        return f"[{', '.join(map(python_source, entries))}]"

    functions = [f"def f(point):\n{unpack}    return {python_source(tree)}\n"]
    if "gradient" in asked:
        functions.append(array("gradient", [*map(python_source, gradient(tree, names))]))
    if "hessian" in asked:
        functions.append(array("hessian", [*map(row, hessian(tree, names))]))
    return functions


def _coded(problem: Problem, python: str, asked: set[str]) -> list[str]:
    """The reader's function, and its derivatives by the same differences as in the page."""
    named = ", ".join(f"{name}=point[{index}]" for index, name in enumerate(problem.names))
    functions = [
        f"def your_code():\n{indent(python.strip(), '    ')}\n\n    return f\n",
        "your_function = np.vectorize(your_code(), otypes=[float])\n",
        f"def f(point):\n    return {'-' * problem.maximize}your_function({named})[()]\n",
    ]
    if asked & {"gradient", "hessian"}:
        functions += [getsource(differences), _SLOPES]
    return functions


def _plot(problem: Problem, spans: list[Span], value: str) -> str:
    names = problem.names
    if len(names) > 2:
        return f"""\
for name, path in paths.items():
    plt.plot([{value}(point) for point in path], label=name)
plt.xlabel("step")
plt.ylabel("value")"""
    ranges = [f"np.linspace({span.low!r}, {span.high!r}, 300)" for span in spans]
    if len(names) == 1:
        ground = f'x = {ranges[0]}\nplt.plot(x, {value}([x]) + 0 * x, color="gray")'
        path = f"path[:, 0], [{value}(point) for point in path]"
    else:
        ground = f"""\
x, y = np.meshgrid({ranges[0]}, {ranges[1]})
z = {value}([x, y]) + 0 * x
levels = np.unique(np.nanquantile(z, np.linspace(0, 1, 16) ** 2))
plt.contour(x, y, z, levels[np.isfinite(levels)], colors="lightgray")"""
        path = "*path.T"
    return f"""\
{ground}
plt.autoscale(False)
for name, path in paths.items():
    plt.plot({path}, ".-", label=name)
plt.xlabel({names[0]!r}, parse_math=False)
plt.ylabel({(*names, "value")[1]!r}, parse_math=False)"""
