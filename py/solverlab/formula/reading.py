"""Reading an expression, a function or an equation."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from solverlab.errors import InputError, Mend
from solverlab.formula.brackets import paired
from solverlab.formula.builder import Builder
from solverlab.formula.naming import match_case, note_names
from solverlab.formula.parser import parse
from solverlab.formula.scanner import Scanner
from solverlab.formula.slips import (
    check_instruction,
    check_leibniz,
    check_neighbors,
    check_times_ten,
    note_units,
)
from solverlab.formula.source import Note, Source, Token
from solverlab.formula.spelling import DEGREE, SPELLINGS, plain_signs
from solverlab.formula.tree import ZERO, Node, name, names
from solverlab.formula.words import Purpose, Vocabulary

MOST_CHARACTERS = 10_000
MOST_VARIABLES = 50

_NAME = r"\\?[^\W\d]\w*(?:\{\w+\})?"
_ARGUMENTS = rf"(?P<arguments>{_NAME}(?:\s*[,;]\s*{_NAME})*)"
_LISTED = rf"(?:\\left)?\(\s*{_ARGUMENTS}\s*(?:\\right)?\)\s*"
_HEAD = rf"[\s$]*(?P<head>{_NAME}|\[\w+\])\s*(?:{_LISTED})?:?=(?!=)"
_NAMED = r"\s*(?:(?P<head>\w+)\s*[=:]\s*)?"
# The ways to begin a function, each after a sign without which it need not be compiled.
_HEADS = (
    ("lambda", rf"{_NAMED}lambda\s+{_ARGUMENTS}\s*:"),
    ("def", rf"\s*def\s+(?P<head>\w+)\({_ARGUMENTS}\)\s*:\s*return\b"),
    ("@", rf"{_NAMED}@\(\s*{_ARGUMENTS}\s*\)"),
    *((arrow, rf"{_NAMED}\(?{_ARGUMENTS}\)?\s*{arrow}") for arrow in ("->", "↦", "→")),
    ("=", _HEAD),
)


class Expression(NamedTuple):
    """A formula's tree and its free names. `head` and `arguments` come from "f(x, y) = "."""

    tree: Node
    names: tuple[str, ...]
    notes: tuple[Note, ...] = ()
    head: str = "f"
    arguments: tuple[str, ...] = ()


class Equation(NamedTuple):
    """Two trees that are to be equal. If only one side was typed, `right` is 0."""

    left: Node
    right: Node
    names: tuple[str, ...]
    notes: tuple[Note, ...] = ()
    sides: int = 2


class _Head(NamedTuple):
    name: str = "f"
    arguments: tuple[str, ...] = ()
    end: int = 0


def parse_expression(text: str, *, declared: Iterable[str] = ()) -> Expression:
    """A formula with no equals sign. Known names never split, and other letters split off them."""
    (tree,), notes = _read(_checked(text), tuple(declared), 0, most_sides=1)
    return Expression(tree, names(tree), notes)


def parse_function(
    text: str, *, declared: Iterable[str] = (), purpose: Purpose | None = None
) -> Expression:
    """An expression, or the right-hand side of "f(x, y) = …" or "y = …"."""
    head = _head(_checked(text))
    (tree,), notes = _read(text, (*declared, *head.arguments), head.end, 1, purpose)
    free = names(tree)
    if head.end and not head.arguments and head.name in free:
        mend = Mend("Use the right-hand side", text[head.end :].strip())
        message = f"{head.name} is on both sides, so this is an equation and not a function."
        raise InputError(message, span=(0, head.end), mend=mend)
    if len(free) > MOST_VARIABLES:
        message = f"This function has {len(free):,} variables; the limit is {MOST_VARIABLES}."
        raise InputError(message, span=(0, len(text)))
    return Expression(tree, free, notes, head.name, head.arguments)


def parse_equation(
    text: str, *, declared: Iterable[str] = (), purpose: Purpose | None = None
) -> Equation:
    """One side or two. A leading "f(x) =" is dropped, and "y(t) =" is y if y is declared."""
    head, known = _head(_checked(text)), tuple(declared)
    is_column = head.name in known and all(argument in known for argument in head.arguments)
    is_phrase = text[: head.end].rstrip(":= ").strip() in known
    if not head.arguments or is_phrase or not (is_column or _defines(head, text, known)):
        head, is_column = _Head(), False
    sides, notes = _read(text, (*known, *head.arguments), head.end, 2 - is_column, purpose)
    sides = (name(head.name), *sides) if is_column else sides
    return Equation(sides[0], (*sides, ZERO)[1], names(*sides), notes, len(sides))


def _defines(head: _Head, text: str, known: tuple[str, ...]) -> bool:
    """Whether "h(t) =" begins a function of t, and is not h times t."""
    if head.name in {"f", "g", "y"}:
        return True
    sides, _ = _read(text, (*known, *head.arguments), head.end, most_sides=2)
    used = names(*sides)
    return head.name not in (*known, *used) and not set(head.arguments).isdisjoint(used)


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"A formula must be text, not {type(text).__name__}.")
    if len(text) > MOST_CHARACTERS:
        message = f"This formula has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}."
        raise InputError(message, span=(MOST_CHARACTERS, len(text)))
    return text


def _head(text: str) -> _Head:
    plain = plain_signs(text)
    found = next(
        filter(None, (re.match(form, plain) for sign, form in _HEADS if sign in plain)), None
    )
    if not found or (
        found["arguments"] and (found["head"] or "").lower().lstrip("\\") in SPELLINGS
    ):
        return _Head()
    arguments = re.findall(r"\w+", re.sub(r"[{}]", "", found["arguments"] or ""))
    head = re.sub(r"[\\{}]", "", found["head"] or "f")
    return _Head(head, tuple(dict.fromkeys(arguments)), found.end())


@lru_cache(maxsize=64)
def _read(
    text: str, known: tuple[str, ...], start: int, most_sides: int, purpose: Purpose | None = None
) -> tuple[tuple[Node, ...], tuple[Note, ...]]:
    source, vocabulary = Source(text), Vocabulary(known)
    check_instruction(source, vocabulary)
    check_leibniz(source, vocabulary)
    check_times_ten(source, vocabulary)
    tokens = _trimmed(paired(list(Scanner(source, vocabulary, start).tokens()), source), start)
    if not tokens:
        message = "Type a formula after the equals sign." if start else "Type a formula."
        raise InputError(message, span=(start, len(text)))
    tokens = _mark_degrees(match_case(tokens, known))
    if purpose is not None:
        found = [token.tree.name for token in tokens if token.kind == "NAME"]
        if implied := purpose.implied(text[start:], found, known):
            return _read(text, (*known, *implied), start, most_sides)
    note_units(tokens, source, vocabulary)
    note_names(tokens, known, source)
    check_neighbors(tokens, source, vocabulary)
    builder = Builder(source)
    sides = builder.sides(parse(tokens, source))
    if len(sides[::2]) > most_sides:
        left, equals, right = sides
        moved = f"{text[left.start : left.end]} - ({text[right.start : right.end]})"
        moved = text[left.start : left.end] if right.tree is ZERO else moved
        mend = source.mend("Use left side minus right side", left.start, right.end, moved)
        message = "@ makes this an equation, but a function is needed here."
        raise source.error(message, equals.start, equals.end, mend)
    _note_logs(builder.plain_logs, source)
    if builder.large_angles:
        mend = source.mend_each("Use degrees", builder.large_angles)
        source.note("angle", "Angles are read in radians.", mend)
    _note_mixed_angles(tokens, builder.angles, source)
    return tuple(side.tree for side in sides[::2]), tuple(source.notes.values())


def _trimmed(tokens: list[Token], start: int) -> list[Token]:
    """Without the = that begins a spreadsheet's formula, or the ; that ends a line of code."""
    first = bool(tokens) and not start and tokens[0].text == "="
    last = bool(tokens) and tokens[-1].kind == "COMMA"
    return tokens[first : len(tokens) - last]


def _mark_degrees(tokens: list[Token]) -> list[Token]:
    """Tell the grammar which square brackets hold the degree of a root, as in \\sqrt[3]{x}."""
    return [
        token._replace(kind="DEGREE") if (before.text, token.text) == (r"\sqrt", "[") else token
        for before, token in zip([tokens[0], *tokens], tokens, strict=False)
    ]


def _note_mixed_angles(tokens: list[Token], angles: list[Token], source: Source) -> None:
    """In sin θ = 1.33 sin 40°, the one letter is likely meant in degrees too."""
    letters = [token for token in tokens if token.kind == "NAME"]
    before_degrees = [first.kind for first, second in pairwise(tokens) if second.tree is DEGREE]
    if set(before_degrees) != {"NUMBER"} or len({token.tree for token in letters}) != 1:
        return
    raised = any(a.kind == "NAME" and b.kind == "POWER" for a, b in pairwise(tokens))
    if not raised and all(any(a.start <= token.start < a.end for a in angles) for token in letters):
        marked = {token: f"{source.text[token.start : token.end]}°" for token in letters}
        mend = source.mend_each("Use degrees", marked)
        source.note("angle", f"{letters[0].text} is read in radians.", mend)


def _note_logs(logs: list[Token], source: Source) -> None:
    if logs:
        runs_on = {log: source.text[log.end] not in " (" for log in logs}
        mend = source.mend_each("Use base 10", {log: "log10" + " " * runs_on[log] for log in logs})
        source.note("log", "log is read as the natural logarithm, ln.", mend)
