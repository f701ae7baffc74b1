"""Linear least squares by QR factorization in doubled precision.

A matrix is held with one row for each column of the design, and the target last. Working to 32
digits leaves 16 right even where the columns agree to 16, as powers of a far-off x do.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solverlab.answers.fit.doubled import Doubled
from solverlab.floats import Array, Mask
from solverlab.work import Work

_BLOCK_NUMBERS = 24_000  # A block this size stays in the processor's cache.
_WELL_APART = 1e-7  # The share of each column that the earlier ones must leave.


class Solution(NamedTuple):
    """The best coefficients, and how well the design pins them down."""

    coefficients: Doubled
    root: Doubled  # The inverse of the normal matrix is root @ root.T.
    redundant: Mask  # Columns that the earlier ones reproduce. Their coefficient is 0.
    undetermined: Mask  # Those, and the columns that reproduce them.
    lengths: Array  # Of each column.
    explained: float  # The length of the part of the target that the columns reach.


@np.errstate(all="ignore")
def lengths(matrix: Array) -> Array:
    """The Euclidean length of each row, with no overflow."""
    largest = np.abs(matrix).max(axis=-1, keepdims=True, initial=0)
    scaled = matrix / np.where(largest > 0, largest, 1)
    result: Array = largest[..., 0] * np.sqrt(np.vecdot(scaled, scaled))
    return result


def triangle(matrix: Doubled, tolerance: float = 0.0) -> Doubled:
    """The transposed R of the matrix's QR factorization, by modified Gram-Schmidt.

    A column is passed over if the earlier ones leave less than `tolerance` of its length.
    """
    size = len(matrix.high)
    scaled_lengths, exponents = np.frexp(lengths(matrix.high))
    exponents = np.clip(exponents, -1000, 1000)[:, None]
    rest = matrix.shifted(-1.0 * exponents)
    factor = Doubled(np.zeros((size, size)))
    for j in range(size):
        column, dots = rest[0], (rest * rest[0]).sum()
        rest = rest[1:]
        if dots.high[0] > (max(tolerance, 1e-100) * scaled_lengths[j]) ** 2:
            shares = dots / dots[0]
            factor[j:, j] = shares * dots[0].sqrt()
            rest = rest - column * shares[1:, None]
    return factor.shifted(1.0 * exponents)


def blocks(rows: int, size: int) -> list[slice]:
    """Runs of rows to work on at a time, for a matrix with `size` numbers to a row."""
    step = max(_BLOCK_NUMBERS // size, 8 * size)
    return [slice(first, first + step) for first in range(0, rows, step)]


def condense(block: Callable[[slice], Doubled], rows: int, size: int) -> Work[Doubled]:
    """A small matrix with the same least-squares solution as a long one, given in blocks."""
    first, *others = blocks(rows, size)
    with np.errstate(all="ignore"):
        matrix = block(first)
    for index in others:
        yield index.start / rows
        with np.errstate(all="ignore"):
            done, more = triangle(matrix), block(index)
        matrix = Doubled(np.hstack([done.high, more.high]), np.hstack([done.low, more.low]))
    return matrix


@np.errstate(all="ignore")
def solve_rounded(matrix: Array, tolerance: float) -> Solution:
    """`solve` for a matrix of floats, which needs no more digits unless it is near singular."""
    size, norms = len(matrix) - 1, lengths(matrix)
    if not (0 < size < matrix.shape[1] and np.isfinite(norms).all()):
        return solve(Doubled(matrix), tolerance)
    units = np.where(norms > 0, norms, 1)
    factor = np.asarray(np.linalg.qr(matrix.T / units, mode="r"))
    if not np.abs(factor.diagonal()[:size]).min() > _WELL_APART:
        return solve(Doubled((factor * units).T), tolerance)
    root = np.linalg.inv(factor[:size, :size]) / units[:size, None]
    reached, none = factor[:size, size] * units[size], np.zeros(size, dtype=bool)
    explained = float(lengths(reached))
    return Solution(Doubled(root @ reached), Doubled(root), none, none, norms[:size], explained)


@np.errstate(all="ignore")
def solve(matrix: Doubled, tolerance: float) -> Solution:
    """The mix of the matrix's other rows that comes closest to its last."""
    factor = triangle(matrix, tolerance)
    size = len(factor.high) - 1
    *sizes, target_size = lengths(matrix.high)
    norms = np.array(sizes)
    redundant = np.diagonal(factor.high)[:size] == 0
    root = Doubled(np.diag(1.0 - redundant))
    for j in np.flatnonzero(~redundant)[::-1]:
        root[j] = root[j] / factor[j, j]
        root[:j] = root[:j] - factor[j, :j, None] * root[j]
    coefficients = (root * factor[size, :size]).sum()
    coefficients[np.abs(coefficients.high) * norms < 1e-24 * target_size] = Doubled(0.0)
    undetermined = redundant.copy()
    for j in np.flatnonzero(redundant):
        mix = (root * factor[j, :size]).sum().high
        undetermined |= np.abs(mix) * norms > 1e-7 * norms[j]
    explained = float(lengths(factor.high[size, :size]))
    return Solution(coefficients, root, redundant, undetermined, norms, explained)
