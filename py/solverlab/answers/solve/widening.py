"""Where to look for roots when no interval is given."""

from solverlab.answers.solve.findings import Findings, Stretch
from solverlab.answers.solve.roots import roots_between
from solverlab.answers.solve.search import Budget
from solverlab.formula.spelling import DEGREE
from solverlab.formula.tree import Node, walk
from solverlab.work import Work

_REACHES = (1e1, 1e2, 1e3, 1e4, 1e6, 1e9, 1e15, 1e30, 1e100, 1e300)
_WIDENING_WORK = 500_000
_MOST_MISSES = 30  # Periodic holes or doubts, as in tan x = sec x, only recur farther out.
_GLANCE = 1e15
_FULL_TURN = 360.0


def roots_anywhere(tree: Node, unknown: str, budget: Budget) -> Work[tuple[Findings, Stretch]]:
    """The roots, and the interval that was searched.

    If a quick glance far and wide finds a few roots, the interval is one that holds them all.
    Otherwise it is ±10, or a full turn of degrees, widened until something is found or the search
    gets nowhere.
    """
    far = Stretch(-_GLANCE, _GLANCE)
    glance = Budget(work=90_000, roots=40, boxes=60)
    found = yield from roots_between(tree, unknown, far, glance, all_or_nothing=True)
    in_degrees = any(part.mask and DEGREE in part.args for part in walk(tree))
    reaches = (_FULL_TURN, *(r for r in _REACHES if r > _FULL_TURN)) if in_degrees else _REACHES
    best: tuple[Findings, Stretch] | None = None
    if not (found.exhausted or found.flat):
        farthest = max((abs(root.value) for root in found.roots), default=0.0)
        reach = next(10.0**power for power in range(1, 17) if farthest < 10.0**power)
        if found.roots and all(-reach < a and b < reach for a, b in found.undecided):
            return found, Stretch(-reach, reach)
        if found.roots:
            reaches = (reach,)
        elif not found.undecided:
            best, reaches = (found, far), tuple(reach for reach in reaches if reach > _GLANCE)
    allowed = budget.roots
    for reach in reaches:
        between = Stretch(-reach, reach)
        found = yield from roots_between(tree, unknown, between, budget)
        if found.roots or found.flat:
            return found, between
        if best is None or _doubt(found) <= 2 * _doubt(best[0]):
            best = found, between
        budget.work = min(budget.work, _WIDENING_WORK)
        if budget.spent or max(len(found.undecided), allowed - budget.roots) > _MOST_MISSES:
            break
    return best or (found, far)


def _doubt(found: Findings) -> float:
    return sum(high - low for low, high in found.undecided)
