"""What a reader may settle about a file, and the limits on its size."""

from collections.abc import Mapping
from dataclasses import dataclass

from solverlab.errors import InputError
from solverlab.notation import listing
from solverlab.outcomes import Remedy

MOST_ROWS = 1_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 25_000_000  # What the largest file can hold, with a digit in each.
MOST_BYTES = 50 * 2**20
MOST_UNPACKED_BYTES = 4 * MOST_BYTES

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\0"}
MARKS = {"point": ".", "comma": ","}
CHOICES: Mapping[str, Mapping[str, object]] = {
    "separator": SEPARATORS,
    "decimal": MARKS,
    "dates": {order: order for order in ("dmy", "mdy", "ymd")},
    "header": {"yes": True, "no": False},
}


@dataclass(frozen=True)
class Options:
    """Answers to what a file can leave open. None means that the file itself must settle it."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    dates: str | None = None
    header: str | None = None

    def __post_init__(self) -> None:
        for key, choices in CHOICES.items():
            if (given := getattr(self, key)) is not None:
                object.__setattr__(self, key, _word_for(given, key, choices))


def _word_for(given: object, key: str, choices: Mapping[str, object]) -> str:
    for word, meaning in choices.items():
        if given == meaning or str(given).lower() == word:
            return word
    words = listing([f'"{word}"' for word in choices], "or")
    raise InputError(f"{key} must be {words}, not “{str(given)[:40]}”.", key=key)


class AmbiguityError(InputError):
    """A file that can be read in several ways. Each of `readings` has the options for one."""

    def __init__(self, doubt: str, *readings: Remedy) -> None:
        ways = [f"{_as_arguments(way.changes)} ({way.label})" for way in readings]
        super().__init__(f"{doubt} Choose {listing(ways, 'or')}.")
        self.doubt = doubt
        self.readings = readings


def _as_arguments(changes: Mapping[str, str | None]) -> str:
    return ", ".join(f'{key}="{value}"' for key, value in changes.items())


def too_large(limit: str) -> InputError:
    """The refusal of a table that is past a limit, such as "50 MB"."""
    return InputError(f"This table is too large: the limit is {limit}. Use a part of it.")


def too_many_bytes() -> InputError:
    """The refusal of a source that is past the limit on bytes."""
    return too_large(f"{MOST_BYTES >> 20} MB")


def check_bytes(size: int) -> None:
    """Refuse a source of too many bytes."""
    if size > MOST_BYTES:
        raise too_many_bytes()


def check_shape(rows: int, columns: int = 1) -> None:
    """Refuse too many rows or columns."""
    if rows > MOST_ROWS:
        raise too_large(f"{MOST_ROWS:,} rows")
    if columns > MOST_COLUMNS:
        raise too_large(f"{MOST_COLUMNS:,} columns")
    if rows * columns > MOST_CELLS:
        raise too_large(f"{MOST_CELLS:,} cells")
