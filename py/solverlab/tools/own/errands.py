"""Ordering work from the sandbox, and reading its reports. A report could say anything."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from solverlab.own_code.orders import FUNCTION, METHOD, MOST_PRINTED
from solverlab.tools.page import Page
from solverlab.tools.request import Errand

LONGEST_CODE = 30_000


class CodeError(Exception):
    """Why the code under a link key gave no result, and on which line."""

    def __init__(self, key: str, message: str, line: int | None = None, printed: str = "") -> None:
        super().__init__(f"Line {line}: {message}" if line else message)
        self.key, self.line, self.printed = key, line, printed


class Report(NamedTuple):
    """The sandbox's answer to an order about the code under `key`. `data` is still unchecked."""

    key: str
    data: dict[str, Any]

    @contextmanager
    def reading(self) -> Iterator[dict[str, Any]]:
        """The data. If it is not of the shape that its reader expects, the code is at fault."""
        try:
            yield self.data
        except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError):
            raise CodeError(self.key, "The code gave a result that cannot be read.") from None

    def printed(self, length: int | None = None) -> str:
        """What the code printed, or only so much of it."""
        with self.reading() as data:
            length = int(data.get("printed_length", 0)) if length is None else length
            shown = words(data.get("printed", ""), min(length, MOST_PRINTED))
        left_out = length - MOST_PRINTED
        return f"{shown}\n… and {left_out:,} more characters." if left_out > 0 else shown

    def fault(self) -> CodeError | None:
        """The error that ended the work, if one did."""
        with self.reading() as data:
            if "fault" not in data:
                return None
            fault = data["fault"]
            key = fault["key"] if fault.get("key") in {METHOD, FUNCTION} else self.key
            line = int(fault["line"]) if fault.get("line") else None
            return CodeError(key, words(fault["message"]), line, self.printed())

    def checked(self) -> "Report":
        """The report of work that went well. Otherwise its fault is raised."""
        if fault := self.fault():
            raise fault
        return self


def words(given: object, most: int = 500) -> str:
    """Text from a report, cut to length."""
    if not isinstance(given, str):
        raise TypeError(given)
    return given[:most]


def has_run(page: Page, key: str) -> bool:
    """Whether the reader has pressed Run on the very text that this key now holds."""
    return key in page.request.ran and key in page.link


def order(page: Page, slot: str, keys: list[str], details: Mapping[str, Any]) -> Report:
    """The report on work with the code under these keys. Until it has come, this ends the request.

    Each `slot` remembers one report, so a request must not use it for two orders.
    """
    for key in keys:
        if len(page.link.params[key]) > LONGEST_CODE:
            raise CodeError(key, f"The code is longer than {LONGEST_CODE:,} characters.")
    sources = {key: page.link.params[key] for key in keys}
    presses = [page.request.ran[key] for key in keys]  # So that Run again does run it again.
    text = json.dumps({"key": keys[0], "sources": sources, "presses": presses, **details})
    known: dict[str, tuple[str, Report]] = page.memory.notes.setdefault("reports", {})
    if slot not in known or known[slot][0] != text:
        ordered, answer = page.request.report or ("", "")
        if ordered != text:
            # The page checks the sources, but cannot parse the order: it may hold infinities.
            raise Errand(json.dumps({"slot": slot, "sources": sources, "order": text}))
        known[slot] = text, _parse(keys[0], answer)
    return known[slot][1]


def _parse(key: str, text: str) -> Report:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    return Report(key, data if isinstance(data, dict) else {"fault": None})
