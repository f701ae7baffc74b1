"""A formula as a terrain: exact derivatives, known rounding error and known kinks."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from solverlab.answers.minimize import anatomy
from solverlab.answers.minimize.terrain import Box, Terrain
from solverlab.floats import EPSILON, Array
from solverlab.formula.derivative import gradient, hessian, shares
from solverlab.formula.numeric import array_function, scalar_function
from solverlab.formula.tree import ONE, Node, add, call, mul, name, neg, sub, walk

if TYPE_CHECKING:
    from solverlab.answers.minimize.breaks import Breaks


class FormulaTerrain(Terrain):
    """A formula in `names`, to be made least. It is negated if the user wants it greatest."""

    def __init__(self, tree: Node, names: Sequence[str], maximize: bool = False) -> None:
        self.names = tuple(names)
        self.sign = -1.0 if maximize else 1.0
        self.tree, self.offset = anatomy.without_constant(neg(tree) if maximize else tree)
        self._code = _compile(self.tree, self.names)
        self._settings: list[float] = []
        self.at = self._code.value
        self.kinked = not anatomy.is_smooth(self.tree) and bool(self._code.kinks.gaps)
        steps = [anatomy.is_step(part) for part in anatomy.breakable_parts(self.tree)]
        self.rough, self.poles = any(steps), not all(steps)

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

    def saturating(self, start: Array, x: Array, noise: float) -> list[Terrain]:
        from solverlab.answers.minimize.saturation import saturating  # Few descents need it.

        arguments = saturating(self.tree, self.names, start, x, noise)
        return [_Variant(argument, self.names, {}) for argument in arguments]

    def gap_around(self, x: Array, level: float, rays: Array, box: Box) -> Array | None:
        return self._breaks.gap_around(x, level, rays, box) if self._breaks else None

    def may_break_in(self, box: Box) -> bool:
        return bool(self._breaks and self._breaks.between(box.low, box.high))

    @cached_property
    def _breaks(self) -> "Breaks | None":
        if not (parts := anatomy.breakable_parts(self.tree)):
            return None
        from solverlab.answers.minimize.breaks import Breaks  # It loads interval arithmetic.

        return Breaks(self.tree, parts, self.names)

    def kink_sizes(self, points: Sequence[Array]) -> Array:
        gaps = scalar_function(self._code.kinks.gaps, self.names)
        sizes = np.nan_to_num(np.abs([gaps(*x.tolist()) for x in points]), posinf=0.0)
        largest: Array = sizes.max(axis=0)
        return largest

    def rounded(self, widths: Array) -> Terrain:
        kinks = self._code.kinks
        sizes = np.maximum(widths, 1e-100).tolist()
        return _Variant(kinks.rounded, self.names, dict(zip(kinks.widths, sizes, strict=True)))

    def fenced(self, height: float) -> Terrain | None:
        if not (logarithms := [call("ln", margin) for margin in anatomy.margins(self.tree)]):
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


class _Variant(FormulaTerrain):
    """A formula with settings that are further arguments, so that a change compiles nothing."""

    def __init__(self, tree: Node, names: tuple[str, ...], settings: dict[str, float]) -> None:
        self.tree, self.names = tree, names
        self._code = _compile(tree, names, tuple(settings))
        self._settings = numbers = list(settings.values())
        value = self._code.value
        self.at = lambda *x: value(*x, *numbers)

    def has_wall(self, here: Array, there: Array) -> bool:  # noqa: ARG002
        return False


def slopes_function(
    tree: Node, names: Sequence[str], inputs: Sequence[str]
) -> Callable[..., tuple[float, ...]]:
    """From the inputs to the gradient by `names`, followed by the Hessian, row by row."""
    second = (entry for row in hessian(tree, names) for entry in row)
    return scalar_function([*gradient(tree, names), *second], inputs)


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
        return slopes_function(self.tree, self.names, self.inputs)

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
        found = anatomy.divisors(self.tree)
        return scalar_function(found, self.inputs) if found else None

    @cached_property
    def kinks(self) -> anatomy.Kinks:
        return anatomy.round_off(self.tree)


@lru_cache(maxsize=16)
def _compile(tree: Node, names: tuple[str, ...], extras: tuple[str, ...] = ()) -> _Code:
    return _Code(tree, names, extras)
