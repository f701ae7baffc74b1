"""Trying every built-in model on one pair of columns."""

import math
from typing import Any, NamedTuple

from solverlab.answers.fit.api import fitting
from solverlab.answers.fit.models import MODELS, origin_for
from solverlab.answers.fit.reading import Columns
from solverlab.answers.fit.result import Fit
from solverlab.errors import InputError
from solverlab.outcomes import Outcome
from solverlab.work import Work, finish


class Ranked(NamedTuple):
    """A built-in model's place. One with a `flaw` has nan for `behind` and `weight`."""

    name: str
    formula: str
    fit: Fit | None
    flaw: str
    behind: float = math.nan  # Its AICc less the best.
    weight: float = math.nan  # Akaike's: its share of the evidence among these models.


def rank(table: Columns, x: str = "x", y: str = "y", **options: Any) -> list[Ranked]:
    """The built-in models by AICc, best first. The options are those of `fit`."""
    return finish(ranking(table, x, y, **options))


def ranking(table: Columns, x: str = "x", y: str = "y", **options: Any) -> Work[list[Ranked]]:
    """`rank`, as work that can be abandoned."""
    line = yield from fitting(MODELS["line"].formula(x, y, taken=table), table, **options)
    origin = origin_for(line.problem.rows.columns[0])
    tried = []
    for name, model in MODELS.items():
        formula = model.formula(x, y, origin, table)
        try:
            found = yield from fitting(formula, table, **options)
        except InputError:
            found = None
        tried.append(Ranked(name, formula, found, _flaw(found, line.points)))
    scores = {entry.name: entry.fit.aicc for entry in tried if entry.fit and not entry.flaw}
    best = min(scores.values(), default=0)
    total = sum(math.exp((best - score) / 2) for score in scores.values())
    placed = [
        entry._replace(behind=(gap := scores[entry.name] - best), weight=math.exp(-gap / 2) / total)
        for entry in tried
        if entry.name in scores
    ]
    return sorted(placed, key=lambda entry: entry.behind) + [e for e in tried if e.flaw]


def _flaw(found: Fit | None, points: int) -> str:
    # AICc compares only fits to the same rows.
    if found is None or found.points < points or found.outcome is Outcome.UNDEFINED:
        return "undefined at some points"
    if math.isnan(found.aicc):
        return "too few points"
    return "" if found.outcome is Outcome.CONVERGED else "not determined by the data"
