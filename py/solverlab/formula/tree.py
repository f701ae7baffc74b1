"""The expression tree. Equal trees are one object, so shared parts are worked on once.

Subtraction is the sum of a "neg". `node` keeps a formula as it was typed; the other builders fold
zeros and ones. Nothing here recurses, since a tree may be thousands of levels deep.
"""

import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

_MOST_BITS = 1100  # Exact arithmetic stops here, so that 9^9^9^9 costs nothing.
_LARGEST = int(1.7976931348623157e308)
_NOUGHT = Fraction(0)
_ANY_NAME = -1  # The mask with every bit.


class Node:
    """An operation `op` on `args`; or a "number", a "constant" (pi, e) or a "name".

    `mask` has one bit for each name below the node, so it is 0 where the value is fixed. `ratio` is
    the exact value of arithmetic on numbers alone.
    """

    __slots__ = (
        "__weakref__",
        "args",
        "depth",
        "exact",
        "mask",
        "name",
        "op",
        "ratio",
        "size",
        "value",
    )

    def __init__(self, op: str, args: tuple["Node", ...] = (), name: str = "") -> None:
        mask, depth, size = 0, 0, 1
        for arg in args:
            mask |= arg.mask
            size += arg.size
            if arg.depth >= depth:
                depth = arg.depth + 1
        self.op = op
        self.args = args
        self.name = name
        self.value = math.nan
        self.exact = _NOUGHT
        self.mask: int = mask
        self.depth: int = depth
        self.size: int = size
        self.ratio: Fraction | None = _ratio(op, args) if args and not mask else None

    def __repr__(self) -> str:
        from solverlab.formula.text import text

        return f"<{text(self)}>"

    def __deepcopy__(self, memo: object) -> "Node":
        return self


_NODES: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()
_BITS: dict[str, int] = {}


def _fits(ratio: Fraction) -> bool:
    top, bottom = abs(ratio.numerator), ratio.denominator
    return top <= _LARGEST and bottom <= _LARGEST


def _ratio(op: str, args: Sequence[Node]) -> Fraction | None:
    ratios = [arg.ratio for arg in args if arg.ratio is not None]
    if len(ratios) < len(args):
        return None
    result = ratios[0]
    if op in {"add", "mul"}:
        for ratio in ratios[1:]:
            result = result + ratio if op == "add" else result * ratio
            if not _fits(result):
                return None
    elif op == "neg":
        result = -result
    elif op == "div" and ratios[1]:
        result /= ratios[1]
    elif op == "pow" and ratios[1].denominator == 1 and (result or ratios[1] >= 0):
        bits = max(result.numerator.bit_length(), result.denominator.bit_length()) - 1
        if bits * abs(ratios[1]) > _MOST_BITS:
            return None
        result **= ratios[1].numerator
    else:
        return None
    return result if _fits(result) else None


def node(op: str, *args: Node) -> Node:
    """The operation exactly as given: 0·ln(x) stays undefined for negative x."""
    key = (op, args)
    found = _NODES.get(key)
    if found is None:
        found = _NODES[key] = Node(op, args)
    return found


def number(value: float | Decimal | Fraction) -> Node:
    """A finite number. A float stands for its shortest decimal, as if that had been typed."""
    exact = value if isinstance(value, int | Decimal | Fraction) else Decimal(repr(float(value)))
    top, bottom = exact.as_integer_ratio()
    key = ("number", top, bottom)
    found = _NODES.get(key)
    if found is None:
        found = Node("number")
        found.exact = found.ratio = Fraction(top, bottom)
        found.value = top / bottom
        _NODES[key] = found
    return found


def name(text: str) -> Node:
    """A variable or a parameter."""
    found = _NODES.get(("name", text))
    if found is None:
        found = _NODES["name", text] = Node("name", name=text)
        found.mask = _BITS.setdefault(text, 1 << len(_BITS))
    return found


def _constant(text: str, value: float) -> Node:
    constant = Node("constant", name=text)
    constant.value = value
    return constant


ZERO, ONE, TWO, MINUS_ONE, HALF = (number(value) for value in (0, 1, 2, -1, 0.5))
PI, E = _constant("pi", math.pi), _constant("e", math.e)


def _folded(tree: Node) -> Node:
    return tree if tree.ratio is None else number(tree.ratio)


def add(*terms: Node) -> Node:
    kept = [term for term in terms if term is not ZERO]
    if len(kept) < 2:
        return kept[0] if kept else ZERO
    return _folded(node("add", *kept))


def neg(u: Node) -> Node:
    if u.op == "number":
        return number(-u.exact)
    return u.args[0] if u.op == "neg" else node("neg", u)


def sub(u: Node, v: Node) -> Node:
    return add(u, neg(v))


def mul(*factors: Node) -> Node:
    if ZERO in factors:
        return ZERO
    kept = [factor for factor in factors if factor is not ONE and factor is not MINUS_ONE]
    product = _folded(node("mul", *kept)) if len(kept) > 1 else kept[0] if kept else ONE
    return neg(product) if factors.count(MINUS_ONE) % 2 else product


def div(u: Node, v: Node) -> Node:
    if v is ONE or (u is ZERO and v is not ZERO):
        return u
    return _folded(node("div", u, v))


def power(base: Node, exponent: Node) -> Node:
    if exponent is ZERO:
        return ONE
    return base if exponent is ONE else _folded(node("pow", base, exponent))


def call(function: str, *args: Node) -> Node:
    """A function of one argument; or min or max, which are nested so that each has two."""
    result = node(function, *args[:2])
    for arg in args[2:]:
        result = node(function, result, arg)
    return result


def walk(*roots: Node, within: int = 0, known: Container[Node] = ()) -> Iterator[Node]:
    """Each distinct node once, children first.

    Parts that are `known`, or hold none of the names in the mask `within`, are passed over.
    """
    seen: set[Node] = set()
    stack: list[tuple[Node, Iterator[Node]]] = [(ZERO, iter(roots))]
    while stack:
        for child in stack[-1][1]:
            if child in seen or child in known or (within and not child.mask & within):
                continue
            seen.add(child)
            if child.args:
                stack.append((child, iter(child.args)))
                break
            yield child
        else:
            parent, _ = stack.pop()
            if stack:
                yield parent


def fold(tree: Node, combine: Callable[[Node, list[T]], T]) -> T:
    """The result for the tree, where `combine` gives a node's result from its children's."""
    results: dict[Node, T] = {}
    for part in walk(tree):
        results[part] = combine(part, [results[arg] for arg in part.args])
    return results[tree]


def size(tree: Node) -> int:
    """How many nodes the tree has when written out, counting each repeat."""
    return tree.size


@lru_cache(maxsize=256)
def _natural(text: str) -> tuple[list[str], str]:
    runs = re.findall(r"\d+|\D+", text.lower())
    return [run.zfill(12) if run.isdigit() else run for run in runs], text


def names(*roots: Node) -> tuple[str, ...]:
    """The free names in natural order: a, b, x2, x10."""
    found = [part.name for part in walk(*roots, within=_ANY_NAME) if part.op == "name"]
    return tuple(sorted(found, key=_natural) if len(found) > 1 else found)


def mask_of(texts: Iterable[str]) -> int:
    """The bits of these names, to test a node's `mask` against."""
    mask = 0
    for text in texts:
        mask |= _BITS.get(text, 0)
    return mask


def depends(tree: Node, variable: str) -> bool:
    return bool(tree.mask & _BITS.get(variable, 0))


def substitute(tree: Node, values: Mapping[str, Node]) -> Node:
    """The tree with names replaced."""
    return replace(tree, {name(text): value for text, value in values.items()})


def replace(tree: Node, parts: Mapping[Node, Node]) -> Node:
    """The tree with some parts replaced. Nothing is folded, so undefined parts stay undefined."""

    def rebuild(part: Node, args: list[Node]) -> Node:
        return parts.get(part) or (node(part.op, *args) if args else part)

    return fold(tree, rebuild) if parts else tree
