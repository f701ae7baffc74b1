"""Whether a formula has a hole or a jump just where its least value would be.

A descent only ever lands near such a place, and how near is chance. So interval arithmetic looks
for one over the whole stretch on which no value is surely higher than the one found.
"""

from collections.abc import Sequence

import numpy as np

from solverlab.answers.minimize.anatomy import is_step
from solverlab.answers.minimize.terrain import Box
from solverlab.floats import Array
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.interval import interval_function
from solverlab.formula.numeric import scalar_function
from solverlab.formula.tree import Node, fold, node, number

_SHARES: Array = 2.0 ** np.arange(-120.0, 1)


class Breaks:
    """A formula, and the `parts` of it that can have a jump, a pole or a hole."""

    def __init__(self, tree: Node, parts: Sequence[Node], names: Sequence[str]) -> None:
        self.tree, self.parts, self.names = tree, parts, names

    def between(self, low: Array, high: Array) -> list[Node]:
        """The parts that may jump, or be infinite, in the box with these corners."""
        ranges = interval_function(self.parts, self.names)(*zip(low, high, strict=True))
        return [
            part
            for part, (least, most, _, smooth) in zip(self.parts, ranges, strict=True)
            if not smooth and (least < most if is_step(part) else np.isinf([least, most]).any())
        ]

    def gap_around(self, x: Array, level: float, rays: Array, box: Box) -> Array | None:
        """How far from x the least value may be, if the formula does not take it.

        Values up to `level` count as least. The rays, as rows, lead where the ground is not flat,
        and as far as is worth looking.
        """
        reach = np.abs(rays).max(axis=0, initial=0.0)
        if not self.between(box.clip(x - reach), box.clip(x + reach)):
            return None
        low, high = self._stretch(x, level, rays, box)
        if not (broken := self.between(low, high)):
            return None
        if all(map(is_step, broken)):
            on_jumps = _on_jumps(self.tree, broken, self.names, x.tolist())
            there = interval_function(on_jumps, self.names)(*zip(low, high, strict=True))
            if not (there.empty or there.low > level):
                return None
        return np.maximum(x - low, high - x)

    def _stretch(self, x: Array, level: float, rays: Array, box: Box) -> tuple[Array, Array]:
        """The corners of a box out to where the rays meet higher ground, an edge or a bound."""
        free = x + rays[:, None] * _SHARES[:, None]
        points = box.clip(free)
        found = interval_function(self.tree, self.names)(*((row.T, row.T) for row in points.T))
        over = found.empty | (found.low > level) | (points != free).any(axis=2)
        over[:, -1] = True
        ends = np.vstack([x, points[np.arange(len(rays)), over.argmax(axis=1)]])
        return ends.min(axis=0), ends.max(axis=0)


def _on_jumps(tree: Node, steps: Sequence[Node], names: Sequence[str], x: Sequence[float]) -> Node:
    """The formula with each of the steps fixed at the value that it has on its jump nearest x."""

    def rebuild(part: Node, args: list[Node]) -> Node:
        if part not in steps:
            return node(part.op, *args) if args else part
        function = FUNCTIONS[part.op]
        assert function.breaks is not None
        _, at, every = function.breaks
        if every:
            at += every * np.rint((scalar_function(part.args[0], names)(*x) - at) / every)
        return number(function.scalar(at)) if np.isfinite(at) else part

    return fold(tree, rebuild)
