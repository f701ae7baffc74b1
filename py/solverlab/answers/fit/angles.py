"""Columns of angles in degrees, in a model whose sines and cosines take radians."""

from collections.abc import Collection, Iterable

from solverlab.formula.derivative import derivative
from solverlab.formula.numeric import array_function
from solverlab.formula.tree import PI, Node, div, mul, name, names, node, number, substitute, walk

_OF_ANGLES = {"sin", "cos", "tan", "sec", "csc", "cot"}
_TO_ANGLES = {"asin", "acos", "atan"}
_DEGREES = {"°", "deg", "degree", "degrees", "grad"}


def columns_in_degrees(columns: Iterable[object]) -> tuple[str, ...]:
    """The names of those of a table's columns whose unit is the degree, if they have units."""
    units = {getattr(c, "name", ""): str(getattr(c, "unit", "")) for c in columns}
    return tuple(column for column, unit in units.items() if unit.lower() in _DEGREES)


def bare_angles(tree: Node, columns: Collection[str]) -> list[str]:
    """The columns that the tree takes as radians."""
    arguments = [part.args[0] for part in walk(tree) if part.op in _OF_ANGLES]
    return [column for column in columns if any(_is_bare(each, column) for each in arguments)]


def _is_bare(angle: Node, column: str) -> bool:
    """Whether the angle is like θ, 2θ or θ - a, with no factor that could change its unit."""
    if column not in names(angle) or names(slope := derivative(angle, column)):
        return False
    return bool(0.25 <= abs(array_function(slope, (column,))(0.0)) <= 4)


def in_degrees(left: Node, right: Node, columns: Collection[str]) -> tuple[Node, Node]:
    """A model's sides, with these columns and the phases beside them taken as degrees."""
    if left.op == "name" and left.name in columns and right.op in _TO_ANGLES:
        right = div(mul(number(180), right), PI)
    return _converted(left, columns), _converted(right, columns)


def _converted(tree: Node, columns: Collection[str]) -> Node:
    if not bare_angles(tree, columns):
        return tree
    args = [_converted(arg, columns) for arg in tree.args]
    if tree.op in _OF_ANGLES and (bare := [c for c in columns if _is_bare(args[0], c)]):
        has_radians = PI in walk(args[0])  # As θ + π/2 has.
        alone = {column: _radians(name(column)) for column in bare}
        args[0] = substitute(args[0], alone) if has_radians else _radians(args[0])
    return node(tree.op, *args)


def _radians(degrees: Node) -> Node:
    return div(mul(PI, degrees), number(180))
