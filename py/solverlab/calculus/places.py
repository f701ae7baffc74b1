"""Whether a function of one variable has a derivative at one point, and if not, why."""

import math
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from solverlab.calculus.series import Expansion, Series, UndecidedError, UndefinedError
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import PI, Node, call, div, mul, number, sub, walk
from solverlab.notation import short

_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def noun(order: int) -> str:
    return "derivative" if order == 1 else f"{_ORDINALS[order - 2]} derivative"


class Kind(StrEnum):
    SMOOTH = "smooth"
    UNDEFINED = "undefined"
    END = "end"
    JUMP = "jump"
    CORNER = "corner"
    VERTICAL = "vertical"
    UNDECIDED = "undecided"


class Place(NamedTuple):
    """What a function does at `x`. `order` is that of the first derivative that fails there.

    At a corner, `left` and `right` are that derivative's one-sided values; at a vertical tangent or
    a cusp, its infinite limits. Where the function is smooth, both are the derivative that was
    asked for.
    """

    x: float
    kind: Kind
    order: int = 1
    left: float = math.nan
    right: float = math.nan

    def reason(self, head: str = "f") -> str:
        """Why there is no derivative, as a clause."""
        failing = head + ("′" * (self.order - 1) if self.order < 5 else f"^({self.order - 1})")
        match self.kind:
            case Kind.UNDEFINED:
                return f"{head} is undefined"
            case Kind.END:
                return f"the domain of {head} ends"
            case Kind.JUMP:
                return f"{head} jumps"
            case Kind.VERTICAL if self.left == -self.right:
                return f"{failing} has a cusp"
            case Kind.VERTICAL if self.left != self.right:
                return f"{failing} has a vertical tangent on one side"
            case Kind.VERTICAL:
                return f"{failing} has a vertical tangent"
        slopes = f"slope {short(self.left, 4)} on the left and {short(self.right, 4)} on the right"
        return f"{failing} has a corner, with {slopes}"


@lru_cache(maxsize=32)
def edges(tree: Node) -> tuple[Node, ...]:
    """Formulas that are zero wherever the tree could fail to be smooth."""
    found = (edge for part in walk(tree) if part.mask for edge in _edges_of(part))
    return tuple(edge for edge in dict.fromkeys(found) if edge.mask)


def _edges_of(part: Node) -> list[Node]:
    if part.op == "div":
        return [part.args[1]]
    if part.op == "pow":
        ratio = part.args[1].ratio
        if ratio is not None and ratio.denominator == 1 and ratio >= 0:
            return []
        return [part.args[0] if part.args[0].ratio != 0 else part.args[1]]
    if part.op not in FUNCTIONS:
        return []
    facts, u = FUNCTIONS[part.op], part.args[0]
    if facts.arity == 2:
        return [sub(*part.args)]
    if facts.breaks and facts.breaks.every:
        turns = div(sub(u, number(facts.breaks.at)), number(facts.breaks.every))
        return [call("sin", mul(PI, turns))]
    if facts.breaks or part.op == "cbrt":
        return [u]
    if facts.shape == "branches":
        return [call("cos", u)]
    if facts.of:
        return [] if facts.of == "cosh" else [call("sin" if facts.of == "tan" else facts.of, u)]
    return [sub(u, number(end)) for end in facts.domain[:2] if math.isfinite(end)]


def examine(tree: Node, x: float, order: int = 1) -> Place:
    """Compare the series on the two sides of the point."""
    expansion = Expansion(order + 5)
    try:
        there = _side(expansion, tree, x, 0)
        if there is None:
            return Place(x, Kind.UNDEFINED)
        left, right = _sides(expansion, tree, x)
    except UndecidedError:
        return Place(x, Kind.UNDECIDED)
    if left is None or right is None:
        return Place(x, Kind.END)
    if not (_agree(left.start, there.start) and _agree(right.start, there.start)):
        return Place(x, Kind.JUMP)
    return _compare(x, left, right, order)


def _side(expansion: Expansion, tree: Node, x: float, side: int) -> Series | None:
    try:
        return expansion.near(tree, x, side)
    except UndefinedError:
        return None


def _sides(expansion: Expansion, tree: Node, x: float) -> tuple[Series | None, Series | None]:
    """Both series, or None for both once one side is undefined, whatever the other does."""
    try:
        left = _side(expansion, tree, x, -1)
    except UndecidedError:
        if _side(expansion, tree, x, 1) is None:
            return None, None
        raise
    return left, left and _side(expansion, tree, x, 1)


def _compare(x: float, left: Series, right: Series, order: int) -> Place:
    slopes = (math.nan, math.nan)
    for k in range(1, order + 1):
        steep = _steepness(left, k) * (-1) ** k, _steepness(right, k)
        if not all(map(math.isnan, steep)):
            return Place(x, Kind.VERTICAL, k, *steep)
        if min(left.horizon, right.horizon) <= k:
            return Place(x, Kind.UNDECIDED, k)
        scale = math.factorial(k)
        slopes = left.terms.get(k, 0.0) * scale * (-1) ** k + 0.0, right.terms.get(k, 0.0) * scale
        if not _agree(*slopes):
            return Place(x, Kind.CORNER, k, *slopes)
    return Place(x, Kind.SMOOTH, order, *slopes)


def _steepness(side: Series, k: int) -> float:
    """The k-th derivative's limit if a power between k − 1 and k makes it infinite; else nan."""
    return next((c * math.inf for power, c in side.terms.items() if k - 1 < power < k), math.nan)


def _agree(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-12)
