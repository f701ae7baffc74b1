"""Interval branch and bound: split a box until no part of it can hold a lower value."""

import math

import numpy as np

from solverlab.answers.minimize.terrain import Box
from solverlab.floats import Array
from solverlab.formula.derivative import gradient
from solverlab.formula.interval import interval_function
from solverlab.formula.tree import Node, walk

_CALL_COST = 250  # Starting an array operation takes as long as this many boxes do.
_ROUNDING = 2.0**-44  # Far more than a sum of 50 rounded products can lose.


class Branches:
    """The parts of the box that may still hold a value below the target.

    `boxes` has axes for variable, end (low or high) and box. `floors` holds a sure lower bound on
    each, and `sways` how much each variable adds to the doubt.
    """

    def __init__(self, tree: Node, names: tuple[str, ...], box: Box) -> None:
        slopes = gradient(tree, names)
        self.enclose = interval_function(tree, names)
        self.enclose_with_slopes = interval_function([tree, *slopes], names)
        self.operations = sum(1 for _ in walk(tree, *slopes)) + sum(1 for _ in walk(tree)) + 40
        self.batch = min(max(300_000 // self.operations, 128), 2048)
        self.spans = np.maximum(box.high / 2 - box.low / 2, 1e-300)[:, None]
        self.boxes: Array = np.stack([box.low, box.high], axis=1)[:, :, None]
        self.floors, self.sways, _, _ = self._bound(self.boxes)
        # The least floor among boxes too small to split, and the cost of the work so far.
        self.stuck = math.inf
        self.cost = 0

    def floor(self) -> float:
        """A sure lower bound on all that has not been ruled out."""
        return min(self.stuck, float(self.floors.min(initial=math.inf)))

    def refine(self, target: float) -> tuple[Array, float]:
        """Split and bound one batch. Return the lowest point met, and a sure ceiling on it."""
        taken, sways, floors = self._take()
        boxes = self._split(taken, sways, floors)
        if not boxes.size:  # The boxes have shrunk to points, which may yet be the lowest.
            lowest = taken[:, :, floors.argmin(), None]
            here = self.enclose(*lowest)
            return lowest[:, 0, 0], float(here.high[0]) if here.smooth[0] else math.inf
        self.cost += self.operations * (boxes.shape[2] + _CALL_COST) + len(self.floors)
        floors, sways, centers, ceilings = self._bound(boxes)
        self.boxes = np.concatenate([self.boxes, boxes], axis=2)
        self.floors = np.concatenate([self.floors, floors])
        self.sways = np.concatenate([self.sways, sways], axis=1)
        self.rule_out(target)
        best = int(ceilings.argmin())
        return centers[:, best], float(ceilings[best])

    def rule_out(self, target: float) -> None:
        """Drop the boxes that are sure to hold nothing below the target."""
        self._keep(self.floors < target)

    def _keep(self, kept: np.ndarray) -> None:
        self.boxes, self.sways = self.boxes.compress(kept, 2), self.sways.compress(kept, 1)
        self.floors = self.floors[kept]

    def _take(self) -> tuple[Array, Array, Array]:
        """The lowest boxes, and also the oldest, so that one bad spot cannot use up the budget."""
        count = self.batch // 4
        taken = np.arange(len(self.floors)) < count
        if len(taken) > count:
            taken[count:][self.floors[count:].argsort(kind="stable")[:count]] = True
        batch = self.boxes.compress(taken, 2), self.sways.compress(taken, 1), self.floors[taken]
        self._keep(~taken)
        return batch

    def _split(self, boxes: Array, sways: Array, floors: Array) -> Array:
        """Halve each box where it matters most; several times over while boxes are few."""
        low, high = boxes[:, 0], boxes[:, 1]
        middle = low / 2 + high / 2
        divisible = (low < middle) & (middle < high) & (high - low > 1e-40 * self.spans)
        able = divisible.any(axis=0)
        self.stuck = min(self.stuck, float(floors[~able].min(initial=math.inf)))
        boxes, sways = boxes[:, :, able], np.where(divisible, sways + 1e-300, -1.0)[:, able]
        while count := boxes.shape[2]:
            side, each = sways.argmax(axis=0), np.arange(count)
            low, high = boxes[side, 0, each], boxes[side, 1, each]
            middle = np.minimum(np.maximum(low / 2 + high / 2, low), high)
            sways[side, each] /= 2
            boxes, sways = np.concatenate([boxes, boxes], axis=2), np.hstack([sways, sways])
            boxes[side, 1, each] = boxes[side, 0, each + count] = middle
            if 4 * count > _CALL_COST:
                break
        return boxes

    def _bound(self, boxes: Array) -> tuple[Array, Array, Array, Array]:
        """Floors, sways, and a point in each box with its ceiling. Boxes may shrink to a face."""
        whole, *slopes = self.enclose_with_slopes(*boxes)
        low, high = boxes[:, 0], boxes[:, 1]
        known = np.array([~slope.empty for slope in slopes]) & whole.smooth
        least = np.where(known, [slope.low for slope in slopes], -math.inf)
        most = np.where(known, [slope.high for slope in slopes], math.inf)
        # Where a continuous function only rises with a variable, its least is on the low face.
        high[:] = np.where(least > 0, low, high)
        low[:] = np.where(most < 0, high, low)
        wide = high > low
        least, most = np.where(wide, least, 0.0), np.where(wide, most, 0.0)
        # The mean value theorem, about the center that gives the best floor (Baumann, 1988).
        share = np.nan_to_num(most / (most - least), nan=0.5)
        share = np.where(np.isfinite(most - least), share, 0.5)
        centers = np.minimum(np.maximum(low * share + high * (1 - share), low), high)
        center = self.enclose(*np.stack([centers, centers], axis=1))
        drop = np.maximum(most * (centers - low), least * (centers - high)).sum(axis=0)
        by_slopes = center.low - drop * (1 + _ROUNDING) - 2.0**-50 * np.abs(center.low)
        floors = np.fmax(whole.low, np.where(center.smooth, by_slopes, -math.inf))
        floors[whole.empty | (center.empty & ~wide.any(axis=0))] = math.inf
        sways = (high - low) * (most - least)
        sways = np.where(np.isfinite(sways).all(axis=0), sways, (high - low) / self.spans)
        return floors, sways, centers, np.where(center.smooth, center.high, math.inf)
