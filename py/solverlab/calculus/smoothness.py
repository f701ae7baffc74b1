"""Where a function of one variable has no derivative."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from solverlab.answers.solve import Solution, find_roots
from solverlab.calculus.places import Kind, Place, edges, examine, noun
from solverlab.formula.interval import interval_function
from solverlab.formula.tree import Node, depends, names, walk
from solverlab.notation import MINUS, count, listing, short
from solverlab.work import Work

_MOST_EDGES = 24
_MOST_PLACES = 60
_MOST_EXAMINED = 6000  # Places times nodes.
_MOST_LISTED = 4
_MOST_REASONS = 3
_FARTHEST = 1e300


class Smoothness(NamedTuple):
    """The `places` that have no derivative, and the `gaps` on which the function is undefined.

    If `complete`, there are no others `between` the two ends, which may be infinite.
    """

    variable: str
    order: int
    places: tuple[Place, ...]
    gaps: tuple[tuple[float, float], ...]
    between: tuple[float, float]
    complete: bool
    dotted: bool = False  # Whether gaps hold lone points with a value, as x^x has at −1.

    def sentence(self, head: str = "f") -> str:
        low, high = self.between
        searched = f" between {short(low)} and {short(high)}" if math.isfinite(low) else ""
        apart = ", apart from lone points" if self.dotted else ""
        if self.gaps == (self.between,) and not self.places:
            return f"{head} is undefined everywhere{searched}{apart}."
        spans = [self._span(*gap) for gap in self.gaps[:_MOST_LISTED]]
        spans += ["more"] * (len(self.gaps) > len(spans))
        found = [f"{head} is undefined for {listing(spans)}{apart}."] if spans else []
        found += self._place_sentences(head)
        if not self.complete:
            found.append(f"There may be {'other ' * bool(found)}places with no {noun(self.order)}.")
            return " ".join(found)
        return " ".join(
            [*found, f"The {noun(self.order)} exists everywhere{' else' * bool(found)}{searched}."]
        )

    def _span(self, low: float, high: float) -> str:
        holes = {place.x for place in self.places if place.kind == Kind.UNDEFINED}
        under = f"{self.variable} {'≤' if high in holes else '<'} {_spot(high)}"
        if math.isinf(high):
            return f"{self.variable} {'≥' if low in holes else '>'} {_spot(low)}"
        return under if math.isinf(low) else f"{_spot(low)} {'≤' if low in holes else '<'} {under}"

    def _place_sentences(self, head: str) -> list[str]:
        by_reason: dict[str, list[float]] = {}
        ends = {end for gap in self.gaps for end in gap}
        for place in sorted(self.places, key=lambda place: abs(place.x)):
            if not (place.kind == Kind.UNDEFINED and place.x in ends):
                by_reason.setdefault(place.reason(head), []).append(place.x)
        sentences = []
        for reason, points in list(by_reason.items())[:_MOST_REASONS]:
            listed = [_spot(x) for x in sorted(points[:_MOST_LISTED])]
            listed += [count(len(points) - len(listed), "more point")] * (len(points) > len(listed))
            sentences.append(
                f"No {noun(self.order)} at {self.variable} = {listing(listed)}, where {reason}."
            )
        if more := sum(map(len, list(by_reason.values())[_MOST_REASONS:])):
            sentences.append(f"There is none at {count(more, 'more point')}.")
        return sentences


def _spot(x: float) -> str:
    """A place for a sentence, such as 0.25 or 3π/2."""
    turns = Fraction(x / math.pi if abs(x) < 1000 else 0).limit_denominator(12)
    if not turns or not math.isclose(turns * math.pi, x, rel_tol=1e-14):
        return short(x)
    times = {1: "", -1: MINUS}.get(turns.numerator, short(turns.numerator))
    return f"{times}π/{turns.denominator}".removesuffix("/1")


def reachable_edges(tree: Node, variable: str) -> list[Node]:
    """The edges that the variable can cross: those that hold it, less those that are never zero."""
    letters = names(tree)
    everywhere = [([-_FARTHEST], [_FARTHEST])] * len(letters)
    crossed = [edge for edge in edges(tree) if depends(edge, variable)]
    bounds = interval_function(crossed, letters)(*everywhere)
    return [edge for edge, span in zip(crossed, bounds, strict=True) if not span.excludes_zero()[0]]


def smoothness(
    tree: Node, variable: str, order: int = 1, between: tuple[float, float] | None = None
) -> Work[Smoothness]:
    """Find every zero of the formula's edges, and look closely at each."""
    suspects, between, complete = yield from _suspects(edges(tree), variable, between)
    most = max(min(_MOST_PLACES, _MOST_EXAMINED // sum(1 for _ in walk(tree))), 4)
    if len(suspects) > most:
        middle = min(max(0.0, between[0]), between[1])
        reach = sorted(abs(x - middle) for x in suspects)[most]
        suspects = [x for x in suspects if abs(x - middle) < reach]
        between = max(between[0], middle - reach), min(between[1], middle + reach)
    places = []
    for x in suspects:
        places.append(examine(tree, x, order))
        yield None
    complete &= all(place.kind != Kind.UNDECIDED for place in places)
    gaps = _gaps(tree, variable, [between[0], *suspects, between[1]]) if complete else []
    rough = [
        place
        for place in places
        if place.kind not in {Kind.SMOOTH, Kind.UNDECIDED}
        and not (place.kind == Kind.UNDEFINED and any(a < place.x < b for a, b in gaps))
    ]
    dotted = any(p.op == "pow" and p.args[1].mask and not p.args[0].value > 0 for p in walk(tree))
    return Smoothness(variable, order, tuple(rough), tuple(gaps), between, complete, dotted)


def _suspects(
    formulas: tuple[Node, ...], variable: str, between: tuple[float, float] | None
) -> Work[tuple[list[float], tuple[float, float], bool]]:
    """The formulas' zeros, the interval that was searched, and whether those are all."""
    if not formulas:
        return [], between or (-math.inf, math.inf), True
    solutions = {}
    for edge in formulas[:_MOST_EDGES]:
        solutions[edge] = yield from find_roots(edge, variable, between, _MOST_PLACES * 4)
    if between is None and all(_is_whole(edge, found) for edge, found in solutions.items()):
        between = -math.inf, math.inf
    elif between is None:
        reach = max((s.between.high for s in solutions.values() if s.roots), default=0.0)
        reach = reach or min(solution.between.high for solution in solutions.values())
        between = -reach, reach
    for edge, solution in solutions.items():
        if solution.between.high < between[1] < math.inf:
            solutions[edge] = yield from find_roots(edge, variable, between, _MOST_PLACES * 4)
    zeros = sorted({x for solution in solutions.values() for x in solution.roots})
    settled = all(_is_settled(solution) for solution in solutions.values())
    return zeros, between, settled and len(formulas) <= _MOST_EDGES


def _is_settled(solution: Solution) -> bool:
    """Whether all that is left open is a sliver around a root, as where one only touches zero."""
    return not solution.equal and all(
        any(low <= x <= high < low + 1e-5 * max(abs(x), 1) for x in solution.roots)
        for low, high in solution.undecided
    )


def _is_whole(edge: Node, solution: Solution) -> bool:
    """Whether the edge has no zero beyond the interval that was searched."""
    if solution.between.high >= _FARTHEST:
        return True
    cuts = np.geomspace(solution.between.high, _FARTHEST, 1000)
    boxes = np.array([cuts[:-1], cuts[1:]])
    bounds = interval_function(edge, [solution.unknown])(np.hstack([boxes, -boxes[::-1]]))
    return bool(bounds.excludes_zero().all())


def _gaps(tree: Node, variable: str, cuts: list[float]) -> list[tuple[float, float]]:
    """Between two neighboring cuts, a formula is defined throughout or not at all."""
    bounds = interval_function(tree, [variable])
    gaps: list[tuple[float, float]] = []
    for low, high in pairwise(cuts):
        inside = _inside(low, high)
        if low < high and bounds([[inside], [inside]]).empty[0]:
            joins = gaps and gaps[-1][1] == low
            gaps.append((gaps.pop()[0] if joins else low, high))
    return gaps


def _inside(low: float, high: float) -> float:
    """A point of the stretch that is near 0, and not a round number."""
    step = min(0.4321 * (high - low), max(0.7654, 1e-6 * min(abs(low), abs(high))))
    return low + step if low >= 0 else high - step if high <= 0 else min(0.4321 * high, 0.7654)
