"""Under the derivative: whether the function is linear, and where it has no derivative."""

import math

from solverlab.calculus.places import edges, noun
from solverlab.calculus.result import along, is_linear
from solverlab.calculus.steps import abridged
from solverlab.formula import Expression, scalar_function
from solverlab.formula.tree import depends
from solverlab.notation import point
from solverlab.tools import blocks
from solverlab.tools.blocks import Span
from solverlab.tools.differentiate.scene import Scene
from solverlab.tools.page import READY, Page, Show
from solverlab.work import Work

_MOST_EDGES = 3


def describe(page: Page, scene: Scene) -> Show:
    if not page.shows_answer:
        return
    memory, function, variables = page.memory, scene.function, scene.derivative.variables
    if memory.finished(is_linear, function.tree) is None:
        yield READY
    spans = _linearity(scene, linear=(yield from memory.work(is_linear, function.tree)))
    if len(set(variables)) == 1:
        # A sentence that names its own point stays true, so it can wait for the end of a drag.
        last = memory.notes.get("held for smoothness", {})
        held = last if page.held and last.keys() == scene.held().keys() else scene.held()
        memory.notes["held for smoothness"] = held
        spans += yield from memory.work(_smoothness, function, variables, held)
    page.answer.say(*spans, tone="note")


def _linearity(scene: Scene, *, linear: bool) -> list[Span]:
    if linear:
        shape = ("a straight line", "a plane", "flat")[min(len(scene.letters), 3) - 1]
        return [blocks.badge("Linear"), f" Its graph is {shape}."]
    first = scene.derivative.stages[0]
    bends = [first.result, *edges(first.function)]
    if scene.held() and not any(depends(part, first.variable) for part in bends):
        return [blocks.badge(f"Linear in {first.variable} alone")]
    return [blocks.badge("Not linear")]


def _smoothness(
    function: Expression, variables: tuple[str, ...], held: dict[str, float]
) -> Work[list[Span]]:
    tree, variable, order = function.tree, variables[0], len(variables)
    at_zero = scalar_function(tree, function.names)(*[0.0] * len(function.names))
    if not edges(tree) and math.isfinite(at_zero):
        return [f" The {noun(order)} exists everywhere."]
    # Imported late: it brings the root finder, which smooth functions never need.
    from solverlab.calculus.smoothness import reachable_edges, smoothness

    found = yield from smoothness(along(tree, variable, held), variable, order)
    sentence = found.sentence(function.head)
    if not held:
        return [f" {sentence}"]
    spans: list[Span] = [f" Along the line {point(held)}: {sentence}"]
    if 0 < len(suspects := reachable_edges(tree, variable)) <= _MOST_EDGES:
        equations = (f"{abridged(edge, most=30).text} = 0" for edge in suspects)
        spans += [f" Off that line, in the domain of {function.head}, it can fail only where "]
        spans += [blocks.math(r" \text{ or } ".join(equations)), "."]
    return spans
