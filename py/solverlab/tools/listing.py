"""Long tables of numbers: a page at a time in the Table tab, and whole as CSV."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from solverlab.notation import short
from solverlab.settings import Number
from solverlab.tools.blocks import Block
from solverlab.tools.link import Link

Cell = float | str

PAGE = Number("page", "Page", 1, limits=(1, 1e9), whole=True)
PAGE_ROWS = 100


class Listing(NamedTuple):
    """A table whose rows are made only when they are wanted."""

    label: str
    columns: Sequence[str]
    length: int
    row: Callable[[int], Sequence[Cell]]


def paged(listing: Listing, link: Link, step: int | None = None) -> Block:
    """One page of the table. Given a `step`, rows are steps: it follows and moves the player."""
    pages = max(1, -(-listing.length // PAGE_ROWS))
    page = min(int(link.read(PAGE)) if PAGE.key in link else (step or 0) // PAGE_ROWS + 1, pages)
    indices = range((page - 1) * PAGE_ROWS, min(page * PAGE_ROWS, listing.length))
    return {
        "kind": "table",
        "label": listing.label,
        "columns": listing.columns,
        "rows": [[_shown(cell) for cell in listing.row(index)] for index in indices],
        "paging": {"page": page, "pages": pages, "first": indices.start, "total": listing.length},
        "step": step,
    }


def _shown(cell: Cell) -> str:
    return cell if isinstance(cell, str) else short(cell, 10)


def csv_text(listing: Listing) -> str:
    """The whole table, with every digit."""
    import csv
    import io

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_saved, listing.columns))
    writer.writerows(map(_saved, listing.row(index)) for index in range(listing.length))
    return text.getvalue()


def _saved(cell: Cell) -> str:
    if not isinstance(cell, str):
        return repr(float(cell)).removesuffix(".0")
    # A spreadsheet would run text that starts with one of these as a formula.
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
