"""Roughly where a curve does something, at whatever scale: a guide to what a figure should show."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from solverlab.calculus.places import edges
from solverlab.floats import Array
from solverlab.formula import array_function
from solverlab.formula.derivative import derivative
from solverlab.formula.tree import TWO, E, Node, add, call, depends, mul, sub, walk

Held: TypeAlias = tuple[tuple[str, float], ...]

_LARGEST_TREE = 200
_MOST_FORMULAS, _MOST_EACH = 8, 12
_OUTWARD = np.geomspace(1.07e-24, 1.07e24, 48 * 16 + 1)
_AROUND_ZERO = np.concatenate([-_OUTWARD[::-1], _OUTWARD])
_SHARES = np.geomspace(1.07e-9, 1.07, 9 * 12 + 1)
_LEVEL_OFF = {"exp", "tanh", "sigmoid", "erf", "atan"}


class Landmarks(NamedTuple):
    """Places other than 0: `bends` in the curve, and `breaks` such as poles and corners."""

    bends: tuple[float, ...] = ()
    breaks: tuple[float, ...] = ()


@lru_cache(maxsize=16)
def landmarks(tree: Node, variable: str, held: Held) -> Landmarks:
    """Turning points, inflections, edges, and where an exponential has made most of its change."""
    if tree.size > _LARGEST_TREE:
        return Landmarks()
    parts = [part for part in walk(tree) if depends(part, variable)]
    # A narrow feature lies where some sum, such as x − 500, is zero. So the grid is fine there.
    sums = [part for part in parts if part.op == "add"][:_MOST_FORMULAS]
    centers = np.array(_crossings(sums, variable, held, _AROUND_ZERO, sure=False))
    beside = np.outer(centers, 1 + np.concatenate([-_SHARES, _SHARES]))
    grid = np.sort(np.append(_AROUND_ZERO, beside))
    slope = derivative(tree, variable)
    rates = [rate for part in parts if (rate := _rate(part))][:_MOST_FORMULAS]
    bends = [slope, derivative(slope, variable), *(f(u, TWO) for u in rates for f in (add, sub))]
    turns, breaks = (_crossings(each, variable, held, grid) for each in (bends, edges(tree)))
    # One for each cell of the grid. A slope may change sign at a pole too, which is no bend.
    broken, bent = ({grid.searchsorted(x): x for x in found} for found in (breaks, turns))
    return Landmarks(tuple(bent[cell] for cell in bent if cell not in broken), (*broken.values(),))


def _rate(part: Node) -> Node | None:
    """The u of eᵘ, tanh u and the like."""
    if part.op == "pow" and not part.args[0].mask:
        base, exponent = part.args
        return exponent if base is E else mul(exponent, call("ln", base))
    return part.args[0] if part.op in _LEVEL_OFF else None


@np.errstate(all="ignore")
def _crossings(
    trees: Sequence[Node], variable: str, held: Held, grid: Array, *, sure: bool = True
) -> list[float]:
    """Where each changes sign, nearest 0 first. If `sure`, not where rounding may be the cause."""
    letters, values = [variable, *dict(held)], dict(held).values()
    found: list[float] = []
    for tree, heights in zip(trees, array_function(trees, letters)(grid, *values), strict=True):
        signed = np.isfinite(heights) & (heights != 0)
        x, y = grid[signed], heights[signed]
        before = np.flatnonzero(((y[:-1] > 0) != (y[1:] > 0)) & (x[:-1] * x[1:] > 0))
        before = before[np.argsort(np.abs(x[before]))[:_MOST_EACH]]
        if sure and len(before):
            from solverlab.formula.interval import interval_function

            ends = x[np.concatenate([before, before + 1])]
            fixed = [np.full((2, len(ends)), value) for value in values]
            signs = interval_function(tree, letters)((ends, ends), *fixed).excludes_zero()
            before = before[signs.reshape(2, -1).all(axis=0)]
        share = 1 / (1 - y[before + 1] / y[before])
        found += (x[before] + share * (x[before + 1] - x[before])).tolist()
    return found
