"""The controls that say what to differentiate by, and where."""

import math
from collections.abc import Iterator
from itertools import pairwise

from solverlab.calculus import MOST_ORDER, main_variable
from solverlab.calculus.landmarks import landmarks
from solverlab.calculus.places import edges
from solverlab.errors import InputError
from solverlab.formula import Expression, scalar_function
from solverlab.formula.derivative import derivative
from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import Node, name, substitute, walk
from solverlab.notation import count
from solverlab.settings import Choice, Number, Text
from solverlab.tools.differentiate.field import SLICES, plane_of
from solverlab.tools.page import Page
from solverlab.tools.region import Region
from solverlab.tools.start import point_text, read_point

ORDER = Number("order", "Order", 1, slider=(1, 5), limits=(1, MOST_ORDER), whole=True)
VIEWS = ("view", "secant-view", "field-view", "graph-view")

# With no point in the link, every variable has the first of these that avoids corners and gaps.
_USUAL = (1.0, 0.5, 2.0, -1.0, 10.0, -10.0, 1000.0)


def letters_of(function: Expression) -> tuple[str, ...]:
    """The variables in order: as "f(w, b) =" lists them, and then the rest."""
    return tuple(dict.fromkeys([*function.arguments, *function.names])) or ("x",)


def ask_figure(page: Page, function: Expression) -> str:
    letters = letters_of(function)
    options = {"tangent": "Tangent", "secant": "Secant", "gradient": "Gradient", "graph": "Graph"}
    if len(letters) < 2:
        del options["gradient"]
    # In x^n or ax + b, the other letters are parameters.
    variables = function.arguments or [letter for letter in letters if letter[0] in "xyz"]
    setting = Choice("figure", "Figure", "gradient" if len(variables) > 1 else "tangent", options)
    _forget_unless(page, "figure", page.link.params.get("figure") in options)
    return page.side.ask(setting, resets=["player", "page"], segments=True)


def ask_variables(page: Page, region: Region, function: Expression) -> tuple[str, ...]:
    """The variables to differentiate by, in turn."""
    letters = letters_of(function)
    options = {letter: letter for letter in letters}
    for key in ("by", "then"):
        _forget_unless(page, key, len(letters) > 1 and page.link.params.get(key) in options)
    by = Choice("by", "With respect to", main_variable(function), options)
    variable = region.ask(by, resets=VIEWS) if len(letters) > 1 else page.link.read(by)
    then = "-"
    if len(letters) > 1:
        then = region.ask(Choice("then", "And then to", "-", {"-": "none"} | options), resets=VIEWS)
    variables = (variable,) * int(region.ask(ORDER, resets=["view", "secant-view"]))
    variables += (then,) * (then != "-")
    if len(variables) > MOST_ORDER:
        raise InputError(f"The limit is {count(MOST_ORDER, 'derivative')} in all.", key="order")
    return variables


def ask_point(page: Page, region: Region, function: Expression, variable: str) -> dict[str, float]:
    """The point, once any drag of it is taken in."""
    letters = letters_of(function)
    usual = page.memory.recall(_usual, function.tree, letters)
    label = f"At {', '.join(letters)}" if len(letters) <= 4 else "At the point"
    setting = Text("at", label, point_text([usual] * len(letters)))
    try:
        known = read_point(page.link.read(setting), letters)
    except InputError:
        _forget_unless(page, "at", False)
        known = (usual,) * len(letters)
    if moved := _moved(page, letters, variable):
        point = dict(zip(letters, known, strict=True)) | moved
        page.link.change({"at": point_text(list(point.values()))})
    at = region.parse(setting, lambda text: read_point(text, letters), resets=VIEWS)
    return dict(zip(letters, at, strict=True))


def _usual(tree: Node, letters: tuple[str, ...]) -> float:
    """The first number where the function is in the clear, and not lost to underflow."""
    # With every variable at the same number, the function is one of a single variable.
    line = substitute(tree, dict.fromkeys(letters, name(letters[0])))
    compute = scalar_function([line, *edges(line)], letters[:1])

    def is_clear(at: float) -> bool:
        height, *margins = compute(at)
        return math.isfinite(height) and all(abs(margin) > 1e-9 for margin in margins)

    usual = next(filter(is_clear, _USUAL), None)
    if usual is None or _is_lost(line, letters[0], usual):
        usual = next(filter(is_clear, _beside_landmarks(line, letters[0])), usual)
    defined = (at for at in _USUAL if math.isfinite(compute(at)[0]))
    return next(defined, _USUAL[0]) if usual is None else usual


def _is_lost(tree: Node, variable: str, at: float) -> bool:
    """Whether the curve is too flat for floats around here, as it is far from a narrow bump."""
    if any(part.op in FUNCTIONS and FUNCTIONS[part.op].breaks for part in walk(tree)):
        return False  # It may be truly level.
    height = scalar_function(tree, [variable])
    if height(at) != height(1.37 * at):
        return False
    return scalar_function(derivative(tree, variable), [variable])(at) == 0


def _beside_landmarks(tree: Node, variable: str) -> Iterator[float]:
    """Round numbers between the curve's landmarks, and then on either side of them."""
    bends, breaks = landmarks(tree, variable, ())
    marks = sorted({*bends, *breaks}, key=lambda mark: (mark < 0, abs(mark)))[:6]
    for low, high in [*pairwise(marks), *((m, m * share) for m in marks for share in (2, 0.5))]:
        if abs(high - low) > 1e-9 * abs(low):
            yield round((low + high) / 2, -math.floor(math.log10(abs(high - low) / 2))) + 0.0


def _moved(page: Page, letters: tuple[str, ...], variable: str) -> dict[str, float]:
    # For each figure, the variables that its axes stand for.
    axes: dict[str, tuple[str, ...]] = {"tangent": (variable,), "secant": (variable,)}
    if len(letters) > 1:
        plane = plane_of(letters, variable)
        axes |= {"field": plane, SLICES[0]: plane[:1], SLICES[1]: plane[1:]}
    moved: dict[str, float] = {}
    for figure, along in axes.items():
        for move in page.moves(figure):
            if move.handle != "gap":
                moved.update(zip(along, (move.x, move.y), strict=False))
    return moved


def _forget_unless(page: Page, key: str, fits: bool) -> None:
    """Drop a setting that typing in the formula has left behind. In a link, that is an error."""
    if not fits and "f" in page.request.edited:
        page.link.change({key: None})
