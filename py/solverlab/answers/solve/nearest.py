"""The float nearest the one root in a bracket: found in floats, and settled in decimals."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal, localcontext

import numpy as np

from solverlab.answers.solve.findings import Stretch
from solverlab.answers.solve.precise import Precise, precise
from solverlab.answers.solve.search import Bracket, Curve
from solverlab.formula.numeric import scalar_function

_FEW, _BATCH = 4, 200
_FLOAT_DIGITS, _SPARE_DIGITS = 16, 10


def nearest_floats(curve: Curve, brackets: list[Bracket]) -> Iterator[float]:
    """The root in each bracket."""
    for first in range(0, len(brackets), _BATCH):
        batch = brackets[first : first + _BATCH]
        f, rough = precise(curve.tree), scalar_function(curve.tree, [curve.unknown])
        estimates = [_estimate(rough, bracket.around) for bracket in batch]
        narrow = _narrowed(curve, batch, estimates) if len(batch) > _FEW else batch
        for x, tight, wide in zip(estimates, narrow, batch, strict=True):
            yield _nearest(f, x, tight, wide.around)


def _nearest(f: Precise, root: float, tight: Bracket, around: Stretch) -> float:
    """The root, with more and more digits until rounding cannot reach its last place.

    The last place of 0 is 5e-324, so it takes some 350 digits to tell x = sin(pi) from a near miss.
    """
    while True:
        at_zero = f.at(Decimal(0)) if around.low <= 0 <= around.high else None
        if at_zero and at_zero.sign == 0:
            if at_zero.exact:
                return 0.0
            root = 0.0
        elif (settled := _settle(f, root, tight.around, tight.slope)) is not None:
            root = settled
        elif (crossing := f.crossing(around)) is not None:
            root = float(crossing)
        blur = math.log10(min(max(tight.blur, math.ulp(0)), 1e308))
        last_place = math.log10(min(map(abs, tight.slope))) + math.log10(math.ulp(root))
        needed = math.ceil(blur - last_place) + _FLOAT_DIGITS + _SPARE_DIGITS
        if needed <= f.digits:
            return root
        f = Precise(f.tree, max(needed, 2 * f.digits))


def _narrowed(curve: Curve, brackets: list[Bracket], estimates: list[float]) -> list[Bracket]:
    """Boxes close around the estimates. Their tighter slopes save steps in decimals."""
    boxes = np.array([bracket.around for bracket in brackets]).T
    reach = 1e-6 * (boxes[1] - boxes[0]) + 1e-13 * np.abs(estimates)
    boxes = np.array([estimates - reach, estimates + reach]).clip(*boxes)
    _, slope = curve.enclose(boxes)
    slopes = np.array([slope.low, slope.high]).clip(*np.array([b.slope for b in brackets]).T)
    return [
        Bracket(Stretch(*box), Stretch(*bounds), wide.blur)
        for box, bounds, wide in zip(boxes.T.tolist(), slopes.T.tolist(), brackets, strict=True)
    ]


def _settle(f: Precise, estimate: float, bracket: Stretch, slope: Stretch) -> float | None:
    """The root, given sure bounds on the slope in a bracket, if a few steps settle it there.

    The root is a height over some such slope away. So the answer is known once the gentlest and
    the steepest slope lead to the same float, and until then the secant method lowers the height.
    """
    with localcontext(f.context):
        low, high = map(Decimal, slope)
        x, tilt = Decimal(estimate), (low + high) / 2
        height = f.at(x, snap=False).number
        for _ in range(14):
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
    return None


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
