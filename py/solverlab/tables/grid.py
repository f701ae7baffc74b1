"""Cells as text, before they have a meaning: first in rows, then gathered into columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from solverlab.tables.cells import is_comment, tidy
from solverlab.tables.options import check_shape
from solverlab.tables.table import Lines
from solverlab.work import Work

Row: TypeAlias = list[str]
Skipped: TypeAlias = defaultdict[str, list[int]]

BATCH_ROWS = 2_000
_RULE = re.compile(r"[-=_:+|~* ]*([-=_~*])\1\1[-=_:+|~* ]*|(?: *:-+:?| *-+:)[-: ]*")
_MAYBE_COMMENT = re.compile(r"[#%`]|//")


class Batch(NamedTuple):
    """Some rows, the line on which each starts, and the share of the source read so far."""

    rows: list[Row]
    lines: Sequence[int]
    done: float | None = None


class Cells:
    """A column's text, held as blocks in which each cell ends with a line break.

    That takes a tenth of the memory of separate strings, and lets one search or replacement serve
    thousands of cells.
    """

    def __init__(self) -> None:
        self.blocks: list[str] = []

    def __iter__(self) -> Iterator[str]:
        for block in self.blocks:
            yield from split(block)

    def sample(self, size: int = 200) -> list[str]:
        """Tidy cells that are not empty, taken evenly from the whole column."""
        blocks = [block for block in self.blocks if not block.isspace()]
        blocks = blocks[:: len(blocks) // 8 + 1]
        chosen = []
        for block in blocks:
            cells = list(filter(None, block.split("\n")))
            chosen += cells[:: (len(cells) * len(blocks) // size) | 1]
        return list(filter(None, map(tidy, chosen)))

    def find(self, pattern: re.Pattern[str]) -> tuple[int, str] | None:
        """The row and the text of the first cell in which the pattern occurs."""
        row = 0
        for block in self.blocks:
            if found := pattern.search(block):
                within = block.count("\n", 0, found.start())
                return row + within, tidy(split(block)[within])
            row += block.count("\n")
        return None


def split(block: str) -> list[str]:
    """The cells of a block."""
    return block[:-1].split("\n")


def used_width(row: Row) -> int:
    """The number of cells up to the last that is not empty."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def is_blank(row: Row) -> bool:
    """Whether the row is empty, or only a rule drawn with dashes."""
    text = "".join(row).strip()
    return not text or (len(text) < 2000 and text[0] in "-=_:+|~*" and bool(_RULE.fullmatch(text)))


class Shape(NamedTuple):
    """What a row of the table looks like."""

    width: int
    has_comments: bool  # Not where rows start with labels such as #1.
    separator: str | None  # A workbook has none, so its cells cannot slip into other columns.


def gather(
    batches: Iterable[Batch], shape: Shape, skipped: Skipped
) -> Work[tuple[list[Cells], Lines]]:
    """The columns of the rows that belong to the table, and their lines."""
    columns = [Cells() for _ in range(shape.width)]
    all_lines = [np.empty(0, np.int32)]
    total = 0
    for batch in batches:
        rows, lines = batch.rows, batch.lines
        blocks = _blocks(rows) if set(map(len, rows)) == {shape.width} else None
        if blocks is None or (shape.has_comments and _MAYBE_COMMENT.search(blocks[0])):
            rows, lines = _sift(batch, shape, skipped)
            blocks = _blocks(rows)
        total += len(rows)
        check_shape(total, shape.width)
        for column, block in zip(columns, blocks, strict=False):
            column.blocks.append(block)
        all_lines.append(np.fromiter(lines, np.int32))
        yield batch.done
    return columns, np.concatenate(all_lines)


def _blocks(rows: list[Row]) -> list[str]:
    return ["\n".join(cells) + "\n" for cells in zip(*rows, strict=True)]


def _sift(batch: Batch, shape: Shape, skipped: Skipped) -> tuple[list[Row], list[int]]:
    rows, lines = [], []
    for row, line in zip(batch.rows, batch.lines, strict=True):
        if shape.has_comments and row and is_comment(row[0]):
            skipped["comment"].append(line)
        elif len(row) == shape.width:
            rows.append(row)
            lines.append(line)
        elif is_blank(row):
            continue
        elif used_width(row) > shape.width and shape.separator:
            skipped[f"more cells than the table's {shape.width}"].append(line)
        elif len(row) < shape.width and shape.separator == " ":  # Any cell could be the gap.
            skipped[f"fewer cells than the table's {shape.width}"].append(line)
        else:
            rows.append(row[: shape.width] + [""] * (shape.width - len(row)))
            lines.append(line)
    return rows, lines
