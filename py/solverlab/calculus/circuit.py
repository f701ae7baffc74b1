"""A formula as a graph of simple operations, with values going forward and derivatives back."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from solverlab.formula.derivative import gradient
from solverlab.formula.numeric import scalar_function
from solverlab.formula.tree import Node, name, names, node, walk


class Gate(NamedTuple):
    """One operation, as a `formula` in the letters of its `inputs`. A variable has none."""

    letter: str
    formula: Node
    inputs: tuple[int, ...]


class Flow(NamedTuple):
    """For each gate: its value, its slope by each input, and the output's derivative by it."""

    values: list[float]
    slopes: list[tuple[float, ...]]
    gradients: list[float]


def circuit(function: Node, head: str = "f") -> tuple[Gate, ...]:
    """The variables, then each operation after its inputs. Constants stay inside their gates."""
    variables = names(function)
    gates = [Gate(variable, name(variable), ()) for variable in variables]
    index = {name(variable): place for place, variable in enumerate(variables)}
    letters = _letters({*variables, head})
    parts = [part for part in walk(function) if part.mask and part.args]
    needed = {function, *(inner for part in parts for inner in _operands(part))}
    for part in parts:
        if part in needed:
            operands = {u: name(gates[index[u]].letter) for u in _operands(part) if u.mask}
            args = (_renamed(arg, operands) for arg in part.args)
            letter = head if part is function else next(letters)
            index[part] = len(gates)
            gates.append(Gate(letter, node(part.op, *args), tuple(index[u] for u in operands)))
    return tuple(gates)


def _operands(part: Node) -> list[Node]:
    """The arguments, with a subtraction taken as part of its sum."""
    return [arg.args[0] if (part.op, arg.op) == ("add", "neg") else arg for arg in part.args]


def _renamed(arg: Node, operands: Mapping[Node, Node]) -> Node:
    if arg in operands or not arg.mask:
        return operands.get(arg, arg)
    return node("neg", operands[arg.args[0]])


def _letters(taken: set[str]) -> Iterator[str]:
    for lap in count():
        spelled = (f"{letter}{lap or ''}" for letter in "abcdghkmnpqrsuvw")
        yield from (letter for letter in spelled if letter not in taken)


def flow(gates: tuple[Gate, ...], point: Mapping[str, float]) -> Flow:
    """Backpropagation at a point."""
    values: list[float] = []
    slopes: list[tuple[float, ...]] = []
    for gate in gates:
        if gate.inputs:
            letters = [gates[index].letter for index in gate.inputs]
            compute = scalar_function([gate.formula, *gradient(gate.formula, letters)], letters)
            value, *local = compute(*(values[index] for index in gate.inputs))
        else:
            value, local = point[gate.letter], []
        values.append(value)
        slopes.append(tuple(local))
    gradients = [0.0] * (len(gates) - 1) + [1.0]
    for place in reversed(range(len(gates))):
        for index, slope in zip(gates[place].inputs, slopes[place], strict=True):
            gradients[index] += gradients[place] * slope
    return Flow(values, slopes, gradients)
