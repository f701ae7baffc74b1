"""Parts of a formula that have all but reached a limit, and so can make a slope seem level.

Far along the floor of (x − y)⁴ + e⁻ʸ no value differs from 0, and yet there is no minimum.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from solverlab.floats import Array
from solverlab.formula.numeric import scalar_function
from solverlab.formula.tree import Node, number, replace, walk

_LIMITS = {
    "exp": (0,),
    "softplus": (0,),
    "sech": (0,),
    "sigmoid": (0, 1),
    "tanh": (-1, 1),
    "erf": (-1, 1),
    "atan": (-math.pi / 2, math.pi / 2),
}
_SPENT = 1e-6  # The share of its way that a saturated part has left.
_NUDGE = 1e-3
_MOST_TRIED = 6  # Each trial compiles the formula again.


def saturating(
    tree: Node, names: Sequence[str], start: Array, x: Array, noise: float
) -> Iterator[Node]:
    """The argument of each saturated part that holds the value at x down."""
    parts = list(walk(tree))
    first, last, far = (
        dict(zip(parts, scalar_function(parts, names)(*point.tolist()), strict=True))
        for point in (start, x, x + (x - start) / _SPENT)
    )

    def is_as_low(part: Node, value: float) -> bool:
        changed = scalar_function(replace(tree, {part: number(value)}), names)
        return changed(*x.tolist()) <= last[tree] + noise

    for part, argument, limit, short in islice(_saturated(first, last, far), _MOST_TRIED):
        if math.isfinite(limit + short) and is_as_low(part, limit) and not is_as_low(part, short):
            yield argument


def _saturated(
    first: Mapping[Node, float], last: Mapping[Node, float], far: Mapping[Node, float]
) -> Iterator[tuple[Node, Node, float, float]]:
    """Each saturated part, the argument that drove it there, its limit, and a value short of it."""
    for part, value in last.items():
        if not (part.mask and part.args):
            continue
        base, argument, is_power = part.args[0], part.args[-1], part.op == "pow"
        if part.op == "div" or (is_power and (argument.ratio or 0) < 0):
            divisor = base if is_power else argument
            if abs(first[divisor]) < _SPENT * abs(last[divisor]):
                yield part, divisor, far[part], value + _NUDGE * (first[part] - value)
        for limit in _LIMITS.get("exp" if is_power and not base.mask else part.op, ()):
            if abs(value - limit) < _SPENT:
                yield part, argument, limit, limit + (_NUDGE if limit <= 0 else -_NUDGE)
