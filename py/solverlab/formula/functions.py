"""The one table of functions. Evaluation, derivatives, bounds and typesetting all read it."""

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from solverlab.formula.tree import (
    HALF,
    ONE,
    PI,
    TWO,
    ZERO,
    Node,
    add,
    call,
    div,
    mul,
    neg,
    number,
    power,
    sub,
)

Shape = Literal[
    "rising",
    "falling",
    "valley",  # Falls until 0, then rises.
    "steps",  # Rises, but only by jumps.
    "wave",  # Period 2 pi, between -1 and 1, with a crest at `peak`.
    "branches",  # Rises between poles at pi/2 + k pi.
    "reciprocal",  # One over the function named by `of`.
    "pair",  # Two arguments, rising in each.
]


class Span(NamedTuple):
    """An interval of the real line. If it is `open`, its finite ends are left out."""

    low: float = -math.inf
    high: float = math.inf
    open: bool = False


class Break(NamedTuple):
    """A kink or a jump: where the argument (for a pair, their difference) is `at` + k·`every`."""

    kind: Literal["kink", "jump"]
    at: float = 0.0
    every: float = 0.0


class Function(NamedTuple):
    """All that is known of one function.

    `scalar` may raise where `array` gives nan or infinity. `slope` builds the derivative by the
    first argument; at a kink, that is the mean of the two sides. `latex` is an operator, or a
    template around "#". `python` is a numpy function, or a template around "#".
    """

    scalar: Callable[..., float]
    array: Callable[..., Any]
    slope: Callable[..., Node]
    latex: str
    python: str
    shape: Shape
    domain: Span = Span()
    range: Span = Span()
    breaks: Break | None = None
    peak: float = 0.0
    of: str = ""

    @property
    def arity(self) -> int:
        return 2 if self.shape == "pair" else 1


def undefined_where(fault: Any, values: Any) -> Any:
    """The values, with nan at each fault."""
    return np.where(fault, np.nan, values) if np.count_nonzero(fault) else values


def divide(top: Any, bottom: Any) -> Any:
    """Division on arrays, undefined where it is by zero."""
    return np.divide(top, undefined_where(bottom == 0, bottom))


def _square(u: Node) -> Node:
    return power(u, TWO)


def _one_over_root(u: Node) -> Node:
    return div(ONE, call("sqrt", u))


def _unit_step(u: Node) -> Node:
    return mul(HALF, add(ONE, call("sign", u)))


def _sign(x: float) -> float:
    return 1.0 if x > 0 else -1.0 if x < 0 else x


def _round(x: float) -> float:
    """Halves go away from zero, as on paper."""
    part, whole = math.modf(x)
    return whole + math.trunc(2 * part)


def _round_array(x: Any) -> Any:
    part, whole = np.modf(x)
    return whole + np.trunc(2 * part)


def _sigmoid(x: float) -> float:
    return math.exp(min(x, 0.0)) / (1 + math.exp(-abs(x)))


def _sigmoid_array(x: Any) -> Any:
    return np.exp(np.minimum(x, 0.0)) / (1 + np.exp(-np.abs(x)))


def _plain(name: str, shape: Shape, slope: Callable[[Node], Node], **facts: Any) -> Function:
    """A function that both math and numpy have."""
    numpy_name = f"arc{name[1:]}" if name.startswith("a") else name
    facts.setdefault("latex", f"\\{numpy_name}")
    facts.setdefault("array", getattr(np, numpy_name))
    return Function(
        getattr(math, name), slope=slope, python=f"np.{numpy_name}", shape=shape, **facts
    )


def _logarithm(name: str, latex: str, slope: Callable[[Node], Node]) -> Function:
    log = getattr(np, name)
    return _plain(
        name,
        "rising",
        slope,
        array=lambda x: undefined_where(x == 0, log(x)),
        latex=latex,
        domain=Span(0, open=True),
    )


def _reciprocal(of: str, latex: str, slope: Callable[[Node], Node]) -> Function:
    scalar, array = getattr(math, of), getattr(np, of)
    return Function(
        lambda x: 1 / scalar(x),
        lambda x: divide(1.0, array(x)),
        slope,
        latex,
        f"(1 / np.{of}(#))",
        "reciprocal",
        of=of,
    )


def _steps(
    scalar: Callable[[float], float],
    array: Any,
    latex: str,
    python: str,
    jumps: Break,
    **facts: Any,
) -> Function:
    return Function(scalar, array, lambda _: ZERO, latex, python, "steps", breaks=jumps, **facts)


def _word(name: str) -> str:
    return rf"\operatorname{{{name}}}"


_UNIT, _NOT_NEGATIVE = Span(-1, 1), Span(0)
_KINK, _WHOLE_NUMBERS = Break("kink"), Break("jump", every=1)

FUNCTIONS: dict[str, Function] = {
    "sin": _plain("sin", "wave", lambda u: call("cos", u), range=_UNIT, peak=math.pi / 2),
    "cos": _plain("cos", "wave", lambda u: neg(call("sin", u)), range=_UNIT),
    "tan": _plain("tan", "branches", lambda u: _square(call("sec", u))),
    "sec": _reciprocal("cos", r"\sec", lambda u: mul(call("sec", u), call("tan", u))),
    "csc": _reciprocal("sin", r"\csc", lambda u: neg(mul(call("csc", u), call("cot", u)))),
    "cot": _reciprocal("tan", r"\cot", lambda u: neg(_square(call("csc", u)))),
    "asin": _plain("asin", "rising", lambda u: _one_over_root(sub(ONE, _square(u))), domain=_UNIT),
    "acos": _plain(
        "acos",
        "falling",
        lambda u: neg(_one_over_root(sub(ONE, _square(u)))),
        domain=_UNIT,
        range=_NOT_NEGATIVE,
    ),
    "atan": _plain("atan", "rising", lambda u: div(ONE, add(ONE, _square(u)))),
    "sinh": _plain("sinh", "rising", lambda u: call("cosh", u)),
    "cosh": _plain("cosh", "valley", lambda u: call("sinh", u), range=Span(1)),
    "tanh": _plain("tanh", "rising", lambda u: _square(call("sech", u)), range=_UNIT),
    "sech": _reciprocal(
        "cosh", _word("sech"), lambda u: neg(mul(call("sech", u), call("tanh", u)))
    ),
    "csch": _reciprocal(
        "sinh", _word("csch"), lambda u: neg(mul(call("csch", u), call("coth", u)))
    ),
    "coth": _reciprocal("tanh", r"\coth", lambda u: neg(_square(call("csch", u)))),
    "asinh": _plain(
        "asinh", "rising", lambda u: _one_over_root(add(_square(u), ONE)), latex=_word("arsinh")
    ),
    "acosh": _plain(
        "acosh",
        "rising",
        lambda u: _one_over_root(sub(_square(u), ONE)),
        latex=_word("arcosh"),
        domain=Span(1),
        range=_NOT_NEGATIVE,
    ),
    "atanh": _plain(
        "atanh",
        "rising",
        lambda u: div(ONE, sub(ONE, _square(u))),
        array=lambda x: undefined_where(abs(x) == 1, np.arctanh(x)),
        latex=_word("artanh"),
        domain=Span(-1, 1, open=True),
    ),
    "exp": _plain("exp", "rising", lambda u: call("exp", u), range=_NOT_NEGATIVE),
    "ln": _logarithm("log", r"\ln", lambda u: div(ONE, u)),
    "log2": _logarithm("log2", r"\log_{2}", lambda u: div(ONE, mul(u, call("ln", TWO)))),
    "log10": _logarithm("log10", r"\log_{10}", lambda u: div(ONE, mul(u, call("ln", number(10))))),
    "sqrt": _plain(
        "sqrt",
        "rising",
        lambda u: div(ONE, mul(TWO, call("sqrt", u))),
        latex=r"\sqrt{#}",
        domain=_NOT_NEGATIVE,
        range=_NOT_NEGATIVE,
    ),
    "cbrt": _plain(
        "cbrt",
        "rising",
        lambda u: div(ONE, mul(number(3), _square(call("cbrt", u)))),
        latex=r"\sqrt[3]{#}",
    ),
    "abs": Function(
        abs,
        np.abs,
        lambda u: call("sign", u),
        r"\left|#\right|",
        "np.abs",
        "valley",
        range=_NOT_NEGATIVE,
        breaks=_KINK,
    ),
    "sign": _steps(_sign, np.sign, _word("sign"), "np.sign", Break("jump"), range=_UNIT),
    "floor": _steps(
        lambda x: float(math.floor(x)),
        np.floor,
        r"\left\lfloor #\right\rfloor ",
        "np.floor",
        _WHOLE_NUMBERS,
    ),
    "ceil": _steps(
        lambda x: float(math.ceil(x)),
        np.ceil,
        r"\left\lceil #\right\rceil ",
        "np.ceil",
        _WHOLE_NUMBERS,
    ),
    "round": _steps(
        _round,
        _round_array,
        _word("round"),
        "(lambda u: np.trunc(u) + np.trunc(2 * np.fmod(u, 1)))(#)",
        Break("jump", at=0.5, every=1),
    ),
    "min": Function(
        lambda x, y: x if x <= y else y if y < x else math.nan,
        np.minimum,
        lambda u, v: _unit_step(sub(v, u)),
        r"\min",
        "np.minimum",
        "pair",
        breaks=_KINK,
    ),
    "max": Function(
        lambda x, y: x if x >= y else y if y > x else math.nan,
        np.maximum,
        lambda u, v: _unit_step(sub(u, v)),
        r"\max",
        "np.maximum",
        "pair",
        breaks=_KINK,
    ),
    "sigmoid": Function(
        _sigmoid,
        _sigmoid_array,
        # Not s·(1 − s), which rounds to zero once u passes 37.
        lambda u: mul(call("sigmoid", u), call("sigmoid", neg(u))),
        _word("sigmoid"),
        "(1 / (1 + np.exp(-(#))))",
        "rising",
        range=Span(0, 1),
    ),
    "softplus": Function(
        lambda x: max(x, 0.0) + math.log1p(math.exp(-abs(x))),
        lambda x: np.logaddexp(0.0, x),
        lambda u: call("sigmoid", u),
        _word("softplus"),
        "np.logaddexp(0, #)",
        "rising",
        range=_NOT_NEGATIVE,
    ),
    "erf": Function(
        math.erf,
        np.vectorize(math.erf, otypes=[float]),
        lambda u: div(mul(TWO, call("exp", neg(_square(u)))), call("sqrt", PI)),
        _word("erf"),
        "np.vectorize(__import__('math').erf)",  # numpy has none.
        "rising",
        range=_UNIT,
    ),
    "relu": Function(
        lambda x: 0.0 if x < 0 else x,
        lambda x: np.maximum(x, 0.0),
        _unit_step,
        _word("relu"),
        "np.maximum(#, 0)",
        "rising",
        range=_NOT_NEGATIVE,
        breaks=_KINK,
    ),
}
