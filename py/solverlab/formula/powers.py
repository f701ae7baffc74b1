"""Real powers, on floats and on arrays.

A negative base has a power only if the exponent is whole, or is typed as a fraction with an odd
denominator. Zero has no negative power, and no power makes an undefined value defined.
"""

import math
from typing import Any

import numpy as np

from solverlab.formula.functions import undefined_where


def scalar_power(base: float, exponent: float) -> float:
    if base > 0 and not math.isnan(exponent):
        return math.pow(base, exponent)
    if not (exponent % 1 == 0 if base < 0 else base == 0 <= exponent):
        return math.nan
    return math.pow(base, exponent)


def array_power(base: Any, exponent: Any) -> Any:
    result = np.power(base, exponent)
    if np.all(base > 0) and not np.any(np.isnan(exponent)):
        return result
    fault = np.isnan(base) | np.isnan(exponent)
    fault = fault | ((base == 0) & (exponent < 0)) | ((base < 0) & (np.mod(exponent, 1) != 0))
    return undefined_where(fault, result)


def scalar_odd_power(base: float, exponent: float) -> float:
    return math.copysign(math.pow(abs(base), exponent), base)


def array_odd_power(base: Any, exponent: float) -> Any:
    return np.copysign(array_even_power(base, exponent), base)


def scalar_even_power(base: float, exponent: float) -> float:
    return math.pow(abs(base), exponent)


def array_even_power(base: Any, exponent: float) -> Any:
    result = np.power(np.abs(base), exponent)
    return undefined_where(base == 0, result) if exponent < 0 else result
