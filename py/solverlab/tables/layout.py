"""Where the table is among the first rows: what is title, what is header, and where data start."""

import re
from collections import Counter
from itertools import chain, zip_longest
from typing import NamedTuple

from solverlab.errors import InputError
from solverlab.outcomes import Remedy
from solverlab.tables.cells import is_comment, is_value, is_word, label
from solverlab.tables.grid import Batch, Row, Shape, Skipped, is_blank, used_width
from solverlab.tables.names import is_unit
from solverlab.tables.options import AmbiguityError, check_shape
from solverlab.tables.table import Note

_COMMENT_SIGN = re.compile(r"^\s*(#+|%+|//)\s*")
_NO_HEADER = Remedy("Read it as data", {"header": "no"})


class NoNumbersError(InputError):
    """Text or a sheet in which there is no table of numbers."""

    def __init__(self) -> None:
        super().__init__("No rows of numbers were found. Put each point on a line of its own.")


class Line(NamedTuple):
    """A row that is not blank, and its place in the source."""

    number: int
    cells: Row

    def at(self, columns: list[int]) -> list[str]:
        """The cells in some columns, less those that are empty."""
        return [self.cells[i] for i in columns if i < len(self.cells) and self.cells[i].strip()]


class Layout(NamedTuple):
    """The header of each column ("" for none), and the last line that comes before the data."""

    headers: list[str]
    shape: Shape
    last_line: int
    note: Note | None


def find_layout(head: Batch, separator: str | None, header: str | None, skipped: Skipped) -> Layout:
    """The layout that the first rows show. A workbook has no `separator`."""
    everything = [Line(n, row) for n, row in zip(head.lines, head.rows, strict=True)]
    everything = [line for line in everything if not is_blank(line.cells)][:300]
    plain = [line for line in everything if not is_comment(line.cells[0])]
    has_comments = any(is_value(cell) for line in plain[-20:] for cell in line.cells[:50])
    lines = plain if has_comments else everything
    check_shape(0, max((used_width(line.cells) for line in lines), default=0))
    numeric, width = _numeric_columns(lines)
    start = _first_full_row(lines, numeric)
    top, note = _header_lines(lines, start, numeric, header)
    if not top and header is None:
        top = _commented_header(everything, lines[start], width)
    if top and separator and not _header_fits(top[-1], lines[start], width, separator):
        top, note = [], None
    while not top and start and any(map(is_value, lines[start - 1].at(numeric)[1:])):
        start -= 1
    last_line = top[-1].number if top else lines[start].number - 1
    for line in everything:
        if line.number <= last_line and all(line.number != used.number for used in top):
            skipped["comment" if is_comment(line.cells[0]) else "title"].append(line.number)
    headers = _join_headers([line.cells for line in top])
    if separator is None:
        width = max(used_width(line.cells) for line in lines[start:])
    elif separator != " ":
        # A spreadsheet pads its rows as far as any notes beside the table, though the last row's
        # padding is gone. Decimal commas also lengthen rows, so with commas the header must agree.
        padded = min(len(line.cells) for line in lines[start:-1] or lines[start:])
        width = max(width, min(padded, len(headers)) if separator == "," else padded)
    width = max(width, used_width(headers))
    shape = Shape(width, has_comments, separator)
    return Layout((headers + [""] * width)[:width], shape, last_line, note)


def _numeric_columns(lines: list[Line]) -> tuple[list[int], int]:
    """The columns that mostly hold values, and the usual width of a row, judged by later rows."""
    data = [line.cells for line in lines if any(map(is_value, line.cells[:50]))]
    if not data:
        raise NoNumbersError
    overall = Counter(map(used_width, data))
    data = data[len(data) // 3 :][-40:]
    widths = Counter(map(used_width, data))
    width = max(widths, key=lambda width: (widths[width], overall[width], width))
    columns = list(zip_longest(*data, fillvalue=""))[: min(width, 50)]
    values = [sum(map(is_value, cells)) for cells in columns]
    numeric = [
        i for i, cells in enumerate(columns) if values[i] >= max(sum(map(is_word, cells)), 1)
    ]
    if not numeric:
        raise NoNumbersError
    return numeric, width


def _is_heading(line: Line, numeric: list[int]) -> bool:
    """Whether words stand over the numbers, and are more than a title in one cell."""
    cells = line.at(numeric)
    enough = len(cells) >= min(2, len(numeric)) or not line.cells[0].strip()
    return enough and not any(map(is_value, cells)) and any(map(is_word, cells))


def _first_full_row(lines: list[Line], numeric: list[int]) -> int:
    """The index of the first row that is surely data."""
    first = 0
    for index, line in enumerate(lines[:60]):
        # Details such as "Samples, 100" pass for data, until a gap and a header follow them.
        if index and line.number > lines[index - 1].number + 1 and _is_heading(line, numeric):
            first = index
            break
        if used_width(line.cells) > 2 or is_value(line.cells[0]):
            break
    for needed in (len(numeric) // 2 + 1, 1):
        for index in chain(range(first, len(lines)), range(first)):
            cells = lines[index].at(numeric)
            if sum(map(is_value, cells)) >= needed and (
                needed == 1 or not any(map(is_word, cells))
            ):
                if _is_quantities_header(lines, index, numeric):
                    continue
                return index
    raise NoNumbersError


def _is_quantities_header(lines: list[Line], index: int, numeric: list[int]) -> bool:
    """Whether a first row such as "10 mM, 20 mM" names the bare numbers under it."""
    below = [cell for line in lines[index + 1 : index + 4] for cell in line.at(numeric)]
    has_letter = re.compile(r"[^\W\d_eE]").search
    has_units = all(map(has_letter, lines[index].at(numeric)))
    return (
        index == 0
        and len(numeric) > 1
        and has_units
        and 0 == sum(map(bool, map(has_letter, below))) < len(below)
    )


def _header_lines(
    lines: list[Line], start: int, numeric: list[int], header: str | None
) -> tuple[list[Line], Note | None]:
    """The line of names, with a line of units or of group names if there is one."""
    if header == "no":
        return [], None
    headings = [i for i in range(start) if _is_heading(lines[i], numeric)]
    if headings:
        last = headings[-1]
        above = lines[last - 1] if last else None
        if above and above.number == lines[last].number - 1 and _is_pair(above, lines[last]):
            return [above, lines[last]], None
        if last + 1 < start and _is_pair(lines[last], lines[last + 1], units_only=True):
            return lines[last : last + 2], None
        return [lines[last]], None
    if start and len(lines[start - 1].at(numeric)) > max(1, len(numeric) / 2):
        line = lines[start - 1]
        return [line], Note(f"Line {line.number} was read as the column names.", _NO_HEADER)
    return ([lines[start]] if header == "yes" else []), None


def _is_pair(upper: Line, lower: Line, *, units_only: bool = False) -> bool:
    """Whether two lines make one header: names over units, or groups over names.

    The names then repeat, or the first column's is merged across both lines.
    """
    names = [label(cell) for cell in lower.cells if cell.strip()]
    covered = all(
        label(over)
        for over, under in zip_longest(upper.cells, lower.cells, fillvalue="")
        if label(under)
    )
    if covered and all(map(is_unit, names)) and not any(map(is_value, upper.cells)):
        return not upper.cells[0].strip().endswith(":")
    groups = sum(bool(cell.strip()) for cell in upper.cells)
    first = len(upper.cells) - used_width(upper.cells[::-1])
    is_merged = not lower.at([first]) and not any(map(is_value, upper.cells))
    return not units_only and groups > 1 and (is_merged or len(set(names)) < len(names))


def _join_headers(rows: list[Row]) -> list[str]:
    if len(rows) < 2:
        return [label(cell) for row in rows for cell in row]
    pairs = [(label(over), label(under)) for over, under in zip_longest(*rows, fillvalue="")]
    if all(over and is_unit(under) for over, under in pairs if under):
        units = [under if under[:1] not in "([" else under[1:-1] for _, under in pairs]
        return [f"{o} ({u})" if u.strip("-") else o for (o, _), u in zip(pairs, units, strict=True)]
    headers, group = [], ""
    for over, under in pairs:
        group = over or group
        headers.append(f"{group} {under}".strip() if under else over)
    return headers


def _commented_header(everything: list[Line], first: Line, width: int) -> list[Line]:
    """A comment just above the data that names each column, as numpy and gnuplot write it."""
    above = [line for line in everything if line.number < first.number][-1:]
    for number, cells in above:
        names = [_COMMENT_SIGN.sub("", cells[0]), *cells[1:]]
        if not names[0] and used_width(names) > width:
            del names[0]
        is_named = used_width(names) == width and not any(map(is_value, names))
        if is_named and _COMMENT_SIGN.match(cells[0]):
            return [Line(number, names)]
    return []


def _header_fits(header: Line, first: Line, width: int, separator: str) -> bool:
    """Whether the line names the columns. If not it is a title, unless that is in doubt."""
    names = len(header.cells)
    if separator == " ":
        return used_width(header.cells) == width
    if names >= width or names == 1:
        return names >= width
    doubt = f"Line {header.number} names {names} columns, but the rows under it have {width} cells."
    if separator == ",":
        doubt += " If numbers have commas in them, save the file with semicolons or tabs."
    raise AmbiguityError(doubt, Remedy(f"start at line {first.number}, unnamed", {"header": "no"}))
