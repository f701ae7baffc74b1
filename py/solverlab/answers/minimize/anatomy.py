"""What the tree of a formula shows of its shape: its terms, kinks, poles, jumps and edges."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.numeric import scalar_function
from solverlab.formula.tree import (
    HALF,
    ONE,
    TWO,
    Node,
    add,
    call,
    div,
    fold,
    mul,
    name,
    neg,
    node,
    number,
    power,
    sub,
    walk,
)

_SMOOTH = {"number", "constant", "name", "add", "mul", "neg", "div", "exp", "ln", "log10", "log2"}
_SMOOTH |= {"sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh", "sigmoid", "erf"}


class Kinks(NamedTuple):
    """A formula with its kinks rounded off, and the names that stand for their widths."""

    rounded: Node
    widths: tuple[str, ...]
    # For each kink, a formula that is zero on it.
    gaps: tuple[Node, ...]


@lru_cache(maxsize=16)
def is_smooth(tree: Node) -> bool:
    """Whether a formula surely has no corner, jump or level stretch where it is defined."""
    return all(map(_is_smooth, walk(tree)))


def _is_smooth(part: Node) -> bool:
    if part.op == "pow":
        base, exponent = part.args
        whole = exponent.op == "number" and exponent.value.is_integer()
        return whole or base.op in {"number", "constant"}
    return part.op in _SMOOTH


@lru_cache(maxsize=16)
def breakable_parts(tree: Node) -> list[Node]:
    """The operations in a formula that can have a jump, a pole or a hole."""
    return [part for part in walk(tree) if part.mask and _may_break(part)]


def is_step(part: Node) -> bool:
    """Whether this is a function such as floor, which changes only by jumps."""
    return part.op in FUNCTIONS and FUNCTIONS[part.op].shape == "steps"


def _may_break(part: Node) -> bool:
    if part.op == "div":
        return bool(part.args[1].mask)
    if part.op == "pow":
        return bool(part.args[0].mask) and (part.args[1].ratio or -1) < 0
    function = FUNCTIONS.get(part.op)
    if function is None:
        return False
    return function.shape in {"steps", "reciprocal", "branches"} or function.domain.open


def divisors(tree: Node) -> list[Node]:
    """Formulas that change sign at the poles, even at one such as that of 1/x²."""
    parts = breakable_parts(tree)
    waiting = [part.args[part.op == "div"] for part in parts if part.op in {"div", "pow"}]
    found = []
    while waiting:
        part = waiting.pop()
        if part.op in {"mul", "neg", "abs", "pow"}:
            waiting += part.args[:1] if part.op == "pow" else part.args
        elif part.mask:
            found.append(part)
    return list(dict.fromkeys(found))


def margins(tree: Node) -> Iterator[Node]:
    """Formulas that are positive inside the domain, and zero on its edges."""
    for part in walk(tree):
        if not (part.args and (u := part.args[0]).mask):
            continue
        if part.op in {"sqrt", "pow"} and _is_cone(part):
            continue
        if part.op == "pow" and (part.args[1].ratio or HALF.exact).denominator % 2 == 0:
            yield u
        elif part.op in FUNCTIONS:
            low, high, _ = FUNCTIONS[part.op].domain
            yield from [sub(u, number(low))] if low > -math.inf else []
            yield from [sub(number(high), u)] if high < math.inf else []


def signed_terms(tree: Node) -> list[Node]:
    """Terms whose sum is the tree, with nested sums and their plain multiples opened up."""
    terms: list[Node] = []
    waiting = [(tree, ONE)]
    while waiting:
        term, factor = waiting.pop()
        inner = [arg for arg in term.args if not arg.ratio]
        is_multiple = len(inner) == 1 and inner[0].op in {"add", "neg", "mul", "div"}
        if not term.mask:
            terms.append(mul(factor, term))
        elif term.op in {"add", "neg"}:
            signed = neg(factor) if term.op == "neg" else factor
            waiting += [(arg, signed) for arg in reversed(term.args)]
        elif is_multiple and term.op == "mul":
            waiting.append((inner[0], mul(factor, *(arg for arg in term.args if arg.ratio))))
        elif is_multiple and term.op == "div" and term.args[1].ratio:
            waiting.append((inner[0], div(factor, term.args[1])))
        else:
            terms.append(mul(factor, term))
    return terms


@lru_cache(maxsize=16)
def without_constant(tree: Node) -> tuple[Node, float]:
    """The formula less its constant terms, which would only drown small changes, and their sum."""
    terms = signed_terms(tree)
    fixed = [term for term in terms if not term.mask]
    offset = scalar_function(add(*fixed), ())() if fixed else math.nan
    varying = add(*(term for term in terms if term.mask))
    return (varying, offset) if math.isfinite(offset) else (tree, 0.0)


def round_off(tree: Node) -> Kinks:
    """The formula with each |u| turned into sqrt(u² + width²), and likewise its other kinks."""
    widths: list[str] = []
    gaps: list[Node] = []

    def padded(square: Node, gap: Node) -> Node:
        widths.append(f"width {len(widths)}")
        gaps.append(gap)
        return add(square, power(name(widths[-1]), TWO))

    def size(u: Node, gap: Node) -> Node:
        return call("sqrt", padded(power(u, TWO), gap))

    def rebuild(part: Node, args: list[Node]) -> Node:
        if not (part.mask and args):
            return part
        match part.op:
            case "abs":
                return size(args[0], part.args[0])
            case "relu":
                return mul(HALF, add(args[0], size(args[0], part.args[0])))
            case "max" | "min":
                apart = size(sub(*args), sub(*part.args))
                return mul(HALF, add(*args, apart if part.op == "max" else neg(apart)))
            case "sqrt" | "pow" if _is_cone(part):
                return node(part.op, padded(args[0], call("sqrt", part.args[0])), *args[1:])
            case "pow" if _is_cusp(part):
                return power(size(args[0], part.args[0]), args[1])
        return node(part.op, *args)

    return Kinks(fold(tree, rebuild), tuple(widths), tuple(gaps))


def _is_cone(part: Node) -> bool:
    """Whether this is a root of a sum of squares, such as a distance."""
    exponent = HALF.ratio if part.op == "sqrt" else part.args[1].ratio
    return exponent is not None and 0 < exponent < 1 and _is_squares(part.args[0], 6)


def _is_squares(part: Node, depth: int) -> bool:
    if part.op == "pow":
        return (part.args[1].ratio or 1) % 2 == 0
    if part.op == "mul" and len(part.args) == 2 and part.args[0] is part.args[1]:
        return True
    if part.op in {"add", "mul", "div"} and depth:
        return all(_is_squares(arg, depth - 1) for arg in part.args if arg.mask)
    return False


def _is_cusp(part: Node) -> bool:
    """Whether this is a power such as x^(2/3), which is |x|^(2/3)."""
    ratio = part.args[1].ratio
    return ratio is not None and 0 < ratio < 2 and ratio.numerator % 2 == 0
