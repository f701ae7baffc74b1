"""The start and the bounds, as `solverlab.minimize` and `solverlab.run` are given them."""

import math
from collections.abc import Mapping
from typing import Any

from solverlab.answers.minimize.terrain import Limits
from solverlab.errors import InputError
from solverlab.settings import Number, Switch

MAXIMIZE = Switch("maximize", "maximize", default=False)


def read_start(given: object) -> dict[str, float]:
    """A number for each name."""
    items = _items(given, "start", '{"x": 1}')
    return {name: Number("start", f"The start of {name}", 0).read(value) for name, value in items}


def read_limits(given: object) -> Limits:
    """A low and a high bound for each name. None or an infinity leaves a side open."""
    return {name: _pair(name, pair) for name, pair in _items(given, "bounds", '{"x": (-3, 3)}')}


def _items(given: object, key: str, example: str) -> list[tuple[str, Any]]:
    if given is None:
        return []
    if not (isinstance(given, Mapping) and all(isinstance(name, str) for name in given)):
        raise InputError(f"Give {key} by variable name, as in {key}={example}.")
    return list(given.items())


def _pair(name: str, given: Any) -> tuple[float, float]:
    if isinstance(given, str) or not hasattr(given, "__len__") or len(given) != 2:
        raise InputError(f"The bounds of {name} must be a pair, as in (-3, 3).")
    reader = Number("bounds", f"A bound of {name}", 0)
    low, high = (
        side if end is None or end == side else reader.read(end)
        for end, side in zip(given, (-math.inf, math.inf), strict=True)
    )
    return low, high
