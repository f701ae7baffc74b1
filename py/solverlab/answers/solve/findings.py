"""What the parts of the root search hand to one another."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from solverlab.formula.tree import Node


class Stretch(NamedTuple):
    """The numbers from `low` to `high`."""

    low: float
    high: float


class Root(NamedTuple):
    """The float nearest a root, and a stretch around it on which `crossing` changes sign there."""

    value: float
    within: Stretch
    crossing: Node


@dataclass
class Findings:
    """Roots, stretches where the sides seem to agree throughout, and stretches left open.

    Every root lies in one of the three. `exhausted` says that the budget ran out.
    """

    roots: list[Root] = field(default_factory=list)
    flat: list[Stretch] = field(default_factory=list)
    undecided: list[Stretch] = field(default_factory=list)
    exhausted: bool = False

    def include(self, other: "Findings") -> None:
        self.roots += other.roots
        self.flat += other.flat
        self.undecided += other.undecided
        self.exhausted |= other.exhausted


def neighbors(x: float) -> Stretch:
    """From the float below x to the float above."""
    return Stretch(math.nextafter(x, -math.inf), math.nextafter(x, math.inf))


def merged(stretches: list[Stretch]) -> list[Stretch]:
    """The stretches in order, with those that touch joined."""
    joined: list[Stretch] = []
    for stretch in sorted(stretches):
        if joined and stretch.low <= joined[-1].high:
            joined[-1] = Stretch(joined[-1].low, max(joined[-1].high, stretch.high))
        else:
            joined.append(stretch)
    return joined
