"""A reader's Python function as the objective. All that needs its values happens here."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

from solverlab.answers.minimize.callables import CallableTerrain
from solverlab.answers.minimize.local import minimum_from
from solverlab.answers.minimize.result import Kind
from solverlab.answers.minimize.terrain import Box
from solverlab.errors import InputError
from solverlab.methods.bounds import Bounds
from solverlab.methods.minimizers import METHODS
from solverlab.own_code import methods
from solverlab.own_code.methods import Order, Report
from solverlab.own_code.orders import FUNCTION, METHOD
from solverlab.own_code.program import MisuseError, Program, describe_fault, first_line
from solverlab.own_code.recording import Recording
from solverlab.own_code.watch import Watch
from solverlab.runner.loop import follow
from solverlab.runner.minimum import MinimumJudge, problem_for
from solverlab.runner.objective import Objective
from solverlab.runner.result import Run
from solverlab.work import Work

_RUN_SECONDS = 20.0
_GRID_SECONDS = 1.0


def race(order: Order, watch: Watch, report: Report) -> Work[None]:
    """One method's run and its verdict, with the held-out score of where it ended."""
    program, names = _load(order, watch), order["names"]
    f = _checked(program.entry()[1], order, watch)
    objective = Objective(names, lambda x: f(*x.tolist()), maximize=order["maximize"])
    bounds, settings = Bounds(*np.array(order["limits"], dtype=float).T), order["settings"]
    method = METHODS.get(order["method"])
    if method is None:
        steps = methods.begin(order, watch, methods.offered_for(objective, order))
    else:
        start = np.array(order["start"], dtype=float)
        steps = method.begin(problem_for(method, objective, start, bounds), settings)
    recording = Recording(len(names), objective, watch)
    judge = MinimumJudge(objective, bounds, method, settings)
    trace = yield from follow(
        recording.take(steps), judge, objective, settings, seconds=_RUN_SECONDS
    )
    if not len(trace.points):
        raise trace.error or MisuseError("The method ended without yielding a step.", METHOD)
    report["steps"] = recording.columns(len(trace.points))
    report["steps"]["evaluations"] = trace.evaluations.tolist()
    verdict = Run(trace, judge, method, settings).diagnosis
    report |= {"heights": trace.values.tolist(), "ending": trace.ending.name}
    report |= {"outcome": verdict.outcome, "sentence": verdict.sentence}
    if "held_out" in program.functions:
        held_out = _checked(program.functions["held_out"], order, watch)
        report["held_out"] = held_out(*trace.points[-1].tolist())


def sample(order: Order, watch: Watch, report: Report) -> Work[None]:
    """The function along one variable, or on a grid over two, with a row for each of the second.

    A coarse grid comes first. If that shows the function to be slow, it is all there is.
    """
    f = _checked(_load(order, watch).entry()[1], order, watch)
    for coarseness in (6, 2, 1):
        began, heights = perf_counter(), []
        axes = [np.linspace(low, high, size // coarseness) for low, high, size in order["grid"]]
        grids = np.meshgrid(*axes)
        points = np.tile(np.array(order["through"], dtype=float), (grids[0].size, 1))
        points[:, order["axes"]] = np.column_stack([grid.ravel() for grid in grids])
        for index, point in enumerate(_box(order).clip(points).tolist()):
            heights.append(f(*point))
            if index % 8 == 7:
                yield None
        report["heights"] = np.reshape(heights, grids[0].shape).tolist()
        if perf_counter() - began > _GRID_SECONDS:
            return


def answer(order: Order, watch: Watch, report: Report) -> Work[None]:
    """The checked minimum downhill from a point, if it can be had in time."""
    f = _checked(_load(order, watch).entry()[1], order, watch)
    objective = CallableTerrain(f, order["names"], _box(order), order["maximize"])
    work, began = minimum_from(objective, _box(order), order["start"]), perf_counter()
    report |= {"kind": Kind.UNFINISHED, "sentence": "The search ran out of time."}
    while perf_counter() < began + _RUN_SECONDS:
        try:
            yield next(work)
        except StopIteration as end:
            report |= {"kind": end.value.kind, "sentence": end.value.as_local().sentence}
            return


def _load(order: Order, watch: Watch) -> Program:
    return Program(FUNCTION, order["sources"][FUNCTION], watch)


def _box(order: Order) -> Box:
    return Box(order["names"], dict(zip(order["names"], order["limits"], strict=True)))


def _checked(function: Callable[..., Any], order: Order, watch: Watch) -> Callable[..., float]:
    """The function of floats in order: nan where its arithmetic fails, and loud otherwise."""
    value_at = CallableTerrain(function, order["names"], _box(order)).at

    def f(*x: float) -> float:
        watch.renew()
        try:
            return value_at(*x)
        except InputError as error:
            raise MisuseError(str(error), FUNCTION, first_line(function)) from None
        except ValueError as error:  # The runner would take it for a point with no value.
            raise MisuseError(**describe_fault(error, FUNCTION)) from None

    return f
