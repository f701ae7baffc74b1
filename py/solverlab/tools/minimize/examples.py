"""The Examples menu of Minimize."""

from solverlab.tools.page import Example

_WIRE = {"f": "(x/4)^2 + ((20 - x)/4)^2", "start": "1", "stop": "value-change"}
_BOWL = {"f": "x^2 + y^2 - 6x - 4y + 29", "start": "1,1", "stop": "value-change"}
_WELLS = {"f": "x^4 - 3x^2 + x", "start": "2"}
_HIMMELBLAU = {"f": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", "start": "-1,-0.5", "rate": "0.01"}
_CHAIN = " + ".join(f"(1 - x{k})^2 + 10(x{k + 1} - x{k}^2)^2" for k in range(1, 6))

_GROUPS = {
    "Gradient descent": {
        "Rosenbrock's valley": {},
        "θ², the simplest bowl": {"f": "theta^2", "start": "1", "rate": "0.4"},
        "A wire bent into two squares": _WIRE | {"rate": "1"},
        "A bowl in two variables": _BOWL | {"rate": "0.1"},
        "Two valleys: the nearer one": _WELLS | {"rate": "0.05"},
        "Two valleys: a leap to the lower": _WELLS | {"rate": "0.1"},
    },
    "What goes wrong": {
        "A rate that never settles": _WELLS | {"rate": "0.15"},
        "A rate that overflows": _WELLS | {"rate": "0.2"},
        "A false stop, across the valley": _WIRE | {"rate": "8"},
        "A false stop, across the bowl": _BOWL | {"rate": "1"},
        "A false stop, at the start": _WIRE | {"rate": "1e-9"},
        "A start on a maximum": {"f": "sin x", "start": "20.420352248333657", "rate": "0.5"},
        "A saddle": {
            "f": "x^2 - y^2 + y^4/4",
            "start": "-2,0.01",
            "rate": "0.1",
            "method": "newton,gradient-descent",
        },
        "A plateau": {
            "f": "1 - exp(-x^2 - y^2)",
            "start": "-2.5,2",
            "method": "gradient-descent,adam",
            "rate": "0.1",
        },
        "A kink": {
            "f": "|x| + 2|y|",
            "start": "-2.05,1.25",
            "rate": "0.2",
            "method": "gradient-descent,nelder-mead",
        },
    },
    "Races": {
        "A ravine: momentum helps": {
            "f": "x^2 + 25y^2",
            "start": "-4,1.5",
            "method": "gradient-descent,momentum",
            "rate": "0.036",
            "beta": "0.45",
        },
        "Five methods on Rosenbrock": {"method": "gradient-descent,momentum,adam,newton,bfgs"},
        "A tumbling simplex": {"method": "nelder-mead"},
        "Climbing by split search": {
            "f": "sin(v/10)",
            "start": "0",
            "goal": "maximum",
            "method": "split-search",
        },
        "Six variables, in slices": {
            "f": _CHAIN,
            "start": "0,1.5,0,1,0,1",
            "method": "bfgs,adam,nelder-mead",
            "against": "evaluations",
        },
    },
    "Local and global": {
        "Himmelblau: four minima": _HIMMELBLAU | {"bounds": "-5,5"},
        "Rastrigin: a hundred traps": {
            "f": "20 + x^2 + y^2 - 10cos(2 pi x) - 10cos(2 pi y)",
            "start": "-3.2,3.8",
            "bounds": "-5.12,5.12",
            "method": "differential-evolution,gradient-descent",
        },
        "Steps: no slope to follow": {
            "f": "round(x)^2 + round(y)^2",
            "start": "-3.8,3.1",
            "bounds": "-5,5",
            "method": "differential-evolution,gradient-descent",
        },
        "A well too narrow to sample": {
            "f": "x^2 - 8exp(-10^8 (x - 2)^2)",
            "start": "-2",
            "bounds": "-3,3",
            "method": "differential-evolution,grid-search",
        },
        "A minimum on the bounds": {"bounds": "-2,0.5;-1,3", "method": "bfgs,momentum"},
    },
    "Your own code": {
        "Write a method": {"method": "gradient-descent,own", "focus": "own", "tab": "code"},
        "A function in Python": {"python-example": "projectile"},
        "Tune a moving-average rule": {"python-example": "moving-average"},
    },
    "Other views": {
        "Himmelblau as a surface": _HIMMELBLAU | {"bounds": "-5,5", "plot": "surface"},
        "Which start finds which minimum": _HIMMELBLAU
        | {"view": "-7,7,-4.6,4.6", "plot": "basins"},
        "From one rate to chaos": _WELLS
        | {"rate": "0.15", "plot": "rates", "rates": "0.075,0.2,-2.2,2.2"},
    },
}

EXAMPLES = tuple(
    Example(label, params, group)
    for group, entries in _GROUPS.items()
    for label, params in entries.items()
)
