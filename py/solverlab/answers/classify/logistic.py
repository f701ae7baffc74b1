"""Logistic regression: the loss of a set of weights, and the boundary that they draw."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from solverlab.answers.classify.inputs import Points, Term
from solverlab.floats import Array
from solverlab.methods.base import Vector

_CELLS_AT_ONCE = 200_000


class Scale(NamedTuple):
    """A change of units for one axis: subtract the center, and divide by the spread."""

    center: float = 0.0
    spread: float = 1.0

    @staticmethod
    def of(values: Array) -> "Scale":
        """The scale that gives the values a mean of 0 and a standard deviation of 1."""
        size = float(np.abs(values).max()) or 1.0  # Dividing first keeps the squares finite.
        if values.min() == values.max():
            return Scale(float(values[0]), size)
        return Scale(float(np.mean(values / size)) * size, float(np.std(values / size)) * size)

    def apply(self, values: Any) -> Any:
        """The values in the new units."""
        return (values - self.center) / self.spread


class Scorer(NamedTuple):
    """How weights become a score at each point of the plane. The boundary is where it is 0."""

    terms: Sequence[Term]
    across: Scale
    up: Scale

    def score(self, weights: Iterable[float], x: Any, y: Any) -> Any:
        """The weighted sum of the inputs."""
        u, v = self.across.apply(x), self.up.apply(y)
        return sum(w * term.at(u, v) for w, term in zip(weights, self.terms, strict=True))

    def unscaled(self, weights: Vector) -> Vector:
        """The weights that give the same score from x and y in their own units."""
        (a, s), (b, t) = np.array([self.across, self.up])
        places = {(term.i, term.j): place for place, term in enumerate(self.terms)}
        expanded = np.zeros(len(weights))
        for weight, (i, j, _) in zip(weights, self.terms, strict=True):
            for k, m in np.ndindex(i + 1, j + 1):
                share = math.comb(i, k) * math.comb(j, m) * (-a) ** (i - k) * (-b) ** (j - m)
                expanded[places[k, m]] += weight * share / s**i / t**j
        return expanded


def _mean_loss(margins: Array) -> Array:
    """Each row's mean of ln(1 + exp(−margin)), with no overflow. The margins are used up."""
    losses = np.copysign(margins, -1.0)
    np.log1p(np.exp(losses, out=losses), out=losses)  # New arrays would cost as much as the work.
    losses -= np.minimum(margins, 0.0, out=margins)
    return np.asarray(losses.mean(axis=1))


class Logistic:
    """The mean of ln(1 + exp(−margin)) over the points, plus penalty/2 times the squared weights.

    A point's margin is its score, negated for the first class. The bias b is not penalized.
    """

    def __init__(self, points: Points, terms: Sequence[Term], scaled: bool, penalty: float) -> None:
        across, up = (Scale.of(axis) if scaled else Scale() for axis in points[:2])
        self.points, self.scorer = points, Scorer(terms, across, up)
        self.names = tuple(term.weight for term in terms)
        with np.errstate(over="ignore", invalid="ignore"):
            moved = Points(across.apply(points.x), up.apply(points.y), points.sides)
            self.rows = moved.signed(terms)
        self.columns = self.rows.T.copy()
        self.penalty = penalty
        self._penalties = penalty * (np.arange(len(terms)) > 0)
        self._averaging = self.columns / -len(self.rows)
        self._ones = np.ones(len(self.rows))

    def loss(self, weights: Vector) -> float:
        """The loss of one set of weights."""
        return float(self.losses(weights[None])[0])

    def losses(self, weights: Array) -> Array:
        """The loss of each row of weights."""
        losses = self._by_margins(weights, _mean_loss)
        return losses + weights**2 @ self._penalties / 2 if self.penalty else losses

    def gradient(self, weights: Vector) -> Vector:
        """The slope of the loss along each weight."""
        # A drag calls this hundreds of times a frame, and `@` or a plain 1 would double its cost.
        doubts = np.reciprocal(self._ones + np.exp(weights.dot(self.columns)))
        slopes: Vector = self._averaging.dot(doubts)
        return slopes + self._penalties * weights if self.penalty else slopes

    def hessian(self, weights: Vector) -> Array:
        """The curvature of the loss."""
        odds = np.exp(-np.abs(weights @ self.columns))
        spread = self._averaging * (odds / (1 + odds) ** 2)
        curvature: Array = np.diag(self._penalties) - spread @ self.rows
        return curvature

    def margins(self, weights: Vector) -> Vector:
        """Each point's margin, which is above 0 if it is on its own side."""
        with np.errstate(all="ignore"):
            margins: Vector = weights @ self.columns
        return margins

    def accuracies(self, weights: Array) -> Array:
        """For each row of weights, the share of points on their own side, and off the boundary."""
        return self._by_margins(weights, lambda margins: (margins > 0).mean(axis=1))

    def _by_margins(self, weights: Array, summarize: Callable[[Array], Array]) -> Array:
        at_once = max(1, _CELLS_AT_ONCE // len(self.rows))
        with np.errstate(all="ignore"):
            blocks = (weights[i : i + at_once] for i in range(0, len(weights) or 1, at_once))
            return np.concatenate([summarize(block @ self.columns) for block in blocks])
