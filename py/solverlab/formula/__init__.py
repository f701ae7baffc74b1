"""Formulas: text to tree, and from there to values, derivatives and typeset math."""

from typing import Any

from solverlab.errors import InputError
from solverlab.formula.numeric import array_function, scalar_function
from solverlab.formula.reading import (
    Equation,
    Expression,
    parse_equation,
    parse_expression,
    parse_function,
)
from solverlab.formula.source import Note
from solverlab.notation import listing

__all__ = [
    "Equation",
    "Expression",
    "Note",
    "array_function",
    "evaluate",
    "parse_equation",
    "parse_expression",
    "parse_function",
    "scalar_function",
]


def evaluate(formula: str, /, **values: Any) -> Any:
    """The formula's value: a float for numbers, an array for arrays, and nan where undefined.

    >>> evaluate("2x + 1", x=3)
    7.0
    """
    expression = parse_function(formula, declared=values)
    if missing := [name for name in expression.names if values.get(name) is None]:
        raise InputError(f"Give a value for {listing(missing)}.")
    given = [values[name] for name in expression.names]
    on_floats = all(isinstance(value, int | float) for value in given)
    compiled = scalar_function if on_floats else array_function
    try:
        result: Any = compiled(expression.tree, expression.names)(*given)
    except (TypeError, ValueError, OverflowError) as error:
        needs = "numbers, or arrays of matching shapes"
        raise InputError(f"The values of {listing(expression.names)} must be {needs}.") from error
    return result if on_floats or result.ndim else float(result)
