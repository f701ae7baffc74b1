"""What the page's Python and the sandbox's agree on. Nothing here runs a reader's code."""

from fractions import Fraction
from typing import Any

from solverlab.formula.tree import PI, E, Node, name, node, number, walk

# The link keys that hold code.
METHOD = "code"
FUNCTION = "python"

MOST_PRINTED = 10_000


def pack_tree(tree: Node) -> list[Any]:
    """A formula as JSON, exactly: each node once, after the nodes that it refers to."""
    places: dict[Node, int] = {}
    rows: list[Any] = []
    for each in walk(tree):
        places[each] = len(rows)
        leaf = str(each.exact) if each.op == "number" else each.name
        rows.append([each.op, leaf, [places[arg] for arg in each.args]])
    return rows


def unpack_tree(rows: list[Any]) -> Node:
    """The formula that was packed."""
    nodes: list[Node] = []
    for op, leaf, args in rows:
        if op == "number":
            nodes.append(number(Fraction(leaf)))
        elif op == "constant":
            nodes.append(PI if leaf == PI.name else E)
        else:
            nodes.append(name(leaf) if op == "name" else node(op, *(nodes[k] for k in args)))
    return nodes[-1]
