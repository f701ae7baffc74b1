"""The one way in: a path, bytes, a file or pasted text, to a table."""

import os
import re
from pathlib import Path
from typing import IO

from solverlab.errors import InputError
from solverlab.tables.options import MOST_BYTES, Options, check_bytes
from solverlab.tables.table import Table
from solverlab.work import Work, finish

WORKBOOK, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_table(
    source: str | bytes | os.PathLike[str] | IO[str] | IO[bytes],
    *,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    header: bool | str | None = None,
) -> Table:
    """The columns of a CSV, TSV, text or xlsx file, or of pasted text.

    A string of one line is a path. The options are needed only where the file leaves a doubt, and
    then the error names the one to give.

    >>> table = read_table("Time (s);Height\\n0,1;0,77\\n0,2;0,61")
    >>> table["Time"].tolist(), table.column("Time").unit
    ([0.1, 0.2], 's')
    """
    named = {True: "yes", False: "no"}[header] if isinstance(header, bool) else header
    return finish(reading(_contents(source), Options(sheet, separator, decimal, dates, named)))


def _contents(source: str | bytes | os.PathLike[str] | IO[str] | IO[bytes]) -> str | bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str) and (re.search("[\n\r\0]", source) or not source.strip()):
        return source
    try:
        if isinstance(source, str | os.PathLike):
            path = Path(source).expanduser()
            check_bytes(path.stat().st_size)
            with path.open("rb") as file:
                return file.read(MOST_BYTES + 1)
        if hasattr(source, "read"):
            return source.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot open “{str(source)[:200]}”: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError('The file is in another encoding: open it with mode "rb".') from error
    raise InputError(f"A table is read from a path, text or a file, not a {type(source).__name__}.")


def reading(contents: str | bytes, options: Options) -> Work[Table]:
    """The table in some text, or in the bytes of a file. It never opens a path."""
    # A page that opens on a generated sample starts sooner without this.
    from solverlab.tables.assembly import read_text, read_workbook

    check_bytes(len(contents))
    if isinstance(contents, bytes):
        if contents.startswith(WORKBOOK):
            return (yield from read_workbook(contents, options))
        contents = decode(contents)
    if not contents or contents.isspace():
        raise InputError("The table is empty.")
    return (yield from read_text(contents, options))


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows' Western encoding."""
    from charset_normalizer import from_bytes

    if data.startswith(_OLD_WORKBOOK):
        raise InputError("This is an old xls workbook, or has a password. Save it as xlsx or CSV.")
    # Numbers have no language to judge by, so judge next to nothing: the first that decodes wins.
    best = from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=10).best()
    if best is None:
        raise InputError("This file is not text or an xlsx workbook. Save it as CSV in UTF-8.")
    return str(best)
