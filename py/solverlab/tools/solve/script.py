"""The race as a program that needs only numpy and matplotlib."""

from solverlab.formula.derivative import derivative
from solverlab.formula.text import python_name, python_source
from solverlab.formula.tree import Node
from solverlab.notation import plain
from solverlab.tools.scripting import method_call, method_sources
from solverlab.tools.solve.scene import Scene

_PROGRAM = '''\
"""Methods for an equation, as they ran in Solver Lab."""

from __future__ import annotations

from itertools import islice
{imports}
import matplotlib.pyplot as plt
import numpy as np


def Step(m, *details, **parts):
    """Of each step, this program keeps only the guess."""
    return m


{functions}

runs = {{
{runs}}}
for label, steps in runs.items():
    with np.errstate(all="ignore"):
        guesses = list(steps)
    print(f"{{label}}: {{len(guesses) - 1}} steps, ending at {{float(guesses[-1])!r}}")
    plt.plot(guesses, marker=".", label=label)
plt.xlabel("step")
plt.ylabel({unknown!r})
plt.legend()
plt.show()
'''


def script(scene: Scene) -> str:
    """The methods' own source, each called as the page called it and for as many steps."""
    problem, entrants = scene.problem, scene.race.entrants
    functions = [_definition("error", problem.tree, scene)]
    if any("slope" in each.method.parameters for each in entrants):
        functions.append(_definition("slope", derivative(problem.tree, scene.unknown), scene))
    source = "\n\n\n".join([*functions, method_sources(entrants)])
    low, high = problem.bracket(scene.start)
    given = {"m": repr(scene.start), "low": repr(low), "high": repr(high)}
    used = [
        name for name in ("inf", "isnan", "ulp") if f" {name}(" in source or f" {name} " in source
    ]
    return _PROGRAM.format(
        imports=f"from math import {', '.join(used)}\n" if used else "",
        functions=source + "\n",
        runs="".join(f"    {e.method.label!r}: {method_call(e, **given)},\n" for e in entrants),
        unknown=scene.unknown,
    )


def _definition(name: str, tree: Node, scene: Scene) -> str:
    """With numpy's floats, division by zero gives infinity and does not stop the program."""
    unknown = python_name(scene.unknown)
    values = scene.problem.posed.parameters.items()
    given = "".join(f", {python_name(key)}=np.float64({plain(value)})" for key, value in values)
    body = f"    {unknown} = np.float64({unknown})\n    return {python_source(tree)}"
    return f"def {name}({unknown}{given}):\n{body}"
