"""The part of the plane that a figure shows."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solverlab.floats import Array

# Past these, the difference of two limits overflows, or ticks run out of digits.
LARGEST = 1e300
FINEST = 1e-12


class Span(NamedTuple):
    """The range of one axis."""

    low: float
    high: float
    log: bool = False

    @staticmethod
    def around(values: ArrayLike, margin: float = 0.08, *, log: bool = False) -> "Span":
        """A range that holds all the finite values, with a margin on each side."""
        shown = np.asarray(values, dtype=float).ravel()
        shown = shown[(np.abs(shown) < LARGEST) & ((shown > 1 / LARGEST) | (not log))]
        if not shown.size:
            return Span(0.1, 10.0, log=True) if log else Span(-1.0, 1.0)
        low, high = float(shown.min()), float(shown.max())
        if high - low <= 10 * FINEST * max(abs(low), abs(high)) + 1 / LARGEST:
            reach = abs(low) / 2 if abs(low) > 1 / LARGEST else 1.0
            low, high = low - reach, high + reach
        return Span(low, high, log).part(-margin, 1 + margin)

    @property
    def size(self) -> float:
        """The distance from end to end."""
        return self.high - self.low

    @property
    def drawable(self) -> bool:
        """Whether floating point can tell this range's pixels apart."""
        largest = max(abs(self.low), abs(self.high))
        fits = largest <= LARGEST and self.size > max(FINEST * largest, 0.1 / LARGEST)
        return fits and (self.low > 0 or not self.log)

    def fraction(self, values: ArrayLike) -> Array:
        """Where the values fall: 0 at the low end and 1 at the high end."""
        array = np.asarray(values, dtype=float)
        if self.log:
            low, high = math.log10(self.low), math.log10(self.high)
            return np.asarray((np.log10(array) - low) / (high - low))
        return np.asarray((array - self.low) / self.size)

    def at(self, fraction: float) -> float:
        """The value at a fraction of the way along."""
        if self.log:
            low, high = math.log10(self.low), math.log10(self.high)
            return math.pow(10, min(max(low + fraction * (high - low), -300), 300))
        return min(max(self.low + fraction * self.size, -LARGEST), LARGEST)

    def rounded_at(self, fraction: float, parts: int = 300) -> float:
        """The value at a fraction, with no more digits than one of `parts` divisions needs."""
        value = self.at(fraction)
        division = abs(self.at(fraction + 1 / parts) - value)
        return round(value, -math.floor(math.log10(division))) if division else value

    def part(self, start: float, end: float) -> "Span":
        """The range between two fractions of this one."""
        return Span(self.at(start), self.at(end), self.log)

    def grid(self, count: int) -> Array:
        """Evenly spaced values from end to end."""
        spread = np.geomspace if self.log else np.linspace
        return np.asarray(spread(self.low, self.high, count), dtype=float)

    def holds(self, value: float) -> bool:
        """Whether the value is in view."""
        return self.low <= value <= self.high


class Window(NamedTuple):
    """The ranges of both axes."""

    x: Span
    y: Span

    def squared(self, width: float, height: float) -> "Window":
        """This window, widened until a unit is as long on one axis as on the other."""
        unit = max(self.x.size / width, self.y.size / height)
        across, up = (unit * width / self.x.size - 1) / 2, (unit * height / self.y.size - 1) / 2
        return Window(self.x.part(-across, 1 + across), self.y.part(-up, 1 + up))


UNIT = Window(Span(0.0, 1.0), Span(0.0, 1.0))
