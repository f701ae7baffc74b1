"""All the roots of an equation in one unknown, with a proof wherever one can be had."""

from collections.abc import Sequence
from decimal import Decimal

from solverlab.answers.solve.findings import Stretch
from solverlab.answers.solve.precise import precise
from solverlab.answers.solve.roots import roots_between
from solverlab.answers.solve.search import Budget
from solverlab.answers.solve.solution import Solution
from solverlab.answers.solve.widening import roots_anywhere
from solverlab.formula.tree import Node
from solverlab.formula.unknown import pose, read_interval
from solverlab.work import Work, finish

__all__ = ["Solution", "find_roots", "solve"]

MOST_ROOTS = 10_000
_WORK_A_ROOT = 15_000
_MOST_WORK = 5_000_000


def solve(
    equation: str,
    between: Sequence[float | str] | None = None,
    *,
    unknown: str | None = None,
    **parameters: float,
) -> Solution:
    """The roots of the equation `between` two numbers, or else in an interval chosen to suit.

    Every letter but the unknown needs a value: `solve("y = m x", x=2, y=5)` solves for m.
    """
    posed = pose(equation, unknown, parameters)
    interval = None if between is None else read_interval(between)
    return finish(find_roots(posed.fixed_error(), posed.unknown, interval))


def find_roots(
    error: Node,
    unknown: str,
    between: tuple[float, float] | None = None,
    most_roots: int = MOST_ROOTS,
) -> Work[Solution]:
    """Where a tree with one name is zero. The search stops at about `most_roots`."""
    budget = Budget(min(_WORK_A_ROOT * most_roots, _MOST_WORK), most_roots)
    if between is None:
        found, searched = yield from roots_anywhere(error, unknown, budget)
    else:
        searched = Stretch(*between)
        found = yield from roots_between(error, unknown, searched, budget)
    roots = [root.value + 0.0 for root in found.roots]
    tiny = 0 in roots and _just_misses_zero(error)
    return Solution(unknown, roots, searched, found.undecided, found.flat, found.exhausted, tiny)


def _just_misses_zero(error: Node) -> bool:
    """Whether there is a root that is not 0 but is too small for a float, as in x = e^-800."""
    f = precise(error)
    height = f.at(Decimal(0))
    if not height.sign or not (slope := f.slope.at(Decimal(0))).sign:
        return False
    return height.number.adjusted() - slope.number.adjusted() < -320
