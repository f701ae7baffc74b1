"""A table that runs across the page, as in "x 1 2 3" over "y 2 4 6", turned upright."""

from collections.abc import Iterator
from itertools import chain, pairwise, takewhile, zip_longest

from solverlab.outcomes import Remedy
from solverlab.tables.cells import is_value, is_word, label, quantity
from solverlab.tables.grid import Batch, Row, is_blank, used_width
from solverlab.tables.names import is_unit
from solverlab.tables.options import MOST_COLUMNS, check_shape
from solverlab.tables.table import Note, Skip

_MOST_TITLES = 10


def turned(head: Batch, rest: Iterator[Batch]) -> tuple[Batch, Note] | None:
    """The upright rows of a table that lies sideways. Only then is the `rest` used up."""
    lines = _lines(head)
    titles = list(takewhile(lambda line: _is_remark(line[1]), lines[:_MOST_TITLES]))
    rows = [row for _, row in lines[len(titles) :] if not _is_remark(row)]
    if len(rows) < 2 or len(lines) > MOST_COLUMNS * (head.done or 1):
        return None
    if any(_is_remark(row) and is_value(row[0]) for _, row in lines):
        return None  # Short rows of an upright table.
    lead = next((place for place, cell in enumerate(rows[0]) if is_value(cell)), 0)
    if not _lies_sideways(rows, lead) or any(len(row) >= len(rows[0]) for _, row in titles):
        return None
    for batch in rest:
        lines += _lines(batch)
        check_shape(0, len(lines))
    rows = [row for _, row in lines if not _is_remark(row)]
    columns = [list(cells) for cells in zip_longest(*(row[lead:] for row in rows), fillvalue="")]
    if names := _names(rows, lead):
        columns.insert(0, names)
    text = "Each line was read as a column."
    if remarks := [number for number, row in lines if _is_remark(row)]:
        text += f" Skipped {Skip('title or note', remarks)}."
    note = Note(text, Remedy("Read lines as rows", {"header": "no"}))
    return Batch(columns, range(1, len(columns) + 1)), note


def _lines(batch: Batch) -> list[tuple[int, Row]]:
    numbered = zip(batch.lines, batch.rows, strict=True)
    return [(number, row[: used_width(row)]) for number, row in numbered if not is_blank(row)]


def _is_remark(row: Row) -> bool:
    return len(row) < 3


def _lies_sideways(rows: list[Row], lead: int) -> bool:
    """Whether the lines are variables, given that the first `lead` cells of each are labels."""
    across = rows[0][lead:]
    if len(rows) > len(across) and not _are_years(across):
        return False
    if any(map(is_word, across)) or not all(map(is_value, across[:2])):
        return False
    if any(len(row) > len(rows[0]) for row in rows):
        return False
    if not any(cell.strip() for row in rows for cell in row[:lead]):
        is_two_lists = len(rows) == 2 and len(across) > 4 and len(rows[0]) == len(rows[1])
        return is_two_lists and not any(map(is_word, rows[1]))
    cells = list(chain.from_iterable(row[lead : lead + 50] for row in rows[1:50]))
    if not _labels(rows, lead) or 4 * sum(map(is_word, cells)) > len(cells):
        return False
    return len(rows) <= 4 or _are_years(across) or (len(across) > 4 and _rises(across))


def _numbers(cells: Row) -> list[float]:
    found = [quantity(label(cell)) for cell in cells]
    return [each.value for each in found if each] if all(found) else []


def _rises(cells: Row) -> bool:
    numbers = _numbers(cells)
    return bool(numbers) and all(a < b for a, b in pairwise(numbers))


def _are_years(cells: Row) -> bool:
    return len(cells) > 3 and _rises(cells) and all(n in range(1800, 2101) for n in _numbers(cells))


def _labels(rows: list[Row], lead: int) -> Row:
    """The first of the leading columns that tells the rows apart by words."""
    for cells in zip_longest(*(row[:lead] for row in rows), fillvalue=""):
        if len(set(cells)) == len(cells) and is_word(cells[1]) and not any(map(is_value, cells)):
            return list(cells)
    return []


def _names(rows: list[Row], lead: int) -> Row:
    names = _labels(rows, lead) or [row[0] for row in rows if lead and row[0].strip()]
    if len(names) < len(rows):
        return []
    units = [label("".join(row[lead - 1 : lead])) for row in rows]
    if units != list(map(label, names)) and all(map(is_unit, units)):
        names = [f"{name} ({unit.strip('()[]')})" for name, unit in zip(names, units, strict=True)]
    if (lead > 1 or not names[0].strip()) and _are_years(rows[0][lead:]):
        names[0] = "Year"  # The corner's words name the labels under them.
    return names
