"""The evidence about a finished run on an equation."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from solverlab.answers.solve.solution import digits_to_show
from solverlab.floats import Array
from solverlab.notation import short
from solverlab.runner.equations.patterns import is_fleeing
from solverlab.runner.equations.problem import EquationProblem
from solverlab.runner.trace import Ending, Trace

ASSUME_RISING = {"jump-back", "split-search", "proportional"}


class Case(NamedTuple):
    """The evidence. `root` is the one nearest the run's end, and `loop` the values it repeats."""

    problem: EquationProblem
    method: str
    settings: Mapping[str, Any]
    trace: Trace
    root: float | None
    loop: list[float]

    @property
    def guesses(self) -> Array:
        return self.trace.points[:, 0]

    @property
    def start(self) -> float:
        return float(self.guesses[0])

    @property
    def end(self) -> float:
        return float(self.guesses[-1])

    def show(self, value: float) -> str:
        """A value of the unknown, with the digits to tell the start, the end and the root apart."""
        marks = [self.start, self.end, *self.loop, *([] if self.root is None else [self.root])]
        spread = max(marks) - min(marks)
        return short(value, digits_to_show(value, spread if spread > 1e-13 * abs(value) else 0))

    def at(self, value: float) -> str:
        return f"{self.problem.posed.unknown} = {self.show(value)}"

    def aside(self) -> str:
        """Where the answer really is."""
        solution, first = self.problem.solution, self.problem.known_root(self.start)
        if self.root is None or first is None:
            return solution.sentence if solution.proven else "No root is known."
        inside = solution.between.low <= self.end <= solution.between.high
        if solution.roots == [self.root] and (inside or self.problem.between is None):
            return f"The root is {self.show(self.root)}."
        if self.root in solution.roots and not inside:  # Others may lie nearer.
            return f"There is a root at {self.show(first)}."
        return f"The nearest root is {self.show(self.root)}."

    def goal(self) -> float | None:
        """The root that the run hovers around, or walks toward, or else that nearest its start."""
        root, later = self.root, self.guesses[self.trace.moves // 2 :]
        if self.method == "brute-force":
            if (ahead := self.problem.root_ahead(self.start, self.settings["step"])) is not None:
                return ahead
        elif root is not None and later.min() <= root <= later.max() and not ran_away(self):
            return root
        return self.problem.known_root(self.start)


def ran_away(case: Case) -> bool:
    home = case.start if case.root is None else case.root
    distance, at_first = abs(case.end - home), abs(case.start - home)
    if math.isinf(case.trace.values[-1]) or distance > 1e9 * max(at_first, abs(home), 1.0):
        return True
    if case.trace.ending is Ending.RETURNED or not is_fleeing(case.guesses, home):
        return False
    return distance > 3 * max(at_first, 4 * abs(float(case.guesses[1]) - case.start))
