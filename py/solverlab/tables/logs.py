"""A log that names each value, as in "12:01:03.120 -> T=21.5 H=40", into rows under a header."""

import re
from collections import Counter
from collections.abc import Iterator

from solverlab.tables.cells import is_value
from solverlab.tables.grid import BATCH_ROWS, Batch, Row
from solverlab.tables.names import is_unit

STAMP = re.compile(r"^(\d\d:\d\d:\d\d\.\d{3}) -> (.*)", re.MULTILINE)  # The Arduino monitor's.
CLOCK = "clock"

_VALUE = re.compile(
    r"[=:][ \t]*([-+−]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?|nan|inf|ovf)", re.IGNORECASE
)
_DIVIDER = re.compile(r"[,;|\t]| {2,}| - ")
_NAME = re.compile(r"[^\W\d][^=:,;\t]{0,40}")
_TIME_OF_DAY = re.compile(r"\b\d\d?:\d\d")
_LONGEST_LINE = 2_000


def log_batches(text: str, head: list[str]) -> Iterator[Batch] | None:
    """The rows of a log, if the first lines show that the text is one. The header is line 0."""
    lines = [line for line in head if re.search(r"\d", line)]
    later = [_fields(line).keys() - {CLOCK} for line in lines[len(lines) // 2 :][-30:]]
    if not any(later):
        return None
    counts = Counter(name for line in lines for name in _fields(line))
    names = [name for name, times in counts.items() if times > 1 + len(lines) // 30]
    is_log = 2 * sum(not found.isdisjoint(names) for found in later) > len(later)
    if len(set(names) - {CLOCK}) == 1 and re.search(r"\d,\d", lines[-1]):
        return None  # In "point: 1,2" the comma may divide two values.
    return _batches(text.split("\n"), names) if is_log else None


def _fields(line: str) -> dict[str, str]:
    """Each name with its value and unit, or nothing if the line holds other numbers too."""
    fields = {}
    if stamped := STAMP.match(line):
        fields[CLOCK], line = stamped.groups()
    if len(line) > _LONGEST_LINE or _TIME_OF_DAY.search(line):
        return {}
    parts = _VALUE.split(line)
    name = parts[0].strip()
    for place in range(1, len(parts), 2):
        if name in fields or not _NAME.fullmatch(name):
            return {}
        unit, following = _unit_and_name(parts[place + 1], is_last=place + 2 == len(parts))
        fields[name], name = f"{parts[place]} {unit}".strip(), following
    return fields if len(parts) > 1 and not re.search(r"\d", name) else {}


def _unit_and_name(between: str, *, is_last: bool) -> tuple[str, str]:
    """The text between two values, as the unit of one and the name of the next."""
    between = re.sub(r"\*(?=[CF]\b)", "°", between)
    unit, *rest = _DIVIDER.split(between, maxsplit=1)
    if not (rest or is_last):
        unit, _, name = between.strip().partition(" ")
        return (unit, name) if name and is_unit(unit) else ("", between.strip())
    return (unit.strip(), "".join(rest).strip(" \t|")) if is_value(f"1 {unit}") else ("", between)


def _batches(lines: list[str], names: list[str]) -> Iterator[Batch]:
    rows: list[Row] = [names]
    numbers = [0]
    record: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        fields = {name: value for name, value in _fields(line).items() if name in names}
        own = fields.keys() - {CLOCK}
        if len(own) == 1 and record and not own & record.keys():  # One value on each line.
            record = fields | record
            rows[-1] = [record.get(name, "") for name in names]
            continue
        if len(rows) >= BATCH_ROWS:
            yield Batch(rows, numbers, number / len(lines))
            rows, numbers = [], []
        record = fields if own else {}
        # As a comment, a line that is not understood is listed, and cannot pass for a value.
        unread = [f"# {line}"] if line.strip() else []
        rows.append([record.get(name, "") for name in names] if own else unread)
        numbers.append(number)
    yield Batch(rows, numbers, 1)
