"""A reader's method at work on a formula. The page judges the steps."""

from collections.abc import Iterator, Mapping
from itertools import islice
from time import perf_counter
from typing import Any

import numpy as np

from solverlab.answers.solve.findings import Stretch
from solverlab.answers.solve.solution import Solution
from solverlab.formula.tree import ZERO
from solverlab.formula.unknown import Posed
from solverlab.methods.bounds import Bounds
from solverlab.own_code.orders import METHOD, unpack_tree
from solverlab.own_code.program import Program
from solverlab.own_code.recording import Recording
from solverlab.own_code.watch import Watch
from solverlab.runner.equations.problem import EquationProblem
from solverlab.runner.objective import FormulaObjective, Objective
from solverlab.work import Work

Order = Mapping[str, Any]
Report = dict[str, Any]

_SLICE_SECONDS = 0.02


def describe(order: Order, watch: Watch, report: Report) -> Work[None]:
    """Run a text, and tell what its function asks for."""
    yield None
    report |= Program(order["key"], order["sources"][order["key"]], watch).describe()


def solve(order: Order, watch: Watch, report: Report) -> Work[None]:
    """Record the method's steps on an equation."""
    unknown, (low, high) = order["unknown"], order["bracket"]
    posed = Posed(unpack_tree(order["error"]), ZERO, unknown, order["parameters"])
    problem = EquationProblem(
        posed, Solution(unknown, [], Stretch(low, high), [], [], exhausted=True)
    )
    offered = {"error": problem.error, "slope": problem.slope, "low": low, "high": high}
    steps = begin(order, watch, offered | {"m": order["start"]})
    return _record(steps, Recording(1, problem, watch), order["steps"], report)


def minimize(order: Order, watch: Watch, report: Report) -> Work[None]:
    """Record the method's steps on a formula."""
    tree, names = unpack_tree(order["formula"]), order["names"]
    objective = FormulaObjective(tree, names, maximize=order["maximize"])
    steps = begin(order, watch, offered_for(objective, order))
    return _record(steps, Recording(len(names), objective, watch), order["steps"], report)


def offered_for(objective: Objective, order: Order) -> dict[str, Any]:
    """What a minimization method can ask for."""
    bounds = Bounds(*np.array(order["limits"], dtype=float).T)
    functions = ("f", "cost", "costs", "gradient", "hessian")
    offered = {name: _for_any_sequence(getattr(objective, name)) for name in functions}
    return offered | {"x": bounds.clip(np.array(order["start"], dtype=float)), "bounds": bounds}


def begin(order: Order, watch: Watch, offered: dict[str, Any]) -> Iterator[Any]:
    """The steps of the reader's method, with its parameters filled by name."""
    _, generator = Program(METHOD, order["sources"][METHOD], watch).entry()
    arguments = {name: offered[name] for name in order["asks"]} | order["arguments"]
    if "rng" in arguments:
        arguments["rng"] = np.random.default_rng(arguments["rng"])
    steps: Iterator[Any] = generator(**arguments)
    return steps


def _for_any_sequence(function: Any) -> Any:
    return lambda x: function(np.asarray(x, dtype=float))


def _record(steps: Iterator[Any], recording: Recording, last: int, report: Report) -> Work[None]:
    report["steps"] = recording  # If the method fails, its steps until then still count.
    pause_at = perf_counter() + _SLICE_SECONDS
    for _ in islice(recording.take(steps), last + 1):
        if perf_counter() > pause_at:
            yield None
            pause_at = perf_counter() + _SLICE_SECONDS
