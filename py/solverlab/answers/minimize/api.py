"""`solverlab.minimize`: check what was passed, then find the local or the global answer."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from solverlab.answers.minimize.arguments import MAXIMIZE, read_limits, read_start
from solverlab.answers.minimize.callables import CallableTerrain
from solverlab.answers.minimize.formulas import FormulaTerrain
from solverlab.answers.minimize.local import minimum_from
from solverlab.answers.minimize.posing import read_goal
from solverlab.answers.minimize.proof import prove_minimum
from solverlab.answers.minimize.result import Minimum
from solverlab.answers.minimize.search import search
from solverlab.answers.minimize.terrain import Box, Terrain
from solverlab.errors import InputError
from solverlab.formula import parse_function
from solverlab.notation import listing
from solverlab.settings import Number
from solverlab.work import finish

_MOST_VARIABLES = 50
_USUAL_STARTS = (1, 0.5, 2, (2, 1), (1, 2), 0.01, 10, -1, -10, 1000)
_SEED = Number("seed", "The seed", 0, limits=(0, 1e300), whole=True)


def minimize(
    function: str | Callable[..., Any],
    *,
    start: Mapping[str, float] | None = None,
    bounds: Mapping[str, Sequence[float | None]] | None = None,
    maximize: bool = False,
    local: bool = False,
    prove: bool = True,
    seed: int = 0,
) -> Minimum:
    """The minimum of a formula or a Python function, or the reason that there is none.

    With two bounds on every variable it is the global minimum, and a formula's is then proven if
    that can be done. Otherwise, or with `local=True`, it is the minimum downhill from `start`
    (by default 1 for each variable, if the function has a value there). A bound of None leaves
    that side open.

    >>> minimize("x^4 - 3x^2 + x", start={"x": 2}).sentence
    'Local minimum −1.07023 at x = 1.1309.'
    >>> minimize("x^4 - 3x^2 + x", bounds={"x": (-3, 3)}).proven
    True
    """
    point, limits = read_start(start), read_limits(bounds)
    given = tuple({**point, **limits})
    maximize = MAXIMIZE.read(maximize)
    terrain: Terrain
    if callable(function):
        tree, names = None, _variables(given, given)
        box = Box(names, limits)
        terrain = CallableTerrain(function, names, box, maximize)
    else:
        text, maximize = read_goal(_text(function), maximize=maximize)
        formula = parse_function(text, declared=given)
        tree, names = formula.tree, _variables(formula.names, given)
        box = Box(names, limits)
        terrain = FormulaTerrain(tree, names, maximize)
    if point and (missing := [name for name in names if name not in point]):
        raise InputError(f"The start has no value for {listing(missing)}.")
    x = [point[name] for name in names] if point else _usual_start(terrain, box)
    if local or not limits or (box.open_names and (point or limits.keys() >= set(names))):
        return finish(minimum_from(terrain, box, x)).as_local()
    hint = box.clip(np.array(x)) if point else None
    found = finish(search(terrain, box, int(_SEED.read(seed)), hint))
    return finish(prove_minimum(tree, names, limits, found)) if tree and prove else found


def _usual_start(terrain: Terrain, box: Box) -> list[float]:
    """The first of a few round points at which the function has a value."""
    size = len(terrain.names)
    points = [box.clip(np.resize(np.array(pattern, float), size)) for pattern in _USUAL_STARTS]
    with np.errstate(all="ignore"):
        start = next((x for x in points if math.isfinite(terrain.value(x))), points[0])
    return [float(number) for number in start]


def _text(function: object) -> str:
    if not isinstance(function, str):
        raise InputError("The function must be a formula in a string, or a Python function.")
    return function


def _variables(used: Sequence[str], given: Sequence[str]) -> tuple[str, ...]:
    if not used and not given:
        raise InputError("There is no variable to vary: name one in the formula, start or bounds.")
    names = tuple(dict.fromkeys([*given, *used]))
    unused, unset = [n for n in given if n not in used], [n for n in used if n not in given]
    if unused and unset:
        raise InputError(f"The function has no {listing(unused, 'or')}; it has {listing(used)}.")
    if len(names) > _MOST_VARIABLES:
        raise InputError(f"There are {len(names)} variables, and the most is {_MOST_VARIABLES}.")
    return names
