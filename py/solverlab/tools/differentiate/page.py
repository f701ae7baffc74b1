"""The Differentiate page, from top to bottom."""

from solverlab.calculus.places import Kind, noun
from solverlab.calculus.result import Derivative, differentiate_tree
from solverlab.calculus.steps import abridged
from solverlab.errors import InputError
from solverlab.figures.theme import THEMES
from solverlab.formula import parse_function
from solverlab.formula.tree import Node
from solverlab.formula.typeset import latex, name_latex
from solverlab.notation import short, tex
from solverlab.outcomes import Outcome, Verdict
from solverlab.settings import Switch, Text
from solverlab.tools import blocks
from solverlab.tools.differentiate import asking
from solverlab.tools.differentiate.field import show_field
from solverlab.tools.differentiate.remarks import describe
from solverlab.tools.differentiate.scene import Scene
from solverlab.tools.differentiate.tabs import show_tabs
from solverlab.tools.differentiate.tangent import show_tangent
from solverlab.tools.differentiate.working import equalities
from solverlab.tools.page import Page, Show
from solverlab.tools.region import Region
from solverlab.work import Work

FUNCTION = Text("f", "Function", "x e^(-x^2/4)", "A function, such as x^2 sin x")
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
    partials = yield from _partials(page, scene, figure)
    slopes = {letter: partial.at(**at) for letter, partial in partials.items()}
    page.facts |= {"value": scene.value(function.tree), "slope": scene.slope}
    page.facts |= {f"slope_{letter}": slope for letter, slope in slopes.items()}
    reading = page.side.group()
    yield from _show_figure(page, scene, figure, slopes)
    if page.shows_answer and page.link.offers("reading", "The numbers at the point"):
        _read_point(reading, scene, slopes)
    _announce(page, scene, partials)
    page.side.add(*practice.blocks)
    show_tabs(page, scene, figure, THEMES[page.request.theme].color(3))
    yield from describe(page, scene)


def _differentiate(function: Node, variables: tuple[str, ...]) -> Work[Derivative]:
    try:
        return (yield from differentiate_tree(function, variables))
    except InputError as error:
        error.key = "order" if len(variables) > 1 else "f"
        raise


def _partials(page: Page, scene: Scene, figure: str) -> Work[dict[str, Derivative]]:
    partials, tree = {}, scene.function.tree
    for letter in scene.letters if figure == "gradient" else ():
        partials[letter] = yield from page.memory.work(_differentiate, tree, (letter,), slot=letter)
    return partials


def _announce(page: Page, scene: Scene, partials: dict[str, Derivative]) -> None:
    """The derivative and, beside a first one, the rest of a short gradient."""
    shown = [scene.derivative]
    if len(scene.derivative.stages) == 1 and len(partials) <= 3:
        shown += [partial for letter, partial in partials.items() if letter != scene.variable]
    row = page.answer.group(row=True)
    for index, derivative in enumerate(shown):
        written = page.memory.recall(
            abridged, derivative.tree, None, _MOST_IN_HEADLINE, slot=f"{index}"
        )
        row.add(equalities(scene.latex(derivative.variables), written.text))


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
    label = f"{ATTEMPT.label} for {scene.slope_name}" if scene.held() else ATTEMPT.label
    attempt, right = region.ask(ATTEMPT, label=label), False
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
