"""Text into rows of cells: find the separator, and let `csv` split at it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from solverlab.errors import InputError
from solverlab.outcomes import Remedy
from solverlab.tables.cells import is_comment, is_value, quantity, tidy
from solverlab.tables.grid import BATCH_ROWS, Batch, Row
from solverlab.tables.logs import CLOCK, STAMP, log_batches
from solverlab.tables.names import is_unit
from solverlab.tables.options import MOST_COLUMNS, SEPARATORS, AmbiguityError, check_shape
from solverlab.tables.wrapping import unwrap

_GLUE = "\N{NO-BREAK SPACE}"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_SPACE_WITHIN_CELL = re.compile(
    r" (?:(?<=[^\W\d] )(?=[(\[])|(?<=[-/.]\d\d )(?=\d\d?:\d\d)"
    r"|(?=±|\+/-|/ |[x×] ?10[-−^⁻⁰¹²³⁴-⁹])|(?<=[±/] )|(?<=\+/- )|(?<=[x×] )(?=10[-−^⁻⁰¹²³⁴-⁹]))"
)
_WORD_AFTER_NUMBER = re.compile(r"(?<=\d) ((?:[^\W\d]|[%°])\S{0,9})(?=\s)")
_WORDS_BEFORE_NUMBERS = re.compile(r"^ *[^\W\d][^\d\n]*?(?= +[-+−]?[\d.])", re.MULTILINE)
_ONE_COMMA = re.compile(r"[-+]?\d+,\d+")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?|[-+]?\d{1,3}")
# R and pandas number their rows, in a column that has no name and so indents the header.
_ROW_NUMBERS = re.compile(r' +\S.*\n[01] |".*\n"1"')
_MOST_TITLE_LINES = 1_000


def split_text(text: str, chosen: str | None) -> tuple[Iterator[Batch], str]:
    """The rows of the text, and the separator between their cells."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Spreadsheets can end a file with a million rows of bare separators.
    text = text.replace("\0", "").lstrip("\ufeff").rstrip(" \t\n,;") + "\n"
    _check_length(text)
    separator = SEPARATORS[chosen] if chosen else None
    if (declared := _DECLARED.match(text)) and declared[1] != '"':
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    text = unwrap(text)
    head = text[:400_000].split("\n", 300)[:-1] or [text[:400_000]]
    if not separator and (log := log_batches(text, head)):
        return log, "\t"
    if STAMP.match(head[-1]):
        separator = separator or _find_separator([STAMP.sub(r"\2", line) for line in head])
        separator = separator.replace(SEPARATORS["none"], "\t")
        text = STAMP.sub(partial(_stamp_as_cell, separator), text)
    separator = separator or _find_separator(head)
    if len(head) > 1 and _ROW_NUMBERS.match(text):
        names, row = (_QUOTED.sub("0", line).split(separator.strip() or None) for line in head[:2])
        text = f'""{separator}{text}' if 1 < len(names) == len(row) - 1 else text
    if separator == " ":
        text = _glue_headers(_glue_cells(text.replace("\t", " "), head))
    return _batches(text, separator), separator


def _stamp_as_cell(separator: str, line: re.Match[str]) -> str:
    """A logged line with its time as a first cell, or a header with a name for that column."""
    stamp, rest = line.groups()
    if any(map(is_value, rest.split(separator)[:50])):
        return stamp + separator + rest
    return CLOCK + separator + rest if separator in rest else rest


def _check_length(text: str) -> None:
    """Refuse a text that is plainly too long, before any work is spent on it."""
    lines = text.count("\n")
    check_shape(lines // 3)
    check_shape(lines - 2 * text.count("\n\n") - _MOST_TITLE_LINES)


def _find_separator(head: list[str]) -> str:
    lines = [(n, _QUOTED.sub("0", line).strip(" ")) for n, line in enumerate(head, 1)]
    lines = [(n, line) for n, line in lines if line.strip()]
    lines = [(n, line) for n, line in lines if not is_comment(line)] or lines
    data = [line for _, line in lines if re.search(r"\d", line)] or [line for _, line in lines]
    data = data[len(data) // 2 :][-30:]  # Titles come first, and may hold any punctuation.

    def most(flags: Iterator[bool]) -> bool:
        return 2 * sum(flags) >= max(len(data), 1)

    for separator in "\t;|":
        if most(separator in line for line in data) and not _only_pads(separator, data):
            return separator
    if most(map(_is_spaced_numbers, data)):
        return " "
    if most("," in line for line in data):
        return "," if _commas_separate(lines) else SEPARATORS["none"]
    if most(len(line.split()) > 1 and not _is_one_cell(line) for line in data):
        return " "
    return "," if lines and "," in lines[0][1] else SEPARATORS["none"]


def _only_pads(separator: str, data: list[str]) -> bool:
    """Whether the character only lines columns up or sits inside cells, and divides nothing."""
    if separator != "\t":
        at_commas, at_separators = (
            sum(is_value(cell) for line in data for cell in line.split(mark)[:50])
            for mark in (",", separator)
        )
        return at_commas > 0 == at_separators
    if all(re.search(r"[,;]\t", line) for line in data):
        return True
    cells = [[cell for cell in line.split("\t") if cell.strip()] for line in data]
    uneven = len({line.count("\t") for line in data}) > 1 and len(set(map(len, cells))) == 1
    return uneven and any("\t\t" in line.strip() for line in data)


def _is_spaced_numbers(line: str) -> bool:
    """Whether spaces divide numbers, and any commas are inside those, as in "1,5 2,5"."""
    words = line.split()[:50]
    numbers = [word for word in words if word[-1] != "," and quantity(tidy(word))]
    if len(numbers) < 2 or any("," in word and word not in numbers for word in words):
        return False
    return "," not in line or not all(map(is_value, line.split(",")[:50]))


def _is_one_cell(line: str) -> bool:
    return is_value(line) or not any(map(is_value, line.split()[:50]))


def _commas_separate(lines: list[tuple[int, str]]) -> bool:
    """Whether commas divide columns, given that lines such as 1,5 could each be one number."""
    start = next((i for i, (_, line) in enumerate(lines) if re.match(r"[-+]?\d", line)), 0)
    data = [line for _, line in lines[start:]]
    header = lines[start - 1][1] if start else ""
    grouped = all(map(_THOUSANDS.fullmatch, data))
    decimal = all(_ONE_COMMA.fullmatch(line) or line.lstrip("-").isdecimal() for line in data)
    if "," in header or not (grouped or decimal) or not any("," in line for line in data):
        return True
    if decimal and any(re.search(r",0\d", line) for line in data):
        return False
    if not (header or grouped) and all("," in line for line in data):
        return True
    number, line = next((n, line) for n, line in lines[start:] if "," in line)
    raise AmbiguityError(
        f"Line {number}: “{line[:40]}” could be one number or several.",
        Remedy(line[:40].replace(",", " and "), {"separator": "comma"}),
        Remedy("one number", {"separator": "none"}),
    )


def _glue_cells(text: str, head: list[str]) -> str:
    """Keep 2.3 ± 0.1, 5 cm and the name of a sideways row in one cell each."""
    text = _SPACE_WITHIN_CELL.sub(_GLUE, text)
    rows = [line for line in head if re.match(r" *[-+−]?\d", line)]
    after = [set(_WORD_AFTER_NUMBER.findall(f"{row}\n")) for row in rows] or [set()]
    # A word in every row is a unit, unless it has a name above it or later rows may differ.
    is_named = any(len(line.split()) == len(head[-1].split()) for line in {*head} - {*rows})
    units = set(filter(is_unit, set.intersection(*after)))
    if units and not is_named and len(head) == text.count("\n"):
        text = re.sub(rf"(?<=\d) (?=(?:{'|'.join(map(re.escape, units))})\s)", _GLUE, text)
    if len(head) <= 4 and sum(map(is_value, head[-1].split()[:50])) > len(head):
        text = _WORDS_BEFORE_NUMBERS.sub(lambda words: _GLUE.join(words[0].split()), text)
    return text


def _glue_headers(text: str) -> str:
    """Keep "Air temp" in one cell, where wider gaps or units divide the header into its columns."""
    *head, rest = text.split("\n", 100)
    widths = Counter(len(re.findall("[^ ]+", line)) for line in head if re.search(r"\d", line))
    for index, line in enumerate(head):
        cells = re.split(" {2,}", line.strip(" "))
        if len(cells) == 1:  # Each name may end with its unit.
            cells = re.split(r"(?<=[)\]]) ", cells[0])
        if widths and len(cells) == max(widths, key=widths.__getitem__) > 1:
            if any(map(is_value, cells)):
                break
            head[index] = " ".join(cell.replace(" ", _GLUE) for cell in cells)
    return re.sub(" \n", "\n", "\n".join([*head, rest]))


def _chunks(text: str) -> Iterator[io.StringIO]:
    """The text in pieces of whole lines, since StringIO takes four bytes a character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 100_000) + 1 or len(text)
        yield io.StringIO(text[start:end])
        start = end


def _batches(text: str, separator: str) -> Iterator[Batch]:
    total = text.count("\n")
    if len(text) > 50 * MOST_COLUMNS * total:
        check_shape(0, text.count(separator) // total)
    reader = csv.reader(
        chain.from_iterable(_chunks(text)), delimiter=separator, skipinitialspace=True
    )
    size = max(300, min(BATCH_ROWS, 100_000 * total // len(text)))
    while True:
        first = reader.line_num + 1
        rows: list[Row] = []
        try:
            rows.extend(islice(reader, size))
        except csv.Error:
            line = first + sum(1 + "".join(row).count("\n") for row in rows)
            message = f"Line {line} has a very long cell, or a quotation mark that is not closed."
            raise InputError(message) from None
        if not rows:
            return
        if reader.line_num - first + 1 == len(rows) and "\n" not in "".join(rows[-1]):
            yield Batch(rows, range(first, reader.line_num + 1), reader.line_num / total)
        else:
            yield Batch(rows, _join_broken_cells(rows, first, separator), reader.line_num / total)


def _join_broken_cells(rows: list[Row], line: int, separator: str) -> list[int]:
    """Put each quoted cell on one line, and return the line on which each row starts."""
    lines = []
    for row in rows:
        lines.append(line)
        for index, cell in enumerate(row):
            if "\n" in cell:
                if _swallows_rows(cell, separator):
                    raise InputError(f"Line {line} has a quotation mark that is not closed.")
                line += cell.count("\n")
                row[index] = cell.replace("\n", " ")
        line += 1
    return lines


def _swallows_rows(cell: str, separator: str) -> bool:
    inner = [line.split(separator) for line in cell.split("\n")[1:20]]
    like_rows = [cells for cells in inner if 3 * sum(map(is_value, cells)) >= len(cells)]
    return len(like_rows) > 1 or (separator != " " and any(len(cells) > 1 for cells in like_rows))
