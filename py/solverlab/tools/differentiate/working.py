"""The Steps tab: the derivative worked rule by rule."""

import re
from collections.abc import Iterator
from itertools import islice

from solverlab.calculus import Derivative
from solverlab.calculus.places import noun
from solverlab.calculus.steps import Step, steps
from solverlab.formula.typeset import name_latex
from solverlab.tools.blocks import Block, Span, heading, math, paragraph

_MOST_STEPS = 80
_MATH = re.compile(r"(?<!\\)\$")


def worked(derivative: Derivative, held_color: str) -> list[Block]:
    return list(_blocks(derivative, held_color))


def equalities(*sides: str) -> Block:
    """Equal formulas, which wrap at the equals signs."""
    return {"kind": "equalities", "sides": sides}


def _blocks(derivative: Derivative, held_color: str) -> Iterator[Block]:
    for order, stage in enumerate(derivative.stages, 1):
        if len(derivative.stages) > 1:
            yield heading(f"The {noun(order)}" if order > 1 else "The first derivative")
        if held := [letter for letter in derivative.letters if letter != stage.variable]:
            shown = ", ".join(map(name_latex, held[:8])) + r", \dots" * (len(held) > 8)
            colored = math(rf"\textcolor{{{held_color}}}{{{shown}}}")
            varying = math(name_latex(stage.variable))
            yield paragraph("Only ", varying, " varies. Held constant: ", colored, ".", tone="note")
        told = list(islice(steps(stage, held_color), _MOST_STEPS + 1))
        yield {"kind": "working", "steps": [_step(step) for step in told[:_MOST_STEPS]]}
        if len(told) > _MOST_STEPS:
            more = f"These are the first {_MOST_STEPS} steps. In Python, .steps has them all."
            yield paragraph(more, tone="note")


def _step(step: Step) -> dict[str, object]:
    pieces = _MATH.split(step.explanation)
    spans: list[Span] = [math(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
    return {"rule": step.rule, "spans": spans, "sides": step.sides, "depth": step.depth}
