"""What a reader's function asks for, as the sandbox tells it."""

import math
from typing import NamedTuple

from solverlab.tools.own.errands import CodeError, order, words
from solverlab.tools.page import Page

_MOST_PARAMETERS = 50


class Signature(NamedTuple):
    """A function's name and line, and its parameters. Only a default that is a number is known."""

    name: str
    line: int
    defaults: dict[str, bool | int | float | None]
    required: list[str]


def signature_of(page: Page, key: str) -> Signature:
    """The signature of the function that the page calls in the code under this key."""
    report = order(page, f"signature of {key}", [key], {"task": "describe"}).checked()
    with report.reading() as data:
        defaults = {_name(name): _number(default) for name, default in data["parameters"]}
        required = [name for name in defaults if name in data["required"]]
        signature = Signature(_name(data["name"]), int(data["line"]), defaults, required)
    if len(defaults) > _MOST_PARAMETERS:
        raise CodeError(key, f"At most {_MOST_PARAMETERS} parameters fit here.", signature.line)
    return signature


def _name(given: object) -> str:
    name = words(given, 100)
    if not name.isidentifier():
        raise ValueError(name)
    return name


def _number(given: object) -> bool | int | float | None:
    return given if isinstance(given, int | float) and math.isfinite(given) else None
