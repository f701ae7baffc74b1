"""The Examples menu of Solve."""

from solverlab.tools.page import Example

_METHODS, _SIMPLE = "The methods at work", "Where the simple methods fail"
_FAST, _ANSWERS = "Where the clever methods fail", "Hard answers"


def _example(group: str, label: str, f: str, method: str, **keys: object) -> Example:
    settings = {key.replace("_", "-"): str(value) for key, value in keys.items()}
    return Example(label, {"f": f, "method": method, **settings}, group)


def _line(label: str, method: str, x: float = 2, y: float = 5, **keys: object) -> Example:
    """The running example, in which a weight m must make the prediction m·x meet the target y."""
    given = {"given.x": x, "given.y": y}
    return _example(_SIMPLE, label, "m x = y", method, unknown="m", **given, **keys)


def _square(label: str, y: float) -> Example:
    given = {"given.y": y}
    return _example(_SIMPLE, label, "m^2 = y", "proportional", unknown="m", start=0.5, **given)


_EVOLVE = {"between": "0,5", "steps": 50}

EXAMPLES = (
    Example("Four ways to solve 2m = 5", {}, _METHODS),
    Example(
        "y = m x, with sliders",
        {"f": "y = m x", "unknown": "m", "given.x": "2", "given.y": "5"},
        _METHODS,
    ),
    _example(_METHODS, "A cobweb that finds √5", "m^2 = 5", "proportional", start=0.5),
    _example(_METHODS, "Newton's square root", "m^2 = 2", "newton", start=0.5),
    _example(
        _METHODS,
        "Orders of convergence",
        "cos x = x",
        "secant,newton,chandrupatla,bisection",
        start=-0.5,
    ),
    _example(_METHODS, "A shrinking bracket", "x^3 - 2x = 5", "bisection", between="0,3"),
    _example(_METHODS, "A population closes in", "2m = 5", "differential-evolution", **_EVOLVE),
    _line("Brute force walks past", "brute-force", step=0.33, steps=20),
    _line("Brute force misses by rounding", "brute-force", step=0.1, steps=40),
    _line("Brute force and a negative answer", "brute-force", y=-5, steps=20),
    _line("Brute force and a distant answer", "brute-force", y=500),
    _line("Step and jump back dithers", "jump-back", step=0.33),
    _line("A falling error misleads them", "jump-back,split-search,proportional", x=-2, steps=20),
    _line("Split search and a negative answer", "split-search", y=-5),
    _line("Split search starts too high", "split-search", start=10),
    _line("Proportional cycles", "proportional", x=8, start=0.5),
    _line("Proportional diverges", "proportional", x=9, start=0.5),
    _square("The square root cycles", 17),
    _square("The square root turns chaotic", 36),
    _square("The square root diverges", 37),
    _example(_FAST, "Newton divides by zero", "m^2 = 2", "newton"),
    _example(_FAST, "Newton cycles", "x^3 - 2x + 2 = 0", "newton"),
    _example(_FAST, "Newton runs away", "3 + 1/x = 0", "newton", start=0.1),
    _example(_FAST, "Newton slows at a double root", "x^3 - x^2 = 0", "newton", start=0.4),
    _example(_FAST, "Secant with no root to find", "x^4 - x^2 + 1 = 0", "secant", start=0.001),
    _example(
        _FAST,
        "A sign change across a pole",
        "x/(x^2 - 6) = 0",
        "bisection,chandrupatla",
        between="2.3,2.7",
    ),
    _example(_FAST, "Evolution with a slip", "2m = 5", "differential-evolution", slip=1, **_EVOLVE),
    _example(_FAST, "Evolution collapses", "2m = 5", "differential-evolution", weight=1, **_EVOLVE),
    _example(_ANSWERS, "160 roots", "sin(50x) = 0", "newton", between="0,10", start=5),
    _example(_ANSWERS, "Roots between poles", "tan x = x", "newton", between="-10,10", start=4.6),
    _example(_ANSWERS, "Roots that only touch", "1 + sin x = 0", "newton", between="0,12", start=3),
    _example(_ANSWERS, "A near miss", "x^2 + 1e-20 = 0", "newton", start=1),
    _example(_ANSWERS, "Endlessly many", "sin(1/x) = 0", "newton", between="0,0.5", start=0.35),
    _example(_ANSWERS, "An identity", "sin^2 x + cos^2 x = 1", "newton"),
)
