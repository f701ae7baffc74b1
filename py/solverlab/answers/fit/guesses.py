"""Starting guesses, drawn so that every part of the model does something across the data.

The model is walked from the top with a wanted size. An exponent should change by about 1 between
two probe points; the terms of a sum should rival each other, or cancel at a point; a product hands
the size that it still lacks to its last factor. Every size comes from the data, so the guesses
change with the data's units just as the best fit does.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from solverlab.answers.dice import Dice
from solverlab.answers.fit.projection import Projection
from solverlab.answers.fit.structure import RESULT, isolate, uses
from solverlab.answers.fit.survey import Survey
from solverlab.floats import Array
from solverlab.formula.derivative import gradient
from solverlab.formula.numeric import array_code
from solverlab.formula.tree import ZERO, E, Node, add, mask_of, names, walk

_SIZE_KEEPING = {"neg", "abs", "relu", "max", "min", "sign"}


@np.errstate(all="ignore")
def guess(
    projection: Projection,
    survey: Survey,
    count: int,
    kept: Mapping[str, float],
    spread: Sequence[Node] = (),
) -> Array:
    """Candidates (across) for the nonlinear parameters (down), all sharing the `kept` values.

    The terms in `spread` get one shape, side by side across the data. Drawn each on its own, many
    peaks would hardly ever all be of a likely width and in different places.
    """
    draw = _Draw(projection, survey, count, kept)
    if spread:
        seed = int(survey.dice.uniform(1)[0] * 2**32)
        for term, probes in zip(spread, survey.spread_probes(count, len(spread)), strict=True):
            draw.known.update(probes)
            draw.dice = Dice(seed)
            draw.size(term, None)
    *bases, rest = projection.parts
    for basis in filter(draw.is_open, sorted(bases, key=lambda tree: -tree.mask.bit_count())):
        draw.move_probes()
        draw.size(basis, None)
    if draw.is_open(rest):
        draw.move_probes()
        draw.size(rest, np.abs(survey.rows.target).max() * draw.dice.scales(count, 0.1, 2))
    found = np.array(
        [draw.plain() if p in draw.open else draw.known[p] for p in projection.nonlinear]
    )
    return _within_bounds(found, projection, survey) if projection.problem.bounds else found


def _within_bounds(found: Array, projection: Projection, survey: Survey) -> Array:
    for row, low, high in zip(found, projection.low[:, 0], projection.high[:, 0], strict=True):
        outside = (row < low) | (row > high)
        if np.isfinite(high - low):
            row[outside] = survey.dice.between(int(outside.sum()), low, high)
        else:
            row[outside] = 2 * np.clip(row[outside], low, high) - row[outside]
    return found


class _Draw:
    """One batch of guesses in the making."""

    def __init__(
        self, projection: Projection, survey: Survey, count: int, kept: Mapping[str, float]
    ) -> None:
        self.survey, self.dice, self.count = survey, survey.dice, count
        self.columns = mask_of(survey.names)
        self.open = set(projection.nonlinear) - set(kept)
        self.known: dict[str, Array] = {p: np.full(count, value) for p, value in kept.items()}
        pairs = zip(projection.waves, projection.fastest, strict=True)
        self.waves = {wave.angle: (wave, most) for wave, most in pairs}

    def is_open(self, node: Node) -> bool:
        """Whether the node holds a parameter that has no value yet."""
        return bool(node.mask & mask_of(self.open))

    def varies(self, node: Node) -> bool:
        """Whether the node holds a column."""
        return bool(node.mask & self.columns)

    def move_probes(self) -> None:
        """Choose new probe points, so that the next term finds a feature of its own."""
        self.known.update(self.survey.probes(self.count))

    def plain(self) -> Array:
        """Values for a pure number about which nothing is known."""
        return self.dice.signs(self.count) * self.dice.scales(self.count, 0.1, 10)

    def chance(self, share: float, one: Array, other: Array) -> Array:
        return np.where(self.dice.uniform(self.count) < share, one, other)

    def value(self, node: Node) -> Array:
        """The node at the two probe points of each candidate."""
        values = np.empty((2, self.count))
        if node.op == "name":
            values[:] = self.known[node.name]
        else:
            used = names(node)
            values[:] = array_code(node, used)(*(self.known[name] for name in used))
        return values

    def measure(self, values: Array, change: bool) -> Array:
        measured: Array = np.abs(values[1] - values[0] if change else values[1])
        return measured

    def aim(self, node: Node, target: Array) -> None:
        """Give a node that holds no data the target value."""
        *others, last = uses(node, self.open)
        self.known.update({p: self.plain() for p in others})
        self.open -= {*others, last}
        if node.op == "name":
            self.known[last] = np.where(np.isfinite(target), target, 1.0)
            return
        self.known[last] = self.plain()
        if (inverse := isolate(node, last)) is not None:
            for signed in (-target, target):  # A square can take only one of the two.
                self.known[RESULT] = signed
                found = self.value(inverse)[0]
                self.known[last] = np.where(np.isfinite(found), found, self.known[last])

    def size(self, node: Node, want: Array | None, *, change: bool = False) -> None:
        """Set the node's open parameters so that its size, or else its change, is about `want`."""
        if not self.is_open(node):
            return
        if not self.varies(node):
            self.aim(node, self.plain() if want is None else want * self.dice.signs(self.count))
        elif node.op == "add":
            self.balance(node, want, change)
        elif node.op in {"mul", "div"}:
            self.product(node, want, change)
        elif node.op == "pow":
            self.power(node.args[0], node.args[1], want)
        elif node.op == "sqrt":
            self.size(node.args[0], None if want is None else want**2)
        elif node.op in _SIZE_KEEPING:
            self.among(node.args, want, change)
        else:
            for argument in node.args:
                self.argument(node.op, argument, want)

    def among(self, args: tuple[Node, ...], want: Array | None, change: bool) -> None:
        """Make the arguments of a minimum or maximum meet somewhere."""
        first, *others = sorted(args, key=lambda arg: not self.varies(arg))
        self.size(first, want, change=change)
        for other in others:
            self.size(other, np.abs(self.value(first)[0]))

    def argument(self, function: str, node: Node, want: Array | None) -> None:
        """Make a function's argument, a pure number, cover a telling stretch."""
        if node in self.waves:
            wave, fastest = self.waves[node]
            share = wave.period / (2 * np.pi)  # A squared sine is heard at twice its speed.
            speeds = share * self.survey.speeds(wave.column, fastest / share, self.count)
            turn = speeds * self.measure(self.known[wave.column], True)
            if wave.speed is ZERO:  # The spectrum of a wave that changes its speed may be smeared.
                turn = self.chance(0.5, turn, self.dice.scales(self.count, 0.2, 5))
            self.size(node, turn, change=True)
        elif function.startswith(("ln", "log")):
            self.size(node, self.dice.scales(self.count, 0.1, 100))
        elif function == "exp" and want is not None and node.op == "add":
            self.balance(node, self.dice.scales(self.count, 0.2, 5), True, np.log(want))
        elif function == "exp" and want is not None and np.abs(np.log(want)).min() > 10:
            self.size(node, np.abs(np.log(want)))  # Nothing else can make up such a size.
        elif self.only_slides(node):
            self.aim(node, self.dice.between(self.count, -3, 3))
        else:
            self.size(node, self.dice.scales(self.count, 0.2, 5), change=True)

    def only_slides(self, node: Node) -> bool:
        """Whether the node's steepness is settled, as that of k (x - x0) is once k is fixed."""
        slopes = gradient(node, self.survey.names)
        return self.varies(node) and self.is_open(node) and not any(map(self.is_open, slopes))

    def power(self, base: Node, exponent: Node, want: Array | None) -> None:
        if not self.varies(exponent):
            self.size(exponent, None)
            self.size(base, None if want is None else want ** (1 / self.value(exponent)[0]))
            return
        if self.is_open(base) and not self.varies(base):
            self.size(exponent, None)
            if self.is_open(base):  # Unless the exponent shared them all.
                self.aim(base, np.exp(self.plain() / self.measure(self.value(exponent), True)))
        self.size(base, None)
        self.argument("exp", exponent, want if base is E else None)

    def product(self, node: Node, want: Array | None, change: bool) -> None:
        """Shape the factors that hold data first; then one factor makes up the size."""
        factors = sorted(_factors(node), key=lambda pair: self.lateness(pair[0]))
        for index, (factor, sign) in enumerate(factors):
            others = factors[:index] + factors[index + 1 :]
            if want is None or any(self.is_open(other) for other, _ in others):
                self.size(factor, None)
            elif self.is_open(factor):
                rest = np.prod([self.value(other) ** power for other, power in others], axis=0)
                varying = self.varies(factor)
                lacking = want / self.measure(rest, change and not varying)
                self.size(factor, lacking**sign, change=change and varying and sign > 0)

    def lateness(self, factor: Node) -> int:
        if not self.varies(factor):
            return 2
        if factor.op == "pow":
            return int(not self.varies(factor.args[1]))
        return int(factor.op in {"add", "sqrt"})

    def balance(
        self, node: Node, want: Array | None, change: bool, level: Array | float = 0.0
    ) -> None:
        """Make the terms of a sum rival each other, and place its constant term."""
        varying = [term for term in node.args if self.varies(term)]
        for term in sorted(varying, key=self.is_open):
            if not self.is_open(term):
                continue
            settled = [t for t in (varying if change else node.args) if not self.is_open(t)]
            size = self.dice.scales(self.count, 0.1, 10) if want is None else want
            if settled:
                rival = self.measure(self.value(add(*settled)), change)
                rival = rival * self.dice.scales(self.count, 0.1, 10)
                size = rival if want is None else self.chance(0.5, rival, want)
                if change and any(part in self.waves for part in walk(term)):
                    size = self.dice.scales(self.count, 0.2, 5)  # It sways the rest.
            self.size(term, size, change=change)
        if self.is_open(node):
            constant = add(*(term for term in node.args if self.is_open(term)))
            rest = self.value(add(*(term for term in node.args if not self.is_open(term))))
            self.aim(constant, self.offset(rest, change, level))

    def offset(self, rest: Array, change: bool, level: Array | float) -> Array:
        """A constant to add to the rest: one that cancels it at or near a probe, or rivals it."""
        dice, count = self.dice, self.count
        if change:
            return np.asarray(level - rest[0] + dice.between(count, -3, 3))
        beside = self.measure(rest, True) * dice.signs(count) * dice.scales(count, 0.3, 30)
        rival = rest[1] * dice.signs(count) * dice.scales(count, 0.03, 30)
        return self.chance(0.5, -rest[0], self.chance(0.35, beside - rest[0], rival))


def _factors(node: Node, sign: int = 1) -> list[tuple[Node, int]]:
    """The factors of a product, each with 1, or with -1 if it divides."""
    if node.op in {"mul", "neg"}:
        return [pair for arg in node.args for pair in _factors(arg, sign)]
    if node.op == "div":
        return _factors(node.args[0], sign) + _factors(node.args[1], -sign)
    return [(node, sign)]
