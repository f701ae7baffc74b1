"""A typed model and a table, checked and turned into a least-squares problem."""

import math
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from solverlab.answers.fit.problem import Problem, Rows, Values
from solverlab.answers.fit.statement import Statement
from solverlab.answers.fit.structure import isolate, loses_sign, uses, with_values
from solverlab.errors import InputError
from solverlab.floats import Array, Indices
from solverlab.formula.derivative import derivative
from solverlab.formula.numeric import array_function
from solverlab.formula.tree import Node, div, names, number, walk
from solverlab.notation import listing, read_number, short

Columns: TypeAlias = Mapping[str, Any]
Bounds: TypeAlias = Mapping[str, tuple[float | None, float | None]]


class Posed(NamedTuple):
    """A problem, and how it came from what was given."""

    statement: Statement
    problem: Problem
    fixed: Values
    used: Indices
    missing: Indices  # Rows with an empty cell.
    undefined: Indices  # Rows where the model has no value whatever its parameters, as for ln(-1).
    weighted: bool


def left_inverse(left: Node) -> Node | None:
    """The one column on a model's left in terms of that side's value, if there is only one way."""
    measured = names(left)
    return isolate(left, measured[0]) if len(measured) == 1 and not loses_sign(left) else None


@np.errstate(all="ignore")
def pose(
    statement: Statement,
    table: Columns,
    *,
    start: Mapping[str, float] | None = None,
    bounds: Bounds | None = None,
    fixed: Mapping[str, float] | None = None,
    sigma: Any = None,
    exclude: Any = None,
) -> Posed:
    """The problem of fitting the model to the table's usable rows."""
    left, right = statement.left, statement.right
    data = {column: numbers(table[column], column) for column in (*names(left), *statement.columns)}
    if len({len(column) for column in data.values()}) > 1:
        sizes = [f"{column} has {len(values):,}" for column, values in data.items()]
        raise InputError(f"The columns differ in length: {listing(sizes)}.")
    target = _values(left, data)
    spread = _uncertainties(sigma, table, names(left)[0], len(target))
    wanted = _wanted(exclude, len(target))
    present = np.logical_and.reduce([np.isfinite(column) for column in (spread, *data.values())])
    if len(bad := np.flatnonzero(wanted & present & (spread <= 0))):
        found = f"row {bad[0] + 1} has {short(spread[bad[0]])}"
        raise InputError(f"Uncertainties must be above 0, and {found}.", key="sigma")
    if sigma is not None and len(measured := names(left)) == 1:
        spread = spread * np.abs(_values(derivative(left, measured[0]), data))
    defined = np.isfinite(target) & np.isfinite(spread) & (spread > 0)
    limits, held = _limits(bounds, statement), _named(fixed, statement, "fixed")
    held = {p: low for p, (low, high) in limits.items() if low == high} | held
    for part in _data_parts(with_values(right, held), statement.parameters):
        defined &= ~np.isnan(_values(part, data))
    used = np.flatnonzero(wanted & present & defined)
    if not len(used):
        why = (
            "the model is undefined at every row"
            if (wanted & present).any()
            else "no row is complete"
        )
        raise InputError(f"There is nothing to fit: {why}.")

    columns = statement.columns or names(left)[:1]  # A constant model still needs a shape.
    rows = Rows(tuple(data[column] for column in columns), target, 1 / spread).take(used)
    problem = Problem(
        right, columns, statement.parameters, rows, limits, _named(start, statement, "start")
    )
    _check_within(problem, {**problem.start, **held})
    missing = np.flatnonzero(wanted & ~present)
    undefined = np.flatnonzero(wanted & present & ~defined)
    return Posed(
        statement, problem.holding(held), held, used, missing, undefined, sigma is not None
    )


def numbers(column: Any, label: str) -> Array:
    """A column as floats, with nan for whatever is not a number."""
    cells = np.asarray(column)
    if cells.ndim != 1 or cells.dtype.kind == "c":
        raise InputError(f"{label} must be a single column of real numbers.")
    if cells.dtype.kind == "M":
        return np.asarray((cells - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"))
    values = np.array(cells if cells.dtype.kind in "biuf" else [*map(_cell, cells)], dtype=float)
    if hasattr(column, "filled"):  # A masked array.
        values[column.mask] = np.nan
    return values


def _cell(cell: object) -> float:
    try:
        return read_number(str(cell))
    except InputError:
        return math.nan


def _values(tree: Node, data: Mapping[str, Array]) -> Array:
    return array_function(tree, tuple(data))(*data.values())


def _data_parts(tree: Node, parameters: Collection[str]) -> Iterator[Node]:
    """Formulas in the columns alone, each undefined only where no parameters could help."""
    if not uses(tree, parameters):
        yield tree
    for node in walk(tree):
        for place, arg in enumerate(node.args if uses(node, parameters) else ()):
            if uses(arg, parameters):
                continue
            if node.op == "div" and place:
                yield div(number(1), arg)
            elif arg.args:
                yield arg


def _uncertainties(sigma: Any, table: Columns, measured: str, count: int) -> Array:
    if isinstance(sigma, str):
        if sigma not in table:
            raise InputError(f"There is no column {sigma[:40]} of uncertainties.", key="sigma")
        converted = getattr(table, "uncertainties", None)  # A table that was read knows its units.
        sigma = converted(sigma, measured) if converted else table[sigma]
    if np.ndim(sigma) == 0:
        return np.full(count, 1.0 if sigma is None else _cell(sigma))
    spread = numbers(sigma, "sigma")
    if len(spread) != count:
        raise InputError(
            f"There are {len(spread):,} uncertainties for {count:,} rows.", key="sigma"
        )
    return spread


def _wanted(exclude: Any, count: int) -> Any:
    wanted = np.ones(count, dtype=bool)
    try:
        if exclude is not None and len(exclude):
            wanted[np.asarray([*exclude] if isinstance(exclude, set) else exclude)] = False
    except (IndexError, TypeError):
        needs = f"row indices below {count:,}, or one truth value for each row"
        raise InputError(f"exclude must hold {needs}.", key="exclude") from None
    return wanted


def _known(given: Mapping[str, Any] | None, statement: Statement, key: str) -> Mapping[str, Any]:
    if given is None:
        return {}
    known = f"The parameters are {listing(statement.parameters)}."
    if not isinstance(given, Mapping):
        raise InputError(f"{key} must give values by name. {known}", key=key)
    if strangers := [p for p in given if p not in statement.parameters]:
        raise InputError(f"{strangers[0]} is not a parameter of the model. {known}", key=key)
    return given


def _named(given: Mapping[str, float] | None, statement: Statement, key: str) -> Values:
    return {p: read_number(str(value)) for p, value in _known(given, statement, key).items()}


def _limits(bounds: Bounds | None, statement: Statement) -> dict[str, tuple[float, float]]:
    limits = {}
    for p, pair in _known(bounds, statement, "bounds").items():
        try:
            low, high = pair
            limits[p] = (
                float(-math.inf if low is None else low),
                float(math.inf if high is None else high),
            )
        except (TypeError, ValueError):
            raise InputError(f"The bounds of {p} must be two numbers.", key="bounds") from None
        if not limits[p][1] - limits[p][0] >= 0:
            raise InputError(f"The lower bound of {p} must be below the upper.", key="bounds")
    return limits


def _check_within(problem: Problem, given: Values) -> None:
    if outside := problem.outside_bounds(dict.fromkeys(problem.parameters, math.nan) | given):
        p = outside[0]
        raise InputError(f"{p} = {short(given[p])} is outside its bounds.", key="bounds")
