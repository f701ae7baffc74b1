"""Columns of text into columns of numbers, dates or labels."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from solverlab.tables.cells import is_missing, label, moment
from solverlab.tables.dates import dates_in_numbers, read_dates, spell_out_years
from solverlab.tables.grid import Cells, split
from solverlab.tables.names import is_unit, short_names, split_unit, without_run
from solverlab.tables.notations import spell_out_numbers, take_uncertainties
from solverlab.tables.numbers import proven_marks, read_numbers, settle_mark
from solverlab.tables.options import MARKS, Options
from solverlab.tables.table import Column, Kind, Lines
from solverlab.tables.units import find_units, spread_scale
from solverlab.work import Work

_DATE_HEADER = re.compile(r"date([ _]?time)?|datum|fecha", re.IGNORECASE)
_MOST_CLASSES = 50
_CLASS_NAMES = {"-", "none", "None", "Na", "Nd", "ND"}  # Gaps only among numbers.


def read_columns(
    texts: list[Cells], headers: list[str], lines: Lines, separator: str | None, options: Options
) -> Work[list[Column]]:
    """The columns that have a header or any content, each with its name, kind and unit."""
    headed, spreads, implied, measured = [], [], {}, {}
    for cells, header in zip(texts, headers, strict=True):
        sample = cells.sample()
        spell_out_years(cells, sample)
        if taken := take_uncertainties(cells, sample):
            spreads.append((taken, f"Δ{header}"))
            measured[taken] = cells
        headed.append((cells, header))
        implied[cells] = spell_out_numbers(cells, sample, header)
    found = [(cells, header, cells.sample()) for cells, header in headed + spreads]
    found = [(cells, header, sample) for cells, header, sample in found if header or sample]
    kinds = [_kind(sample) for *_, sample in found]
    proofs = [
        proven_marks(cells) if kind is Kind.NUMBER else set()
        for (cells, *_), kind in zip(found, kinds, strict=True)
    ]
    proven = set().union(*proofs)
    columns: dict[Cells, Column] = {}
    for (cells, header, sample), kind, proof in zip(found, kinds, proofs, strict=True):
        title, unit = split_unit(header)
        unit = unit or implied.get(cells, "")
        column = Column("", np.empty(0), kind, header, unit, title)
        if kind is Kind.NUMBER:
            mark = MARKS.get(options.decimal or "")
            mark = mark or settle_mark(cells, proof, proven, separator, lines)
            units = find_units(sample, unit)
            values, unread = yield from read_numbers(cells, mark, units.powers)
            column = replace(column, values=values, unread=unread, unit=units.name)
            if _DATE_HEADER.fullmatch(header) and (dates := dates_in_numbers(values, unread)):
                column = replace(column, kind=Kind.DATE, **dates._asdict())
        elif kind is Kind.DATE:
            dates = yield from read_dates(cells, options.dates, lines)
            column = replace(column, **dates._asdict())
        else:
            column = replace(column, values=(yield from _read_labels(cells)))
        if kind is Kind.NUMBER and cells in measured:
            column = _in_unit_of(columns[measured[cells]], column)
        columns[cells] = column
        cells.blocks.clear()
    labels = without_run([column.label for column in columns.values()])
    names = short_names(labels, [kind is Kind.TEXT for kind in kinds])
    named = zip(columns.values(), names, labels, strict=True)
    return [replace(column, name=name, label=title) for column, name, title in named]


def _in_unit_of(measured: Column, spread: Column) -> Column:
    """Uncertainties that were written in percent or with another prefix, in the values' unit."""
    factor, is_share = spread_scale(spread.unit, measured.unit)
    if factor == 1 or measured.kind is not Kind.NUMBER:
        return spread
    values = factor * spread.values * (np.abs(measured.values) if is_share else 1)
    return replace(spread, values=values, unit=measured.unit)


def _kind(sample: list[str]) -> Kind:
    present = [text for text in sample if not is_missing(text)]
    dates = sum(bool(moment(text)) for text in present)
    unit, _, numbers = find_units(present)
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
