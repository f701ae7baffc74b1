"""A closer look at the stretches that floats could not decide.

Such a stretch holds a touching or multiple root, a near miss, a jump, the edge of the domain, or
an identity. It stays undecided unless exact arithmetic or sure bounds settle it.
"""

from bisect import bisect_left
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import compress, pairwise, product

import numpy as np

from solverlab.answers.solve.exact import is_zero, recognize
from solverlab.answers.solve.findings import Findings, Root, Stretch, merged, neighbors
from solverlab.answers.solve.precise import Precise, precise, simplest
from solverlab.answers.solve.search import TINY, Budget, Curve, has_slope
from solverlab.floats import Mask
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.interval import interval_function
from solverlab.formula.interval_arithmetic import Bounds
from solverlab.formula.tree import Node, name, replace, walk
from solverlab.work import Work

_HIGHEST_MULTIPLICITY = 12
_LARGEST_DERIVATIVE = 1500
_MOST_JUMPS = 3
_COST_A_STRETCH = 150  # In boxes.
FEW = 8
_SAMPLES = (0.1459, 0.3183, 0.4343, 0.5772, 0.7071, 0.8414)


def resolve(curve: Curve, stretches: list[Stretch], budget: Budget) -> Work[Findings]:
    """What can be found out about each stretch."""
    findings = Findings()
    if not stretches:
        return findings
    f = precise(curve.tree)
    stepped_over = _is_stepped_over(curve, np.array(stretches).T)
    uneven: list[Stretch] = []
    for stretch in compress(stretches, ~stepped_over):
        (findings.flat if _is_flat(f, stretch) else uneven).append(stretch)
        yield None
    for index, stretch in enumerate(gathered(uneven)):
        budget.work -= _COST_A_STRETCH * curve.operations
        if budget.spent and index >= FEW:
            findings.include(Findings(undecided=[stretch], exhausted=True))
            continue
        chain = yield from _derivatives(f, curve.unknown, stretch)
        roots, settled = _by_rolle(chain, stretch) if chain else _at_break(curve, f, stretch)
        findings.include(Findings(roots, undecided=[] if settled else [stretch]))
        budget.roots -= len(roots)
        yield None
    return findings


def multiple_root_at_zero(curve: Curve) -> Work[Root | None]:
    """A multiple root at 0, as in eˣ = 1 + x, within a stretch that is proven to hold no other.

    Floats are so fine near 0 that a search would spend most of its time there.
    """
    f, zero = precise(curve.tree), Decimal(0)
    if _vanish([f], zero) and _vanish([f.slope], zero):
        for reach in (0.2613, 0.001307):
            chain = yield from _derivatives(f, curve.unknown, Stretch(-reach, reach))
            if chain and _vanish(chain, zero):
                return Root(0.0, Stretch(-reach, reach), chain[-1].tree)
    return None


def _vanish(chain: list[Precise], x: Decimal) -> bool:
    return all(value.exact and value.sign == 0 for value in (link.at(x) for link in chain))


def _vanish_near(chain: list[Precise], x: Decimal, stretch: Stretch) -> bool:
    """Whether all are zero at the simple number, such as π/2, that x is a rounding of."""
    point = recognize(x, stretch)
    return point is not None and all(is_zero(link.tree, point, stretch) for link in chain)


def gathered(stretches: list[Stretch]) -> list[Stretch]:
    """Rounding noise frays the edge of a stretch. This joins the shreds back on."""
    margins = [Stretch(low - (high - low) / 8, high + (high - low) / 8) for low, high in stretches]
    joined = []
    for reach in merged(margins):
        first, after = (bisect_left(stretches, (end,)) for end in (reach.low, reach.high))
        joined.append(Stretch(stretches[first].low, stretches[max(after - 1, first)].high))
    return joined


def _is_speck(stretch: Stretch) -> bool:
    """Whether the stretch is so short that its numbers agree to about 14 digits."""
    return stretch.high - stretch.low <= max(1e-14 * abs(stretch.low), 100 * TINY)


def _is_stepped_over(curve: Curve, boxes: Bounds) -> Mask:
    """Which boxes hold no root because the formula jumps past zero, as floor(x) − 0.5 does."""
    parts = [part for part in walk(curve.tree) if part.op in FUNCTIONS and part.mask]
    steps = [part for part in parts if FUNCTIONS[part.op].shape == "steps"][:_MOST_JUMPS]
    stand_ins = {step: name(f"#{index}") for index, step in enumerate(steps)}
    f = interval_function(
        replace(curve.tree, stand_ins), [curve.unknown, *(n.name for n in stand_ins.values())]
    )
    clear = np.ones(boxes.shape[1], dtype=bool)
    choices = [
        [(step.low, step.low), (step.low + 1, step.high - 1), (step.high, step.high)]
        for step in interval_function(steps, [curve.unknown])(boxes)
    ]
    for levels in product(*choices):
        impossible = np.any([low > high for low, high in levels], axis=0)
        clear &= f(boxes, *levels).excludes_zero() | impossible
    return clear


def _is_flat(f: Precise, stretch: Stretch) -> bool:
    """Whether the formula is zero all along. Trying near the ends catches one that only fades."""
    low, high = stretch
    if high - low <= 1e-12 * max(-low, high) + 100 * TINY:
        return False
    insets = [min(1e-3 * max(abs(end), 1e-3), 0.02 * (high - low)) for end in stretch]
    inner = [low * (1 - fraction) + high * fraction for fraction in _SAMPLES]
    zeros = 0
    for x in (low + insets[0], high - insets[1], *inner):
        value = f.at(Decimal(x))
        if value.sign != 0 and not value.undefined:
            return False
        zeros += value.sign == 0
    return zeros > 1


def _derivatives(f: Precise, unknown: str, stretch: Stretch) -> Work[list[Precise]]:
    """f, f′, f″ and so on, up to one that is sure to be monotonic. Empty if there is none."""
    chain = [f]
    most = (
        _HIGHEST_MULTIPLICITY if stretch.high - stretch.low < max(2, 0.01 * abs(stretch.low)) else 2
    )
    while len(chain) <= most and len(chain[-1].parts) < _LARGEST_DERIVATIVE:
        last = chain[-1]
        value, slope = interval_function((last.tree, last.slope.tree), [unknown])(stretch)
        if not (value.smooth and has_slope(slope)):
            break
        if slope.excludes_zero():
            return chain
        chain.append(last.slope)
        yield None
    return []


def _by_rolle(chain: list[Precise], stretch: Stretch) -> tuple[list[Root], bool]:
    """The roots, and whether they are proven. A function is monotonic between its slope's roots."""
    low, high = map(Decimal, stretch)
    x = simplest(low, high)
    if _vanish(chain, x):
        return [_root(x, chain[-1].tree)], True
    zeros: dict[Decimal, Node] = {}
    for link in reversed(chain):
        signs = {x: link.at(x).sign for x in (low, *sorted(zeros), high)}
        zeros = {x: tree for x, tree in zeros.items() if signs[x] == 0}
        for a, b in pairwise(signs):
            if {signs[a], signs[b]} == {-1, 1} and (zero := link.crossing((a, b))) is not None:
                zeros[zero] = link.tree
    proven = len(zeros) == 1 and _vanish_near(chain, min(zeros), stretch)
    return [_root(x, tree) for x, tree in zeros.items()], proven


def _root(x: Decimal, crossing: Node) -> Root:
    return Root(float(x), neighbors(float(x)), crossing)


def _at_break(curve: Curve, f: Precise, stretch: Stretch) -> tuple[list[Root], bool]:
    """The root at a kink, a cusp, a jump or the domain's edge, and whether that is proven."""
    low, high = map(Decimal, stretch)
    x = simplest(low, high)
    value, speck = f.at(x), _is_speck(stretch)
    if value.sign == 0 and (value.exact or speck):
        return [_root(x, f.tree)], value.exact and speck
    point = float(x)
    sides, _ = curve.enclose(([stretch.low, point], [point, stretch.high]))
    if sides.excludes_zero().all():  # As on either side of the pole in e^(1/x) − 2.
        return [], True
    ends, _ = curve.enclose(([*stretch, stretch.low], [*stretch, stretch.high]))
    continuous = ends.smooth[2] and ends.excludes_zero()[:2].all()
    if continuous and (zero := f.crossing(stretch)) is not None:
        return [_root(zero, f.tree)], speck
    if speck:
        for zero in _break_points(f, stretch):
            if f.at(zero).sign == 0:
                return [_root(zero, f.tree)], _vanish_near([f], zero, stretch)
    return [], False


def _break_points(f: Precise, stretch: Stretch) -> list[Decimal]:
    """Where the argument of a root or an absolute value is zero, and the simplest fraction."""
    fraction = Fraction(stretch.low).limit_denominator(10_000)
    with localcontext(f.context):
        points = [Decimal(fraction.numerator) / fraction.denominator]
    for part in f.parts:
        if part.op in {"abs", "relu", "sqrt", "cbrt", "pow"} and part.args[0].mask:
            zero = Precise(part.args[0], f.digits).crossing(stretch)
            points += [] if zero is None else [zero]
    return [x for x in points if Decimal(stretch.low) <= x <= Decimal(stretch.high)]
