"""The table's functions on decimals, to the precision of the current context."""

import math
from collections.abc import Callable
from decimal import (
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_HALF_UP,
    Decimal,
    Inexact,
    getcontext,
    localcontext,
)
from functools import lru_cache
from itertools import count

_ONE = Decimal(1)
_LARGEST_ANGLE = Decimal("1e20")


def rounded(number: Decimal) -> Decimal:
    """The number, having raised the flag that says a result is inexact."""
    getcontext().flags[Inexact] = True
    return number


def pi() -> Decimal:
    return rounded(+_pi(getcontext().prec + 25))


@lru_cache(maxsize=8)
def _pi(digits: int) -> Decimal:
    with localcontext(prec=digits):
        x = Decimal(math.pi)
        for _ in range(math.ceil(math.log(digits / 15, 3))):
            x += _series(x, x, 1)  # Adding sin x triples the correct digits.
        return x


def _series(x: Decimal, term: Decimal, degree: int) -> Decimal:
    """Taylor's series for sin or cos, from its first term."""
    total, factor = term, -x * x
    for n in count(degree + 1, 2):
        term = term * factor / (n * (n + 1))
        if total == (total := total + term):
            break
    return total


def sin(x: Decimal, quarter_turns: int = 0) -> Decimal:
    if abs(x) > _LARGEST_ANGLE:
        raise OverflowError
    if not x:
        return Decimal(quarter_turns)
    digits = getcontext().prec + 25
    with localcontext(prec=digits):
        quarter = _pi(digits) / 2
        turns = round(x / quarter)
        x -= turns * quarter
    turns += quarter_turns
    value = _series(x, _ONE, 0) if turns % 2 else _series(x, +x, 1)
    return rounded(-value if turns % 4 > 1 else value)


def cos(x: Decimal) -> Decimal:
    return sin(x, 1)


def atan(x: Decimal) -> Decimal:
    if abs(x) > 1:
        return (pi() / 2).copy_sign(x) - atan(1 / x)
    angle = Decimal(math.atan(x))
    for _ in range(math.ceil(math.log2(getcontext().prec / 7))):
        angle += cos(angle) * (x * cos(angle) - sin(angle))  # Newton's method on tan.
    return angle


def asin(x: Decimal) -> Decimal:
    return 2 * atan(x / (1 + ((1 - x) * (1 + x)).sqrt()))


def ln(x: Decimal) -> Decimal:
    if not x:
        raise ZeroDivisionError
    return x.ln()


def _near_identity(formula: Callable[[Decimal], Decimal]) -> Callable[[Decimal], Decimal]:
    """A function that is close to x near 0, where its formula cancels and needs more digits."""

    def function(x: Decimal) -> Decimal:
        if not x:
            return x
        digits = getcontext().prec
        with localcontext(prec=digits + min(max(-x.adjusted(), 0), digits) + 2):
            value = formula(x) if x.adjusted() > -digits else x
        return rounded(+value)

    return function


_log1p = _near_identity(lambda x: ln(1 + x))
_expm1 = _near_identity(lambda x: x.exp() - 1)


def _tanh(x: Decimal) -> Decimal:
    decay = _expm1(-2 * abs(x))
    return (decay / (2 + decay)).copy_sign(x)


def _erf(x: Decimal) -> Decimal:
    """By a series whose terms all have one sign, so that nothing cancels."""
    if not x:
        return x
    if x * x > 3 * getcontext().prec:
        return rounded(_ONE.copy_sign(x))
    total = term = x
    for n in count(3, 2):
        term = term * 2 * x * x / n
        if total == (total := total + term):
            break
    return 2 * total * (-x * x).exp() / pi().sqrt()


def _cbrt(x: Decimal) -> Decimal:
    return (abs(x) ** (_ONE / 3)).copy_sign(x) if x else x


# Those of shape "reciprocal" follow from these.
DECIMAL_FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "sin": sin,
    "cos": cos,
    "tan": lambda x: sin(x) / cos(x),
    "asin": asin,
    "acos": lambda x: 2 * asin(((1 - x) / 2).sqrt()),
    "atan": atan,
    "sinh": lambda x: (_expm1(x) - _expm1(-x)) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "tanh": _tanh,
    "asinh": _near_identity(lambda x: ln(abs(x) + (x * x + 1).sqrt()).copy_sign(x)),
    "acosh": lambda x: ln(x + (x - 1).sqrt() * (x + 1).sqrt()),
    "atanh": lambda x: (_log1p(x) - _log1p(-x)) / 2,
    "exp": Decimal.exp,
    "ln": ln,
    "log2": lambda x: ln(x) / ln(Decimal(2)),
    "log10": lambda x: x.log10() if x else ln(x),
    "sqrt": Decimal.sqrt,
    "cbrt": _cbrt,
    "abs": abs,
    "sign": lambda x: x.compare(0),
    "floor": lambda x: x.to_integral_value(ROUND_FLOOR),
    "ceil": lambda x: x.to_integral_value(ROUND_CEILING),
    "round": lambda x: x.to_integral_value(ROUND_HALF_UP),
    "min": min,
    "max": max,
    "sigmoid": lambda x: 1 / (1 + (-x).exp()),
    "softplus": lambda x: max(x, 0) + _log1p((-abs(x)).exp()),
    "erf": _erf,
    "relu": lambda x: max(x, Decimal(0)),
}
