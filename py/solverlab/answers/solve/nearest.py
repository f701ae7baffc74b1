"""The float nearest the one root in a bracket: found in floats, and settled in decimals."""

import math
from collections.abc import Callable
from decimal import Decimal, localcontext

from solverlab.answers.solve.findings import Stretch
from solverlab.answers.solve.precise import Precise


def nearest(rough: Callable[[float], float], f: Precise, bracket: Stretch, slope: Stretch) -> float:
    """The root of f, which is `rough` in floats, given sure bounds on its slope in the bracket.

    The root is a height over some such slope away. So the answer is known once the gentlest and
    the steepest slope lead to the same float, and until then the secant method lowers the height.
    """
    with localcontext(f.context):
        low, high = map(Decimal, slope)
        x, tilt = Decimal(_estimate(rough, bracket)), (low + high) / 2
        height = f.at(x, snap=False).number
        for _ in range(8):
            root = float(x - height / low)
            if root == float(x - height / high) and bracket.low <= root <= bracket.high:
                return root
            step = height / tilt
            if not (step and bracket.low < float(x - step) < bracket.high):
                break
            x, before, height = x - step, height, f.at(x - step, snap=False).number
            if height.is_nan():
                break
            tilt = min(max((before - height) / step, low), high)
    crossing = f.crossing(bracket)
    return _estimate(rough, bracket) if crossing is None else float(crossing)


def _estimate(f: Callable[[float], float], bracket: Stretch) -> float:
    """Where f changes sign, by false position with the Illinois rule (Dowell and Jarratt, 1971)."""
    a, b = bracket
    if a < 0 < b and not f(0.0):
        return 0.0
    fa, fb = f(a), f(b)
    for _ in range(60):
        share = fb / (fb - fa) if fb != fa else math.nan
        x = b + (a - b) * (share if 0 <= share <= 1 else 0.5)
        if x in (a, b):
            return x
        fx = f(x)
        a, fa = (a, fa / 2) if (fx > 0) == (fb > 0) else (b, fb)
        b, fb = x, fx
    return b
