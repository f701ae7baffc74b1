"""A table as it was read: its columns, where each row came from, and what was left out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solverlab.floats import Mask
from solverlab.notation import count, listing
from solverlab.outcomes import Remedy

Lines: TypeAlias = NDArray[np.int32]


class Kind(StrEnum):
    """What a column holds. Numbers and dates are floats; text, such as class labels, is str."""

    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


class Note(NamedTuple):
    """A choice that the reader made, with the change of options that makes the other one."""

    text: str
    remedy: Remedy | None = None


class Skip(NamedTuple):
    """Lines of the source that are not used, and why: `Skip("title", [1, 2])`."""

    why: str
    lines: Sequence[int]

    def __str__(self) -> str:
        named = [str(line) for line in self.lines[:5]]
        if len(self.lines) > len(named):
            named.append(f"{len(self.lines) - len(named):,} more")
        return f"line{'s' * (len(self.lines) > 1)} {listing(named)} ({self.why})"


@dataclass(frozen=True, eq=False)
class Column:
    """One column. A cell with no value is nan, or "" in a column of text.

    `name` is short enough for a formula and `header` is as it was written. `unread` holds, by row,
    the text that stood where a number should. Dates are counted from `origin`, and their `unit`
    says how, as in "days since 2024-01-02".
    """

    name: str
    values: NDArray[Any]
    kind: Kind = Kind.NUMBER
    header: str = ""
    unit: str = ""
    label: str = ""
    origin: datetime | None = None
    unread: Mapping[int, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        """The label of an axis that shows this column, as in "Time (s)"."""
        label = self.label or self.name
        return f"{label} ({self.unit})" if self.unit else label

    @property
    def filled(self) -> Mask:
        """Which rows have a value."""
        filled: Mask = self.values != "" if self.kind is Kind.TEXT else np.isfinite(self.values)
        return filled

    def take(self, kept: Mask) -> "Column":
        """The column with only some of its rows."""
        place = np.cumsum(kept) - 1
        unread = {int(place[row]): text for row, text in self.unread.items() if kept[row]}
        return replace(self, values=self.values[kept], unread=unread)


@dataclass(frozen=True, eq=False, repr=False)
class Table(Mapping[str, NDArray[Any]]):
    """A mapping of short column name to array. A column can also be asked for by its header.

    `lines` has each row's line in the source, counted from 1. `skipped` lists the lines that are
    no part of the table, such as titles and totals. Rows with gaps stay in: see `complete`.
    """

    columns: tuple[Column, ...]
    lines: Lines
    skipped: tuple[Skip, ...] = ()
    notes: tuple[Note, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None

    def column(self, key: str) -> Column:
        """The column with this name or header, in any letter case if that leaves only one."""
        for column in self.columns:
            if column.name == key:
                return column
        for fold in (str, str.casefold):
            found = [c for c in self.columns if fold(str(key)) in (fold(c.name), fold(c.header))]
            if len(found) == 1:
                return found[0]
        raise KeyError(f"No column is called {key!r}. The columns are {listing(list(self))}.")

    def uncertainties(self, key: str, of: str) -> NDArray[Any]:
        """A column of uncertainties, in the unit of the column that they belong to."""
        from solverlab.tables.units import spread_scale

        spread, measured = self.column(key), self.column(of)
        factor, is_share = spread_scale(spread.unit, measured.unit)
        if factor == 1:
            return spread.values
        return np.asarray(factor * spread.values * (abs(measured.values) if is_share else 1))

    def __getitem__(self, key: str) -> NDArray[Any]:
        return self.column(key).values

    def __contains__(self, key: object) -> bool:
        return any(column.name == key for column in self.columns)

    def __iter__(self) -> Iterator[str]:
        return (column.name for column in self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    # Arrays do not compare to one truth value, so a table equals only itself.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<Table of {count(self.rows, 'row')}: {', '.join(self)}>"

    @property
    def rows(self) -> int:
        """How many rows there are."""
        return len(self.lines)

    def complete(self, names: Iterable[str]) -> tuple[Mask, tuple[Skip, ...]]:
        """Which rows have a value in all of these columns, and why each other row is left out."""
        kept = np.ones(self.rows, dtype=bool)
        left_out = []
        for column in map(self.column, names):
            gaps = np.flatnonzero(kept & ~column.filled).tolist()
            kept[gaps] = False
            if empty := [row for row in gaps if row not in column.unread]:
                left_out.append(Skip(f"{column.name} is empty", self.lines[empty].tolist()))
            if unread := [row for row in gaps if row in column.unread]:
                left_out.append(Skip(_misfit(column, unread), self.lines[unread].tolist()))
        return kept, tuple(left_out)


def _misfit(column: Column, rows: Sequence[int]) -> str:
    texts = list(dict.fromkeys(column.unread[row] for row in rows))
    quoted = [f"“{text[:20]}”" for text in texts[:3]] + ["the like"] * (len(texts) > 3)
    has_unit = column.unit and column.kind is Kind.NUMBER and any(t[0].isdigit() for t in texts)
    in_unit = f" in {column.unit}" if has_unit else ""
    return f"{column.name} is {listing(quoted, 'or')}, not a {column.kind}{in_unit}"
