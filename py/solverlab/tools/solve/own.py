"""The reader's own method, on an equation."""

from collections.abc import Mapping
from typing import Any

from solverlab.outcomes import Outcome, Verdict
from solverlab.own_code.orders import pack_tree
from solverlab.runner.equations import EquationJudge
from solverlab.runner.equations.problem import EquationProblem
from solverlab.runner.result import Run
from solverlab.runner.trace import Trace
from solverlab.tools.own.entry import Arena, OwnEntry
from solverlab.tools.own.method import OwnMethod
from solverlab.tools.race import OWN, Entrant
from solverlab.work import Work

_STOP_SHORT = {"brute-force", "split-search"}  # They end when they are close enough.
_TEMPLATE = '''\
def my_method(error, slope, m, share=0.5):
    """Go only part of the way along the tangent."""
    # Ask by name for any of: error, slope, m (the start), low, high, rng.
    # A parameter with a number, like share, gets a slider.
    while True:
        miss, tilt = error(m), slope(m)
        yield Step(m, slope=tilt)
        m -= share * miss / tilt
'''


def _run(entry: OwnEntry, entrant: Entrant, problem: EquationProblem, start: float) -> Work[Run]:
    task = {
        "task": "solve",
        "error": pack_tree(problem.tree),
        "unknown": problem.posed.unknown,
        "parameters": problem.posed.parameters,
        "start": float(start),
        "bracket": problem.bracket(start),
    }
    return entry.run(entrant, task, _Judge, problem, start, scalar=True)


class _Judge(EquationJudge):
    """It assumes nothing of the code, but grants it the tolerance of the method it came from."""

    def __init__(
        self, method: OwnMethod, settings: Mapping[str, Any], problem: EquationProblem, start: float
    ) -> None:
        plain = {key.removeprefix(f"{OWN}."): value for key, value in settings.items()}
        super().__init__(problem, None, {**settings, "start": start})
        self._original = None
        if method.base and all(each.key in plain for each in method.base.settings):
            self._original = EquationJudge(problem, method.base, {**plain, "start": start})

    def verdict(self, trace: Trace) -> Verdict:
        if self._original and self._original.name in _STOP_SHORT:
            granted = self._original.verdict(trace)
            if granted.outcome is Outcome.CONVERGED:
                return granted
        return super().verdict(trace)


ARENA = Arena(("error", "slope", "m", "low", "high"), _TEMPLATE, _run)
