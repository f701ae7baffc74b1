"""Checking an exercise: conditions on what a run found, and on the settings that led to it."""

import json
import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from solverlab.errors import InputError
from solverlab.formula import evaluate
from solverlab.notation import read_number, short
from solverlab.outcomes import Outcome

Known = Mapping[str, float | str]

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
    "=": math.isclose,
    "≠": lambda one, other: not math.isclose(one, other),
}
_SPELLINGS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "="}
_LONGEST_NUMBER = 40


class Condition(NamedTuple):
    """Formulas with comparisons between them, such as `steps ≤ 10` or `1 < x < 2`."""

    sides: Sequence[str]
    signs: Sequence[str]

    @classmethod
    def read(cls, text: str) -> "Condition":
        """An outcome alone, such as `converged`, stands for `outcome = converged`."""
        if text.strip() in set(Outcome):
            return cls(["outcome", text.strip()], ["="])
        if " and " in text:
            raise InputError("Give each condition a line of its own, in place of “and”.")
        for typed, sign in _SPELLINGS.items():
            text = text.replace(typed, sign)
        parts = [part.strip() for part in re.split(f"([{''.join(_COMPARISONS)}])", text)]
        if len(parts) < 3 or not all(parts):
            raise InputError(
                f"“{text}” compares nothing. Write a comparison such as steps <= 10,"
                f" or one of the outcomes: {', '.join(Outcome)}."
            )
        return cls(parts[::2], parts[1::2])

    def test(self, known: Known) -> tuple[bool, str]:
        """Whether it holds, and the present value of what it is about."""
        word = known.get(self.sides[0])
        if isinstance(word, str) and list(self.signs) in (["="], ["≠"]):
            return (word == self.sides[1]) == (self.signs[0] == "="), word.replace("-", " ")
        values = [value_of(side, known) for side in self.sides]
        pairs = zip(self.signs, pairwise(values), strict=True)
        holds = all(_COMPARISONS[sign](*pair) for sign, pair in pairs)
        return holds and not any(map(math.isnan, values)), short(values[len(values) > 2], 5)


def knowledge(facts: Known, params: Mapping[str, str]) -> Known:
    """What a condition may name: a view's facts, and the keys of its link."""
    known: dict[str, float | str] = dict(params)
    for key, text in params.items():
        if len(text) <= _LONGEST_NUMBER:
            with suppress(InputError):
                known[key] = read_number(text)
    return known | dict(facts)


def value_of(formula: str, known: Known) -> float:
    """A formula's value, given the known numbers."""
    numbers = {name: float(value) for name, value in known.items() if not isinstance(value, str)}
    return numbers[formula] if formula in numbers else float(evaluate(formula, **numbers))


def write_goal(conditions: Sequence[str], kept: Mapping[str, str | None]) -> str:
    """The goal that `assess` reads. `kept` holds the keys that the reader must leave alone."""
    return json.dumps({"conditions": conditions, "kept": kept})


def assess(goal: str, facts: Known, params: Mapping[str, str]) -> dict[str, Any]:
    """How an exercise stands. `restore` holds the changes that put back what had to be kept."""
    wanted, known = json.loads(goal), knowledge(facts, params)
    conditions = [_standing(text, known) for text in wanted["conditions"]]
    restore = {key: text for key, text in wanted["kept"].items() if params.get(key) != text}
    met = not restore and all(condition["met"] for condition in conditions)
    return {"met": met, "conditions": conditions, "restore": restore}


def _standing(text: str, known: Known) -> dict[str, Any]:
    try:
        condition = Condition.read(text)
        met, now = condition.test(known)
    except InputError:  # With the reader's input, the view has no such fact.
        return {"met": False, "now": ""}
    subject = known.get(condition.sides[0])
    says_nothing_new = isinstance(subject, bool) or (met and isinstance(subject, str))
    return {"met": bool(met), "now": "" if says_nothing_new else now}
