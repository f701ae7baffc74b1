"""Which column serves as x, y and so on: as the link says, or else as the table suggests."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from solverlab.errors import InputError
from solverlab.notation import listing
from solverlab.settings import Choice
from solverlab.tables import Column, Kind, Table

NO_COLUMN = "-"
_ROW_COUNTER = re.compile(
    r"(?:id|no|nr|index|row|column1|trial|run|tube|sample|reading|obs|point|cycle|messung|essai)"
    r"(?:_(?:no|nr|number|id))?",
    re.IGNORECASE,
)
_TIME = re.compile(r"t|(?i:time|zeit|temps|tiempo)")
_MOST_CLASSES = 10


class Role(NamedTuple):
    """A use for a column, such as x. Its `key` in the link holds the column's name as it was read.

    "numbers" takes the next column of numbers by default, "labels" the one that looks most like
    classes, and "optional" a column of numbers only if the reader picks one.
    """

    key: str
    label: str
    takes: Literal["numbers", "labels", "optional"] = "numbers"


X, Y = Role("x", "x column"), Role("y", "y column")


def choose(table: Table, roles: Sequence[Role], given: tuple[str | None, ...]) -> dict[str, int]:
    """The place of each role's column, given the link's text for each. A role may have none."""
    names = list(table)
    places = {
        role.key: names.index(name)
        for role, name in zip(roles, given, strict=True)
        if name in names and _suits(table.columns[names.index(name)], role)
    }
    for role in roles:
        if role.takes == "labels" and role.key not in places:
            places[role.key] = max(
                range(len(table)), key=lambda p: (*_as_classes(table.columns[p]), p)
            )
    waiting = [role.key for role in roles if role.takes == "numbers" and role.key not in places]
    free = [p for p, c in enumerate(table.columns) if _suits(c, X) and p not in places.values()]
    for narrow in (_with_contents, _without_counters, _without_spreads, _varying, _with_one_time):
        if len(likely := narrow(table, free)) >= len(waiting):
            free = likely
    namesakes = _namesakes(names, free, waiting)
    others = [place for place in free if place not in namesakes.values()]
    places |= namesakes | dict(
        zip((k for k in waiting if k not in namesakes), others, strict=False)
    )
    return {role.key: places[role.key] for role in roles if role.key in places}


def _namesakes(names: list[str], free: list[int], keys: list[str]) -> dict[str, int]:
    """The columns that are named as their roles are, unless the others say otherwise."""
    found = {names[p].lower(): p for p in reversed(free) if names[p].lower() in keys}
    is_position = list(found) == ["x"] and _TIME.fullmatch(names[free[0]])
    is_passed_over = "x" in keys and "x" in names and "x" not in found
    return {} if is_position or is_passed_over else found


def _suits(column: Column, role: Role) -> bool:
    return role.takes == "labels" or column.kind is not Kind.TEXT


def is_uncertainty(name: str, measured: str) -> bool:
    """Whether a column is named as the uncertainty of another, as Δy and y_error are."""
    y, word = re.escape(measured), "(?i:err|error|sd|sem|std|unc|uncertainty|sigma)"
    return bool(re.fullmatch(rf"(?:[Δδσ]_?|d|u_|{word}_(?:in_|of_)?){y}|{y}_?{word}", name))


def _with_contents(table: Table, places: list[int]) -> list[int]:
    """Not the empty columns, nor an instrument's few settings beside its readings."""
    heads = {place: table.columns[place].values[:1000] for place in places}
    return [p for p, head in heads.items() if 10 * np.isfinite(head).sum() > len(head)]


def _without_counters(table: Table, places: list[int]) -> list[int]:
    def counts_rows(column: Column) -> bool:
        is_named = _ROW_COUNTER.fullmatch(column.name)
        return bool(is_named and (np.diff(column.values[:1000]) == 1).all())

    return [place for place in places if not counts_rows(table.columns[place])]


def _without_spreads(table: Table, places: list[int]) -> list[int]:
    names = list(table)
    return [p for p in places if not (p and is_uncertainty(names[p], names[p - 1]))]


def _varying(table: Table, places: list[int]) -> list[int]:
    columns = {place: table.columns[place].values for place in places}
    return [place for place, values in columns.items() if (values != values[:1]).any()]


def _with_one_time(table: Table, places: list[int]) -> list[int]:
    """Of a logger's date, time of day and elapsed time, only one that moves on with every row."""
    columns = table.columns
    dates = [place for place in places if columns[place].kind is Kind.DATE]
    named = [p for p in places if dates and p not in dates and _TIME.fullmatch(columns[p].name)]
    rising = [place for place in named + dates if (np.diff(columns[place].values) > 0).all()]
    return [place for place in places if place not in dates or place == (rising or dates)[0]]


def _as_classes(column: Column) -> tuple[bool, bool]:
    """How much a column looks like classes: a few words are best, and then any two values."""
    values = column.values[column.filled]
    different = len(set(values[:: len(values) // 2000 + 1]))
    return column.kind is Kind.TEXT and different <= _MOST_CLASSES, different == 2


def menu(role: Role, original: Table, table: Table, place: int | None) -> Choice:
    """The columns that suit a role, by their names as they were read and as they are now."""
    options = {NO_COLUMN: "None"} if role.takes == "optional" else {}
    for name, column in zip(original, table.columns, strict=True):
        if _suits(column, role):
            options[name] = column.name
    return Choice(
        role.key, role.label, NO_COLUMN if place is None else list(original)[place], options
    )


def too_few_columns(roles: Sequence[Role], table: Table) -> InputError:
    """The error for a table that leaves some role without a column."""
    needed = [role.label.split()[0].lower() for role in roles if role.takes != "optional"]
    lack = f"The table has too few columns of numbers for {listing(needed)}."
    texts = [column for column in table.columns if column.kind is Kind.TEXT and table.rows]
    if len(table) < len(needed) or not texts:
        return InputError(
            f"The table has too few columns: it needs one each for {listing(needed)},"
            f" and has only {listing(list(table))}."
        )
    from solverlab.tables.cells import is_word

    word = next(filter(is_word, texts[-1].values[:1000]), texts[-1].values[0])
    return InputError(f"{lack} {texts[-1].name} holds text, such as “{word[:30]}”.")
