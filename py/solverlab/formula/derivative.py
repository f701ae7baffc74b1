"""Exact derivatives by backpropagation: one backward pass builds a whole gradient.

These trees are made to be computed, in time proportional to the formula's size. For derivatives
that are made to be read, see `solverlab.calculus`.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import (
    ONE,
    ZERO,
    E,
    Node,
    add,
    call,
    div,
    mul,
    name,
    neg,
    number,
    power,
    sub,
    walk,
)

_TINIEST = number(5e-324)


def derivative(tree: Node, variable: str) -> Node:
    return gradient(tree, (variable,))[0]


def gradient(tree: Node, names: Sequence[str]) -> tuple[Node, ...]:
    return _gradient(tree, tuple(names))


def hessian(tree: Node, names: Sequence[str]) -> tuple[tuple[Node, ...], ...]:
    """The second derivatives. Mirrored entries are the same tree."""
    return _hessian(tree, tuple(names))


@lru_cache(maxsize=64)
def _gradient(tree: Node, names: tuple[str, ...]) -> tuple[Node, ...]:
    return _backpropagate(tree, names)


@lru_cache(maxsize=8)
def _hessian(tree: Node, names: tuple[str, ...]) -> tuple[tuple[Node, ...], ...]:
    upper = [_backpropagate(slope, names[i:]) for i, slope in enumerate(_gradient(tree, names))]
    return tuple((*(upper[j][i - j] for j in range(i)), *row) for i, row in enumerate(upper))


def _backpropagate(tree: Node, names: Sequence[str]) -> tuple[Node, ...]:
    if not names:
        return ()
    variables = [name(text) for text in names]
    wanted = sum({variable.mask for variable in variables})
    arriving = {tree: [ONE]}
    for part in reversed(list(walk(tree, within=wanted))):
        if part.args and (weight := add(*arriving.pop(part, ()))) is not ZERO:
            for arg, share in shares(part, weight, wanted):
                arriving.setdefault(arg, []).append(share)
    return tuple(add(*arriving.get(variable, ())) for variable in variables)


def shares(part: Node, weight: Node, wanted: int) -> Iterator[tuple[Node, Node]]:
    """Each argument that holds a `wanted` name, with `weight` times the part's slope along it."""
    if part.op == "mul":
        yield from _product_shares(part.args, weight, wanted)
        return
    for index, arg in enumerate(part.args):
        if arg.mask & wanted:
            yield arg, _share(part, index, weight)


def _share(part: Node, index: int, weight: Node) -> Node:
    match part.op:
        case "add":
            return weight
        case "neg":
            return neg(weight)
        case "div":
            share = div(weight, part.args[1])
            return neg(mul(share, part)) if index else share
        case "pow":
            return mul(weight, _exponent_slope(part) if index else power_slope(*part.args))
    args = part.args[::-1] if index else part.args  # Functions of two arguments are symmetric.
    return mul(weight, FUNCTIONS[part.op].slope(*args))


def power_slope(base: Node, exponent: Node) -> Node:
    """The power rule."""
    if exponent.ratio is not None:
        exponent = number(exponent.ratio)
    return mul(exponent, power(base, sub(exponent, ONE)))


def _exponent_slope(part: Node) -> Node:
    base, exponent = part.args
    if base is E:
        return part
    if base is ZERO:
        return ZERO
    if base.mask and not base.mask & exponent.mask:
        # At x = 0, x^b is 0 whatever b is, so its slope is 0 and not 0·ln 0. Adding the tiniest
        # float gives that, and leaves every ordinary x as it was.
        base = add(base, _TINIEST)
    return mul(part, call("ln", base))


def _product_shares(
    factors: Sequence[Node], weight: Node, wanted: int
) -> Iterator[tuple[Node, Node]]:
    varying = [factor for factor in factors if factor.mask & wanted]
    scale = mul(weight, *(factor for factor in factors if not factor.mask & wanted))
    # Running products from both ends give every "all but this one" in linear time.
    before = accumulate(varying[:-1], mul, initial=scale)
    after = list(accumulate(varying[:0:-1], mul, initial=ONE))
    for factor, left, right in zip(varying, before, reversed(after), strict=True):
        yield factor, mul(left, right)
