"""What is being differentiated, and where; and what each thing is called."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from solverlab.calculus import Derivative
from solverlab.calculus.places import Kind, Place
from solverlab.formula import Expression, scalar_function
from solverlab.formula.tree import Node
from solverlab.formula.typeset import name_latex

SLOPE_COLOR, TANGENT_COLOR, SECANT_COLOR, CENTRAL_COLOR = 0, 1, 2, 3

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Scene:
    """A derivative at a point. The `curve` is the function whose slope that derivative is."""

    def __init__(
        self, function: Expression, derivative: Derivative, point: dict[str, float]
    ) -> None:
        self.function, self.derivative, self.point = function, derivative, point
        self.letters = tuple(point)
        self.variable = derivative.variables[-1]
        self.x = point[self.variable]
        self.curve = derivative.stages[-1].function
        self.curve_name = self.name(derivative.variables[:-1])
        self.slope_name = self.name(derivative.variables)

    @cached_property
    def place(self) -> Place:
        return self.derivative.place(self.point)

    @property
    def slope(self) -> float:
        return self.place.left if self.place.kind == Kind.SMOOTH else math.nan

    def value(self, tree: Node, x: float | None = None) -> float:
        """The tree's value at the point, or with the variable moved to x."""
        point = self.point if x is None else self.point | {self.variable: x}
        height, value = scalar_function([self.function.tree, tree], self.letters)(*point.values())
        return math.nan if math.isnan(height) else value

    def held(self, variable: str | None = None) -> dict[str, float]:
        return {key: at for key, at in self.point.items() if key != (variable or self.variable)}

    def name(self, variables: Sequence[str]) -> str:
        """In plain text: f, f″ or ∂²f/∂y∂x."""
        head, order = self.function.head, len(variables)
        if len(self.letters) == 1 or not order:
            return head + ("′" * order if order < 4 else f"⁽{order}⁾".translate(_RAISED))
        under = "".join(f"∂{word}{_raised(times)}" for word, times in _runs(variables))
        return f"∂{_raised(order)}{head}/{under}"

    def latex(self, variables: Sequence[str]) -> str:
        head, order = name_latex(self.function.head), len(variables)
        if len(self.letters) == 1 or not order:
            marks = "'" * order if order < 4 else f"^{{({order})}}"
            shown = [*map(name_latex, self.letters[:6]), *[r"\dots"] * (len(self.letters) > 6)]
            return f"{head}{marks}({', '.join(shown)})"
        under = r"\,".join(
            rf"\partial {name_latex(word)}{_power(n)}" for word, n in _runs(variables)
        )
        return rf"\frac{{\partial{_power(order)} {head}}}{{{under}}}"


def _runs(variables: Sequence[str]) -> list[tuple[str, int]]:
    """The variables as they are written under the bar: the last to be used comes first."""
    return [(word, len(list(run))) for word, run in groupby(reversed(variables))]


def _raised(times: int) -> str:
    return str(times).translate(_RAISED) if times > 1 else ""


def _power(times: int) -> str:
    return f"^{{{times}}}" if times > 1 else ""
