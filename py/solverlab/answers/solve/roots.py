"""All the roots of a formula in one interval."""

from decimal import Decimal

import numpy as np

from solverlab.answers.solve.doubts import FEW, gathered, multiple_root_at_zero, resolve
from solverlab.answers.solve.exact import is_zero, recognize
from solverlab.answers.solve.factors import factors
from solverlab.answers.solve.findings import Findings, Root, Stretch, merged, neighbors
from solverlab.answers.solve.nearest import nearest_floats
from solverlab.answers.solve.polynomial import as_polynomial, polynomial_roots
from solverlab.answers.solve.precise import Precise, precise
from solverlab.answers.solve.search import Budget, Curve, isolate
from solverlab.formula.interval import interval_function
from solverlab.formula.tree import ZERO, Node, name, replace
from solverlab.work import Work


def roots_between(
    tree: Node, unknown: str, between: Stretch, budget: Budget, *, all_or_nothing: bool = False
) -> Work[Findings]:
    """The roots in order. With `all_or_nothing`, no time goes to a search that is incomplete."""
    found = Findings()
    for factor in factors(tree):
        zeros = yield from _zeros(factor, unknown, between, budget, all_or_nothing)
        if zeros.exhausted and all_or_nothing:
            return zeros
        zeros.roots = [root for root in zeros.roots if between.low <= root.value <= between.high]
        if factor is not tree:
            yield from _keep_defined(zeros, tree, factor, unknown)
            # Where a factor is zero all along, only the whole formula shows where its domain ends.
            for stretch in [s for s in zeros.flat if _leaves_domain(tree, unknown, s)]:
                zeros.flat.remove(stretch)
                zeros.include((yield from _zeros(tree, unknown, stretch, budget, all_or_nothing)))
        found.include(zeros)
    flat = _clipped(found.flat, between)
    distinct = {r.value: r for r in found.roots if between.low <= r.value <= between.high}
    roots = [distinct[x] for x in sorted(distinct) if not any(a <= x <= b for a, b in flat)]
    return Findings(roots, flat, _clipped(found.undecided, between), found.exhausted)


def _leaves_domain(tree: Node, unknown: str, stretch: Stretch) -> bool:
    cuts = np.linspace(*stretch, 65)
    return bool(interval_function(tree, [unknown])((cuts[:-1], cuts[1:])).empty.any())


def _clipped(stretches: list[Stretch], between: Stretch) -> list[Stretch]:
    parts = (Stretch(max(a, between.low), min(b, between.high)) for a, b in merged(stretches))
    return [part for part in parts if part.low <= part.high]


def _zeros(
    factor: Node, unknown: str, between: Stretch, budget: Budget, all_or_nothing: bool
) -> Work[Findings]:
    polynomial = as_polynomial(factor)
    if polynomial is not None:
        found = Findings(flat=[] if polynomial else [between])
        if len(polynomial) > 1:
            for root in polynomial_roots(polynomial, name(unknown), between):
                found.roots.append(root)
                yield None
        return found

    # With a margin, a root on an end of the interval has a sure sign on both sides.
    low, high = (1e-9 * abs(end) or 1e-12 * min(between.high - between.low, 1) for end in between)
    curve = Curve(factor, unknown)
    searched = Stretch(between.low - low, between.high + high)
    at_zero = None
    if searched.low < 0 < searched.high:
        at_zero = yield from multiple_root_at_zero(curve)
    known = at_zero.within if at_zero else None
    brackets, doubtful, unreached = yield from isolate(curve, searched, known, budget)
    if all_or_nothing and (unreached or budget.spent):
        return Findings(undecided=[between], exhausted=True)
    # A root of high multiplicity jams the search in one place, where a closer look may settle it.
    jams = gathered(merged(doubtful + unreached))
    if unreached and len(jams) <= FEW:
        found = yield from resolve(curve, jams, budget)
        found.exhausted = bool(found.undecided)
    else:
        found = yield from resolve(curve, doubtful, budget)
        found.include(Findings(undecided=unreached, exhausted=bool(unreached)))
    if at_zero:
        found.roots.append(at_zero._replace(within=Stretch(0.0, 0.0)))
    for x in nearest_floats(curve, brackets):
        found.roots.append(Root(x, neighbors(x), factor))
        yield None
    return found


def _keep_defined(zeros: Findings, tree: Node, factor: Node, unknown: str) -> Work[None]:
    """Drop the zeros of a factor where the whole formula is undefined, as sin(x)/x is at 0."""
    rest = replace(tree, {factor: ZERO})
    if rest.ratio == 0:  # The formula is a number times the factor.
        return
    at_zero = interval_function(rest, [unknown])
    for stretches in (zeros.flat, zeros.undecided):
        if stretches:
            empty = at_zero(np.array(stretches).T).empty
            stretches[:] = [s for s, gone in zip(stretches, empty, strict=True) if not gone]
    if not zeros.roots:
        return
    candidates, zeros.roots = zeros.roots, []
    bounds = at_zero(np.array([root.within for root in candidates]).T)
    for root, never, smooth in zip(candidates, bounds.excludes_zero(), bounds.smooth, strict=True):
        if never:
            continue
        is_root, sure = (True, True) if smooth else _examine(tree, root)
        zeros.roots += [root] if is_root else []
        zeros.undecided += [] if sure else [root.within]
        yield None


def _examine(tree: Node, root: Root) -> tuple[bool, bool]:
    """Whether the formula is zero on the edge of its domain, and whether that is sure."""
    whole = precise(tree)
    crossing = Precise(root.crossing, max(whole.digits, precise(root.crossing).digits))
    is_exact = root.within.low == root.within.high
    x = Decimal(root.value) if is_exact else crossing.crossing(root.within)
    if x is None:
        x = Decimal(repr(root.value))
    value, height = whole.at(x), crossing.at(x)
    if value.exact and height.exact and height.sign == 0:
        return value.sign == 0, True
    point = recognize(x, root.within)
    verdict = None
    if point is not None and is_zero(root.crossing, point, root.within):
        verdict = is_zero(tree, point, root.within)
    return (value.sign == 0, False) if verdict is None else (verdict, True)
