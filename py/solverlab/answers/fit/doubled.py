"""Arrays with about 32 significant digits, each number held as the sum of two floats.

The error-free sum is Knuth's, and the error-free product is Dekker's (1971).
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solverlab.floats import Array
from solverlab.formula.numeric import array_function
from solverlab.formula.tree import Node, names, walk

_SPLITTER = 2.0**27 + 1
_HIGHEST_POWER = 64


class Doubled:
    """An array of numbers `high + low`, where `low` is what rounding to `high` lost."""

    __slots__ = ("high", "low")

    def __init__(self, high: Any, low: Any = None) -> None:
        self.high: Array = np.asarray(high, dtype=float) if low is None else high
        self.low: Array = np.zeros(self.high.shape) if low is None else low

    def __getitem__(self, index: Any) -> "Doubled":
        return Doubled(self.high[index], self.low[index])

    def __setitem__(self, index: Any, other: "Doubled") -> None:
        self.high[index], self.low[index] = other.high, other.low

    def __neg__(self) -> "Doubled":
        return Doubled(-self.high, -self.low)

    def __add__(self, other: "Doubled") -> "Doubled":
        total = self.high + other.high
        share = total - self.high
        lost = (self.high - (total - share)) + (other.high - share)
        return _normalized(total, lost + (self.low + other.low))

    def __sub__(self, other: "Doubled") -> "Doubled":
        return self + -other

    def __mul__(self, other: "Doubled") -> "Doubled":
        product = self.high * other.high
        (a, b), (c, d) = _halves(self.high), _halves(other.high)
        lost = ((a * c - product) + a * d + b * c) + b * d
        return _normalized(product, lost + (self.high * other.low + self.low * other.high))

    def __truediv__(self, other: "Doubled") -> "Doubled":
        guess = self.high / other.high
        return _normalized(guess, (self - other * Doubled(guess)).high / other.high)

    def __pow__(self, exponent: int) -> "Doubled":
        if exponent < 1:
            return Doubled(1.0) / self**-exponent if exponent else Doubled(1.0)
        if exponent == 1:
            return self
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def sqrt(self) -> "Doubled":
        """The square root of positive numbers."""
        guess = Doubled(np.sqrt(self.high))
        return _normalized(guess.high, (self - guess * guess).high / (2 * guess.high))

    def shifted(self, exponent: ArrayLike) -> "Doubled":
        """These numbers times 2**exponent, which is exact."""
        factor = np.exp2(exponent)
        return Doubled(self.high * factor, self.low * factor)

    def transposed(self) -> "Doubled":
        """The matrix with rows and columns exchanged."""
        return Doubled(self.high.T, self.low.T)

    def sum(self) -> "Doubled":
        """The sums along the last axis."""
        # Rounded to a common grid, the leading parts add up with no error (Rump et al., 2008).
        largest = np.abs(self.high).max(axis=-1, keepdims=True, initial=0)
        grid = np.exp2(np.frexp(largest * self.high.shape[-1])[1] + 1.0)
        leading = (grid + self.high) - grid
        rest = (self.high - leading).sum(axis=-1) + self.low.sum(axis=-1)
        return Doubled(leading.sum(axis=-1), 0.0) + Doubled(rest, 0.0)


def _halves(value: Array) -> tuple[Array, Array]:
    spread = _SPLITTER * value
    leading = spread - (spread - value)
    return leading, value - leading


def _normalized(high: Array, low: Array) -> Doubled:
    total = high + low
    return Doubled(total, low - (total - high))


def stack(rows: Sequence[Doubled], length: int) -> Doubled:
    """A matrix of the given rows, with single numbers repeated to `length`."""
    matrix = Doubled(np.empty((len(rows), length)))
    for index, row in enumerate(rows):
        matrix[index] = row
    return matrix


def is_arithmetic(node: Node) -> bool:
    """Whether `evaluate` keeps all the digits through this node."""
    if node.op == "pow":
        exponent = node.args[1].ratio
        return exponent is not None and exponent.denominator == 1 and abs(exponent) < _HIGHEST_POWER
    return not node.args or node.op in {"add", "mul", "neg", "div"}


def evaluate(trees: Sequence[Node], values: Mapping[str, Array]) -> list[Doubled]:
    """The trees' values: arithmetic keeps 32 digits, and other functions the usual 16."""
    found: dict[Node, Doubled] = {}
    for node in walk(*trees):
        args = [found[arg] for arg in node.args]
        if not is_arithmetic(node):
            used = names(node)
            found[node] = Doubled(array_function(node, used)(*(values[name] for name in used)))
        elif not args:
            found[node] = Doubled(values[node.name] if node.op == "name" else node.value)
        elif node.op == "neg":
            found[node] = -args[0]
        elif node.op == "pow":
            found[node] = args[0] ** round(float(args[1].high))
        else:
            found[node] = reduce(_OPERATIONS[node.op], args)
    return [found[tree] for tree in trees]


_OPERATIONS = {"add": Doubled.__add__, "mul": Doubled.__mul__, "div": Doubled.__truediv__}
