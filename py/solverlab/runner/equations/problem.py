"""An equation as its methods see it, with the true roots at hand to judge them by."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import chain

import numpy as np

from solverlab.answers.solve import Solution, find_roots
from solverlab.answers.solve.precise import precise
from solverlab.floats import Array
from solverlab.formula.derivative import derivative
from solverlab.formula.interval import interval_function
from solverlab.formula.numeric import array_function, scalar_function
from solverlab.formula.tree import neg
from solverlab.formula.unknown import Posed
from solverlab.methods.equations.brackets import straddle
from solverlab.notation import plain
from solverlab.work import Work, finish

ROOTS_TO_JUDGE_BY = 200
_NEIGHBORHOOD = 0.02


def round_intervals(root: float) -> Iterator[tuple[float, float]]:
    """Round numbers on both sides of the root, ever nearer to it."""
    for places in range(4):
        unit = 10.0 ** (math.floor(math.log10(abs(root) or 1)) - places)
        low, high = (math.ceil(root / unit) - 1) * unit, (math.floor(root / unit) + 1) * unit
        yield float(plain(low, 9)), float(plain(high, 9))


class EquationProblem:
    """The error and its slope, counted as methods use them. `swap` changes the error's sign.

    `between` is the reader's interval, if any, and `solution` holds the roots found there.
    """

    def __init__(
        self,
        posed: Posed,
        solution: Solution,
        between: tuple[float, float] | None = None,
        swap: bool = False,
    ) -> None:
        self.posed, self.solution, self.between, self.swap = posed, solution, between, swap
        self.tree = neg(posed.error) if swap else posed.error
        self.evaluations = 0
        self._roots = list(solution.roots)
        self._searched: list[tuple[float, float]] = [] if solution.exhausted else [solution.between]
        self._beyond: Solution | None = solution if between is None else None
        self._names = (*posed.parameters, posed.unknown)
        self._fixed = tuple(posed.parameters.values())
        self.error_at = partial(scalar_function(self.tree, self._names), *self._fixed)
        slope = derivative(self.tree, posed.unknown)
        self.slope_at = partial(scalar_function(slope, self._names), *self._fixed)

    def error(self, m: float) -> float:
        self.evaluations += 1
        return self.error_at(m)

    def slope(self, m: float) -> float:
        self.evaluations += 1
        return self.slope_at(m)

    def errors(self, points: Array) -> Array:
        """The error at many points, uncounted."""
        return array_function(self.tree, self._names)(*self._fixed, points)

    def predictions(self, points: Array) -> Array:
        """The side of the equation that holds the unknown."""
        return array_function(self.posed.prediction, self._names)(*self._fixed, points)

    def is_smooth(self, low: Array | float, high: Array | float) -> np.ndarray:
        """Whether the error is surely defined and continuous from each low to its high."""
        fixed = [np.full((2, *np.shape(low)), value) for value in self._fixed]
        return interval_function(self.tree, self._names)(*fixed, (low, high)).smooth

    def is_lost_in_rounding(self, m: float) -> bool:
        """Whether the error here is too small for floats to tell its sign."""
        bounds = interval_function(self.posed.fixed_error(), [self.posed.unknown])((m, m))
        return bool(bounds.smooth & ~bounds.excludes_zero())

    def is_sloping(self, m: float) -> bool:
        """Whether more digits than a float has show a slope here."""
        return bool(precise(self.posed.fixed_error()).slope.at(Decimal(repr(m))).sign)

    def bracket(self, start: float) -> tuple[float, float]:
        """The reader's interval, or else the first around the start in which the sign changes."""
        if self.between is not None:
            return self.between
        here, unit = self.error_at(start), 3 * max(abs(start), 1.0)
        doubling = (start + side * unit * 2.0**k for k in range(50) for side in (1, -1))
        for end in chain(doubling, self._past_roots(start)):
            if straddle(here, self.error_at(end)):
                return min(start, end), max(start, end)
        root = self.known_root(start)
        if root is not None and math.isnan(here):  # The start is outside the domain.
            for ends in filter(self.changes_sign, round_intervals(root)):
                return ends
        return start - unit, start + unit

    def changes_sign(self, ends: tuple[float, float]) -> bool:
        return straddle(*map(self.error_at, ends))

    def _past_roots(self, start: float) -> Iterator[float]:
        """Round numbers just past the nearest roots, which doubling may stride over in pairs."""
        for root in sorted(self.solution.roots, key=lambda root: abs(root - start))[:3]:
            for share in (0.5, 0.05, 1e-3, 1e-6):
                if 0 < abs(past := share * (root - start)) < math.inf:
                    yield round(root + past, -math.floor(math.log10(abs(past))))

    def known_root(self, m: float) -> float | None:
        """The nearest root among those found so far."""
        if any(low <= m <= high for low, high in self.solution.equal) and self.error_at(m) == 0:
            return m
        index = bisect_left(self._roots, m)
        neighbors = self._roots[max(index - 1, 0) : index + 1]
        return min(neighbors[::-1], key=lambda root: abs(root - m), default=None)

    def root_ahead(self, m: float, direction: float) -> float | None:
        """The first root found so far that a walk from m would meet."""
        ahead = [root for root in self._roots if (root - m) * direction > 0]
        return min(ahead, key=lambda root: abs(root - m), default=None)

    def solution_beyond(self) -> Work[Solution]:
        """The roots when the reader's interval is set aside."""
        if self._beyond is None:
            tree, unknown = self.posed.fixed_error(), self.posed.unknown
            self._beyond = yield from find_roots(tree, unknown, None, ROOTS_TO_JUDGE_BY)
        return self._beyond

    def search_beyond(self) -> None:
        """Add the roots outside the reader's interval, which a run may be on its way to."""
        self._roots = sorted({*self._roots, *finish(self.solution_beyond()).roots})

    def nearest_root(self, m: float) -> float | None:
        """The nearest root, having first looked around m if the solution does not cover it."""
        root = self.known_root(m)
        reach = min(_NEIGHBORHOOD * max(abs(m), 1), abs(m - root) if root is not None else math.inf)
        # A search costs milliseconds, so it waits for a sign of a root.
        if not self._covers(m, m) and reach > 1e-9 * abs(m):
            miss = abs(self.error_at(m))
            distance = miss and miss / (abs(self.slope_at(m)) or math.inf)
            if distance < reach:
                reach = min(reach, max(30 * distance, 1e-7 * abs(m)) or 1e-12)
                self.search(m - reach, m + reach)
        return self.known_root(m)

    def search(self, low: float, high: float) -> None:
        """Add the roots of a short stretch to those known, unless it was searched before."""
        if not self._covers(low, high) and max(-low, high) < 1e299:
            self._searched.append((low, high))
            tree, unknown = self.posed.fixed_error(), self.posed.unknown
            found = finish(find_roots(tree, unknown, (low, high), most_roots=10))
            self._roots = sorted({*self._roots, *found.roots})

    def _covers(self, low: float, high: float) -> bool:
        return any(a <= low and high <= b for a, b in self._searched)
