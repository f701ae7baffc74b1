"""Prove that the best point found is the global minimum, or find the point that beats it."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from solverlab.answers.dice import Dice
from solverlab.answers.minimize.anatomy import signed_terms
from solverlab.answers.minimize.branch import Branches
from solverlab.answers.minimize.formulas import FormulaTerrain
from solverlab.answers.minimize.local import settle
from solverlab.answers.minimize.path import Path
from solverlab.answers.minimize.result import Kind, Minimum
from solverlab.answers.minimize.search import conclude, sample
from solverlab.answers.minimize.terrain import Box, Limits, quietly
from solverlab.answers.minimize.ties import with_ties
from solverlab.floats import Array
from solverlab.formula.interval import interval_function
from solverlab.formula.tree import Node, add, depends
from solverlab.methods.bounds import Bounds
from solverlab.notation import plain, short
from solverlab.outcomes import Outcome
from solverlab.work import Work

TOLERANCE = 1e-6
_BOTTOMLESS = {Kind.POLE, Kind.OVERFLOW}
_BUDGET = 60_000_000  # Interval operations.
_DEADLINE = 30.0  # Seconds, for a machine far slower than the budget allows for.


def prove_minimum(
    tree: Node, names: Sequence[str], bounds: Limits, found: Minimum
) -> Work[Minimum]:
    """The result of `search.global_minimum`, now proven, improved on, or left as the best found."""
    box = Box(names, bounds)
    box.require_closed()
    return quietly(_prove(FormulaTerrain(tree, names, found.maximum), box, found))


class _Part:
    """A sum of terms that shares no variable with the rest, and so can be minimized alone."""

    def __init__(self, tree: Node, whole: FormulaTerrain, box: Box, x: Array) -> None:
        self.places = [i for i, name in enumerate(whole.names) if depends(tree, name)]
        names = tuple(whole.names[i] for i in self.places)
        self.box = Box.of(names, Bounds(box.low[self.places], box.high[self.places]))
        self.terrain = FormulaTerrain(tree, names)
        self.branches = Branches(self.terrain.tree, names, self.box)
        self.x = x[self.places]
        self.value = float(np.fmin(self.terrain.value(self.x), math.inf))
        self.improved = self.settled = False

    def target(self, tolerance: float) -> float:
        """The level to prove nothing below. It can be no closer than rounding allows."""
        if not math.isfinite(self.value):
            return self.value
        here = self.branches.enclose(*np.stack([self.x, self.x], axis=1)[:, :, None])
        blur = float(here.high[0] - here.low[0])
        rounding = 4 * blur if blur < 1e-12 * abs(self.value) else 0.0
        return self.value - max(tolerance, rounding, 1e-14 * abs(self.value))

    def prove(self, tolerance: float, budget: float, deadline: float) -> Work[float]:
        """A sure lower bound on the part, as high as the budget allows."""
        branches, target = self.branches, self.target(tolerance)
        branches.rule_out(target)
        while len(branches.floors) and branches.cost < budget and time.monotonic() < deadline:
            x, ceiling = branches.refine(target)
            if ceiling < self.value - tolerance / 4:
                path = Path.after_search(self.terrain, self.box, x)
                ending = yield from settle(path)
                if path.value < self.value:
                    self.x, self.value, self.improved = path.x, path.value, True
                    target = min(target, self.target(tolerance))
                    branches.rule_out(target)
                if ending.kind in _BOTTOMLESS:
                    return -math.inf
            yield None
        self.settled = branches.floor() >= target
        return min(target, branches.floor())


def _prove(terrain: FormulaTerrain, box: Box, found: Minimum) -> Work[Minimum]:
    if found.kind in _BOTTOMLESS:
        return found
    x = np.array([found.at[name] for name in terrain.names])
    trees = _separate(terrain.tree)
    tolerance = _tolerance(terrain, box) * 0.9 / max(len(trees), 1)
    budget, deadline = float(_BUDGET), time.monotonic() + _DEADLINE
    floors, settled, improved = [], True, False
    for done, tree in enumerate(trees):
        part = _Part(tree, terrain, box, x)
        floor = yield from part.prove(tolerance, budget / (len(trees) - done), deadline)
        floors.append(floor)
        budget -= part.branches.cost
        x[part.places] = part.x
        settled, improved = settled and part.settled, improved or part.improved
        yield (done + 1) / len(trees)
    if improved:
        found = yield from conclude(terrain, box, x)
    if math.inf in floors and found.kind is Kind.UNDEFINED:
        return replace(found, sentence="The function is defined nowhere within the bounds.")
    if found.outcome is not Outcome.CONVERGED:
        return found
    value = terrain.value(np.array(list(found.at.values())))
    found = _with_gap(found, value - math.fsum(floors), settled, improved)
    return (yield from with_ties(terrain, box, found))


def _with_gap(found: Minimum, gap: float, settled: bool, improved: bool) -> Minimum:
    """The answer with what is now known: nothing beats it by more than the gap."""
    lower = "higher" if found.maximum else "lower"
    shown = TOLERANCE if gap <= TOLERANCE else float(plain(gap * 1.1, 2))
    claim = f"no point within the bounds is {lower} by more than"
    if settled and gap <= max(TOLERANCE, 1e-11 * abs(found.value)):
        note = f"Proven: {claim} {short(shown)}."
        extra = " The proof found this point, which the search had missed." if improved else ""
        return replace(found, note=note + extra, proven=True)
    if not math.isfinite(gap):
        return found
    return replace(found, note=f"{found.note} It is sure only that {claim} {short(shown)}.")


def _separate(tree: Node) -> list[Node]:
    """The tree as a sum of parts with no variable in common."""
    groups: dict[int, list[Node]] = {}
    for term in signed_terms(tree):
        linked = [mask for mask in groups if mask & term.mask]
        mask = term.mask
        for other in linked:
            mask |= other
        groups[mask] = [*(known for other in linked for known in groups.pop(other)), term]
    if len(groups) == 1 or 0 in groups:
        return [tree] if tree.mask else []
    return [add(*terms) for terms in groups.values()]


def _tolerance(terrain: FormulaTerrain, box: Box) -> float:
    """Tighter for a function whose values are all small, where 1e-6 would say nothing."""
    whole = interval_function(terrain.tree, terrain.names)(
        *np.stack([box.low, box.high], axis=1)[:, :, None]
    )
    values = terrain.values(sample(box, Dice(0), 64))
    values = values[np.isfinite(values)]
    spread = float(np.ptp(values)) if len(values) else 0.0
    spread = max(spread, 1e-3 * min(float(whole.high[0] - whole.low[0]), 1e3 * spread or math.inf))
    return min(TOLERANCE, 1e-5 * spread) or TOLERANCE
