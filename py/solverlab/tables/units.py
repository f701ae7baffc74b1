"""The units written beside a column's numbers, and how they scale to the column's own."""

import re
from collections import Counter
from typing import NamedTuple

from solverlab.tables.cells import quantity
from solverlab.tables.names import METRIC, is_unit

_SMALL = {"m": -3, "u": -6, "µ": -6, "μ": -6, "n": -9, "p": -12}
_LARGE = {"k": 3, "K": 3, "M": 6, "G": 9}
_COUNTS = _LARGE | {
    "R": 0,
    "B": 9,
    "bn": 9,
    "thousand": 3,
    "million": 6,
    "billion": 9,
    "trillion": 12,
}
_MONEY = ("$", "€", "£", "¥")
_PREFIXED = re.compile(rf"([kMGcmµμunp]??)({METRIC})")
# Mg and ML are far more often slips for mg and mL.
_COME_IN_MILLIONS = {"Hz", "Ω", "ohm", "ohms", "Pa", "W", "J", "eV", "Wh", "B"}


class Units(NamedTuple):
    """A column's unit, and the power of ten for each unit that its cells may be written in."""

    name: str
    powers: dict[str, int]
    matches: int  # How many cells of the sample are numbers in these units.


def find_units(sample: list[str], declared: str = "") -> Units:
    """The units of some cells, under a header that has `declared` one or not."""
    written = Counter(found.unit for found in map(quantity, sample) if found)
    usual = max(written, key=lambda unit: (written[unit], not unit), default="")
    name = usual or declared
    powers = _multiples(name)
    if declared in powers and len(written) > 1:
        name, powers = declared, _multiples(declared)
    # Among cells in mm under a header in m, a bare number could be in either.
    if name in {"°", *_MONEY} or (name == declared and (not usual or declared in written)):
        powers[""] = 0
    if not declared or is_unit(declared):
        name, powers = _bare_prefixes(set(written), declared) or (name, powers)
    return Units(name, powers, sum(written[unit] for unit in powers))


def spread_scale(unit: str, measured: str) -> tuple[float, bool]:
    """What brings an uncertainty to its measurement's unit, and whether it is then a share."""
    if unit == "%" != measured:
        return 0.01, True
    return 10.0 ** _multiples(measured).get(unit, 0), False


def _multiples(unit: str) -> dict[str, int]:
    """The unit, and the same with each other metric prefix."""
    if not (found := _PREFIXED.fullmatch(unit)):
        return {unit: 0}
    own, base = found.groups()
    prefixes = {"": 0, "k": 3, "c": -2} | _SMALL | (_LARGE if base in _COME_IN_MILLIONS else {})
    if own not in prefixes:
        return {unit: 0}
    return {prefix + base: power - prefixes[own] for prefix, power in prefixes.items()}


def _bare_prefixes(written: set[str], declared: str) -> tuple[str, dict[str, int]] | None:
    """Units for 4.7k, 100n or $2M. Alone, K, M and m are kelvins, molars and meters."""
    money = max((unit[0] for unit in written if unit.startswith(_MONEY)), default="")
    suffixes = {unit.removeprefix(money) for unit in written} - {""}
    family = next((each for each in (_COUNTS, _SMALL) if suffixes <= each.keys()), None)
    if family is None or not ("k" in suffixes or len(suffixes - {"G", "R"}) > 1):
        return None
    if family is _COUNTS and declared in family:  # The header's M may be millions.
        return None
    # Under a header in kΩ, 4.7k is 4.7.
    found = _PREFIXED.fullmatch(declared)
    shift = _multiples(declared).get(found[2], 0) if found else 0
    powers = {
        sign + prefix: power + shift for prefix, power in family.items() for sign in ("", money)
    }
    return declared or money, _multiples(declared) | powers | {"": 0, money: 0}
