"""The table as it was read, a page at a time, for the page to show and edit."""

from solverlab.settings import Number
from solverlab.tables import Column, Kind, Table
from solverlab.tools.blocks import Block
from solverlab.tools.data.edits import cell_text, date_text

FIRST_ROW = Number("row", "First row", 1, limits=(1, 1e9), whole=True)
PAGE_ROWS = 50
_MOST_COLUMNS = 30
_MOST_TEXT_CELLS = 1_000
_DIGITS = 7


def grid(table: Table, first_row: int, used: tuple[int, ...], next_line: int) -> Block:
    """The rows from `first_row`, counted from 1. The columns at the places `used` stand out."""
    first = min(first_row - 1, max(table.rows - 1, 0)) // PAGE_ROWS * PAGE_ROWS
    places = sorted({*range(min(len(table), _MOST_COLUMNS)), *used})
    columns = [table.columns[place] for place in places]
    return {
        "kind": "data-grid",
        "columns": [
            {
                "place": place,
                "name": column.name,
                "header": column.header,
                "unit": column.unit,
                "text": column.kind is Kind.TEXT,
                "used": place in used,
            }
            for place, column in zip(places, columns, strict=True)
        ],
        "rows": [
            [int(table.lines[row]), [_cell(column, row) for column in columns]]
            for row in range(first, min(first + PAGE_ROWS, table.rows))
        ],
        "first": first + 1,
        "size": PAGE_ROWS,
        "total": table.rows,
        "more_columns": len(table) - len(places),
        "next_line": next_line,
    }


def as_text(table: Table) -> str:
    """A small table with its edits made, to go on with in the text box. A larger one gives ""."""
    if table.rows * len(table) > _MOST_TEXT_CELLS:
        return ""
    columns = table.columns
    rows = [[f"{c.name} ({c.unit})" if c.unit and not c.origin else c.name for c in columns]]
    rows += [
        [date_text(c, c.values[row]) or cell_text(c, row) for c in columns]
        for row in range(table.rows)
    ]
    return "\n".join(", ".join(map(_quoted, row)) for row in rows)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if set(text) & set(',;|"') else text


def _cell(column: Column, row: int) -> dict[str, str | bool]:
    """The text to edit, with what is shown if that is shorter, and whether it is a gap."""
    text = cell_text(column, row)
    cell: dict[str, str | bool] = {"text": text[:500]}
    if not text or row in column.unread:
        cell["gap"] = True
    elif column.origin is not None:
        cell |= {
            "shown": cell_text(column, row, _DIGITS),
            "date": date_text(column, column.values[row]),
        }
    elif column.kind is not Kind.TEXT and len(text) > _DIGITS + 6:
        cell["shown"] = cell_text(column, row, _DIGITS)
    return cell
