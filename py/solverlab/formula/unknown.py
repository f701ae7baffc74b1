"""An equation as a problem: one unknown, a prediction that depends on it, and a target."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from solverlab.errors import InputError
from solverlab.formula import parse_equation
from solverlab.formula.tree import Node, depends, number, sub, substitute
from solverlab.notation import listing, read_number, short

_FARTHEST = 1e300


class Posed(NamedTuple):
    """`prediction` = `target`, to solve for `unknown` with the other letters at `parameters`."""

    prediction: Node
    target: Node
    unknown: str
    parameters: dict[str, float]

    @property
    def error(self) -> Node:
        """The prediction less the target."""
        return sub(self.prediction, self.target)

    def fixed_error(self) -> Node:
        """The error with the parameters' values written in."""
        return substitute(self.error, {key: number(v) for key, v in self.parameters.items()})


def arrange(left: Node, right: Node, unknown: str, parameters: Mapping[str, float]) -> Posed:
    """The side with the unknown is the prediction, so `5 = 2m` is the same problem as `2m = 5`."""
    sides = (left, right) if depends(left, unknown) else (right, left)
    return Posed(*sides, unknown, dict(parameters))


def pose(text: str, unknown: str | None, values: Mapping[str, object]) -> Posed:
    """The typed equation. Unless it is named, the unknown is the one letter with no value."""
    if not (isinstance(values, Mapping) and all(isinstance(key, str) for key in values)):
        raise InputError('Give values by name, as in parameters={"a": 2}.')
    if not isinstance(unknown, str | None):
        raise InputError('Name the unknown, as in unknown="x".')
    equation = parse_equation(text, declared=(*values, *([unknown] if unknown else [])))
    letters = equation.names
    require_letters(letters)
    for key in (*values, *([unknown] if unknown else [])):
        if key not in letters:
            raise InputError(f"“{key[:40]}” is not in the equation, which has {listing(letters)}.")
    free = [letter for letter in letters if letter not in values or letter == unknown]
    if not free:
        raise InputError("Every letter has a value. Leave one out to solve for it.")
    if len(free) > 1:
        other = next(letter for letter in free if letter != unknown)
        raise InputError(
            f"An equation is solved for one unknown, but this has {listing(free)}. "
            f"Give all but one a value, as in {other}=1."
        )
    parameters = {key: read_number(str(value)) for key, value in values.items() if key != free[0]}
    return arrange(equation.left, equation.right, free[0], parameters)


def require_letters(letters: Sequence[str]) -> None:
    """Refuse an equation with nothing to solve for."""
    if not letters:
        raise InputError("There is no unknown to solve for. Use a letter, as in 2m = 5.")


def read_interval(ends: Sequence[object]) -> tuple[float, float]:
    """Two different numbers, the lower first."""
    if isinstance(ends, str) or not hasattr(ends, "__len__") or len(ends) != 2:
        raise InputError("An interval needs two numbers, such as 0 and 5.", key="between")
    try:
        low, high = sorted(read_number(str(end)) for end in ends)
    except InputError as error:
        raise InputError(f"Interval: {error}", key="between") from None
    if low == high:
        raise InputError(f"The interval's ends are both {short(low)}.", key="between")
    if max(-low, high) > _FARTHEST:
        raise InputError("The interval must lie within −1e300 and 1e300.", key="between")
    return low, high
