"""The minimization methods on offer. Links rely on these names, keys and defaults."""

from solverlab.methods import arrows, curvature, descent, evolution, explanations, search
from solverlab.methods.base import SEED, Method
from solverlab.settings import Number


def _rate(default: float) -> Number:
    return Number("rate", "Rate", default, slider=(1e-5, 10), limits=(0, 1e300), log=True)


def _share(key: str, label: str, default: float) -> Number:
    return Number(key, label, default, slider=(0, 0.999), limits=(0, 0.999999))


def _length(key: str, label: str, default: float, slider: tuple[float, float]) -> Number:
    return Number(key, label, default, slider=slider, limits=(0, 1e300), log=True)


_BETA = _share("beta", "Inertia β", 0.9)

_ALL = (
    Method(
        "gradient-descent",
        "Gradient descent",
        descent.gradient_descent,
        (_rate(0.001),),
        color=0,
        marker=0,
        explain=explanations.gradient_descent,
        arrows=arrows.downhill,
        summary="Steps downhill, by the rate times the slope.",
        elementwise=True,
    ),
    Method(
        "line-search",
        "Line search",
        curvature.line_search,
        (),
        color=7,
        marker=10,
        explain=explanations.line_search,
        arrows=arrows.downhill,
        summary="Steps downhill, and finds a safe rate for each step by trial.",
    ),
    Method(
        "momentum",
        "Momentum",
        descent.momentum,
        (_rate(0.001), _BETA),
        color=3,
        marker=3,
        explain=explanations.momentum,
        arrows=arrows.coasting,
        summary="Rolls like a heavy ball, gathering speed along a valley.",
        elementwise=True,
    ),
    Method(
        "nesterov",
        "Nesterov",
        descent.nesterov,
        (_rate(0.0005), _BETA),
        color=8,
        marker=8,
        explain=explanations.nesterov,
        arrows=arrows.coasting,
        summary="Momentum that reads the slope where it is about to be.",
        elementwise=True,
    ),
    Method(
        "adagrad",
        "AdaGrad",
        descent.adagrad,
        (_rate(0.5),),
        color=9,
        marker=9,
        explain=explanations.adagrad,
        arrows=arrows.reshaped,
        summary="Gives each variable its own rate, which only ever shrinks.",
        elementwise=True,
    ),
    Method(
        "rmsprop",
        "RMSProp",
        descent.rmsprop,
        (_rate(0.01), _share("decay", "Decay ρ", 0.9)),
        color=7,
        marker=7,
        explain=explanations.rmsprop,
        arrows=arrows.reshaped,
        summary="Divides each slope by its recent size.",
        elementwise=True,
    ),
    Method(
        "adam",
        "Adam",
        descent.adam,
        (_rate(0.1), _share("beta1", "β₁", 0.9), _share("beta2", "β₂", 0.999)),
        color=2,
        marker=2,
        explain=explanations.adam,
        arrows=arrows.reshaped,
        summary="Momentum and RMSProp together.",
        elementwise=True,
    ),
    Method(
        "newton",
        "Newton",
        curvature.newton,
        (),
        color=1,
        marker=1,
        explain=explanations.newton,
        arrows=arrows.reshaped,
        summary="Jumps to where a fitted parabola is level, be that a minimum or not.",
    ),
    Method(
        "bfgs",
        "BFGS",
        curvature.bfgs,
        (),
        color=6,
        marker=6,
        explain=explanations.bfgs,
        arrows=arrows.reshaped,
        summary="Learns the curvature from how the gradient changes.",
    ),
    Method(
        "nelder-mead",
        "Nelder-Mead",
        search.nelder_mead,
        (_length("size", "First size", 0.5, (0.01, 10)),),
        color=4,
        marker=4,
        explain=explanations.nelder_mead,
        arrows=arrows.tumble,
        summary="Tumbles a triangle downhill, using values alone.",
        searches=True,
    ),
    Method(
        "split-search",
        "Split search",
        search.split_search,
        (
            _length("step", "First step", 1, (0.01, 10)),
            _length("smallest-step", "Smallest step", 1e-7, (1e-12, 0.1)),
        ),
        color=6,
        marker=11,
        explain=explanations.split_search,
        arrows=arrows.trial,
        summary="Goes on while the value improves, else halves the step and turns around.",
        searches=True,
    ),
    Method(
        "grid-search",
        "Grid search",
        search.grid_search,
        (
            Number(
                "points", "Points per axis", 21, slider=(2, 100), limits=(2, 100_000), whole=True
            ),
        ),
        color=8,
        marker=12,
        explain=explanations.grid_search,
        arrows=arrows.trial,
        summary="Tries every point of an even grid, one in each step.",
        searches=True,
    ),
    Method(
        "differential-evolution",
        "Differential evolution",
        evolution.differential_evolution,
        (
            Number("members", "Members", 20, slider=(4, 100), limits=(4, 500), whole=True),
            Number("weight", "Weight F", 0.7, slider=(0, 1.5), limits=(0, 2)),
            Number("crossover", "Crossover", 0.9, slider=(0, 1), limits=(0, 1)),
            SEED,
        ),
        color=5,
        marker=5,
        explain=explanations.differential_evolution,
        arrows=arrows.mutation,
        summary="Breeds a population, using the differences between its members.",
        searches=True,
    ),
)

METHODS = {method.name: method for method in _ALL}
ONE_VARIABLE_ONLY = frozenset({"split-search"})
