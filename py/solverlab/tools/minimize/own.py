"""The reader's own method, on a function to minimize."""

from collections.abc import Mapping
from typing import Any

from solverlab.methods.base import Method
from solverlab.own_code.orders import pack_tree
from solverlab.runner.minimum import MinimumJudge
from solverlab.runner.result import Run
from solverlab.tools.minimize.problem import Problem
from solverlab.tools.own.entry import Arena, OwnEntry
from solverlab.tools.race import Entrant
from solverlab.tools.start import Point
from solverlab.work import Work

_TEMPLATE = '''\
import numpy as np


def my_method(gradient, x, bounds, length=0.2, shrink=0.98):
    """Step straight downhill, a little less far each time."""
    # Ask by name for any of: f, gradient, hessian, x (the start), bounds, rng.
    # A parameter with a number, like length, gets a slider.
    while True:
        g = gradient(x)
        yield Step(x, gradient=g, length=length)
        x = bounds.clip(x - length * g / np.linalg.norm(g))
        length *= shrink
'''


def posed(problem: Problem) -> dict[str, Any]:
    """What every order says of the problem."""
    return {"names": problem.names, "limits": problem.limits, "maximize": problem.maximize}


def _run(entry: OwnEntry, entrant: Entrant, problem: Problem, start: Point) -> Work[Run]:
    task = {"task": "minimize", "formula": pack_tree(problem.function.tree), "start": start}
    return entry.run(entrant, task | posed(problem), _judge, problem)


def _judge(method: Method, settings: Mapping[str, Any], problem: Problem) -> MinimumJudge:
    """Nothing is assumed of the code, unless it began as a search: that is left to end itself."""
    known = method if method.searches else None
    return MinimumJudge(problem.objective(), problem.bounds(), known, settings)


ARENA = Arena(("f", "cost", "costs", "gradient", "hessian", "x", "bounds"), _TEMPLATE, _run)
