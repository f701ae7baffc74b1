"""Columns whose cells hold more than a number: 2.3 ± 0.1, the dilution 1:10, or Day 3."""

import re
from collections.abc import Callable
from decimal import Decimal

from solverlab.tables.cells import is_missing, moment, sure, tidy, uncertain
from solverlab.tables.grid import Cells, split

_RATIO = re.compile(r"1 ?[:/] ?([1-9]\d*(?:,\d{3})*)")
_RATIO_HEADER = re.compile(r"dilu|verdünn|\bratio\b|\btit(er|re)\b", re.IGNORECASE)
_PERIOD = re.compile(r"(day|week|month|year) ?(\d+)", re.IGNORECASE)


def take_uncertainties(cells: Cells, sample: list[str]) -> Cells | None:
    """From a column with cells such as 2.3 ± 0.1, take the uncertainties as a column."""
    if not any(map(uncertain, sample)):
        return None
    spreads = Cells()
    spreads.blocks = _rewritten(cells, lambda text: (uncertain(text) or ("", ""))[1])
    cells.blocks = _rewritten(cells, lambda text: (uncertain(text) or (text, ""))[0])
    return spreads


def spell_out_numbers(cells: Cells, sample: list[str], header: str) -> str:
    """Turn a column of ratios or of numbered days into numbers, and return any unit they have."""
    present = [text for text in sample if not is_missing(text)]
    periods = [found[1].lower() for found in map(_PERIOD.fullmatch, present) if found]
    if 2 * len(periods) > len(present) and len(set(periods)) == 1 and len(set(present)) > 2:
        cells.blocks = _rewritten(cells, lambda text: _PERIOD.sub(r"\2", text))
    elif _are_ratios(present, header):
        cells.blocks = _rewritten(cells, _ratio)
        return "1:10 is 0.1" if any(":" in text for text in present) else ""
    return ""


def _are_ratios(present: list[str], header: str) -> bool:
    """Whether cells such as 1:10 and 1/8 are ratios, and not times or days in January."""
    ratios = [found for found in map(_RATIO.fullmatch, present) if found]
    if 2 * len(ratios) <= len(present):
        return False
    if any(moment(text) and not text.startswith("1:") for text in present):
        return False
    return bool(_RATIO_HEADER.search(header)) or any(
        not moment(found[0]) if ":" in found[0] else int(found[1].replace(",", "")) > 31
        for found in ratios
    )


def _ratio(text: str) -> str:
    if not (found := _RATIO.fullmatch(text)):
        return text
    return sure(1 / Decimal(found[1].replace(",", "")))


def _rewritten(cells: Cells, rewrite: Callable[[str], str]) -> list[str]:
    return ["".join(f"{rewrite(tidy(cell))}\n" for cell in split(block)) for block in cells.blocks]
