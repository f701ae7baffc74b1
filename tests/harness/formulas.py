"""Seeded random formulas, each written both for Solver Lab and for SymPy."""

import mpmath
import sympy

SMOOTH = {
    **{name: getattr(sympy, name) for name in ("sin", "cos", "tan", "sec", "csc", "cot")},
    **{name: getattr(sympy, name) for name in ("sinh", "cosh", "tanh", "sech", "csch", "coth")},
    **{name: getattr(sympy, name) for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh")},
    "exp": sympy.exp,
    "ln": sympy.log,
    "sqrt": sympy.sqrt,
    "log2": lambda u: sympy.log(u) / sympy.log(2),
    "log10": lambda u: sympy.log(u) / sympy.log(10),
    "sigmoid": lambda u: 1 / (1 + sympy.exp(-u)),
    "softplus": lambda u: sympy.log(1 + sympy.exp(u)),
    "abs": lambda u: sympy.sqrt(u**2),
}
COMMON = ["sin", "cos", "exp", "ln", "sqrt"] * 4
OPERATORS = {
    "+": lambda u, v: u + v,
    "-": lambda u, v: u - v,
    "*": lambda u, v: u * v,
    "/": lambda u, v: u / v,
}
# Not real, so that SymPy spends no time on real and imaginary parts.
X, Y = sympy.symbols("x y")


def formula(rng, depth=3):
    """Text in x and y, and the same function in SymPy, built without our parser."""
    if depth == 0:
        return rng.choice([("x", X), ("x", X), ("y", Y)])
    (text, u), kind = formula(rng, depth - 1), rng.random()
    if kind < 0.35:
        name = rng.choice([*SMOOTH, *COMMON])
        return f"{name}({text})", SMOOTH[name](u)
    if kind < 0.5:
        exponent = rng.choice(["2", "3", "4", "-1", "-2", "1/2", "3/2", "-1/2"])
        return f"({text})^({exponent})", u ** sympy.Rational(exponent)
    if kind < 0.55:
        base, value = rng.choice([("2", 2), ("e", sympy.E), ("x", X), ("y", Y)])
        return f"{base}^({text})", value**u
    other = formula(rng, rng.randrange(depth))
    if rng.random() < 0.35:
        constant = rng.choice(["1", "2", "3", "5", "0.5", "2.5", "pi"])
        other = constant, sympy.pi if constant == "pi" else sympy.Rational(constant)
    (left, u), (right, v) = rng.sample([(text, u), other], 2)
    sign = rng.choice("+-**/")
    return f"({left}){sign}({right})", OPERATORS[sign](u, v)


def exact_value(expression, x, y):
    """SymPy's value at 30 digits, or None where it is not a real number of ordinary size."""
    try:
        with mpmath.workdps(30):
            value = sympy.lambdify((X, Y), expression, "mpmath")(mpmath.mpf(x), mpmath.mpf(y))
    except (ArithmeticError, KeyError, NameError):
        return None
    value = complex(value)
    return value.real if value.imag == 0 and abs(value) < 1e6 else None
