"""The built-in models."""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

from solverlab.floats import Array
from solverlab.notation import plain

_PARAMETER = re.compile(r"\b(?!(?:exp|ln|sin|x|t)\b)[A-Za-z]\w*")


class Model(NamedTuple):
    """A label, and a formula in which {x} stands for x and {t} for x measured from an origin."""

    label: str
    pattern: str

    def formula(
        self, x: str = "x", y: str = "y", origin: float = 0, taken: Collection[str] = ()
    ) -> str:
        """The model as it would be typed, with no parameter named like a `taken` column."""
        columns = {x, y, *taken}

        def unused(match: re.Match[str]) -> str:
            parameter = match[0]
            while parameter in columns:
                parameter += "1"
            return parameter

        x, y = (name if name.isidentifier() else f"`{name}`" for name in (x, y))
        return f"{y} = " + _PARAMETER.sub(unused, self.pattern).format(
            x=x, t=measured_from(x, origin)
        )


def polynomial(degree: int) -> Model:
    """c0 + c1 x + c2 x^2 and so on."""
    terms = ["c0", "c1 {t}", *(f"c{k} {{t}}^{k}" for k in range(2, degree + 1))]
    return Model(f"Polynomial of degree {degree}", " + ".join(terms[: degree + 1]))


def measured_from(x: str, origin: float) -> str:
    """The formula for x less an origin."""
    return f"({x} {'-' if origin > 0 else '+'} {plain(abs(origin))})" if origin else x


def origin_for(column: Array) -> float:
    """A round number to measure x from if it is far from 0 for its spread, as years are; else 0."""
    low, high = float(column.min()), float(column.max())
    if not abs(low + high) > 8 * (high - low) > 0:
        return 0.0
    digits = math.floor(math.log10(high - low))
    return round(math.floor(low / 10.0**digits) * 10.0**digits, -digits)


MODELS = {
    "line": Model("Line", "k {x} + b"),
    "quadratic": Model("Quadratic", "a {t}^2 + b {t} + c"),
    "cubic": Model("Cubic", "a {t}^3 + b {t}^2 + c {t} + d"),
    "exponential": Model("Exponential", "a exp(b {t})"),
    "decay": Model("Decay", "a exp(-{t}/tau) + c"),
    "power": Model("Power", "a {x}^b"),
    "logarithm": Model("Logarithm", "a ln({x}) + b"),
    "logistic": Model("Logistic", "L/(1 + exp(-k ({x} - x0)))"),
    "gaussian": Model("Gaussian", "a exp(-({x} - mu)^2/(2 sigma^2)) + c"),
    "sine": Model("Sine", "a sin(omega {t} + phi) + c"),
    "michaelis-menten": Model("Michaelis-Menten", "Vmax {x}/(Km + {x})"),
}
