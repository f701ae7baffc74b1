"""Trees compiled to plain float code and to numpy code.

The source holds only generated names, names from the table of functions, and printed floats:
nothing that was typed reaches the compiler.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, overload

import numpy as np

from solverlab.floats import Array
from solverlab.formula import powers
from solverlab.formula.functions import FUNCTIONS, divide
from solverlab.formula.tree import E, Node, walk

_MOST_INLINED = 24  # Python's compiler recurses, so each statement is kept small.
_MULTIPLIED = {2: "({0}*{0})", 3: "({0}*{0}*{0})", 4: "({0}*{0}*({0}*{0}))"}
_SCALAR_TOOLS: dict[str, Any] = {
    **{name: function.scalar for name, function in FUNCTIONS.items()},
    "power": powers.scalar_power,
    "odd_power": powers.scalar_odd_power,
    "even_power": powers.scalar_even_power,
    "plain_power": math.pow,
    "float": float,
    "Trouble": (ArithmeticError, ValueError),
}
_ARRAY_TOOLS: dict[str, Any] = {
    **{name: function.array for name, function in FUNCTIONS.items()},
    "power": powers.array_power,
    "odd_power": powers.array_odd_power,
    "even_power": powers.array_even_power,
    "plain_power": np.power,
    "divide": divide,
}


@overload
def scalar_function(trees: Node, names: Sequence[str]) -> Callable[..., float]: ...
@overload
def scalar_function(
    trees: Sequence[Node], names: Sequence[str]
) -> Callable[..., tuple[float, ...]]: ...
def scalar_function(trees: Node | Sequence[Node], names: Sequence[str]) -> Callable[..., Any]:
    """`f(*floats)`, which never raises: nan where undefined, and infinite on overflow."""
    return _scalar_function(trees if isinstance(trees, Node) else tuple(trees), tuple(names))


@overload
def array_function(trees: Node, names: Sequence[str]) -> Callable[..., Array]: ...
@overload
def array_function(
    trees: Sequence[Node], names: Sequence[str]
) -> Callable[..., tuple[Array, ...]]: ...
def array_function(trees: Node | Sequence[Node], names: Sequence[str]) -> Callable[..., Any]:
    """`f(*arrays)`, which never warns. Each result has the shape that the arrays broadcast to."""
    return _array_function(trees if isinstance(trees, Node) else tuple(trees), tuple(names))


@lru_cache(maxsize=128)
def _scalar_function(trees: Node | tuple[Node, ...], names: tuple[str, ...]) -> Callable[..., Any]:
    program = _Program(trees, names, arrays=False)
    body = [
        *(f"{given} = float({given})" for given in program.inputs),
        "try:",
        *(f" {line}" for line in program.lines),
        "except Trouble:",
        f" return carefully({', '.join(program.inputs)})",
    ]

    def carefully(*point: float) -> float | tuple[float, ...]:
        """Floats raise at the first trouble; numpy carries on, so other results are not lost."""
        with np.errstate(all="ignore"):
            result = array_code(trees, names)(*point)
        return float(result) if isinstance(trees, Node) else tuple(map(float, result))

    return _define(program.inputs, body, {**_SCALAR_TOOLS, "carefully": carefully})


@lru_cache(maxsize=256)
def array_code(trees: Node | tuple[Node, ...], names: tuple[str, ...]) -> Callable[..., Any]:
    """`array_function` for inner loops: the caller gives float arrays and silences warnings.

    A result may be one of those arrays, or have a smaller shape.
    """
    program = _Program(trees, names, arrays=True)
    return _define(program.inputs, program.lines, _ARRAY_TOOLS)


@lru_cache(maxsize=128)
def _array_function(trees: Node | tuple[Node, ...], names: tuple[str, ...]) -> Callable[..., Any]:
    code = array_code(trees, names)

    @np.errstate(all="ignore")
    def on_arrays(*given: Any) -> Any:
        arrays = [np.asarray(values, dtype=float) for values in given]
        shapes = {values.shape for values in arrays} - {()}
        shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
        results = code(*arrays)
        if isinstance(trees, Node):
            return _filled(trees, results, shape)
        return tuple(_filled(*pair, shape) for pair in zip(trees, results, strict=True))

    return on_arrays


def _filled(tree: Node, values: Any, shape: tuple[int, ...]) -> Any:
    """The values at full shape, and never the caller's own array."""
    if tree.args and isinstance(values, np.ndarray) and values.shape == shape:
        return values
    return np.full(shape, values)


def _define(inputs: list[str], body: list[str], tools: dict[str, Any]) -> Callable[..., Any]:
    scope = {**tools, "__builtins__": {}}
    exec("\n ".join([f"def f({', '.join(inputs)}):", *body]), scope)  # noqa: S102
    function: Callable[..., Any] = scope["f"]
    return function


class _Program:
    """Statements that compute each distinct node once.

    A variable is used again once its value is no longer needed, which frees large arrays early.
    """

    def __init__(self, trees: Node | tuple[Node, ...], names: Sequence[str], arrays: bool) -> None:
        roots = (trees,) if isinstance(trees, Node) else trees
        order = list(walk(*roots))
        self.arrays = arrays
        self.inputs = [f"a{index}" for index in range(len(names))]
        self.lines: list[str] = []
        self.uses = Counter([*roots, *(arg for part in order for arg in part.args)])
        self.stored: dict[Node, str] = {}
        self.spare: list[str] = []
        self.pending: dict[Node, tuple[str, int, list[Node]]] = {}  # Code, size and nodes read.
        given = dict(zip(names, self.inputs, strict=True))
        for part in order:
            if part.args:
                self.compute(part)
            else:
                code = given[part.name] if part.op == "name" else f"({part.value!r})"
                self.pending[part] = code, 1, []
        results = [self.pending[root][0] for root in roots]
        joined = "".join(f"{code}, " for code in results)
        self.lines.append(
            f"return {results[0]}" if isinstance(trees, Node) else f"return ({joined})"
        )

    def compute(self, part: Node) -> None:
        if part.op == "pow" and part.args[1].ratio in _MULTIPLIED:
            self.store(part.args[0])
        codes: list[str] = []
        reads: list[Node] = []
        size = 1
        for arg in part.args:
            if size > _MOST_INLINED and len(codes) > 1:
                codes, size = [self.assign(self.operation(part, codes), reads)], 2
                reads = [stand_in := Node("partial")]
                self.stored[stand_in], self.uses[stand_in] = codes[0], 1
            code, arg_size, arg_reads = self.pending[arg]
            codes.append(code)
            size += arg_size
            reads += arg_reads
        self.pending[part] = self.operation(part, codes), size, reads
        if size > _MOST_INLINED or self.uses[part] > 1:
            self.store(part)

    def store(self, part: Node) -> None:
        if part.args and part not in self.stored:
            code, _, reads = self.pending[part]
            self.stored[part] = self.assign(code, reads)
            self.pending[part] = self.stored[part], 1, [part]

    def assign(self, code: str, reads: list[Node]) -> str:
        for read in reads:
            self.uses[read] -= 1
            if not self.uses[read]:
                self.spare.append(self.stored[read])
        variable = self.spare.pop() if self.spare else f"t{len(self.lines)}"
        self.lines.append(f"{variable} = {code}")
        return variable

    def operation(self, part: Node, codes: list[str]) -> str:
        match part.op:
            case "add":
                return f"({'+'.join(codes).replace('+-', '-')})"
            case "mul":
                return f"({'*'.join(codes)})"
            case "neg":
                return f"-{codes[0]}"
            case "div" if not self.arrays or abs(part.args[1].value) > 0:
                return f"({codes[0]}/{codes[1]})"
            case "div":
                return f"divide({codes[0]}, {codes[1]})"
            case "pow":
                return _power(part.args[0], part.args[1], codes)
        if part.op not in FUNCTIONS:
            raise KeyError(part.op)
        return f"{part.op}({', '.join(codes)})"


def _power(base: Node, exponent: Node, codes: list[str]) -> str:
    ratio = exponent.ratio
    if ratio in _MULTIPLIED:
        return _MULTIPLIED[int(ratio or 0)].format(codes[0])
    if base is E:
        return f"exp({codes[1]})"
    if ratio and ratio.denominator % 2 and float(ratio):
        kind = "odd_power" if ratio.numerator % 2 else "even_power"
        if ratio.denominator == 3 and abs(ratio) < 4:
            return f"{kind}(cbrt({codes[0]}), {float(ratio.numerator)!r})"
        return f"{kind}({codes[0]}, {float(ratio)!r})"
    kind = "plain_power" if base.value > 0 and base.value != 1 else "power"
    return f"{kind}({codes[0]}, {codes[1]})"
