"""The race as a program that needs only numpy and matplotlib."""

import re
from fractions import Fraction

from solverlab.formula.derivative import derivative
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.text import python_names, python_source
from solverlab.formula.tree import Node, name, substitute
from solverlab.notation import plain
from solverlab.tools.scripting import method_call, method_sources
from solverlab.tools.solve.scene import Scene

_PROGRAM = '''\
"""Methods for an equation, as they ran in Solver Lab."""

from __future__ import annotations

import math
from itertools import islice
{imports}
import matplotlib.pyplot as plt
import numpy as np


def Step(m, *details, **parts):
    """Of each step, this program keeps only the guess."""
    return m


{functions}

def follow(steps):
    """The guesses, and a remark if they end early. Like the page, stop where there is no next."""
    guesses = []
    try:
        for guess in steps:
            if not math.isfinite(guess):
                raise ArithmeticError
            guesses.append(float(guess))
    except ArithmeticError:
        return guesses, ". The next step divides by zero, overflows or is undefined"
    return guesses, ""


runs = {{
{runs}}}
for label, steps in runs.items():
    with np.errstate(all="ignore"):
        guesses, remark = follow(steps)
    print(f"{{label}}: {{len(guesses) - 1}} steps, ending at {{guesses[-1]!r}}{{remark}}")
    plt.plot(guesses, marker=".", label=label)
plt.xlabel("step")
plt.ylabel({unknown!r})
plt.legend()
plt.show()
'''

# The page's own arithmetic. A last bit that differs can send a secant somewhere else altogether.
_MATH = '''\
def from_math(usual, fallback):
    """The function in math, as numpy's may differ in the last bit. numpy's never raises."""

    def function(u):
        try:
            return np.float64(usual(u))
        except (OverflowError, ValueError):
            return fallback(u)

    return function'''
_HELPERS = {
    "cube": "def cube(u):\n    return u * u * u",
    "sigmoid": "def sigmoid(u):\n    return exp(min(u, 0)) / (1 + exp(-abs(u)))",
}
_POWERS: dict[int | Fraction | None, str] = {
    2: "np.square(#)",
    3: "cube(#)",
    4: "np.square(np.square(#))",
}
_FROM_MATH = {
    function.python: function.scalar.__name__
    for key, function in FUNCTIONS.items()
    if function.scalar.__module__ == "math" and key not in {"sqrt", "erf"}
}


def script(scene: Scene) -> str:
    """The methods' own source, each called as the page called it and for as many steps."""
    problem, entrants = scene.problem, scene.race.entrants
    curves = [_definition("error", problem.tree, scene)]
    if any("slope" in each.method.parameters for each in entrants):
        curves.append(_definition("slope", derivative(problem.tree, scene.unknown), scene))
    source = "\n\n\n".join([*_with_helpers(curves), method_sources(entrants)])
    low, high = problem.bracket(scene.start)
    given = {"m": repr(scene.start), "low": repr(low), "high": repr(high)}
    used = [
        word for word in ("inf", "isnan", "ulp") if f" {word}(" in source or f" {word} " in source
    ]
    return _PROGRAM.format(
        imports=f"from math import {', '.join(used)}\n" if used else "",
        functions=source + "\n",
        runs="".join(f"    {e.method.label!r}: {method_call(e, **given)},\n" for e in entrants),
        unknown=scene.unknown,
    )


def _definition(title: str, tree: Node, scene: Scene) -> str:
    """With numpy's floats, division by zero gives infinity and does not stop the program."""
    values = scene.problem.posed.parameters
    spelled = python_names([scene.unknown, *values], [*_HELPERS, *_FROM_MATH.values()])
    unknown = spelled[scene.unknown]
    given = "".join(f", {spelled[key]}=np.float64({plain(at)})" for key, at in values.items())
    tree = substitute(tree, {key: name(word) for key, word in spelled.items()})
    code = re.sub(
        r"np\.\w+", lambda call: _FROM_MATH.get(call[0], call[0]), python_source(tree, _own_form)
    )
    return (
        f"def {title}({unknown}{given}):\n    {unknown} = np.float64({unknown})\n    return {code}"
    )


def _own_form(part: Node) -> str | None:
    if part.op == "pow" and not (part.ratio is not None and part.ratio.denominator == 1):
        return _POWERS.get(part.args[1].ratio)
    return "sigmoid(#)" if part.op == "sigmoid" else None


def _with_helpers(curves: list[str]) -> list[str]:
    """The definitions, after those of the functions that they call."""

    def is_called(function: str) -> bool:
        return any(re.search(rf"(?<![\w.]){function}\(", source) for source in curves)

    curves = [*(source for key, source in _HELPERS.items() if is_called(key)), *curves]
    lines = [
        f"{f} = from_math(math.{f}, {numpy})" for numpy, f in _FROM_MATH.items() if is_called(f)
    ]
    return [_MATH, "\n".join(lines), *curves] if lines else curves
