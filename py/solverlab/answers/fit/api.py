"""Fitting a model to a table."""

from collections.abc import Mapping
from typing import Any

from solverlab.answers.fit.angles import columns_in_degrees
from solverlab.answers.fit.estimate import estimate
from solverlab.answers.fit.reading import Bounds, Columns, pose
from solverlab.answers.fit.result import Fit
from solverlab.answers.fit.statement import Statement, read_model
from solverlab.answers.fit.verdict import judging
from solverlab.errors import InputError
from solverlab.work import Work, finish


def fit(
    model: str,
    table: Columns,
    start: Mapping[str, float] | None = None,
    *,
    bounds: Bounds | None = None,
    fixed: Mapping[str, float] | None = None,
    sigma: Any = None,
    absolute_sigma: bool = True,
    exclude: Any = None,
    level: float = 0.95,
    search: bool = True,
    seed: int = 0,
) -> Fit:
    """The least-squares fit of a model, such as "y = a e^(b x)" or "gaussian", to named columns.

    Names that are not columns are parameters. `start`, `bounds` and `fixed` may cover any of them.
    `sigma` is the standard deviation of y: a column's name, a number, or one number a row; without
    `absolute_sigma` it only weights the rows. `exclude` holds row indices, or a truth value a row.
    `level` is that of intervals and bands. Without `search`, the fit goes only where `start` leads.

    >>> fit("y = k x + b", {"x": [0, 1, 2, 3, 4], "y": [0, 1, 2, 3, 14]}).parameters
    {'b': -2.0, 'k': 3.0}
    """
    work = fitting(
        model,
        table,
        start=start,
        bounds=bounds,
        fixed=fixed,
        sigma=sigma,
        absolute_sigma=absolute_sigma,
        exclude=exclude,
        level=level,
        search=search,
        seed=seed,
    )
    return finish(work)


def fitting(
    model: str | Statement,
    table: Columns,
    *,
    absolute_sigma: bool = True,
    level: float = 0.95,
    search: bool = True,
    seed: int = 0,
    **given: Any,
) -> Work[Fit]:
    """`fit`, as work that can be abandoned."""
    if not 0 < level < 1:
        raise InputError(
            "The confidence level must lie between 0 and 1, as 0.95 does.", key="level"
        )
    if not hasattr(table, "keys"):
        raise InputError('The table must map names to columns, as {"x": [1, 2], "y": [3, 5]} does.')
    named = [given.get(key) for key in ("start", "bounds", "fixed")]
    mentioned = [p for values in named if isinstance(values, Mapping) for p in values]
    if isinstance(model, str):
        degrees = columns_in_degrees(getattr(table, "columns", ()))
        model = read_model(model, table.keys(), mentioned, degrees=degrees)
    posed = pose(model, table, **given)
    found = yield from estimate(posed.problem, widely=search, seed=seed)
    judgment = yield from judging(posed.problem, found, seed)
    return Fit(posed, found, judgment, absolute=absolute_sigma, level=level)
