"""Columns of text into columns of numbers, dates or labels."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from solverlab.tables.cells import is_missing, label, moment, tidy
from solverlab.tables.dates import dates_in_numbers, read_dates, spell_out_years
from solverlab.tables.grid import Cells, split
from solverlab.tables.names import is_unit, short_names, split_unit
from solverlab.tables.numbers import proven_marks, read_numbers, settle_mark, usual_unit
from solverlab.tables.options import MARKS, Options
from solverlab.tables.table import Column, Kind, Lines
from solverlab.work import Work

_DATE_HEADER = re.compile(r"date([ _]?time)?|datum|fecha", re.IGNORECASE)
_PLUS_MINUS = re.compile(r"([-+]?[\d.,]+(?:[eE][-+]?\d+)?) ?(?:±|\+/-) ?([\d.,]+(?:[eE][-+]?\d+)?)")
_MOST_CLASSES = 50
_CLASS_NAMES = {"-", "none", "None", "Na", "Nd", "ND"}  # Gaps only among numbers.


def read_columns(
    texts: list[Cells], headers: list[str], lines: Lines, separator: str | None, options: Options
) -> Work[list[Column]]:
    """The columns that have a header or any content, each with its name, kind and unit."""
    headed = list(zip(texts, headers, strict=True))
    for cells, header in headed[:]:
        spell_out_years(cells)
        if spreads := _take_uncertainties(cells):
            headed.append((spreads, f"Δ{header}"))
    found = [(cells, header, cells.sample()) for cells, header in headed]
    found = [(cells, header, sample) for cells, header, sample in found if header or sample]
    kinds = [_kind(sample) for *_, sample in found]
    proofs = [
        proven_marks(cells) if kind is Kind.NUMBER else set()
        for (cells, *_), kind in zip(found, kinds, strict=True)
    ]
    proven = set().union(*proofs)
    columns = []
    for (cells, header, sample), kind, proof in zip(found, kinds, proofs, strict=True):
        title, unit = split_unit(header)
        column = Column("", np.empty(0), kind, header, unit, title)
        if kind is Kind.NUMBER:
            mark = MARKS.get(options.decimal or "")
            mark = mark or settle_mark(cells, proof, proven, separator, lines)
            beside = usual_unit(sample)[0]
            units = {"", unit} if beside in {"", unit} else {beside}
            values, unread = yield from read_numbers(cells, mark, units)
            column = replace(column, values=values, unread=unread, unit=beside or unit)
            if _DATE_HEADER.fullmatch(header) and (dates := dates_in_numbers(values, unread)):
                column = replace(column, kind=Kind.DATE, **dates._asdict())
        elif kind is Kind.DATE:
            dates = yield from read_dates(cells, options.dates, lines)
            column = replace(column, **dates._asdict())
        else:
            column = replace(column, values=(yield from _read_labels(cells)))
        columns.append(column)
        cells.blocks.clear()
    names = short_names([column.label for column in columns], [k is Kind.TEXT for k in kinds])
    return [replace(column, name=name) for column, name in zip(columns, names, strict=True)]


def _take_uncertainties(cells: Cells) -> Cells | None:
    """From a column of cells such as 2.3 ± 0.1, take the second numbers as a column."""
    if not any("±" in block or "+/-" in block for block in cells.blocks):
        return None
    sample = cells.sample()
    if 2 * sum(bool(_PLUS_MINUS.fullmatch(text)) for text in sample) <= len(sample):
        return None
    spreads = Cells()
    for place, block in enumerate(cells.blocks):
        pairs = [(_PLUS_MINUS.fullmatch(tidy(cell)), cell) for cell in split(block)]
        cells.blocks[place] = "".join(f"{both[1] if both else cell}\n" for both, cell in pairs)
        spreads.blocks.append("".join(f"{both[2] if both else ''}\n" for both, _ in pairs))
    return spreads


def _kind(sample: list[str]) -> Kind:
    present = [text for text in sample if not is_missing(text)]
    dates = sum(bool(moment(text)) for text in present)
    unit, numbers = usual_unit(present)
    if unit and numbers < len(present) and (len(set(present)) <= 2 or not is_unit(unit)):
        numbers = 0  # Labels such as 1st and 2nd.
    if dates > 1 and all(map(_is_season, present)):
        dates = 0
    if 2 * max(dates, numbers) < len(present):
        return Kind.TEXT
    return Kind.DATE if dates > numbers else Kind.NUMBER


def _is_season(text: str) -> bool:
    """Whether the text is two years, as 2010-11 is unless other months stand beside it."""
    found = re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text)
    return found is not None and int(found[1]) + 1 == int(found[2])


def _read_labels(cells: Cells) -> Work[np.ndarray]:
    """Tidy labels. Among a few classes, "red", "Red" and "red." are all the usual spelling."""
    counts: Counter[str] = Counter()
    for block in cells.blocks:
        counts.update(split(block))
        yield None
    spelling = {cell: label(cell) for cell in counts}
    if len(counts) <= _MOST_CLASSES:
        usual: dict[str, str] = {}
        for cell, _ in counts.most_common():
            text = spelling[cell]
            key = text.casefold().removesuffix(".") if len(text) > 2 else text  # Aa is not AA.
            is_gap = is_missing(text) and text not in _CLASS_NAMES
            spelling[cell] = "" if is_gap else usual.setdefault(key, text)
    return np.array(list(map(spelling.__getitem__, cells)), dtype=object)
