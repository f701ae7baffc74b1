"""Points along a curve, with a gap at each pole and jump."""

from collections.abc import Callable

import numpy as np

from solverlab.floats import Array, Mask

_CLOSER = np.linspace(0, 1, 17)


def sampled(
    x: Array,
    values: Callable[[Array], Array],
    is_smooth: Callable[[Array, Array], Mask],
) -> tuple[Array, Array]:
    """The curve at x, with nan between any two points that `is_smooth(lows, highs)` cannot join."""
    rough, y = np.flatnonzero(~is_smooth(x[:-1], x[1:])), values(x)
    rough = rough[np.isfinite(y[rough]) | np.isfinite(y[rough + 1])]
    if not rough.size or rough.size > x.size // 2:
        return x, y
    # Closer points carry the curve up its poles and out to the edge of its domain.
    closer = x[rough, None] + np.outer(x[rough + 1] - x[rough], _CLOSER)
    broken = ~is_smooth(closer[:, :-1], closer[:, 1:])
    gaps = (closer[:, :-1] + closer[:, 1:])[broken] / 2
    x = np.concatenate([x, closer.ravel(), gaps])
    y = np.concatenate([y, values(closer.ravel()), np.full(gaps.size, np.nan)])
    order = np.argsort(x)
    return x[order], y[order]
