"""The race as a program that needs only numpy and matplotlib."""

from solverlab.formula.derivative import derivative
from solverlab.formula.text import python_name, python_source
from solverlab.formula.tree import Node
from solverlab.notation import plain
from solverlab.tools.own.method import OwnMethod
from solverlab.tools.race import Entrant
from solverlab.tools.run_tabs import source_of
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
    for each in entrants:
        functions += source_of(each.method).rstrip().split("\n\n\n")
    source = "\n\n\n".join(dict.fromkeys(functions))
    used = [
        name for name in ("inf", "isnan", "ulp") if f" {name}(" in source or f" {name} " in source
    ]
    return _PROGRAM.format(
        imports=f"from math import {', '.join(used)}\n" if used else "",
        functions=source + "\n",
        runs="".join(f"    {each.method.label!r}: {_call(each, scene)},\n" for each in entrants),
        unknown=scene.unknown,
    )


def _definition(name: str, tree: Node, scene: Scene) -> str:
    """With numpy's floats, division by zero gives infinity and does not stop the program."""
    unknown = python_name(scene.unknown)
    values = scene.problem.posed.parameters.items()
    given = "".join(f", {python_name(key)}=np.float64({plain(value)})" for key, value in values)
    body = f"    {unknown} = np.float64({unknown})\n    return {python_source(tree)}"
    return f"def {name}({unknown}{given}):\n{body}"


def _call(entrant: Entrant, scene: Scene) -> str:
    method, settings = entrant.method, entrant.settings
    offered = {key.replace("-", "_"): repr(value) for key, value in settings.items()}
    low, high = scene.problem.bracket(scene.start)
    offered |= {"m": repr(scene.start), "low": repr(low), "high": repr(high)}
    if isinstance(method, OwnMethod):
        return f"islice({method.call(settings, offered)}, {len(entrant.run.points)})"
    offered["rng"] = f"np.random.default_rng({settings.get('seed')})"
    arguments = [f"{key}={offered[key]}" if key in offered else key for key in method.parameters]
    return f"islice({method.generator.__name__}({', '.join(arguments)}), {len(entrant.run.points)})"
