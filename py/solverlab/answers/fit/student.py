"""Quantiles of Student's t distribution, for confidence intervals."""

import math
from functools import lru_cache

_NEARLY_NORMAL = 1000  # From here on, the series in 1/freedom is right to rounding.


@lru_cache(maxsize=64)
def critical_value(level: float, freedom: float) -> float:
    """The t for which the interval from -t to t holds `level` of the distribution.

    `freedom` is a whole number, or infinity for the normal distribution.
    """
    if freedom < 1:
        return math.nan
    if freedom >= _NEARLY_NORMAL:
        return _from_normal(level, freedom)
    low, high = 0.0, math.pi / 2
    for _ in range(52):
        angle = (low + high) / 2
        low, high = (angle, high) if _coverage(angle, int(freedom)) < level else (low, angle)
    return math.sqrt(freedom) * math.tan((low + high) / 2)


def _coverage(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) tan(angle)): Abramowitz and Stegun 26.7.3 and 26.7.4."""
    odd, cosine = freedom % 2, math.cos(angle)
    total, term = 0.0, cosine if odd else 1.0
    for k in range(odd + 2, freedom + 1, 2):
        total += term
        term *= cosine * cosine * (k - 1) / k
    total *= math.sin(angle)
    return (angle + total) * 2 / math.pi if odd else total


def _from_normal(level: float, freedom: float) -> float:
    """Abramowitz and Stegun 26.7.5."""
    z = 0.0
    for _ in range(60):  # Newton's method, which rises to the root as erf is concave.
        z += (math.erfc(z / math.sqrt(2)) - (1 - level)) * math.sqrt(math.pi / 2 * math.exp(z * z))
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))
