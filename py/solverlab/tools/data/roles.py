"""Which column serves as x, y and so on: as the link says, or else as the table suggests."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from solverlab.errors import InputError
from solverlab.notation import listing
from solverlab.settings import Choice
from solverlab.tables import Column, Kind, Table

NO_COLUMN = "-"
_ROW_COUNTERS = {"id", "no", "index", "row", "column1"}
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
    for narrow in (_with_contents, _with_one_time):
        if len(likely := narrow(table, free)) >= len(waiting):
            free = likely
    namesakes = {names[p].lower(): p for p in reversed(free) if names[p].lower() in waiting}
    others = [place for place in free if place not in namesakes.values()]
    places |= namesakes | dict(
        zip((k for k in waiting if k not in namesakes), others, strict=False)
    )
    return {role.key: places[role.key] for role in roles if role.key in places}


def _suits(column: Column, role: Role) -> bool:
    return role.takes == "labels" or column.kind is not Kind.TEXT


def _with_contents(table: Table, places: list[int]) -> list[int]:
    return [place for place in places if not _is_unlikely(table.columns[place])]


def _with_one_time(table: Table, places: list[int]) -> list[int]:
    """Of a logger's date and time of day, only the one that moves on with every row."""
    times = [place for place in places if table.columns[place].kind is Kind.DATE]
    rising = [place for place in times if (np.diff(table.columns[place].values) > 0).all()]
    return [place for place in places if place not in times or place == (rising or times)[0]]


def _is_unlikely(column: Column) -> bool:
    """Whether a column of numbers only counts the rows, or has nothing in it."""
    head = column.values[:1000]
    counts_rows = column.name.lower() in _ROW_COUNTERS and (np.diff(head) == 1).all()
    return bool(counts_rows or np.isnan(head).all())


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
    return InputError(f"{lack} {texts[0].name} holds text, such as “{texts[0].values[0][:30]}”.")
