"""One derivative, worked from the inside out and simplified at each stage."""

from typing import NamedTuple

from solverlab.calculus.rules import rule_for
from solverlab.calculus.simplify import Simplifier
from solverlab.errors import InputError
from solverlab.formula.tree import ZERO, Node, name, size, walk
from solverlab.work import Work

_MOST_WRITTEN = 200_000  # Nodes in a derivative, counting each repeat.
_MOST_SPENT = 600_000  # Factors that the simplifier may handle.
_MOST_FACTORS = 300


class Derivation(NamedTuple):
    """The derivative by `variable` of the function, and of each part that the rules asked for."""

    function: Node
    variable: str
    slopes: dict[Node, Node]

    @property
    def result(self) -> Node:
        return self.slope(self.function)

    def slope(self, part: Node) -> Node:
        return self.slopes.get(part, ZERO)


def derive(function: Node, variable: str) -> Work[Derivation]:
    """Differentiate once. Raises InputError if the result is too long to write out."""
    derivation = Derivation(function, variable, {})
    simplifier = Simplifier(function)
    parts = list(walk(function, within=name(variable).mask))
    for index, part in enumerate(parts):
        rule = rule_for(part, variable)
        if simplifier.spent > _MOST_SPENT or (part.op == "mul" and len(rule.parts) > _MOST_FACTORS):
            raise _too_long()
        derivation.slopes[part] = simplifier.simplify(rule.build(derivation.slope))
        yield index / len(parts)
    if size(derivation.result) > _MOST_WRITTEN:
        raise _too_long()
    return derivation


def _too_long() -> InputError:
    return InputError("This derivative is too long to write out. Try a lower order, or one part.")
