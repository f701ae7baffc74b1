"""What a model's shape tells about its parameters."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from solverlab.formula.derivative import derivative, gradient
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import (
    ZERO,
    Node,
    add,
    call,
    depends,
    div,
    fold,
    mask_of,
    mul,
    name,
    names,
    neg,
    number,
    power,
    sub,
    walk,
)

WAVES = {"sin": 2 * math.pi, "cos": 2 * math.pi, "tan": math.pi}
RESULT = "(result)"  # No formula can hold this name.

_BUILDERS: dict[str, Callable[..., Node]] = {"add": add, "mul": mul, "neg": neg, "div": div}
_INVERSES = {"exp": "ln", "ln": "exp", "sinh": "asinh", "tanh": "atanh", "atan": "tan"}


def uses(tree: Node, among: Collection[str]) -> list[str]:
    """Those of the names that the tree holds, in order of appearance."""
    wanted = mask_of(among)
    if not tree.mask & wanted:
        return []
    return [node.name for node in walk(tree, within=wanted) if node.op == "name"]


def is_linear(tree: Node, unknowns: Collection[str]) -> bool:
    """Whether the tree is a sum of the unknowns, each times something free of them, plus a rest."""
    degree: dict[Node, int] = {}
    wanted = mask_of(unknowns)
    for node in walk(tree, within=wanted) if wanted else ():
        args = [degree.get(arg, 0) for arg in node.args]
        if node.op == "name":
            degree[node] = 1
        elif node.op in {"add", "neg"}:
            degree[node] = max(args)
        elif node.op == "mul" or (node.op == "div" and not args[1]):
            degree[node] = sum(args)
        else:
            degree[node] = 2
    return degree.get(tree, 0) < 2


def linear_parameters(tree: Node, parameters: Sequence[str]) -> tuple[str, ...]:
    """As many of the parameters as can be found together by linear least squares."""
    able = [p for p in parameters if is_linear(tree, [p])]
    clashes = {p: sum(not is_linear(tree, [p, other]) for other in able) for p in able}
    chosen: list[str] = []
    for parameter in sorted(able, key=clashes.__getitem__):
        if is_linear(tree, [*chosen, parameter]):
            chosen.append(parameter)
    return tuple(p for p in parameters if p in chosen)


@lru_cache(maxsize=32)
def linear_parts(tree: Node, linear: tuple[str, ...]) -> tuple[Node, ...]:
    """What each linear parameter multiplies, and last the rest of the model."""
    bases = gradient(tree, linear) if linear else ()
    return (*bases, with_values(tree, dict.fromkeys(linear, 0.0)))


def with_values(tree: Node, values: Mapping[str, float]) -> Node:
    """The tree with numbers for some names, less the terms and factors that they make idle."""

    def rebuild(part: Node, args: list[Node]) -> Node:
        if part.op == "name" and part.name in values:
            return number(values[part.name])
        if tuple(args) == part.args:
            return part
        return _BUILDERS[part.op](*args) if part.op in _BUILDERS else call(part.op, *args)

    return fold(tree, rebuild) if values else tree


def isolate(tree: Node, unknown: str) -> Node | None:
    """The unknown in terms of `RESULT`, the tree's value, if undoing each operation frees it."""
    result: Node | None = name(RESULT)
    while tree.args and result is not None:
        holders = [index for index, arg in enumerate(tree.args) if depends(arg, unknown)]
        if len(holders) != 1:
            return None
        tree, result = tree.args[holders[0]], _undo(tree, holders[0], result)
    return result


def _undo(node: Node, index: int, result: Node) -> Node | None:
    others = node.args[:index] + node.args[index + 1 :]
    match node.op:
        case "add":
            return sub(result, add(*others))
        case "mul":
            return div(result, mul(*others))
        case "neg":
            return neg(result)
        case "div":
            return div(others[0], result) if index else mul(result, others[0])
        case "pow" if index:
            return div(call("ln", result), call("ln", others[0]))
        case "pow":
            return power(result, div(number(1), others[0]))
        case "sqrt":
            return power(result, number(2))
        case "log10" | "log2":
            return power(number(int(node.op.removeprefix("log"))), result)
    return call(_INVERSES[node.op], result) if node.op in _INVERSES else None


class Wave(NamedTuple):
    """A sine, cosine or tangent of an angle that changes with one column."""

    angle: Node
    column: str
    speed: Node  # The angle's slope against the column, or zero if that is not constant.
    period: float  # In angle; a squared sine repeats after π.
    phases: tuple[str, ...]  # The parameters that only slide the wave along.


def waves(tree: Node, columns: Collection[str], parameters: Collection[str]) -> list[Wave]:
    """The model's waves that have a parameter in their angle."""
    rectified = {node.args[0] for node in walk(tree) if _drops_sign(node)}
    found = {}
    for node in walk(tree):
        if node.op not in WAVES:
            continue
        angle = node.args[0]
        along, inside = uses(angle, columns), uses(angle, parameters)
        if inside and len(along) == 1:
            slope = derivative(angle, along[0])
            speed = ZERO if uses(slope, along) else slope
            phases = tuple(p for p in inside if p not in names(slope) and is_linear(angle, [p]))
            period = math.pi if node in rectified else WAVES[node.op]
            found[angle] = Wave(angle, along[0], speed, period, phases)
    return list(found.values())


def breaking(tree: Node, among: Collection[str], kind: str | None = None) -> list[str]:
    """Those of the names that move a break in the curve, or a break of one kind."""
    return [
        p
        for node in walk(tree)
        if node.op in FUNCTIONS and (breaks := FUNCTIONS[node.op].breaks)
        if kind in {None, breaks.kind}
        for p in uses(node, among)
    ]


def loses_sign(tree: Node) -> bool:
    """Whether the tree squares something, or takes its absolute value."""
    return any(map(_drops_sign, walk(tree)))


def _drops_sign(node: Node) -> bool:
    return node.op == "abs" or (node.op == "pow" and (node.args[1].ratio or 1) % 2 == 0)


def groups(roots: Sequence[Node], parameters: Collection[str]) -> list[tuple[str, ...]]:
    """Sets of parameters that shape one feature together, such as a peak's center and width."""
    terms = [term for root in roots for term in (root.args if root.op == "add" else [root])]
    inner = [n for n in walk(*roots) if n.args and n.op not in {"add", "mul", "neg", "div"}]
    features = terms + [node for node in inner if node.op != "pow" or node.args[1].ratio is None]
    found = {frozenset(used): tuple(used) for node in features if (used := uses(node, parameters))}
    return list(found.values())


def bumps(
    terms: Sequence[Node], columns: Collection[str], parameters: Collection[str]
) -> list[Node]:
    """The terms that each have a place of their own, as peaks and steps do, if two or more."""
    found = {
        frozenset(uses(term, parameters)): term
        for term in terms
        if not any(node.op in WAVES for node in walk(term))
        and any(n.op == "add" and uses(n, columns) and uses(n, parameters) for n in walk(term))
    }
    return list(found.values()) if len(found) > 1 else []
