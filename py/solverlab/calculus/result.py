"""A derivative, and all that can be asked about it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from solverlab.calculus.derivation import Derivation, derive
from solverlab.calculus.places import Kind, Place, edges, examine
from solverlab.calculus.steps import Step, steps
from solverlab.errors import InputError
from solverlab.formula.numeric import scalar_function
from solverlab.formula.text import text
from solverlab.formula.tree import ZERO, Node, add, mul, name, names, number, substitute
from solverlab.formula.typeset import latex
from solverlab.notation import listing, read_number
from solverlab.work import Work, finish

if TYPE_CHECKING:
    from solverlab.calculus.marking import Check
    from solverlab.calculus.smoothness import Smoothness

_NEAR_AN_EDGE = 1e-9


@dataclass(frozen=True, eq=False)
class Derivative:
    """A function differentiated by each of some variables in turn."""

    stages: tuple[Derivation, ...]

    def __repr__(self) -> str:
        return f"Derivative({self.formula!r})"

    def __str__(self) -> str:
        return self.formula

    @property
    def function(self) -> Node:
        return self.stages[0].function

    @property
    def tree(self) -> Node:
        return self.stages[-1].result

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(stage.variable for stage in self.stages)

    @cached_property
    def letters(self) -> tuple[str, ...]:
        """Every name that the function has, or is differentiated by."""
        return names(self.function, *map(name, self.variables))

    @property
    def held(self) -> tuple[str, ...]:
        """The names that are held constant."""
        return tuple(letter for letter in self.letters if letter not in self.variables)

    @property
    def formula(self) -> str:
        return text(self.tree)

    @property
    def latex(self) -> str:
        return latex(self.tree)

    @cached_property
    def steps(self) -> list[Step]:
        return [step for stage in self.stages for step in steps(stage)]

    @cached_property
    def linear(self) -> bool:
        """Whether the function's graph is a straight line, or a plane."""
        return finish(is_linear(self.function))

    def at(self, **values: float) -> float:
        """The derivative's value, or nan where there is none, as for |x| at 0."""
        place = self.place(self._point(values, self.letters))
        return place.left + 0.0 if place.kind == Kind.SMOOTH else math.nan

    def gradient(self, **values: float) -> dict[str, float]:
        """The function's partial derivative by each of its names."""
        return {
            letter: finish(differentiate_tree(self.function, [letter])).at(**values)
            for letter in self.letters
        }

    def place(self, point: Mapping[str, float]) -> Place:
        """What the derivative does at a point: its value, or why it has none."""
        given, x = [point[letter] for letter in self.letters], point[self.variables[-1]]
        trees = [self.function, self.tree, *edges(self.function)]
        height, slope, *margins = scalar_function(trees, self.letters)(*given)
        nearest = min(map(abs, margins), default=math.inf)
        if not (
            nearest > _NEAR_AN_EDGE * max(1, *map(abs, given)) and math.isfinite(height + slope)
        ):
            return self._place_from_series(point, slope)
        return Place(x, Kind.SMOOTH, len(self.stages), slope, slope)

    def _place_from_series(self, point: Mapping[str, float], slope: float) -> Place:
        """The derivative's formula may mislead here: sign 0 is 0, but |x| has no slope at 0."""
        for variable, run in groupby(self.stages, lambda stage: stage.variable):
            first, *more = run
            place = examine(along(first.function, variable, point), point[variable], 1 + len(more))
            if place.kind == Kind.UNDECIDED and math.isinf(slope):
                return place._replace(kind=Kind.SMOOTH, left=slope, right=slope)
            if place.kind != Kind.SMOOTH:
                break
        return place

    def smoothness(self, between: Sequence[float] | None = None, **values: float) -> "Smoothness":
        """Where this derivative does not exist, with the other names at the given values."""
        from solverlab.calculus.smoothness import smoothness
        from solverlab.formula.unknown import read_interval

        if len(set(self.variables)) > 1:
            raise InputError("Ask this of a derivative by one variable, not of a mixed one.")
        variable = self.variables[0]
        curve = along(self.function, variable, self._point(values, self.held))
        interval = None if between is None else read_interval(between)
        return finish(smoothness(curve, variable, len(self.stages), interval))

    def check(self, answer: str) -> "Check":
        """Whether the answer is this derivative, in any form."""
        from solverlab.calculus.marking import check

        if not isinstance(answer, str):
            raise InputError('Give the answer as text, as in check("2x").')
        return check(answer, self.tree, self.function, self.variables[-1])

    def _point(self, values: Mapping[str, float], needed: Sequence[str]) -> dict[str, float]:
        if missing := [letter for letter in needed if letter not in values]:
            raise InputError(f"Give a value for {listing(missing)}.")
        return {letter: read_number(str(values[letter])) for letter in needed}


def differentiate_tree(function: Node, variables: Sequence[str]) -> Work[Derivative]:
    stages: list[Derivation] = []
    for variable in variables:
        stages.append((yield from derive(stages[-1].result if stages else function, variable)))
    return Derivative(tuple(stages))


def along(tree: Node, variable: str, point: Mapping[str, float]) -> Node:
    """The function of one variable that is left when the others are held at a point."""
    return substitute(tree, {key: number(x) for key, x in point.items() if key != variable})


def is_linear(function: Node) -> Work[bool]:
    """Whether the function is a constant plus constant multiples of its names, everywhere."""
    letters = names(function)
    height = scalar_function(function, letters)
    low, middle, high = (
        height(*(t * (1 + k) ** 0.5 for k in range(len(letters)))) for t in (-1, 0.3, 1.6)
    )
    overflows = math.isinf(middle)  # A huge constant says nothing of the shape.
    if not (overflows or abs(low + high - 2 * middle) <= 1e-6 * max(abs(low), abs(high), 1)):
        return False
    slopes: list[Node] = []
    for letter in letters:
        slopes += [(yield from derive(function, letter)).result]
    if not edges(function) and not any(slope.mask for slope in slopes):
        return True
    from solverlab.calculus.checking import compare
    from solverlab.calculus.smoothness import smoothness

    origin = dict.fromkeys(letters, ZERO)
    rises = (mul(substitute(s, origin), name(x)) for s, x in zip(slopes, letters, strict=True))
    plane = add(substitute(function, origin), *rises)
    if not compare(plane, function, plane).same:
        return False
    if len(letters) != 1:
        return not edges(function)
    found = yield from smoothness(function, letters[0])
    return not (found.places or found.gaps)
