"""Numbers as people write them: for sentences, for typeset math and for links."""

import math
import re
from collections.abc import Mapping, Sequence

from solverlab.errors import InputError, Mend

MINUS = "\N{MINUS SIGN}"
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+(e[+-]?\d+)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def plain(value: float, digits: int | None = None) -> str:
    """ASCII text that `float` reads: "0.25", "-1e-9". With no `digits`, it reads back exactly."""
    value = float(value) + 0.0  # Adding zero drops the sign of -0.0.
    if digits is not None and math.isfinite(value):
        value = float(f"{value:.{digits}g}")
        if abs(value) >= 10.0 ** max(digits, 6):
            return _tidy(f"{value:.{digits}g}")
    return _tidy(repr(value).removesuffix(".0"))


def _tidy(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else text


def short(value: float, digits: int | None = 6) -> str:
    """A number for a sentence, a table or a figure, with a true minus sign."""
    if math.isnan(value):
        return "undefined"
    return plain(value, digits).replace("inf", "∞").replace("-", MINUS)


def tex(value: float, digits: int | None = 6, *, wrap: bool = False) -> str:
    """A number in LaTeX. `wrap` adds the parentheses that an operand such as -3 needs."""
    if math.isnan(value):
        return r"\text{undefined}"
    mantissa, _, exponent = plain(value, digits).partition("e")
    text = mantissa.replace("inf", r"\infty")
    if exponent:
        text = rf"{text}\times10^{{{exponent}}}"
    return f"({text})" if wrap and (value < 0 or exponent) else text


def point(at: Mapping[str, float], digits: int = 6, most: int = 6) -> str:
    """A point for a sentence, as in "x = 1, y = 2", cut short after `most` variables."""
    parts = [f"{name} = {short(value, digits)}" for name, value in at.items()]
    return ", ".join(parts[:most]) + (", …" if len(parts) > most else "")


def listing(items: Sequence[str], joiner: str = "and") -> str:
    """Items for a sentence, as in "a, b and c"."""
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def count(number: int, noun: str) -> str:
    """A count with its noun, as in "1 step" and "1,200 steps"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def read_number(text: str) -> float:
    """The finite number that was typed: "0.5", "0,5", "1e-3", "1/3" or "2pi"."""
    typed = text.strip().replace(MINUS, "-")
    if _MAYBE_THOUSANDS.fullmatch(typed):
        whole, decimal = typed.replace(",", ""), typed.replace(",", ".")
        message = f"“{typed}” could mean {whole} or {decimal}: type one of those."
        raise InputError(message, mend=Mend(f"Use {whole}", whole))
    if _DECIMAL_COMMA.fullmatch(typed):
        typed = typed.replace(",", ".")
    try:
        value = float(typed)
    except ValueError:
        value = _read_constant(typed)
    if not math.isfinite(value):
        raise InputError(f"“{typed[:40]}” is not a finite number.")
    return value


def _read_constant(typed: str) -> float:
    from solverlab.formula import evaluate  # Formulas are typeset with this module.

    if not typed:
        raise InputError("Type a number.")
    try:
        return float(evaluate(typed))
    except InputError:
        raise InputError(f"“{typed[:40]}” is not a number.") from None
