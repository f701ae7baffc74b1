"""A formula as an objective: exact derivatives, known rounding error and known kinks."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from solverlab.answers.minimize.objective import Objective
from solverlab.floats import EPSILON, Array
from solverlab.formula.derivative import gradient, hessian, shares
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.numeric import array_function, scalar_function
from solverlab.formula.tree import (
    HALF,
    ONE,
    TWO,
    E,
    Node,
    add,
    call,
    div,
    fold,
    mul,
    name,
    neg,
    node,
    power,
    sub,
    walk,
)


class FormulaObjective(Objective):
    """A formula in `names`, to be made least. It is negated if the user wants it greatest."""

    def __init__(self, tree: Node, names: Sequence[str], maximize: bool = False) -> None:
        self.names = tuple(names)
        self.sign = -1.0 if maximize else 1.0
        self.tree, self.offset = _without_constant(neg(tree) if maximize else tree)
        self._code = _compile(self.tree, self.names)
        self._widths: list[float] = []
        self.at = self._code.value
        self.kinked, self.rough = bool(self._code.kinks.gaps), self._code.has_jumps

    def values(self, points: Array) -> Array:
        return self._code.values(*points, *self._widths)

    def slopes(self, x: Array) -> tuple[Array, Array]:
        numbers = np.array(self._code.slopes(*x.tolist(), *self._widths))
        return numbers[: len(x)], numbers[len(x) :].reshape(len(x), -1)

    def noise(self, x: Array) -> float:
        effects = map(abs, self._code.roundings(*x.tolist(), *self._widths))
        return EPSILON / 2 * sum(filter(math.isfinite, effects))

    def is_lost_at(self, x: Array) -> bool:
        if not math.isnan(self.value(x)):
            return False
        from solverlab.formula.interval import is_surely_undefined  # Few descents need it.

        return not is_surely_undefined(self.tree, self.names, x.tolist())

    def has_underflowed(self, x: Array) -> bool:
        growths = [part for part in walk(self.tree) if part.op == "exp" or part.args[:1] == (E,)]
        vanished = bool(growths) and 0 in scalar_function(growths, self.names)(*x.tolist())
        return vanished and self.value(x) == 0

    def kink_sizes(self, points: Sequence[Array]) -> Array:
        gaps = scalar_function(self._code.kinks.gaps, self.names)
        sizes = np.nan_to_num(np.abs([gaps(*x.tolist()) for x in points]), posinf=0.0)
        largest: Array = sizes.max(axis=0)
        return largest

    def rounded(self, widths: Array) -> Objective:
        return _Rounded(self, np.maximum(widths, 1e-100).tolist())


class _Rounded(FormulaObjective):
    """The widths are further arguments, so that each sharpening compiles nothing."""

    def __init__(self, sharp: FormulaObjective, widths: list[float]) -> None:
        self.names, kinks = sharp.names, sharp._code.kinks
        self._code = _compile(kinks.rounded, self.names, kinks.widths)
        self._widths = widths
        value = self._code.value
        self.at = lambda *x: value(*x, *widths)


class _Kinks(NamedTuple):
    rounded: Node
    widths: tuple[str, ...]
    # For each kink, a formula that is zero on it.
    gaps: tuple[Node, ...]


class _Code:
    """The compiled forms of a formula, each made on first use."""

    def __init__(self, tree: Node, names: tuple[str, ...], extras: tuple[str, ...]) -> None:
        self.tree, self.names, self.inputs = tree, names, names + extras
        self.value = scalar_function(tree, self.inputs)

    @cached_property
    def values(self) -> Callable[..., Array]:
        return array_function(self.tree, self.inputs)

    @cached_property
    def slopes(self) -> Callable[..., tuple[float, ...]]:
        second = (entry for row in hessian(self.tree, self.names) for entry in row)
        return scalar_function([*gradient(self.tree, self.names), *second], self.inputs)

    @cached_property
    def roundings(self) -> Callable[..., tuple[float, ...]]:
        """What a relative error in each intermediate result does to the value, to first order."""
        wanted = sum({name(variable).mask for variable in self.names})
        arriving, effects = {self.tree: [ONE]}, []
        for part in reversed(list(walk(self.tree, within=wanted))):
            weight = add(*arriving.pop(part, ()))
            if part.op != "neg":
                effects.append(mul(weight, part))
            for arg, share in shares(part, weight, wanted):
                arriving.setdefault(arg, []).append(share)
        return scalar_function(effects, self.inputs)

    @cached_property
    def kinks(self) -> _Kinks:
        return _round_off(self.tree)

    @cached_property
    def has_jumps(self) -> bool:
        breaks = (FUNCTIONS[p.op].breaks for p in walk(self.tree) if p.mask and p.op in FUNCTIONS)
        return any(each and each.kind == "jump" for each in breaks)


@lru_cache(maxsize=16)
def _compile(tree: Node, names: tuple[str, ...], extras: tuple[str, ...] = ()) -> _Code:
    return _Code(tree, names, extras)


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
def _without_constant(tree: Node) -> tuple[Node, float]:
    """The formula less its constant terms, which would only drown small changes, and their sum."""
    terms = signed_terms(tree)
    fixed = [term for term in terms if not term.mask]
    offset = scalar_function(add(*fixed), ())() if fixed else math.nan
    varying = add(*(term for term in terms if term.mask))
    return (varying, offset) if math.isfinite(offset) else (tree, 0.0)


def _round_off(tree: Node) -> _Kinks:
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

    return _Kinks(fold(tree, rebuild), tuple(widths), tuple(gaps))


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
