"""All that the sandbox's worker may call: it takes an order, and answers with a report."""

import json
from collections.abc import Iterator
from time import perf_counter

import numpy as np

from solverlab.own_code import functions, methods
from solverlab.own_code.methods import Order, Report
from solverlab.own_code.program import MisuseError, describe_fault
from solverlab.own_code.recording import Recording
from solverlab.own_code.watch import Stuck, Watch
from solverlab.runner.loop import DEADLINE_SECONDS
from solverlab.work import Work

_TASKS = {
    "describe": methods.describe,
    "solve": methods.solve,
    "minimize": methods.minimize,
    "race": functions.race,
    "sample": functions.sample,
    "answer": functions.answer,
}


def handle(text: str) -> Iterator[tuple[str, None] | None]:
    """Pauses, at which the page hears that the interpreter is alive, and then the report."""
    order, watch = json.loads(text), Watch()
    report: Report = {}
    work, seconds_left = _work(order, watch, report), DEADLINE_SECONDS
    while True:
        began = perf_counter()
        with watch.running(), np.errstate(all="ignore"):
            if not _advance(work, order["key"], report):
                break
        seconds_left -= perf_counter() - began
        if seconds_left < 0:
            slow = f"Stopped after {DEADLINE_SECONDS:g} seconds. Make the code faster."
            report["fault"] = describe_fault(MisuseError(slow, order["key"]), order["key"])
            break
        yield None
    report |= {"printed": watch.console.text, "printed_length": watch.console.length}
    yield json.dumps(report, default=Recording.columns, separators=(",", ":")), None


def _work(order: Order, watch: Watch, report: Report) -> Work[None]:
    yield from _TASKS[order["task"]](order, watch, report)


def _advance(work: Work[None], key: str, report: Report) -> bool:
    """Do a slice of the work, and say whether there is more."""
    try:
        next(work)
    except StopIteration:
        return False
    except (Exception, Stuck, SystemExit, KeyboardInterrupt) as error:  # noqa: BLE001
        report["fault"] = describe_fault(error, key)
        # A built-in method that divides by zero gets a verdict, and so does the reader's.
        report["no_step"] = isinstance(error, ArithmeticError | np.linalg.LinAlgError)
        return False
    return True
