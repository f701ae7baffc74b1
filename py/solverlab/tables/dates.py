"""A column of dates or times into numbers, counted in a stated unit from a stated origin."""

import math
import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from solverlab.floats import Array
from solverlab.outcomes import Remedy
from solverlab.tables.cells import MONTH_WORD, MONTHS, is_missing, label, moment, tidy
from solverlab.tables.grid import Cells, split
from solverlab.tables.options import AmbiguityError
from solverlab.tables.table import Lines
from solverlab.work import Work

HOUR, DAY = 3_600, 86_400
_SECONDS_IN = {"days": DAY, "hours": HOUR, "seconds": 1}
_EPOCH = datetime.fromisoformat("1970-01-01")
_PLACES = {"dmy": (2, 1, 0), "mdy": (2, 0, 1), "ymd": (0, 1, 2)}  # Of the year, month and day.
_SIMPLE = re.compile(r"\d+([-/.])\d+\1\d+(?:[ T]\d+:\d+(?::\d+(\.\d+)?)?Z?)?")
_MONTH_YEAR = re.compile(r"(?<![\w-])([^\W\d_]{3,10})\.?(?:-| ?')(\d\d)(?= *$)", re.MULTILINE)
_SHEET_DAYS_TO_1970 = 25_569
_NO_DAY = (math.nan,) * 3


class Dates(NamedTuple):
    """A column of dates as numbers, with the text of the cells that are not dates."""

    values: Array
    unread: dict[int, str]
    unit: str
    origin: datetime | None


def read_dates(cells: Cells, order: str | None, lines: Lines) -> Work[Dates]:
    """The time since the earliest date. `order` settles dates such as 01/02/2024."""
    parts = []
    for block in cells.blocks:
        simple = _simple_fields(block)
        parts.append(np.array([_fields(c) for c in split(block)]) if simple is None else simple)
        yield None
    fields = np.concatenate(parts, dtype=float)
    dated = np.isfinite(fields[:, 0])
    if 2 * dated.sum() < np.isfinite(fields[:, 3]).sum():
        values, unit, origin = *_clock_times(np.where(dated, np.nan, fields[:, 3]), cells), None
    else:
        days = _days(fields, order or _settle_order(fields, cells, lines))
        values, unit, origin = _since_earliest(days, fields[:, 3])
    gaps = set(np.flatnonzero(np.isnan(values)).tolist())
    texts = ((row, label(cell)) for row, cell in enumerate(cells if gaps else ()) if row in gaps)
    return Dates(values, {row: text for row, text in texts if text}, unit, origin)


def dates_in_numbers(numbers: Array, unread: dict[int, str]) -> Dates | None:
    """Dates, if all the numbers are like 20240131 or like a spreadsheet's day count 45322."""
    known = numbers[np.isfinite(numbers)]
    if known.size and known.min() > 20_000 and known.max() < 70_000:
        days, seconds = np.floor(numbers) - _SHEET_DAYS_TO_1970, np.round(numbers % 1 * DAY, 3)
    elif known.size and known.min() > 16e6 and known.max() < 22e6:
        days = _days(
            np.column_stack([numbers // 10_000, numbers // 100 % 100, numbers % 100]), "ymd"
        )
        seconds = np.zeros_like(days)
    else:
        return None
    values, unit, origin = _since_earliest(days, seconds)
    return Dates(values, unread, unit, origin) if np.isfinite(values).sum() == known.size else None


def spell_out_years(cells: Cells, sample: list[str]) -> None:
    """Turn Jan-24 into Jan 2024, if the column shows that 24 is not the day of the month."""
    found = [_MONTH_YEAR.fullmatch(text) for text in sample if not is_missing(text)]
    pairs = [(MONTHS.get(each[1].lower(), 0), int(each[2])) for each in found if each]
    if 2 * len(pairs) <= len(found) or not all(month for month, _ in pairs):
        return
    months, numbers = np.diff(pairs, axis=0).T
    steps = months + 12 * numbers
    # In a series of months, the number moves only as the months wrap around.
    one_way = steps.any() and ((steps >= 0).all() or (steps <= 0).all())
    is_series = one_way and ((numbers == 0) | (months * numbers < 0) & (abs(numbers) == 1)).all()
    if is_series or any(not 1 <= number <= 31 for _, number in pairs):
        cells.blocks = [_MONTH_YEAR.sub(_with_century, block) for block in cells.blocks]


def _with_century(found: re.Match[str]) -> str:
    return f"{found[1]} {_full_year(np.array(int(found[2])))}"


def _simple_fields(block: str) -> Array | None:
    """The fields of a block whose cells are all spelled alike, in digits: see `_fields`."""
    first = block[: block.index("\n")]
    found = _SIMPLE.fullmatch(first)
    if not found or not moment(first) or (found[1] == "." and found[2]):
        return None
    shape = re.sub(r"\d+", _like_digits, re.escape(first))
    if not re.fullmatch(f"(?:{shape}\n)*+", block):
        return None
    spaced = block.translate(str.maketrans(f"{found[1]}:TZ", "    "))
    numbers = np.fromstring(spaced, sep=" ").reshape(block.count("\n"), -1)
    clock = numbers[:, 3:]
    if (clock[:, 1:] >= 60).any():
        return None
    return np.column_stack([numbers[:, :3], clock @ np.array([HOUR, 60, 1.0])[: clock.shape[1]]])


def _like_digits(digits: re.Match[str]) -> str:
    return "[0-9]{1,2}" if len(digits[0]) <= 2 else f"[0-9]{{{len(digits[0])}}}"


def _fields(cell: str) -> tuple[float, ...]:
    """The three numbers of a date as they are written, and the seconds since its midnight."""
    found = moment(tidy(cell))
    if not found:
        return (*_NO_DAY, math.nan)
    day = _day_fields(found["day"]) if found["day"] else _NO_DAY
    if not found["h"]:
        return (*day, 0)
    hours, part = int(found["h"]), float((found["part"] or "0").replace(",", "."))
    if found["half"]:
        hours = hours % 12 + 12 * (found["half"] == "p")
    seconds = (
        hours * HOUR + 60 * int(found["m"]) + (int(found["s"]) + part if found["s"] else 60 * part)
    )
    if zone := found["zone"]:
        seconds -= int(zone) * HOUR + 60 * int(zone[0] + (found["zone_m"] or "0"))
    return (*day, seconds)


@lru_cache(maxsize=64)
def _day_fields(text: str) -> tuple[float, ...]:
    """Year, month and day where the spelling shows which is which, or else the numbers in order."""
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if "q" in text:
        return (max(numbers), 3 * min(numbers) - 2, 1)
    if word := MONTH_WORD.search(text):
        year, *day = numbers if numbers[0] > 31 else numbers[::-1]
        return (float(_full_year(np.array(year))), MONTHS[word[1]], day[0] if day else 1)
    return (max(numbers), min(numbers), 1) if len(numbers) == 2 else tuple(numbers)


def _full_year(year: Array) -> Array:
    return np.select([year < 69, year < 100], [year + 2000, year + 1900], year)  # As strptime.


def _days(fields: Array, order: str) -> Array:
    """Days since 1970, or nan where there is no such date. A year that comes first shows itself."""
    year_first = fields[:, 0] > 99
    year, month, day = (
        np.where(year_first, fields[:, usual], fields[:, place])
        for usual, place in enumerate(_PLACES[order])
    )
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (year < 9999)
    months = np.where(valid, (_full_year(year) - 1970) * 12 + month - 1, 0).astype(np.int64)
    first, following = (
        (months + ahead).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
        for ahead in (0, 1)
    )
    return np.where(valid & (day <= following - first), first + day - 1, np.nan)


def _settle_order(fields: Array, cells: Cells, lines: Lines) -> str:
    """The one order of day, month and year that makes dates of the most cells."""
    if not (fields[:, 0] <= 99).any():
        return "ymd"
    days = {order: _days(fields, order) for order in _PLACES}
    dotted = all(re.match(r"\d+\.", text) for text in cells.sample(20))
    valid = {order: int(np.isfinite(values).sum()) for order, values in days.items()}
    best = [order for order in days if valid[order] == max(valid.values())]
    if not valid[best[0]]:
        return best[0]
    if "ymd" in best[1:] and _span(days["ymd"]) >= min(_span(days[o]) for o in best[:-1]):
        best.remove("ymd")  # It is rare, so it needs to be the more compact reading.
    if dotted and best[:2] == ["dmy", "mdy"]:
        best.remove("mdy")  # Nobody writes the month first with dots.
    mixed = np.isnan(days[best[0]]) & (np.isfinite(days["dmy"]) | np.isfinite(days["mdy"]))
    if mixed.any() and best[0] != "ymd":
        raise _mixed_orders(int(mixed.argmax()), cells, lines)
    for order in best[1:]:
        differs = np.abs(days[order] - days[best[0]]) > 0
        if differs.any():
            row = int(differs.argmax())
            raise _ambiguity(row, {o: days[o][row] for o in best}, cells, lines)
    return best[0]


def _span(days: Array) -> float:
    return float(np.nanmax(days) - np.nanmin(days))


def _ambiguity(row: int, days: dict[str, float], cells: Cells, lines: Lines) -> AmbiguityError:
    dates = {order: _EPOCH + timedelta(day) for order, day in days.items() if not math.isnan(day)}
    return AmbiguityError(
        f"Line {lines[row]}: “{_text_at(row, cells)}” could be more than one date.",
        *(Remedy(f"{day:%B} {day.day}, {day.year}", {"dates": o}) for o, day in dates.items()),
    )


def _mixed_orders(row: int, cells: Cells, lines: Lines) -> AmbiguityError:
    return AmbiguityError(
        f"Line {lines[row]}: “{_text_at(row, cells)}” has its day and month in another order"
        " than other dates in its column.",
        Remedy("day first", {"dates": "dmy"}),
        Remedy("month first", {"dates": "mdy"}),
    )


def _text_at(row: int, cells: Cells) -> str:
    return next(tidy(cell) for index, cell in enumerate(cells) if index == row)


def _since_earliest(days: Array, seconds: Array) -> tuple[Array, str, datetime | None]:
    days = np.where(seconds < 2 * DAY, days, np.nan)
    if np.isnan(days).all():
        return days, "", None
    first = int(np.nanargmin(days * DAY + seconds))
    elapsed = (days - days[first]) * DAY + (seconds - seconds[first])
    span = np.nanmax(elapsed)
    unit = "days" if span >= 3 * DAY or not np.nanmax(elapsed % DAY) else "hours"
    unit = "seconds" if 0 < span < 3 * HOUR else unit
    origin = _EPOCH + timedelta(days[first], seconds[first])
    return elapsed / _SECONDS_IN[unit], f"{unit} since {spell(origin)}", origin


def spell(when: datetime) -> str:
    """A date as 2024-01-02, with its time of day unless that is midnight."""
    return when.isoformat(" ").removesuffix(" 00:00:00")


def _clock_times(seconds: Array, cells: Cells) -> tuple[Array, str]:
    """Times with no date, counted from 0:00 and carried on past midnight."""
    known = np.isfinite(seconds)
    steps = np.diff(seconds[known], prepend=0)
    wraps = steps < -20 * HOUR
    if (wraps | (steps >= 0)).all() and not (seconds >= DAY).any():
        seconds[known] += DAY * np.cumsum(wraps)
    times = [found for found in map(moment, cells.sample()) if found]
    if any(found["s"] or found["half"] for found in times):
        return seconds, "seconds since 0:00:00"
    # 1:30 counts as 90 whether it is hours and minutes or minutes and seconds.
    is_stopwatch = any(found["part"] for found in times)
    return seconds / 60, "seconds" if is_stopwatch else "minutes of h:mm, or seconds of m:ss"
