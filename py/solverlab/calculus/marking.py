"""Marking a reader's own derivative."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from solverlab.calculus.checking import Comparison, compare
from solverlab.formula import Note, parse_expression
from solverlab.formula.tree import Node, names, neg
from solverlab.notation import listing, point, short


class Check(NamedTuple):
    """`correct` is None if that cannot be told. A wrong answer is wrong `at` a point."""

    correct: bool | None
    sentence: str
    at: dict[str, float]
    tree: Node

    def __bool__(self) -> bool:
        return self.correct is True


def check(answer: str, slope: Node, function: Node, variable: str) -> Check:
    """Accept any form that equals the slope wherever the function is defined."""
    # Whatever comes before an equals sign, such as "dy/dx", is a label. Spaces keep the offsets.
    start = answer.rfind("=") + 1
    letters = (*names(function), variable)
    expression = parse_expression(" " * start + answer[start:], declared=letters)
    given = expression.tree
    found = compare(slope, given, function)
    if found.same:
        return Check(True, "Correct: your answer equals the derivative.", {}, given)
    if found.same is None:
        reason = "too few points were found where both have a value that can be computed"
        return Check(None, f"This could not be checked: {reason}.", {}, given)
    sentence = f"Not the same: {_difference(found)}."
    if strangers := [word for word in names(given) if word not in letters]:
        sentence += f" The function has no {listing(strangers[:4], 'or')}."
    elif compare(slope, neg(given), function).same:
        sentence += " Only the sign is wrong."
    else:
        sentence += _misreading(expression.notes, letters, slope, function)
    return Check(False, sentence, found.at, given)


def _misreading(notes: Sequence[Note], letters: Sequence[str], slope: Node, function: Node) -> str:
    """A hint, if the answer is right in its other reading, as 1/2√x may be."""
    for note in notes:
        if note.mend:
            meant = parse_expression(note.mend.text, declared=letters).tree
            if compare(slope, meant, function).same:
                return f" {note.text} Did you mean {note.mend.text.strip()}?"
    return ""


def _difference(found: Comparison) -> str:
    digits = next(
        (n for n in range(4, 17) if short(found.expected, n) != short(found.given, n)), 17
    )
    yours = "is undefined" if math.isnan(found.given) else f"gives {short(found.given, digits)}"
    where = point(found.at, 17 if any(len(repr(x)) > 9 for x in found.at.values()) else 6, 50)
    return f"at {where}, your answer {yours}, but the derivative is {short(found.expected, digits)}"
