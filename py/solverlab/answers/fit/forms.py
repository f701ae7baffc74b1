"""Of the parameter values that draw the same curve, the ones that people expect.

Changes of sign, turns of a phase by quarters, and exchanges of like terms are all tried, and
kept only if the curve stays the same. So no model needs rules of its own.
"""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from solverlab.answers.fit.problem import Values
from solverlab.answers.fit.projection import Projection, squares
from solverlab.answers.fit.structure import uses
from solverlab.floats import Array
from solverlab.formula.derivative import derivative
from solverlab.formula.tree import Node, names
from solverlab.work import Work


class _Phase(NamedTuple):
    place: int  # Among the nonlinear parameters.
    rate: Node  # The angle's slope against it.
    home: float


def usual_form(projection: Projection, candidate: Array) -> Work[Array]:
    """The equivalent candidate that is in bounds, nearest the start, positive and in order."""
    problem, phases = projection.problem, _phases(projection)
    rows = problem.rows.thinned(400)
    for _ in range(4 * len(candidate) + 1):
        yield None
        forms = np.array([candidate, *_rearranged(projection, candidate)]).T
        forms = np.hstack([forms, *_turned(projection, forms, phases)])
        state = projection.state(projection.centered(forms), rows)
        noise = 30 * problem.rounding(projection.values(candidate, state.linear[:, 0]), rows)
        with np.errstate(all="ignore"):
            gaps = squares(state.block[-1] - state.block[-1, 0])
        same = np.flatnonzero(gaps <= noise * noise + 1e-18 * state.rss[0])
        oddness = {
            k: _oddness(projection, projection.values(forms[:, k], state.linear[:, k]), phases)
            for k in same
        }
        best = min(oddness, key=oddness.__getitem__, default=0)
        if best == 0:
            break
        candidate = forms[:, best]
    return candidate


def _phases(projection: Projection) -> list[_Phase]:
    problem, found = projection.problem, []
    for wave in projection.waves:
        for p in wave.phases[:1]:
            rate = derivative(wave.angle, p)
            # In sin(w (x - c)), c is a place on the x axis, and is best known near the data.
            far = names(rate) and wave.column in problem.far_columns
            home = sum(problem.ranges[wave.column]) / 2 if far else 0.0
            if p in problem.bounds and math.isfinite(sum(problem.bounds[p])):
                home = sum(problem.bounds[p]) / 2
            found.append(_Phase(projection.nonlinear.index(p), rate, problem.start.get(p, home)))
    return found


def _rearranged(projection: Projection, candidate: Array) -> Iterator[Array]:
    """The candidate with some signs changed, or with two features exchanged."""
    groups = [[projection.nonlinear.index(p) for p in group] for group in projection.groups]
    flips = {(place,) for place in range(len(candidate))} | {tuple(group) for group in groups}
    flips.add(tuple(range(len(candidate))))
    flips |= {few for group in groups for n in (2, 3) for few in combinations(group[:6], n)}
    for places in sorted(flips):
        form = candidate.copy()
        form[list(places)] *= -1
        yield form
    for first, second in combinations(groups, 2):
        one, other = [p for p in first if p not in second], [p for p in second if p not in first]
        if len(one) == len(other):
            form = candidate.copy()
            form[one + other] = candidate[other + one]
            yield form


def _turned(projection: Projection, forms: Array, phases: list[_Phase]) -> Iterator[Array]:
    """The forms with one phase brought home by whole turns, and then moved by quarters of one."""
    for place, rate, home in phases:
        for part in (0, 0.5, 0.25, 0.75):
            with np.errstate(all="ignore"):
                turn = 2 * math.pi / projection.evaluate((rate,), forms)[0]
                turned = forms.copy()
                turned[place] -= turn * (np.rint((forms[place] - home) / turn - part) + part)
            yield turned


def _oddness(projection: Projection, values: Values, phases: list[_Phase]) -> tuple[float, ...]:
    """A sort key that is least for the form to report."""
    problem, nonlinear = projection.problem, projection.nonlinear
    sliding = [nonlinear[phase.place] for phase in phases]
    ratios = [values[p] / start for p, start in problem.start.items() if start and p not in sliding]
    strays = sum(math.log(ratio) ** 2 if ratio > 0 else 100 for ratio in ratios)
    # A positive frequency matters most, then a positive amplitude. Offsets take either sign.
    costs = dict.fromkeys(nonlinear, 10)
    for p, part in zip(projection.linear, projection.parts, strict=False):
        costs[p] = 12 if uses(part, nonlinear) else 0
    costs |= {p: 1000 for wave in projection.waves for p in names(wave.speed)}
    costs |= dict.fromkeys(sliding, 0)
    return (
        len(problem.outside_bounds(values)),
        round(strays, 6),
        sum(cost for p, cost in costs.items() if values[p] < 0),
        math.fsum(abs(values[p] - phase.home) for p, phase in zip(sliding, phases, strict=True)),
        *(values[p] for p in nonlinear),
    )
