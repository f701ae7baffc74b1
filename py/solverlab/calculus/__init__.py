"""Derivatives to read: simplified as a textbook would, and worked step by step."""

import re
from collections.abc import Sequence
from typing import cast

from solverlab.calculus.result import Derivative, differentiate_tree
from solverlab.errors import InputError
from solverlab.formula import Expression, parse_function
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
    function = parse_function(formula, declared=variables)
    if factors := _factors_beside(variables, function.names, formula):
        function = parse_function(formula, declared=[*variables, *factors])
    variables = variables or [main_variable(function)]
    if not isinstance(order, int) or not 1 <= order * len(variables) <= MOST_ORDER:
        raise InputError(f"The order must be a whole number from 1 to {MOST_ORDER}.", key="order")
    return finish(differentiate_tree(function.tree, variables * order))


def _factors_beside(variables: Sequence[str], names: Sequence[str], formula: str) -> list[str]:
    """The v of "uv", when differentiating by u. As one name, it would be taken for a constant."""
    pairs = (word for word in names if re.fullmatch("[a-w][^cfio_0-9A-Z]", word))
    return [
        w[1] for w in pairs if w[0] in variables and w not in variables and f"`{w}`" not in formula
    ]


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
