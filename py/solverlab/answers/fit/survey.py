"""Where the data have features, to aim a search: telling rows, lengths and frequencies."""

import math

import numpy as np

from solverlab.answers.dice import Dice
from solverlab.answers.fit.problem import Problem, Rows
from solverlab.floats import Array, Indices

_MOST_BINS = 2**18
_PEAKS = 12
_CLEAR_GAIN = 14  # In log likelihood, over a flat line.


class Survey:
    """The rows in order of the first column, and which of them matter most to a fit."""

    def __init__(self, problem: Problem, dice: Dice) -> None:
        self.names, self.dice = problem.columns, dice
        self.rows = problem.rows.take(np.argsort(problem.rows.columns[0], kind="stable"))
        self._places = np.arange(len(self.rows.target), dtype=float)
        middle = np.sort(self.rows.thinned(999).target)
        self._height = (self.rows.target - middle[len(middle) // 2]) * self.rows.weight
        self._signal = np.empty(0)
        self.study(None)

    def study(self, misfit: Array | None) -> None:
        """Look from now on at what a fit left unexplained, or with None at the data alone."""
        signal = self._height if misfit is None else misfit
        if signal is self._signal:
            return
        self._signal = signal
        self._spectra: dict[tuple[str, float], tuple[Array, Array]] = {}
        self._shares = (_shares(self._height) + _shares(self._signal) + 1 / len(self._places)) / 3
        self._running = np.cumsum(self._shares)

    def is_faint(self, misfit: Array) -> bool:
        """Whether a fit explains so little that one to mere noise might do as well."""
        share = math.exp(-2 * _CLEAR_GAIN / len(misfit))
        return bool(misfit @ misfit > share * (self._height @ self._height))

    def sample(self, size: int) -> Rows:
        """Rows that stand for the table: more where it has features, weighted to make up for it."""
        if len(self._places) <= size:
            return self.rows
        marks = (np.arange(size) + self.dice.uniform(size)) * (self._running[-1] / size)
        index = np.searchsorted(self._running, marks)
        rows = self.rows.take(index)
        return rows._replace(weight=rows.weight / np.sqrt(self._shares[index] * size))

    def probes(self, count: int) -> dict[str, Array]:
        """Pairs of points, by column: one at a likely feature, one anywhere from near it to far."""
        anchor = np.searchsorted(self._running, self.dice.uniform(count) * self._running[-1])
        return self._pairs(anchor, self.dice.uniform(count) ** 2)

    def spread_probes(self, count: int, parts: int) -> list[dict[str, Array]]:
        """Probes of one reach, in each of some equal parts of the area under the data, or over."""
        target, dice = self.rows.target, self.dice
        height = target - np.linspace(target[0], target[-1], len(target))  # Above any slope.
        under, over = np.cumsum(height - height.min()), np.cumsum(height.max() - height)
        shares = (np.arange(parts)[:, None] + dice.uniform(parts, count)) / parts
        peaks, dips = (np.searchsorted(area, shares * area[-1]) for area in (under, over))
        nearness = dice.uniform(count)
        return [self._pairs(row, nearness) for row in np.where(np.arange(count) % 2, peaks, dips)]

    def _pairs(self, anchor: Indices, nearness: Array) -> dict[str, Array]:
        """Points by the given rows, and others from the table's length (0) to a row (1) away."""
        dice, count, last = self.dice, len(anchor), len(self._places) - 1
        near = np.clip(anchor + dice.between(count, -0.5, 0.5), 0, last)
        reach = last * float(max(last, 2)) ** -nearness
        reach *= np.where(dice.uniform(count) * last < near, -1, 1)
        places = np.array([near, np.clip(near + reach, 0, last)])
        pairs = zip(self.names, self.rows.columns, strict=True)
        return {name: np.interp(places, self._places, column) for name, column in pairs}

    def speeds(self, name: str, fastest: float, count: int) -> Array:
        """Angular frequencies along a column: most from peaks of the spectrum, the rest blind."""
        column, dice = self.rows.columns[self.names.index(name)], self.dice
        span = float(np.ptp(column)) or 1.0
        if (name, fastest) not in self._spectra:
            signal = self._signal * self.rows.weight
            self._spectra[name, fastest] = _peaks(
                (column - column.min()) / span, signal, fastest * span
            )
        peaks, running = self._spectra[name, fastest]
        heard, other = peaks[
            np.searchsorted(running, dice.uniform(2 * count) * running[-1])
        ].reshape(2, -1)
        # Two peaks may be the sum and difference of two waves that multiply.
        beat = np.abs(heard + other * dice.signs(count)) / 2
        heard = np.where(dice.uniform(count) < 0.3, beat, heard)
        heard = heard + dice.between(count, -1, 1) * dice.scales(count, 0.3, 6)
        blind = dice.scales(count, 0.5, max(fastest * span, 1))
        return np.minimum(np.where(dice.uniform(count) < 0.7, heard, blind) / span, fastest * 0.999)


@np.errstate(all="ignore")
def _shares(signal: Array) -> Array:
    power = (signal / np.abs(signal).max()) ** 2
    total = power.sum()
    return power / total if total > 0 else np.full(len(signal), 1 / len(signal))


def _peaks(places: Array, signal: Array, fastest: float) -> tuple[Array, Array]:
    """The strongest angular frequencies over places from 0 to 1, and their running strength."""
    centered = places - places.mean()
    signal = signal / (np.abs(signal).max() or 1)
    signal = signal - signal.mean() - centered * (centered @ signal / (centered @ centered or 1))
    bins = int(min(max(fastest, 16), _MOST_BINS))
    size = min(4 << bins.bit_length(), 2 * _MOST_BINS)
    binned = np.bincount(np.rint(places * bins).astype(np.intp), signal)
    speeds = np.arange(size // 2 + 1) * (2 * math.pi * bins / size)
    height = np.abs(np.fft.rfft(binned, size))[speeds <= max(fastest, 4)]
    padded = np.concatenate([[0], height, [0]])
    tops = np.flatnonzero((height >= padded[:-2]) & (height >= padded[2:]))
    tops = tops[np.argsort(-height[tops])[:_PEAKS]]
    return speeds[tops].astype(float), np.cumsum(height[tops] ** 2)
