"""The controls that set the problem: the equation, its unknown, the other letters, the interval."""

import math
from dataclasses import replace

from solverlab.errors import InputError
from solverlab.formula import Equation, parse_equation
from solverlab.formula.typeset import latex
from solverlab.formula.unknown import Posed, arrange, read_interval, require_letters
from solverlab.notation import plain
from solverlab.runner.equations import START
from solverlab.runner.equations.problem import EquationProblem
from solverlab.settings import Choice, Number, Text
from solverlab.tools.page import Page
from solverlab.tools.region import Region
from solverlab.tools.start import read_point

EQUATION = Text("f", "Equation", "2m = 5", "An equation, such as x^2 = 2")
BETWEEN = Text("between", "Look between", "", "automatic; try 0 to 5")
MOST_LETTERS = 12
_USUAL_STARTS = (0.0, 1.0, 0.5, 2.0, -1.0, 10.0, -10.0, 1000.0)


def ask_equation(page: Page) -> tuple[Posed, str]:
    """The equation with a value for each letter but the unknown, and its LaTeX."""
    recall = page.memory.recall
    equation = page.formula(EQUATION, lambda text: recall(_read, text), resets=["view", "swap"])
    typeset = recall(_typeset, equation)
    page.preview(EQUATION, typeset, equation.notes)
    letters = equation.names
    unknown, values = ("x" if "x" in letters else letters[0]), {}
    if len(letters) > 1:
        if page.link.params.get("unknown", unknown) not in letters:  # It was typed out.
            page.link.change({"unknown": None})
        choice = Choice("unknown", "Solve for", unknown, {letter: letter for letter in letters})
        unknown = page.side.ask(choice, resets=["view", "player", "swap"])
        for letter in letters:
            if letter != unknown:
                values[letter] = ask_number(page.side, Number(f"given.{letter}", letter, 1))
    return arrange(equation.left, equation.right, unknown, values), typeset


def _read(text: str) -> Equation:
    equation = parse_equation(text)
    require_letters(equation.names)
    if len(equation.names) > MOST_LETTERS:
        raise InputError(f"This has {len(equation.names)} letters; the limit is {MOST_LETTERS}.")
    return equation


def _typeset(equation: Equation) -> str:
    return f"{latex(equation.left)} = {latex(equation.right)}"


def ask_number(region: Region, setting: Number) -> float:
    """A slider that reaches its value. Its range holds still while the slider is dragged."""
    try:
        size = abs(region.link.read(setting))
    except InputError:
        size = 0  # The control is shown first, and then its error.
    reach = next((reach for reach in (10, 50, 100) if size <= reach), None)
    reach = reach or 10 ** math.ceil(math.log10(size))
    return region.ask(replace(setting, slider=(-float(reach), float(reach))))


def read_between(text: str) -> tuple[float, float] | None:
    """The interval in "0,5", "0 to 5" or "[0; 5]", or None if the box is empty."""
    if not text.strip():
        return None
    for word in (" to ", " and ", ".."):
        text = text.replace(word, ";")
    return read_interval(read_point(text, ("the lower end", "the upper end")))


def ask_start(page: Page, problem: EquationProblem) -> float:
    """The first guess. A link without one starts at 0, if the error has a value there."""
    for move in page.moves("plot"):
        page.link.change({START.key: plain(move.x)})
    low, high = problem.between or (-math.inf, math.inf)
    starts = [start for start in _USUAL_STARTS if low <= start <= high] or [low, high]
    usual = next((s for s in starts if math.isfinite(problem.error_at(s))), starts[0])
    return ask_number(page.side, replace(START, default=usual))
