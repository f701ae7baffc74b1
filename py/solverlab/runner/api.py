"""`solverlab.run`: one method on one function or equation, from Python."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from solverlab.answers.minimize.arguments import MAXIMIZE, read_limits, read_start
from solverlab.answers.minimize.callables import on_points
from solverlab.answers.minimize.posing import read_goal, read_posed
from solverlab.answers.minimize.terrain import Box
from solverlab.errors import InputError
from solverlab.formula import parse_function
from solverlab.methods.base import choose
from solverlab.methods.equations import METHODS as EQUATION_METHODS
from solverlab.methods.minimizers import METHODS
from solverlab.notation import count, listing
from solverlab.runner.equations import run_equation
from solverlab.runner.minimum import descend
from solverlab.runner.objective import FormulaObjective, Objective
from solverlab.runner.result import Run
from solverlab.work import finish

Start = Mapping[str, float] | Sequence[float] | float | None


def run(method: str, formula: str | Callable[..., Any], start: Any = None, **settings: Any) -> Run:
    """The steps that a method takes on a function or an equation, and the verdict on them.

    A function is a formula, or a Python function of the names in `start`. It takes `bounds` and
    `maximize` besides the method's own settings, `steps`, `stop` and `tolerance`.

    >>> run("gradient-descent", "x^2", start={"x": 1}, rate=0.5).verdict.sentence
    'Converged in 1 step to x = 0.'
    """
    name = choose(EQUATION_METHODS | METHODS, method).name
    if name not in METHODS or (name in EQUATION_METHODS and _is_equation(formula, settings)):
        if not isinstance(formula, str):
            raise InputError("Give the equation as text, as in “x^2 = 2”.")
        return run_equation(name, formula, start, **settings)
    return _minimize(name, formula, start, **settings)


def _is_equation(formula: object, settings: Mapping[str, object]) -> bool:
    """Whether text such as "x^2 = 2" is meant, and not "x^2" or "y = x^2"."""
    if not isinstance(formula, str) or "unknown" in settings:
        return isinstance(formula, str)
    try:
        return "=" in formula and not parse_function(read_posed(formula)[0]).names
    except InputError:
        return True


def _minimize(
    method: str,
    formula: str | Callable[..., Any],
    start: Start,
    *,
    bounds: object = None,
    maximize: bool = False,
    **settings: object,
) -> Run:
    limits = read_limits(bounds)
    named = list(start) if isinstance(start, Mapping) else []
    objective = _objective(formula, named, list(limits), maximize=MAXIMIZE.read(maximize))
    names = objective.names
    if unknown := [name for name in limits if name not in names]:
        raise InputError(f"There is no {unknown[0]} to bound; the function has {listing(names)}.")
    box = Box(names, limits)
    return finish(descend(choose(METHODS, method), objective, _start(start, names), settings, box))


def _objective(
    formula: str | Callable[..., Any], started: list[str], bounded: list[str], *, maximize: bool
) -> Objective:
    if callable(formula):
        names = started or bounded
        if not names:
            raise InputError('Name the variables in the start, as in start={"x": 1}.')
        value = on_points(formula, names)
        return Objective(names, lambda x: value(x.tolist()), maximize=maximize)
    formula, maximize = read_goal(formula, maximize=maximize)
    expression = parse_function(formula, declared=[*started, *bounded])
    names = started or list(dict.fromkeys([*expression.arguments, *expression.names]))
    if missing := [name for name in expression.names if name not in names]:
        raise InputError(f"The start has no value for {listing(missing)}.")
    if not names:
        raise InputError("The formula has no variable to vary.")
    return FormulaObjective(expression.tree, names, maximize=maximize)


def _start(start: Any, names: Sequence[str]) -> list[float]:
    if start is None:
        return [1.0] * len(names)
    if isinstance(start, Mapping) and start:
        start = list(start.values())
    numbers = [start] if isinstance(start, str) or not hasattr(start, "__len__") else list(start)
    if len(numbers) != len(names):
        raise InputError(f"The start needs {count(len(names), 'number')}, for {listing(names)}.")
    return list(read_start(dict(zip(names, numbers, strict=True))).values())
