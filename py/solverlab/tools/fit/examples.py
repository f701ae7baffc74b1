"""The Examples menu. Every table here is made up."""

from solverlab.tools.page import Example

_FIT, _TRAPS, _LEARN = "Fit my data", "Fits that trip other tools", "Learning least squares"


def _sample(formula: str, between: str, points: int, noise: float) -> dict[str, str]:
    return {"sample": formula, "sample-range": between, "points": f"{points}", "noise": f"{noise}"}


def _table(header: str, *rows: str) -> dict[str, str]:
    """A table in a link. Rows may also be set apart by spaces."""
    return {"data": "\n".join([header, *" ".join(rows).split()])}


_COOLING = _table(
    "Time (min),Temperature (°C),Uncertainty (°C)",
    "0,86.6,3 2,75.7,3 4,70.8,3 6,65.9,3 8,61.4,2.5 10,53.7,2.5 14,43.7,2.5",
    "18,37.4,2 22,35.8,2 26,34.2,2 32,27.9,2 40,22.7,1.5 50,21.2,1.5",
)
_ENZYME = _table("S (mM),v (µM/s)", "0.05,1.1 0.1,2.1 0.2,3.3 0.4,5.4 0.8,7.1 1.5,8.9 3,9.7 6,10.6")
_DOSE = _table(
    "Dose (nM),Response (%)",
    "0.1,9.1 0.3,6.0 1,2.6 3,11.6 10,25.3 30,55.0 100,82.0 300,91.7 1000,98.3 3000,97.5",
)
_PENDULUM = _table(
    "Length (m),Period (s)",
    "0.2,0.91 0.35,1.18 0.5,1.43 0.65,1.61 0.8,1.80 1,2.00 1.2,2.21 1.5,2.45",
)
_HOUSES = _table(
    "area,age,price",
    "52,30,171 64,12,236 70,45,198 85,8,305 91,25,283 104,50,281 118,3,409 133,19,419",
)
_TWO_PEAKS = "3 exp(-(x - 4)^2/0.8) + 1.6 exp(-(x - 6)^2/1.8) + 0.5"

EXAMPLES = (
    Example("A straight line", {}, _FIT),
    Example(
        "Cooling coffee, with error bars",
        _COOLING | {"f": "y = (start - room) exp(-x/tau) + room", "sigma": "Uncertainty"},
        _FIT,
    ),
    Example("Enzyme kinetics", _ENZYME | {"f": "v = Vmax S/(Km + S)"}, _FIT),
    Example(
        "Dose and response, on a log axis",
        _DOSE | {"f": "y = low + (high - low)/(1 + (K/x)^n)", "log-x": "1", "target": "50"},
        _FIT,
    ),
    Example("g from a pendulum", _PENDULUM | {"f": "y = 2 pi sqrt(x/g)"}, _FIT),
    Example(
        "Two overlapping peaks",
        _sample(_TWO_PEAKS, "0, 10", 150, 0.1)
        | {"f": "y = a1 exp(-((x - m1)/w1)^2) + a2 exp(-((x - m2)/w2)^2) + c"},
        _FIT,
    ),
    Example(
        "A damped oscillation",
        _sample("4 exp(-x/4) cos(5x + 1)", "0, 10", 160, 0.2)
        | {"f": "y = a exp(-x/tau) cos(omega x + phi)"},
        _FIT,
    ),
    Example(
        "Two columns at once", _HOUSES | {"f": "price = a area + b age + c", "y": "price"}, _FIT
    ),
    Example(
        "Which model? Try them all",
        _sample("8/(1 + exp(4 - x))", "0.5, 14", 30, 0.3) | {"compare": "1"},
        _FIT,
    ),
    Example(
        "An exponential through a negative point",
        _table("x,y", "0.1,-0.25", "1,1.1", "2,5", "4,30") | {"f": "y = a e^(b x)"},
        _TRAPS,
    ),
    Example(
        "A quadratic in years",
        _table("year,y", *(f"{year},{(year - 2020) ** 2 + 3}" for year in range(2015, 2025)))
        | {"f": "y = a x^2 + b x + c"},
        _TRAPS,
    ),
    Example("Parameters that cannot be told apart", {"f": "y = a b x + c"}, _TRAPS),
    Example("Drag your own line", {"mode": "learn"}, _LEARN),
    Example(
        "Noise that only pulls down",
        _sample("2x + 3", "0, 5", 61, 1) | {"mode": "learn", "noise-kind": "below"},
        _LEARN,
    ),
    Example(
        "One stray point",
        _table("x,y", "0,0", "1,1", "2,2", "3,3", "4,14") | {"mode": "learn", "unlock": "1"},
        _LEARN,
    ),
    Example(
        "Rounding spoils the four sums",
        _table("x,y", *(f"{10**8 + i},{2 * i}" for i in range(5))) | {"mode": "learn"},
        _LEARN,
    ),
    Example("Three roads to the best line", {"mode": "learn", "topic": "descent"}, _LEARN),
    Example(
        "Descent diverges until x is scaled",
        _table("x,y", "32,31", "53,68", "61,62", "47,71", "59,87")
        | {"mode": "learn", "topic": "descent", "method": "gradient-descent", "rate": "0.001"},
        _LEARN,
    ),
    Example(
        "Overfitting a wave",
        _sample("sin(x)", "0, 6.3", 19, 0.25) | {"mode": "learn", "topic": "overfitting"},
        _LEARN,
    ),
)
