"""Functions to differentiate, in notation that SymPy reads too."""

# The kinds of exercise that a first course sets.
TEXTBOOK = [
    "(2*x^3 - 5)*(x^2 + 4*x)",
    "(3*x - 2)/(2*x + 7)",
    "(x^2 + 3)/(x^3 - 1)",
    "(4*x - x^2)^100",
    "(2*x - 3)^4*(x^2 + x + 1)^5",
    "((x^2 + 1)/(x^2 - 1))^3",
    "x/sqrt(7 - 3*x)",
    "sqrt((x - 1)/(x + 1))",
    "(x^2 + 4*x + 3)/sqrt(x)",
    "x^(2/3)*(6 - x)^(1/3)",
    "x^3*exp(-2*x)",
    "exp(x)/(1 - exp(x))",
    "exp(x*cos(x))",
    "10^(1 - x^2)",
    "exp(-3*x)*cos(4*x)",
    "x^2*ln(3*x)",
    "ln(x)/x^2",
    "ln(x*sqrt(x^2 - 1))",
    "ln(ln(ln(x)))",
    "x^sin(x)",
    "sec(x)/(1 + tan(x))",
    "(1 - cos(x))/sin(x)",
    "tan(3*x)^2",
    "x*sin(1/x)",
    "cos(sqrt(sin(x)))",
    "(sin(x) + cos(x))/(sin(x) - cos(x))",
    "x*asin(x) + sqrt(1 - x^2)",
    "atan((1 - x)/(1 + x))",
    "x*atan(2*x) - ln(1 + 4*x^2)/4",
    "ln(cosh(x)) - tanh(x)^2/2",
]

WRAPPERS = ["sin(#)", "exp(-#)", "sqrt(1 + #^2)", "ln(2 + #)", "1/(1 + #)", "x*cos(#)", "atan(#)"]


def nested(depth, wrappers=WRAPPERS):
    """Functions inside functions, `depth` deep."""
    formula = "x"
    for level in range(depth):
        formula = wrappers[level % len(wrappers)].replace("#", f"({formula})")
    return formula
