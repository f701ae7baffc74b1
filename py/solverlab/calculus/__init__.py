"""Derivatives to read: simplified as a textbook would, and worked step by step."""

from collections.abc import Sequence
from typing import cast

from solverlab.calculus.result import Derivative, differentiate_tree
from solverlab.errors import InputError
from solverlab.formula import Expression, parse_function
from solverlab.formula.words import Purpose
from solverlab.work import finish

__all__ = ["MOST_ORDER", "Derivative", "differentiate", "main_variable"]

MOST_ORDER = 10


def differentiate(
    formula: str, variable: str | Sequence[str] | None = None, order: int = 1
) -> Derivative:
    """The derivative by a variable, `order` times over. Several variables are taken in turn.

    >>> differentiate("1/e^x", "x").formula
    '-exp(-x)'
    """
    listed = () if variable is None else variable
    variables = list(listed) if isinstance(listed, list | tuple) else [cast(str, listed)]
    if not all(isinstance(word, str) and word.strip() for word in variables):
        raise InputError('Name the variable, as in differentiate("x^2", "x").')
    function = parse_function(formula, declared=variables, purpose=Purpose(by=tuple(variables)))
    variables = variables or [main_variable(function)]
    if not isinstance(order, int) or not 1 <= order * len(variables) <= MOST_ORDER:
        raise InputError(f"The order must be a whole number from 1 to {MOST_ORDER}.", key="order")
    return finish(differentiate_tree(function.tree, variables * order))


def main_variable(function: Expression) -> str:
    """The name that a reader most likely means to differentiate by."""
    usual = [
        word
        for start in ("x", "X", "t", "θ", "y", "z")
        for word in function.names
        if word[0] == start
    ]
    exact = [word for word in ("x", "t") if word in function.names]
    return (*function.arguments, *exact, *usual, *function.names, "x")[0]
