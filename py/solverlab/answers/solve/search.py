"""Branch and prune: cut the interval into boxes until each holds no root, or exactly one.

A numpy call costs more than its work, so each round cuts many boxes into many pieces at once.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from solverlab.answers.solve.findings import Stretch, merged
from solverlab.floats import Mask
from solverlab.formula import interval_arithmetic as ia
from solverlab.formula.derivative import derivative
from solverlab.formula.interval import Enclosure, interval_function
from solverlab.formula.interval_arithmetic import Bounds
from solverlab.formula.tree import Node, walk
from solverlab.work import Work

TINY = 1e-300  # Nearer to zero than this, floats run out of digits.
_PIECES_A_ROUND = 256
_MOST_BOXES_A_ROUND = 512
_ROUND_COST = 150  # A round's calls cost as much as this many boxes, however few it has.
_NO_BOXES = np.empty((2, 0))

# Cuts stay off round numbers, because a root on a cut has no sure sign on either side of it.
_SKEW = 0.0137 * math.e
_POWERS = np.array([-200, -100, -50, -25, *range(-15, 16), *range(20, 300, 10)])
_DECADES = np.outer([1 + _SKEW, -1 - _SKEW], 10.0**_POWERS).ravel()


@dataclass
class Budget:
    """What is left to spend, in boxes times operations, and in roots.

    A search also gives up if it is left with more than `boxes` open at once.
    """

    work: float
    roots: int
    boxes: float = math.inf

    @property
    def spent(self) -> bool:
        return self.work <= 0 or self.roots < 0


class Bracket(NamedTuple):
    """A stretch with just one root, and bounds on the slope there, which do not include zero.

    `blur` is how far rounding to floats may put the formula's value out.
    """

    around: Stretch
    slope: Stretch
    blur: float


class Isolation(NamedTuple):
    """Boxes with one root each, stretches that floats cannot decide, and those not reached."""

    brackets: list[Bracket]
    doubtful: list[Stretch]
    unreached: list[Stretch]


class Sorting(NamedTuple):
    """Which boxes are still open, which it is no use to cut further, and those with one root."""

    open: Mask
    blurred: Mask
    brackets: list[Bracket]


class Curve:
    """Sure bounds on a formula and its slope."""

    def __init__(self, tree: Node, unknown: str) -> None:
        trees = (tree, derivative(tree, unknown))
        self.tree = tree
        self.unknown = unknown
        self.enclose = interval_function(trees, [unknown])
        self.operations = sum(len(part.args) for part in walk(*trees)) + 20

    @np.errstate(all="ignore")
    def sort(self, boxes: Bounds) -> Sorting:
        """Judge each box by the bounds over it, and at its two ends."""
        value, slope = self.enclose(np.concatenate([boxes, boxes[[0, 0]], boxes[[1, 1]]], axis=1))
        low, high = value.low.reshape(3, -1), value.high.reshape(3, -1)
        empty, smooth = value.empty.reshape(3, -1), value.smooth.reshape(3, -1)
        signs = np.where(smooth, (low > 0.0) * 1.0 - (high < 0.0), 0.0)
        size = boxes.shape[1]
        slopes = np.array([slope.low[:size], slope.high[:size]])
        tame = smooth[0] & has_slope(slope)[:size]
        ends = signs[1] * signs[2]

        # To reach zero from both ends, the curve needs room: at least each height over the slope.
        heights = np.where(signs[1] > 0, low[1:], -high[1:])
        steepest = np.abs(np.where(signs[1] > 0, slopes, slopes[::-1]))
        room = (heights / steepest).sum(axis=0)
        width = boxes[1] - boxes[0]
        monotonic = tame & ~ia.holds_zero(slopes)
        clear = (ends > 0) & (monotonic | (tame & (room > width * (1 + 1e-9) + TINY)))

        spread = high - low
        blur = spread[1:].max(axis=0)
        noisy = smooth[1:].all(axis=0) & (spread[0] <= 4 * blur)
        lost = ((low[1:] <= 0.0) & (high[1:] >= 0.0) & ~empty[1:]).all(axis=0)
        thin = width <= np.maximum(2.0**-50 * np.abs(boxes[0]), 4 * TINY)
        none = clear | empty[0] | (low[0] > 0.0) | (high[0] < 0.0)
        one = monotonic & (ends < 0)
        rows = np.vstack([boxes, slopes, blur]).T[one].tolist()
        brackets = [Bracket(Stretch(*row[:2]), Stretch(*row[2:4]), row[4]) for row in rows]
        return Sorting(~(none | one), (noisy & (ends == 0)) | lost | thin, brackets)


def has_slope(slope: Enclosure) -> Mask:
    """Where a slope's bounds can be relied on: at a cusp they are infinite."""
    bounded: Mask = (slope.low > -np.inf) & (slope.high < np.inf)
    return bounded & ~slope.empty


def isolate(
    curve: Curve, between: Stretch, known: Stretch | None, budget: Budget
) -> Work[Isolation]:
    """Sort the interval, but for a part that is `known`, into brackets, doubts and the rest."""
    brackets: list[Bracket] = []
    doubtful: list[Stretch] = []
    boxes, waiting = _first_boxes(between, known), _NO_BOXES
    while boxes.size and not budget.spent:
        sorting = curve.sort(boxes)
        brackets += sorting.brackets
        doubtful += _stretches(boxes[:, sorting.open & sorting.blurred])
        budget.work -= (boxes.shape[1] + _ROUND_COST) * curve.operations
        budget.roots -= len(sorting.brackets)
        waiting = np.concatenate([waiting, boxes[:, sorting.open & ~sorting.blurred]], axis=1)
        if waiting.shape[1] > budget.boxes:
            budget.work = 0
        if waiting.shape[1] > _MOST_BOXES_A_ROUND:  # Far from zero first, where floats are coarse.
            waiting = waiting[:, np.argsort(-np.abs(waiting[0]))]
        boxes, waiting = _cut(waiting[:, :_MOST_BOXES_A_ROUND]), waiting[:, _MOST_BOXES_A_ROUND:]
        yield None

    # A root near a cut leaves doubtful boxes on both sides, which are a bracket once joined.
    if doubtful := merged(doubtful):
        sorting = curve.sort(np.array(doubtful).T)
        brackets += sorting.brackets
        doubtful = list(compress(doubtful, sorting.open))
    return Isolation(brackets, doubtful, merged(_stretches(boxes) + _stretches(waiting)))


def _stretches(boxes: Bounds) -> list[Stretch]:
    return [Stretch(*box) for box in boxes.T.tolist()]


@cache
def _fractions(pieces: int) -> Bounds:
    fractions = (np.arange(pieces + 1.0) + _SKEW) / pieces
    fractions[0], fractions[-1] = 0.0, 1.0
    return fractions


def _first_boxes(between: Stretch, known: Stretch | None) -> Bounds:
    """Even cuts, and one at each power of ten, so that every scale is looked at from the start."""
    low, high = between
    even = _fractions(96)
    cuts = np.concatenate([low * (1 - even) + high * even, _DECADES, known or [TINY, -TINY]])
    cuts = np.sort(np.concatenate([between, cuts[(low < cuts) & (cuts < high)]]))
    boxes = np.array([cuts[:-1], cuts[1:]])
    return boxes[:, (boxes[0] < known.low) | (boxes[1] > known.high)] if known else boxes


@np.errstate(all="ignore")
def _cut(boxes: Bounds) -> Bounds:
    """Each box in even pieces, or in even ratios if it spans several powers of ten."""
    if not boxes.size:
        return boxes
    low, high = boxes[:, :, None]
    fractions = _fractions(min(max(_PIECES_A_ROUND // len(low), 4), 64))
    ratio = high / low
    cuts = np.where(
        (ratio > 30) | (ratio < 1 / 30), low * ratio**fractions, low + (high - low) * fractions
    )
    cuts[:, -1] = boxes[1]
    cuts = np.maximum.accumulate(np.minimum(cuts, high), axis=1)
    pieces = np.array([cuts[:, :-1].ravel(), cuts[:, 1:].ravel()])
    return pieces[:, pieces[0] < pieces[1]]
