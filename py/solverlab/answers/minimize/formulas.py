"""A formula as an objective: exact derivatives, known rounding error and known kinks."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from solverlab.answers.minimize.objective import Box, Objective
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
    number,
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
        self._settings: list[float] = []
        self.at = self._code.value
        self.kinked, self.rough = (
            bool(self._code.kinks.gaps),
            any(map(is_step, breakable_parts(self.tree))),
        )
        self.poles = not all(map(is_step, breakable_parts(self.tree)))

    def values(self, points: Array) -> Array:
        return self._code.values(*points, *self._settings)

    def slopes(self, x: Array) -> tuple[Array, Array]:
        numbers = np.array(self._code.slopes(*x.tolist(), *self._settings))
        return numbers[: len(x)], numbers[len(x) :].reshape(len(x), -1)

    def noise(self, x: Array) -> float:
        effects = map(abs, self._code.roundings(*x.tolist(), *self._settings))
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

    def gap_around(self, x: Array, level: float, rays: Array, box: Box) -> Array | None:
        if not (parts := breakable_parts(self.tree)):
            return None
        from solverlab.answers.minimize.breaks import Breaks  # It loads interval arithmetic.

        return Breaks(self.tree, parts, self.names, box).gap_around(x, level, rays)

    def kink_sizes(self, points: Sequence[Array]) -> Array:
        gaps = scalar_function(self._code.kinks.gaps, self.names)
        sizes = np.nan_to_num(np.abs([gaps(*x.tolist()) for x in points]), posinf=0.0)
        largest: Array = sizes.max(axis=0)
        return largest

    def rounded(self, widths: Array) -> Objective:
        kinks = self._code.kinks
        sizes = np.maximum(widths, 1e-100).tolist()
        return _Variant(kinks.rounded, self.names, dict(zip(kinks.widths, sizes, strict=True)))

    def fenced(self, height: float) -> Objective | None:
        if not (logarithms := [call("ln", margin) for margin in _margins(self.tree)]):
            return None
        tree = sub(self.tree, mul(name("the height"), add(*logarithms)))
        return _Variant(tree, self.names, {"the height": height})

    def has_wall(self, here: Array, there: Array) -> bool:
        if (divisors := self._code.divisors) is None:
            return False
        before = divisors(*here.tolist())

        def is_across(x: Array) -> bool:
            return any(a * b < 0 for a, b in zip(before, divisors(*x.tolist()), strict=True))

        if not is_across(there):
            return False
        lowest, low = self.value(here), here
        for _ in range(300):
            middle = 0.6 * here + 0.4 * there  # Not halfway, which is often the pole itself.
            if middle.tolist() in (here.tolist(), there.tolist()):
                break
            if is_across(middle):
                there = middle
            elif (value := self.value(here := middle)) <= lowest:
                lowest, low = value, here
            elif value - lowest > 4 * (self.noise(here) + self.noise(low)):
                return True
        return False


class _Variant(FormulaObjective):
    """A formula with settings that are further arguments, so that a change compiles nothing."""

    def __init__(self, tree: Node, names: tuple[str, ...], settings: dict[str, float]) -> None:
        self.tree, self.names = tree, names
        self._code = _compile(tree, names, tuple(settings))
        self._settings = numbers = list(settings.values())
        value = self._code.value
        self.at = lambda *x: value(*x, *numbers)

    def has_wall(self, here: Array, there: Array) -> bool:  # noqa: ARG002
        return False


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
    def divisors(self) -> Callable[..., tuple[float, ...]] | None:
        found = _divisors(self.tree)
        return scalar_function(found, self.inputs) if found else None

    @cached_property
    def kinks(self) -> _Kinks:
        return _round_off(self.tree)


@lru_cache(maxsize=16)
def _compile(tree: Node, names: tuple[str, ...], extras: tuple[str, ...] = ()) -> _Code:
    return _Code(tree, names, extras)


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


def _divisors(tree: Node) -> list[Node]:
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


def _margins(tree: Node) -> Iterator[Node]:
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
