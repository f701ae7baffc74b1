"""The Differentiate page, from top to bottom."""

import math

from solverlab.calculus.places import Kind, edges
from solverlab.calculus.result import Derivative, along, differentiate_tree, is_linear
from solverlab.calculus.steps import abridged
from solverlab.errors import InputError
from solverlab.figures.theme import THEMES
from solverlab.formula import Expression, parse_function, scalar_function
from solverlab.formula.tree import Node
from solverlab.formula.typeset import latex, name_latex
from solverlab.notation import point, short, tex
from solverlab.outcomes import Outcome, Verdict
from solverlab.settings import Switch, Text
from solverlab.tools import blocks
from solverlab.tools.differentiate import asking
from solverlab.tools.differentiate.field import show_field
from solverlab.tools.differentiate.scene import Scene, noun
from solverlab.tools.differentiate.tabs import show_tabs
from solverlab.tools.differentiate.tangent import show_tangent
from solverlab.tools.differentiate.working import equalities
from solverlab.tools.page import READY, Page, Show
from solverlab.tools.region import Region
from solverlab.work import Work

FUNCTION = Text("f", "Function", "x sin(2x)", "A function, such as x^2 sin x")
ATTEMPT = Text("check", "Check my answer", "", "Your derivative, in any form")
PRACTICE = Switch("practice", "Hide the derivative until mine is right", False)

_MOST_IN_HEADLINE = 500  # Nodes.


def show(page: Page) -> Show:
    """Read the function, differentiate it, and draw the chosen figure."""
    function = page.formula(FUNCTION, parse_function, resets=asking.VIEWS)
    figure = asking.ask_figure(page, function)
    controls = page.side.group()
    variables = asking.ask_variables(page, controls, function)
    at = asking.ask_point(page, controls, function, variables[-1])
    derivative = yield from page.memory.work(_differentiate, function.tree, variables)
    scene = Scene(function, derivative, at)
    typeset = f"{scene.latex(())} = {page.memory.recall(latex, function.tree)}"
    page.preview(FUNCTION, typeset, function.notes)

    practice = Region(page.link)
    _mark_attempt(page, practice, scene)
    slopes = yield from _gradient(page, scene, figure)
    page.facts |= {"value": scene.value(function.tree), "slope": scene.slope}
    page.facts |= {f"slope_{letter}": slope for letter, slope in slopes.items()}
    reading = page.side.group()
    yield from _show_figure(page, scene, figure, slopes)
    if page.shows_answer and page.link.offers("reading", "The numbers at the point"):
        _read_point(reading, scene, slopes)
    answer = page.memory.recall(_answer, derivative.tree)
    page.answer.add(equalities(scene.latex(variables), answer))
    page.side.add(*practice.blocks)
    show_tabs(page, scene, figure, THEMES[page.request.theme].color(3))
    yield from _describe(page, scene)


def _differentiate(function: Node, variables: tuple[str, ...]) -> Work[Derivative]:
    try:
        return (yield from differentiate_tree(function, variables))
    except InputError as error:
        error.key = "order" if len(variables) > 1 else "f"
        raise


def _answer(slope: Node) -> str:
    return abridged(slope, most=_MOST_IN_HEADLINE).text


def _gradient(page: Page, scene: Scene, figure: str) -> Work[dict[str, float]]:
    slopes = {}
    for letter in scene.letters if figure == "gradient" else ():
        partial = yield from page.memory.work(
            _differentiate, scene.function.tree, (letter,), slot=letter
        )
        slopes[letter] = partial.at(**scene.point)
    return slopes


def _show_figure(page: Page, scene: Scene, figure: str, slopes: dict[str, float]) -> Show:
    if figure == "secant":
        from solverlab.tools.differentiate.secant import show_secant

        return show_secant(page, scene)
    if figure == "graph":
        from solverlab.tools.differentiate.graph import show_graph

        return show_graph(page, scene)
    return show_field(page, scene, slopes) if figure == "gradient" else show_tangent(page, scene)


def _read_point(region: Region, scene: Scene, slopes: dict[str, float]) -> None:
    head, variables = scene.function.head, scene.derivative.variables
    height = f"Here {head} = {short(scene.value(scene.function.tree))} and "
    if scene.place.kind == Kind.SMOOTH:
        region.say(height, blocks.strong(f"{scene.slope_name} = {short(scene.slope)}"), ".")
    elif scene.place.kind == Kind.UNDECIDED:
        region.say(f"The {noun(len(variables))} cannot be computed here.", tone="warning")
    else:
        reason = scene.place.reason(head if len(set(variables)) == 1 else "a slice")
        region.say(f"No {noun(len(variables))} here: {reason}.", tone="warning")
    if slopes:
        shown = r",\ ".join(tex(slope, 4) for slope in slopes.values())
        region.add(blocks.display(rf"\nabla {name_latex(head)} = ({shown})"))


def _mark_attempt(page: Page, region: Region, scene: Scene) -> None:
    """Check the reader's own derivative. A half-typed one must not hold up the rest of the page."""
    attempt, right = region.ask(ATTEMPT), False
    try:
        if attempt.strip():
            check = page.memory.recall(Derivative.check, scene.derivative, attempt)
            right, outcome = bool(check), Outcome.CONVERGED if check else Outcome.STALLED
            region.add(blocks.display(abridged(check.tree).text))
            region.add(blocks.verdict(Verdict(outcome, check.sentence)))
    except InputError as error:
        mend = [blocks.button(error.mend.label, {"check": error.mend.text})] if error.mend else []
        region.say(f"{error} ", *mend, tone="note")
    page.facts["right"] = right
    if page.shows_answer and region.ask(PRACTICE) and not right:
        page.shows_answer = False


def _describe(page: Page, scene: Scene) -> Show:
    """Say whether the function is linear, and where it has no derivative."""
    if not page.shows_answer:
        return
    memory, function, variables = page.memory, scene.function, scene.derivative.variables
    if memory.finished(is_linear, function.tree) is None:
        yield READY
    linear = yield from memory.work(is_linear, function.tree)
    shape = ("a straight line", "a plane", "flat")[min(len(scene.letters), 3) - 1]
    spans = [blocks.badge("Linear" if linear else "Not linear"), f" Its graph is {shape}." * linear]
    if len(set(variables)) == 1:
        # A sentence that names its own point stays true, so it can wait for the end of a drag.
        last = memory.notes.get("held for smoothness", {})
        held = last if page.held and last.keys() == scene.held().keys() else scene.held()
        memory.notes["held for smoothness"] = held
        sentence = yield from memory.work(_smoothness, function, variables, held)
        spans.append(f" {sentence}")
    page.answer.say(*spans, tone="note")


def _smoothness(
    function: Expression, variables: tuple[str, ...], held: dict[str, float]
) -> Work[str]:
    at_zero = scalar_function(function.tree, function.names)(*[0.0] * len(function.names))
    if not edges(function.tree) and math.isfinite(at_zero):
        return f"It has a {noun(len(variables))} everywhere."
    from solverlab.calculus.smoothness import smoothness

    found = yield from smoothness(
        along(function.tree, variables[0], held), variables[0], len(variables)
    )
    lead = f"Along {variables[0]}, with {point(held)}: " if held else ""
    return lead + found.sentence(function.head, noun(len(variables)))
