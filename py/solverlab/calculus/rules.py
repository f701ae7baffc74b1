"""Which rule of differentiation fits a formula, and what that rule says to do."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from solverlab.formula.derivative import power_slope
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import ONE, TWO, ZERO, E, Node, call, depends, name, node

Slopes = Callable[[Node], Node]

_TITLES = {
    "exp": "Exponential rule",
    "ln": "Logarithm rule",
    "log2": "Logarithm rule",
    "log10": "Logarithm rule",
    "sqrt": "Square root rule",
    "cbrt": "Cube root rule",
    "abs": "Absolute value rule",
}


class Rule(NamedTuple):
    """A rule as it applies to one formula.

    `build` makes the derivative from those of the `parts`. A chain rule has the inner function as
    its one part, and `outer` written in terms of the letter `inner_name`.
    """

    title: str
    parts: tuple[Node, ...]
    build: Callable[[Slopes], Node]
    outer: Node | None = None


def rule_for(tree: Node, variable: str, inner_name: str = "u") -> Rule:
    """The outermost rule for differentiating the tree."""
    parts = tuple(arg for arg in tree.args if depends(arg, variable))
    if not depends(tree, variable):
        return Rule("Constant rule", (), lambda _: ZERO)
    if tree.op == "name":
        return Rule("Identity rule", (), lambda _: ONE)
    if tree.op == "add":
        title = "Difference rule" if [arg.op for arg in tree.args[1:]] == ["neg"] else "Sum rule"
        return _sum_rule(title, tree)
    if len(parts) > 1:
        return _RULES_FOR_SEVERAL.get(tree.op, _pair_rule)(tree, parts)
    (inner,) = parts
    if _scaled_part(tree, variable):
        return _constant_multiple_rule(tree, variable)
    if inner.op == "name":
        return Rule(_title(tree, inner), (), lambda _: _basic_slope(tree, inner))
    outer = _swapped(tree, inner, name(inner_name))
    return Rule(
        "Chain rule", parts, lambda d: node("mul", _basic_slope(tree, inner), d(inner)), outer
    )


def _swapped(tree: Node, old: Node, new: Node) -> Node:
    return node(tree.op, *(new if arg is old else arg for arg in tree.args))


def _scaled_part(tree: Node, variable: str) -> Node | None:
    """The part that the tree is a constant multiple of, if there is one."""
    varying = [arg for arg in tree.args if depends(arg, variable)]
    if len(varying) != 1:
        return None
    scales = tree.op in {"neg", "mul"} or (tree.op == "div" and varying[0] is tree.args[0])
    return varying[0] if scales else None


def _constant_multiple_rule(tree: Node, variable: str) -> Rule:
    layers = [tree]  # In −3u/4, one step sets the sign, the 3 and the 4 aside.
    while len(layers) <= 3 and (inner := _scaled_part(layers[-1], variable)):
        layers.append(inner)

    def build(d: Slopes) -> Node:
        slope = d(layers[-1])
        for inner, outer in pairwise(reversed(layers)):
            if outer.op == "neg":
                slope = node("neg", slope)
            elif outer.op == "div":
                slope = node("mul", node("div", ONE, outer.args[1]), slope)
            else:
                slope = node("mul", *(arg for arg in outer.args if arg is not inner), slope)
        return slope

    return Rule("Constant multiple rule", (layers[-1],), build)


def _title(tree: Node, inner: Node) -> str:
    if tree.op == "pow":
        return "Power rule" if inner is tree.args[0] else "Exponential rule"
    if tree.op == "div":
        return "Reciprocal rule"
    return _TITLES.get(tree.op, f"Derivative of {tree.op}")


def _basic_slope(tree: Node, inner: Node) -> Node:
    """The derivative of one operation by its one varying argument."""
    first, last = tree.args[0], tree.args[-1]
    if tree.op == "div":
        return node("neg", node("div", first, node("pow", inner, TWO)))
    if tree.op == "pow" and inner is first:
        return power_slope(first, last)
    if tree.op == "pow":
        return tree if first is E else node("mul", tree, call("ln", first))
    return FUNCTIONS[tree.op].slope(*(tree.args if inner is first else tree.args[::-1]))


def _sum_rule(title: str, tree: Node) -> Rule:
    def slope(term: Node, d: Slopes) -> Node:
        return node("neg", d(term.args[0])) if term.op == "neg" else d(term)

    parts = tuple(term.args[0] if term.op == "neg" else term for term in tree.args)
    return Rule(title, parts, lambda d: node("add", *(slope(term, d) for term in tree.args)))


def _product_rule(tree: Node, parts: tuple[Node, ...]) -> Rule:
    def build(d: Slopes) -> Node:
        factors, varying = tree.args, set(parts)
        products = [
            node("mul", *factors[:index], d(factor), *factors[index + 1 :])
            for index, factor in enumerate(factors)
            if factor in varying
        ]
        return node("add", *products)

    return Rule("Product rule", parts, build)


def _quotient_rule(_: Node, parts: tuple[Node, ...]) -> Rule:
    u, v = parts

    def build(d: Slopes) -> Node:
        top = node("add", node("mul", d(u), v), node("neg", node("mul", u, d(v))))
        return node("div", top, node("pow", v, TWO))

    return Rule("Quotient rule", parts, build)


def _general_power_rule(tree: Node, parts: tuple[Node, ...]) -> Rule:
    u, v = parts

    def build(d: Slopes) -> Node:
        by_exponent = node("mul", d(v), call("ln", u))
        return node("mul", tree, node("add", by_exponent, node("mul", node("div", v, u), d(u))))

    return Rule("Logarithmic differentiation", parts, build)


def _pair_rule(tree: Node, parts: tuple[Node, ...]) -> Rule:
    (u, v), slope = parts, FUNCTIONS[tree.op].slope
    return Rule(
        f"Derivative of {tree.op}",
        parts,
        lambda d: node("add", node("mul", slope(u, v), d(u)), node("mul", slope(v, u), d(v))),
    )


_RULES_FOR_SEVERAL = {"mul": _product_rule, "div": _quotient_rule, "pow": _general_power_rule}
