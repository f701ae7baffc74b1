"""What a reader knows beforehand: starts, bounds, fixed values and uncertainties."""

import math
import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from solverlab.errors import InputError
from solverlab.floats import Mask
from solverlab.formula import parse_expression
from solverlab.notation import listing, read_number
from solverlab.settings import Number, Switch, Text
from solverlab.tables.table import Column, Kind, Skip, Table
from solverlab.tools.data import Data
from solverlab.tools.data.roles import is_uncertainty
from solverlab.tools.link import Link
from solverlab.tools.region import Region

START = Text("start", "Starts", "", "a = 2, b = 0.5")
BOUNDS = Text("bounds", "Bounds", "", "a > 0, 1 < b < 5")
FIXED = Text("fixed", "Fixed values", "", "c = 0")
SPREAD = Text("uncertainty", "Uncertainty of y", "", "0.1, or 5%")
RELATIVE = Switch("relative", "Use the uncertainties only as weights", False)
LEVEL = Number("level", "Confidence, %", 95, limits=(1, 99.9999))

CONSTRAINT_KEYS = (START.key, BOUNDS.key, FIXED.key)

_BETWEEN_ITEMS = re.compile(r";|,(?!\d)|\band\b")  # A comma before a digit is a decimal mark.
_COMPARISON = re.compile(r"([<>≤≥])=?")
_NAME = re.compile(r"[^\W\d]\w*")


def mentioned_names(link: Link) -> tuple[str, ...]:
    """The names that are given values, which the model's parser must therefore keep whole."""
    typed = " ".join(link.params.get(key, "") for key in (START.key, FIXED.key))
    return tuple(re.findall(rf"({_NAME.pattern})\s*=", typed))


def ask_constraints(region: Region, parameters: Collection[str]) -> dict[str, Any]:
    """The options `start`, `bounds` and `fixed` of a fit."""
    group = region.group("Starts, bounds and fixed values", folded=True)
    readers: dict[Text, Callable[[str], dict[str, Any]]] = {
        START: read_values,
        BOUNDS: read_bounds,
        FIXED: read_values,
    }
    options = {}
    for setting, reader in readers.items():
        given = {_spelled(p, parameters): v for p, v in group.parse(setting, reader).items()}
        options[setting.key] = {p: value for p, value in given.items() if p in parameters}
        if strangers := [p for p in given if p not in parameters]:
            group.say(f"The model has no {listing(strangers, 'or')}.", tone="warning")
    return options


def _spelled(typed: str, parameters: Collection[str]) -> str:
    """A name as the model has it, which may be θ for theta or x_0 for x0."""
    if typed in parameters:
        return typed
    try:
        tree = parse_expression(typed, declared=parameters).tree
    except InputError:
        return typed
    return tree.name or typed


class Uncertainty(NamedTuple):
    """The uncertainty of y, if one is given, and the Python that gives it from a `table`."""

    sigma: Any = None
    source: str = ""


def ask_uncertainty(region: Region, data: Data, measured: str) -> tuple[Uncertainty, bool, float]:
    """The uncertainty of a column, whether it is absolute, and the confidence level."""
    group = region.group("Uncertainty and confidence", folded=True)
    if column := data.columns.get("sigma"):
        given = _from_column(data.table, column, data.table.column(measured))
    else:
        given = group.parse(SPREAD, lambda text: _read_spread(text, data.table.column(measured)))
    relative = given.sigma is not None and group.ask(RELATIVE)
    return given, not relative, group.ask(LEVEL) / 100


def _from_column(table: Table, spread: Column, measured: Column) -> Uncertainty:
    """A column of uncertainties, which may be in percent, or in mm beside values in cm."""
    from solverlab.tables.units import spread_scale

    factor, is_share = spread_scale(spread.unit, measured.unit)
    source = repr(spread.name) if factor == 1 else f"{factor!r} * table[{spread.name!r}]"
    source += f" * abs(table[{measured.name!r}])" * is_share
    return Uncertainty(table.uncertainties(spread.name, measured.name), source)


def mention_uncertainties(region: Region, data: Data, measured: str) -> None:
    """Point out a column that is named as the uncertainty of the measured one, such as Δy."""
    numeric = (column.name for column in data.table.columns if column.kind is Kind.NUMBER)
    if name := next((name for name in numeric if is_uncertainty(name, measured)), None):
        region.say(f"To weight the fit by {name}, choose it as “{SPREAD.label}”.", tone="note")


def _read_spread(text: str, measured: Column) -> Uncertainty:
    if not (typed := text.strip().removeprefix("±").removeprefix("+/-")):
        return Uncertainty()
    if (spread := read_number(typed.removesuffix("%"))) <= 0:
        raise InputError("An uncertainty must be above 0.")
    if not typed.endswith("%"):
        return Uncertainty(spread, repr(spread))
    if measured.unit == "%":
        raise InputError(f"{measured.name} is in % itself, so type its uncertainty without the %.")
    share = spread / 100
    return Uncertainty(share * abs(measured.values), f"{share!r} * abs(table[{measured.name!r}])")


def check_uncertainties(sigma: Any, data: Data, used: Mask) -> None:
    """Refuse an uncertainty that cannot weight its row, naming the line that the table shows."""
    if np.ndim(sigma) and len(lines := data.table.lines[used & (sigma <= 0)]):
        where = Skip("0 or less", lines.tolist())
        raise InputError(
            f"Uncertainties must be above 0. Change or leave out {where}.",
            key="sigma" if "sigma" in data.columns else SPREAD.key,
        )


def items(text: str) -> list[str]:
    """The parts of a list that was typed."""
    return [item.strip() for item in _BETWEEN_ITEMS.split(text) if item.strip()]


def read_values(text: str) -> dict[str, float]:
    """Numbers by name, from "a = 2, b = 0.5"."""
    values = {}
    for item in items(text):
        name, equals, number = (part.strip() for part in item.partition("="))
        if not (equals and _NAME.fullmatch(name)):
            raise InputError(f"“{item[:40]}” needs a name and a value, as in a = 2.")
        values[name] = read_number(number)
    return values


def read_bounds(text: str) -> dict[str, tuple[float, float]]:
    """Limits by name, from "a > 0, 1 < b < 5"."""
    bounds: dict[str, tuple[float, float]] = {}
    for item in items(text):
        parts = [part.strip() for part in _COMPARISON.split(item)]
        rising = {sign in "<≤" for sign in parts[1::2]}
        terms = parts[::2] if True in rising else parts[::-2]
        named = [k for k, term in enumerate(terms) if _NAME.fullmatch(term) and term != "pi"]
        if len(rising) != 1 or len(named) != 1 or not len(terms) - 2 <= named[0] <= 1:
            raise InputError(f"“{item[:40]}” is not a bound. Type a > 0, or 1 < b < 5.")
        (place,) = named
        low, high = bounds.get(terms[place], (-math.inf, math.inf))
        low = read_number(terms[0]) if place else low
        bounds[terms[place]] = low, read_number(terms[-1]) if terms[place + 1 :] else high
    return bounds
