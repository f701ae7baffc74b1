"""A typed model's two sides, with its names sorted into columns and parameters."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from solverlab.answers.fit.angles import in_degrees
from solverlab.answers.fit.models import MODELS
from solverlab.answers.fit.structure import RESULT, isolate, loses_sign
from solverlab.answers.fit.symbols import products, spaced_out, symbol_for
from solverlab.errors import InputError
from solverlab.formula import Note, parse_equation
from solverlab.formula.tree import E, Node, name, names, substitute, walk
from solverlab.formula.words import Purpose
from solverlab.notation import listing

MOST_PARAMETERS = 30
_MOST_DEPTH = 100


class Statement(NamedTuple):
    """A model's two sides, with its names sorted into columns and parameters."""

    left: Node
    right: Node
    columns: tuple[str, ...]  # On the right.
    parameters: tuple[str, ...]
    notes: tuple[Note, ...]  # On how it was read.


class _Sides(NamedTuple):
    left: Node
    right: Node
    notes: tuple[Note, ...]


def read_model(
    model: str,
    columns: Iterable[str],
    mentioned: Collection[str] = (),
    roles: Mapping[str, str] | None = None,
    degrees: Collection[str] = (),
) -> Statement:
    """The model's sides and names. It is a formula, or the name of a built-in model.

    Parameters that are `mentioned` elsewhere are kept whole, so that xc is not read as x times c.
    `roles` has the columns that x and y stand for: by default, a table's only two. The columns in
    `degrees` are angles.
    """
    columns = [column for column in columns if isinstance(column, str)]
    if not columns:
        raise InputError("The table has no named columns.")
    if roles is None and len(columns) == 2 and not {"x", "y", "X", "Y"} & set(columns):
        roles = dict(zip("xy", columns, strict=True))
    roles, mentioned = roles or {}, tuple(p for p in mentioned if isinstance(p, str))
    aliases = {role: column for role, column in roles.items() if role not in columns}
    if built_in := MODELS.get(model.strip().lower()):
        x, y = _default_pair([*columns, *aliases])
        model = built_in.formula(x, y, taken=[*columns, *aliases])
    # The reader calls a column Abs_value, since abs is a function.
    headers = {c.removesuffix("_value"): c for c in columns if c.endswith("_value")}
    typed = _parse(model, [*columns, *aliases], mentioned, headers)
    if {"x", "y"} <= {*names(typed.left), *names(typed.right)} and {"x", "y"} & {*aliases.values()}:
        aliases = dict(roles)  # In y = k x + b, on columns t and x.
    symbols = _symbols(typed, columns, aliases, mentioned)
    known = [*columns, *aliases, *symbols]
    if not {*names(typed.right)} & {*known}:
        words = products(word for word in names(typed.right) if word not in mentioned)
        model = spaced_out(model, words, {*known} - {*names(typed.left)})
        typed = _parse(model, known, mentioned, headers)
    real = {alias: name(column) for alias, column in (aliases | symbols).items()}
    left, right = _arranged(substitute(typed.left, real), substitute(typed.right, real), columns)
    notes = [*typed.notes, *(Note(f"{s} is read as the column {c}.") for s, c in symbols.items())]
    if (converted := in_degrees(left, right, degrees)) != (left, right):
        left, right = converted
        notes.append(Note("The angles are in degrees."))
    statement = Statement(
        left,
        right,
        tuple(n for n in names(right) if n in columns),
        tuple(n for n in names(right) if n not in columns),
        tuple(notes),
    )
    _check(statement, columns, aliases)
    return statement


def _parse(
    model: str, columns: list[str], mentioned: tuple[str, ...], headers: Mapping[str, str]
) -> _Sides:
    purpose = Purpose(fitting=True, mentioned=mentioned)
    headers = {header: column for header, column in headers.items() if header not in columns}
    declared = [*columns, *headers]
    equation = parse_equation(model, declared=declared, purpose=purpose)
    unknowns = {*equation.names} - {*declared, *mentioned}
    meant = [p for p in mentioned if p not in equation.names]
    if {"c", "d"} <= unknowns and _has_bare_e(equation.left, equation.right):
        meant.append("e")  # The coefficient after d.
    if meant:
        equation = parse_equation(model, declared=[*declared, *meant], purpose=purpose)
    real = {header: name(column) for header, column in headers.items()}
    left, right = substitute(equation.left, real), substitute(equation.right, real)
    if equation.sides == 1:
        spare = [column for column in columns if column not in names(left)]
        left, right = name("y" if "y" in spare or not spare else spare[-1]), left
    elif set(names(left)) - set(columns) and right.op == "name" and right.name in columns:
        left, right = right, left
    return _Sides(left, right, tuple(equation.notes))


def _symbols(
    typed: _Sides, columns: list[str], aliases: Mapping[str, str], mentioned: Collection[str]
) -> dict[str, str]:
    """For each side that names no column, the letter in it that plainly stands for one."""
    left, right = ([n for n in names(side) if n not in mentioned] for side in typed[:2])
    named = {aliases.get(n, n) for n in right} & {*columns}
    symbols = {}
    # In x = x0 + v t and F = k x, x may be a position, whichever column is along the x axis.
    if not {*left} & {*columns, *aliases} or (left == ["x"] and "x" in aliases and not named):
        symbols = symbol_for(left, [c for c in columns if c not in named], aliases.get("y"))
        if not symbols and "x" in right and "x" in aliases:
            both = symbol_for(left, named) | symbol_for("x", [aliases.get("y", "")])
            return both if len(both) == 2 else {}
    taken = {symbols.get(n, aliases.get(n, n)) for n in left}
    spare = [column for column in columns if column not in taken]
    letters = {letter for word in products(right) for letter in word}
    if named or "x" in right or letters & {*spare}:
        return symbols
    found = (symbol_for(words - {*left}, spare, aliases.get("x")) for words in ({*right}, letters))
    across: dict[str, str] = next(filter(None, found), {})
    # Beside a t, another letter is more likely a parameter.
    return symbols if "t" in right and "t" not in across else symbols | across


def _arranged(left: Node, right: Node, columns: list[str]) -> tuple[Node, Node]:
    """The sides with the parameters on the right, for 1/f = 1/u + 1/v or ln(V/V0) = -t/tau."""
    measured = [n for n in names(left) if n in columns]
    others = [n for n in names(right) if n in columns]
    if not measured and others and len(others) == len(names(right)) and left.op != "name":
        return right, left
    is_ratio = any(part.op == "div" for part in walk(left)) and len(names(left)) > 1
    if len(measured) == 1 and others and is_ratio and not loses_sign(left):
        inverse = isolate(left, measured[0])
        if inverse is not None:
            return name(measured[0]), substitute(inverse, {RESULT: right})
    return left, right


def _has_bare_e(*sides: Node) -> bool:
    """Whether the constant e is used, and never raised to a power."""
    holders = [node for node in walk(*sides) if E in node.args]
    return bool(holders) and not any(node.op == "pow" and node.args[0] is E for node in holders)


def _default_pair(columns: list[str]) -> list[str]:
    if len(columns) < 2:
        raise InputError("A fit needs two columns, and the table has one.")
    return ["x", "y"] if {"x", "y"} <= set(columns) else columns[:2]


def _check(statement: Statement, columns: list[str], aliases: Mapping[str, str]) -> None:
    other_names = {column: f"{column} (or {alias})" for alias, column in aliases.items()}
    known = f"The columns are {listing([other_names.get(c, c) for c in columns[:12]])}."
    if strangers := [n for n in names(statement.left) if n not in columns]:
        raise InputError(
            f"The left side may hold only columns, and {strangers[0]} is not one. {known}"
        )
    if not names(statement.left):
        raise InputError(f"The left side must name the column to be fitted. {known}")
    if not statement.parameters:
        raise InputError("The model has no parameter to fit. Add one, as k is in y = k x.")
    if not statement.columns and len(statement.parameters) > 1:
        raise InputError(f"The right side names no column. {known}")
    if len(statement.parameters) > MOST_PARAMETERS:
        raise InputError(f"A model may have at most {MOST_PARAMETERS} parameters.")
    if statement.right.depth > _MOST_DEPTH:
        raise InputError(f"A model may nest at most {_MOST_DEPTH} levels deep.")
