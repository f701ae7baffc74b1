"""A column's text into numbers, with its decimal mark settled first."""

import math
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from decimal import Decimal

import numpy as np

from solverlab.floats import Array
from solverlab.outcomes import Remedy
from solverlab.tables.cells import SURE_POINT, label, other_mark, quantity, tidy
from solverlab.tables.grid import Cells, split
from solverlab.tables.options import AmbiguityError
from solverlab.tables.table import Lines
from solverlab.work import Work

_LEAD = r"^[^\d\n.,]{0,5}+"
_EITHER = r"[1-9]\d{0,2}+[%s]\d{3}(?![\d.,]|[eEdD][-+\d])"
_IN_DOUBT = {mark: re.compile(_LEAD + _EITHER % mark, re.MULTILINE) for mark in ".,"}
_HAS_DECIMALS = {
    mark: re.compile(
        rf"{_LEAD}(?!{_EITHER % mark})(?:\d++(?:[^\d\n{mark}]\d{{3}})*+)?[{mark}]\d++(?![.,])",
        re.MULTILINE,
    )
    for mark in ".,"
}
_HAS_GROUPS = {mark: re.compile(rf"[{mark}]\d{{2,3}}[{mark}]\d{{3}}(?!\d)") for mark in ".,"}
_ENDS_IN_LETTER = re.compile(r"\n(?<=[^\W\d]\n)")
_DOLLARS = re.compile(r"^[-( ]*[$£] ?[\d,]*,\d{3}", re.MULTILINE)
_ALL_GROUPED = {
    mark: re.compile(
        rf"(?:-?(?:[1-9]\d{{0,2}}+(?:[{other_mark(mark)}]\d{{3}})++|\d++)(?:[{mark}]\d++)?+\n)*+"
    )
    for mark in ".,"
}


def proven_marks(cells: Cells) -> set[str]:
    """The decimal marks that some cell proves: 0,5 and 1.234.567 both prove the comma."""

    def occurs(patterns: dict[str, re.Pattern[str]], mark: str) -> bool:
        return any(mark in block and patterns[mark].search(block) for block in cells.blocks)

    marks = {mark for mark in ".," if occurs(_HAS_DECIMALS, mark)}
    if not marks and any("," in block and _DOLLARS.search(block) for block in cells.blocks[:1]):
        return {"."}
    return marks or {other_mark(mark) for mark in ".," if occurs(_HAS_GROUPS, mark)}


def settle_mark(
    cells: Cells, own: set[str], others: Collection[str], separator: str | None, lines: Lines
) -> str:
    """The column's decimal mark, from its `own` proof or else that of the table's other columns."""
    proven = own or set(others)
    if len(proven) == 1:
        (mark,) = proven
        if own:
            _check_for_slip(cells, mark, lines)
        return mark
    doubt = cells.find(_IN_DOUBT[","])
    # Three decimals are common, so 1.234 is in doubt only where something hints at thousands.
    if not doubt and (proven or separator == ";" or (separator != "," and _looks_grouped(cells))):
        doubt = cells.find(_IN_DOUBT["."])
    if doubt:
        raise _ambiguity(*doubt, lines)
    return "."


def _looks_grouped(cells: Cells) -> bool:
    """Whether numbers such as 1.200 have whole numbers among them, as thousands would."""
    sample = [text.lstrip("-") for text in cells.sample()]
    whole = [text for text in sample if text.isdecimal()]
    padded = any("." in text and text.endswith("0") for text in sample)
    return any(padded or len(text) == 3 for text in whole)


def _check_for_slip(cells: Cells, mark: str, lines: Lines) -> None:
    """Ask about 1,234 among numbers such as 1.25, where it may be a slip and no thousand."""
    group = other_mark(mark)
    if not any(group in block for block in cells.blocks):
        return
    if doubt := cells.find(_IN_DOUBT[group]):
        rest = (quantity(text, mark) for text in cells.sample() if not _IN_DOUBT[group].match(text))
        largest = max((abs(found.value) for found in rest if found), default=math.inf)
        grouped = quantity(doubt[1], mark)
        if grouped and abs(grouped.value) > 30 * largest:
            raise _ambiguity(*doubt, lines)


def _ambiguity(row: int, text: str, lines: Lines) -> AmbiguityError:
    digits = re.sub(r"[^\d.,]", "", text)[:7]
    whole, fraction = re.sub("[.,]", "", digits), digits.replace(",", ".")
    by_point, by_comma = (whole, fraction) if "," in digits else (fraction, whole)
    return AmbiguityError(
        f"Line {lines[row]}: “{text[:40]}” could mean {whole} or {fraction}.",
        Remedy(by_point, {"decimal": "point"}),
        Remedy(by_comma, {"decimal": "comma"}),
    )


def read_numbers(
    cells: Cells, mark: str, units: Mapping[str, int]
) -> Work[tuple[Array, dict[int, str]]]:
    """The values, and the text of each cell that is not a number in one of these units.

    `units` has the power of ten by which each one scales its numbers.
    """
    parts = []
    unread: dict[int, str] = {}
    start = 0
    for block in cells.blocks:
        values = _read_block(block, mark, units)
        if gaps := np.flatnonzero(~np.isfinite(values)).tolist():
            texts = split(block)
            values[gaps] = math.nan
            unread |= {start + row: text for row in gaps if (text := label(texts[row]))}
        parts.append(values)
        start += len(values)
        yield None
    return np.concatenate(parts), unread


def _read_block(block: str, mark: str, units: Mapping[str, int]) -> Array:
    for unit in [unit for unit, power in units.items() if unit and not power]:
        for written in (f" {unit}\n", f"{unit}\n"):
            if block.count(written) == block.count("\n"):
                bare = block.replace(written, "\n")
                if not _ENDS_IN_LETTER.search(bare):  # As kHz does, less its Hz.
                    block, units = bare, {"": 0}
    group = other_mark(mark)
    if group in block and _ALL_GROUPED[mark].fullmatch(block):
        block = block.replace(group, "")
    if "" not in units or group in block or "_" in block:  # float() would read 1_2 as 12.
        return np.array([_read_cell(cell, mark, units) for cell in split(block)])
    plain = split(block.replace(mark, ".").replace(SURE_POINT, "."))
    values: list[float] = []
    remaining, written_as = map(float, plain), None
    while True:
        with suppress(ValueError):
            values.extend(remaining)
            return np.array(values)
        written_as = written_as or split(block)
        values.append(_read_cell(written_as[len(values)], mark, units))


def _read_cell(cell: str, mark: str, units: Mapping[str, int]) -> float:
    found = quantity(tidy(cell), mark)
    if not found or not (found.unit in units or found == (0, "")):
        return math.nan
    power = units.get(found.unit)
    return float(Decimal(repr(found.value)).scaleb(power)) if power else found.value
