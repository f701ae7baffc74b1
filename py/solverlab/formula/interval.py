"""Sure bounds on a formula over whole boxes of inputs, many boxes at a time."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, overload

import numpy as np

from solverlab.floats import Mask
from solverlab.formula import interval_arithmetic as ia
from solverlab.formula.interval_arithmetic import Bounds
from solverlab.formula.interval_rules import Fault, Rule, rule_for
from solverlab.formula.tree import Node, walk


class Enclosure(NamedTuple):
    """What is certain of a formula on each box.

    Every value that it takes lies between `low` and `high`. Where `empty`, it is defined nowhere
    in the box and the bounds mean nothing. Where `smooth`, it is defined and continuous throughout.
    """

    low: Bounds
    high: Bounds
    empty: Mask
    smooth: Mask

    def excludes_zero(self) -> Mask:
        """The boxes on which the formula is never zero."""
        return (self.low > 0.0) | (self.high < 0.0) | self.empty


@overload
def interval_function(trees: Node, names: Sequence[str]) -> Callable[..., Enclosure]: ...
@overload
def interval_function(
    trees: Sequence[Node], names: Sequence[str]
) -> Callable[..., tuple[Enclosure, ...]]: ...
def interval_function(trees: Node | Sequence[Node], names: Sequence[str]) -> Callable[..., Any]:
    """`f(*boxes)`, with a `(low, high)` pair of arrays for each name. It never warns."""
    if isinstance(trees, Node):
        program = _program((trees,), tuple(names))
        return lambda *boxes: program(*boxes)[0]
    return _program(tuple(trees), tuple(names))


def is_surely_undefined(tree: Node, names: Sequence[str], point: Sequence[float]) -> bool:
    """A float's nan does not show that: ln(eˣ) gives one at −800, where eˣ underflows."""
    return bool(interval_function(tree, names)(*((x, x) for x in point)).empty)


class _Instruction(NamedTuple):
    part: Node
    rule: Rule
    args: tuple[Node, ...]
    spent: list[Node]  # Results that nothing needs afterward.


class _Program:
    """The trees' operations in order, with everything that holds no name worked out once."""

    @np.errstate(all="ignore")
    def __init__(self, trees: tuple[Node, ...], names: tuple[str, ...]) -> None:
        self.trees = trees
        self.inputs: dict[Node, int] = {}
        self.fixed: dict[Node, Bounds] = {}
        self.fixed_faults: list[tuple[Node, Fault]] = []
        self.instructions: list[_Instruction] = []
        self.users = _users(trees)
        for part in self.users:
            if part.op == "name":
                self.inputs[part] = names.index(part.name)
            elif part.mask:
                self.instructions.append(_Instruction(part, rule_for(part), part.args, []))
            else:
                self.fixed[part] = self.enclose_fixed(part)
        last_uses = {arg: spent for _, _, args, spent in self.instructions for arg in args}
        for arg in last_uses.keys() - set(trees):
            last_uses[arg].append(arg)

    def enclose_fixed(self, part: Node) -> Bounds:
        if part.ratio is not None:
            return ia.enclose(part.ratio)
        if part.op == "constant":
            return ia.outward(np.full((2, 1), part.value))
        faults: list[Fault] = []
        bounds = rule_for(part)(faults, *(self.fixed[arg] for arg in part.args))
        self.fixed_faults += [(part, fault) for fault in faults]
        return bounds

    @np.errstate(all="ignore")
    def __call__(self, *boxes: Any) -> tuple[Enclosure, ...]:
        given = [np.asarray(box, dtype=float) for box in boxes]
        shape = given[0].shape[1:] if given else ()
        size = given[0].size // 2 if given else 1
        bounds = self.fixed.copy()
        for part, index in self.inputs.items():
            bounds[part] = given[index].reshape(2, size)
        found = self.fixed_faults.copy()
        faults: list[Fault] = []
        for part, rule, args, spent in self.instructions:
            bounds[part] = rule(faults, *[bounds[arg] for arg in args])
            while faults:
                found.append((part, faults.pop()))
            for arg in spent:
                del bounds[arg]
        results = [
            _enclosure(bounds[tree], [f for at, f in found if self.users[at] >> index & 1], size)
            for index, tree in enumerate(self.trees)
        ]
        if len(shape) != 1:
            return tuple(Enclosure._make(a.reshape(shape) for a in result) for result in results)
        return tuple(results)


_program = lru_cache(maxsize=64)(_Program)


def _users(trees: tuple[Node, ...]) -> dict[Node, int]:
    """Each node, children first, with a bit for each tree that it is a part of."""
    users = dict.fromkeys(walk(*trees), 0)
    for index, tree in enumerate(trees):
        users[tree] |= 1 << index
    for part in reversed(users):
        for arg in part.args:
            users[arg] |= users[part]
    return users


def _enclosure(bounds: Bounds, faults: list[Fault], size: int) -> Enclosure:
    """A tree is undefined wherever any part of it is."""
    rough, empty = np.zeros(size, dtype=bool), np.zeros(size, dtype=bool)
    for fault in faults:
        rough |= fault.rough
        if fault.empty is not None:
            empty |= fault.empty
    result = np.empty((2, size))
    result[:] = bounds
    return Enclosure(result[0], result[1], empty, ~rough)
