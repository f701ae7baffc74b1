"""What the searches need to know of a function, and the box that they stay in."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import TypeAlias, TypeVar

import numpy as np

from solverlab.errors import InputError
from solverlab.floats import Array
from solverlab.methods.bounds import Bounds
from solverlab.notation import listing, short
from solverlab.work import Work

Limits: TypeAlias = Mapping[str, tuple[float, float]]

T = TypeVar("T")

UNDERFLOW = 1e-307  # Below this, floats run out of digits.


def quietly(work: Work[T]) -> Work[T]:
    """The work with numpy's warnings off while it runs, since overflow is an expected finding."""
    while True:
        try:
            with np.errstate(all="ignore"):
                progress = next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        yield progress


class Box(Bounds):
    """Bounds that are given by name, and checked. A variable that is left out has none."""

    def __init__(self, names: Sequence[str], limits: Limits | None) -> None:
        pairs = [(limits or {}).get(name, (-math.inf, math.inf)) for name in names]
        self.open_names = []
        for name, (low, high) in zip(names, pairs, strict=True):
            if not (low <= high and low < math.inf and high > -math.inf):
                message = f"The bounds of {name} must run from low to high"
                raise InputError(
                    f"{message}, not from {short(low)} to {short(high)}.", key="bounds"
                )
            if math.isinf(low) or math.isinf(high):
                self.open_names.append(name)
        super().__init__([low for low, _ in pairs], [high for _, high in pairs])

    @classmethod
    def of(cls, names: Sequence[str], bounds: Bounds) -> "Box":
        """The same bounds, with names for their variables."""
        return cls(names, dict(zip(names, zip(bounds.low, bounds.high, strict=True), strict=True)))

    def around(self, x: Array, reach: Array) -> "Box":
        """The part of the box that is within reach of x."""
        near = copy(self)
        near.low, near.high, near.binding = self.clip(x - reach), self.clip(x + reach), True
        return near

    def require_closed(self) -> None:
        """Refuse a box that cannot be searched from end to end."""
        if self.open_names:
            raise InputError(f"A global search needs two bounds for {listing(self.open_names)}.")


class Terrain(ABC):
    """A function to minimize, and what is known of its shape. It is nan where undefined."""

    names: tuple[str, ...]
    # The value at a point given as plain floats, which is the fastest way to ask.
    at: Callable[..., float]
    # What the user's function is: sign × (value + offset).
    sign = 1.0
    offset = 0.0
    # The smallest ratio of two curvatures that the derivatives can resolve.
    resolution = 1e-14
    # Whether it has kinks that `rounded` removes, and whether it may have worse, such as jumps.
    kinked = False
    rough = False
    # Whether it may fall without limit toward a point.
    poles = True
    # Whether it is code that cannot be seen into, and so is known by its values alone.
    opaque = False
    # Whether the latest slopes were differences taken across a kink, and so mean nothing.
    at_kink = False

    def value(self, x: Array) -> float:
        """The value at one point."""
        return self.at(*x.tolist())

    @abstractmethod
    def values(self, points: Array) -> Array:
        """The values at many points, given with one row for each variable."""

    @abstractmethod
    def slopes(self, x: Array) -> tuple[Array, Array]:
        """The gradient and the Hessian."""

    @abstractmethod
    def noise(self, x: Array) -> float:
        """How far rounding alone can move the value near x."""

    def is_lost_at(self, x: Array) -> bool:  # noqa: ARG002
        """Whether the value is nan, though the function is not known to be undefined there."""
        return False

    def saturating(self, start: Array, x: Array, noise: float) -> list["Terrain"]:  # noqa: ARG002
        """The argument of each known part that holds the value down by being at its limit."""
        return []

    def gap_around(self, x: Array, level: float, rays: Array, box: Box) -> Array | None:  # noqa: ARG002
        """How far from x the least value may be, if a known hole or jump leaves it out."""
        return None

    def may_break_in(self, box: Box) -> bool:  # noqa: ARG002
        """Whether a known hole, pole or jump may lie within the box."""
        return False

    def slope_noise(self, x: Array) -> Array | None:  # noqa: ARG002
        """How far off the latest gradient may be, if it is made of differences."""
        return None

    def kink_sizes(self, points: Sequence[Array]) -> Array:  # noqa: ARG002
        """For each known kink, the largest distance from it at these points, in its own terms."""
        return np.empty(0)

    def fenced(self, height: float) -> "Terrain | None":  # noqa: ARG002
        """The function with a barrier along each known edge of its domain, if it has any."""
        return None

    def has_wall(self, here: Array, there: Array) -> bool:  # noqa: ARG002
        """Whether the way between two points turns up into a known pole, however thin it is."""
        return False

    def rounded(self, widths: Array) -> "Terrain":  # noqa: ARG002
        """The function with each known kink rounded off over its width."""
        return self
