"""The formula as a graph, played one node at a time: values forward, then derivatives back."""

import math
import re

from solverlab.calculus.circuit import Flow, Gate, circuit, flow
from solverlab.calculus.derivation import derive
from solverlab.calculus.places import Kind, edges
from solverlab.calculus.steps import abridged
from solverlab.figures import circuit as drawing
from solverlab.figures.circuit import Plan
from solverlab.figures.frame import Frame
from solverlab.figures.layers import layered
from solverlab.figures.pen import Pen
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.formula.text import text
from solverlab.formula.tree import name
from solverlab.formula.typeset import Level, Math, name_latex
from solverlab.notation import short, tex
from solverlab.tools.blocks import display, heading
from solverlab.tools.differentiate.scene import SLOPE_COLOR, TANGENT_COLOR, Scene
from solverlab.tools.listing import Listing
from solverlab.tools.page import Page, Show
from solverlab.work import finish

_MOST_GATES = 80
_MOST_PATHS = 4
_ASPECT = 0.56
_SPARE_PIXELS = 24  # The margins of the outer cards, which can be cut off.
_FORWARD, _BACKWARD = TANGENT_COLOR, SLOPE_COLOR
_SIGNS = {"*": "·", "-": "−", "`": "", "sigmoid": "σ", "sqrt": "√", "pi": "π"}


class Playing:
    """The graph at one step. Step 0 has only the variables; None has everything."""

    def __init__(self, gates: tuple[Gate, ...], numbers: Flow, step: int | None) -> None:
        self.gates, self.numbers = gates, numbers
        reached = last_step(gates) + 1 if step is None else step
        known = sum(not gate.inputs for gate in gates) + reached
        self.valued = range(min(known, len(gates)))
        self.sloped = range(max(2 * len(gates) - known, 0), len(gates))
        self.active = None if not step else self.sloped[0] if self.sloped else self.valued[-1]

    def users(self, index: int) -> list[int]:
        return [user for user, gate in enumerate(self.gates) if index in gate.inputs]

    def slope(self, user: int, index: int) -> float:
        return self.numbers.slopes[user][self.gates[user].inputs.index(index)]


def last_step(gates: tuple[Gate, ...]) -> int:
    return len(gates) + sum(bool(gate.inputs) for gate in gates)


def graph_table(scene: Scene) -> Listing:
    gates = circuit(scene.function.tree, scene.function.head)
    values, _, gradients = flow(gates, scene.point)
    columns = ["node", "value", f"∂{scene.function.head}/∂node"]
    rows = list(zip(map(_title, gates), values, gradients, strict=False))
    return Listing("The nodes of the graph", columns, len(rows), rows.__getitem__)


def show_graph(page: Page, scene: Scene) -> Show:
    gates = page.memory.recall(circuit, scene.function.tree, scene.function.head)
    aspect = page.memory.recall(_aspect, gates, page.request.widths["main"])
    sheet = page.figure("graph", "The expression graph", aspect=aspect)
    if not 0 < len(gates) <= _MOST_GATES:
        if sheet:
            too_many = f"Too large to draw: {len(gates)} nodes, of {_MOST_GATES} at most."
            sheet.description = too_many if gates else "A constant has no graph."
            sheet.label(0.5, 0.5, sheet.description, "muted")
            yield sheet
        return
    playing = Playing(gates, flow(gates, scene.point), page.player(last_step(gates)))
    if sheet:
        _draw(page, sheet, playing)
        yield sheet
    if page.link.offers("reading", "The numbers at the point"):
        _explain(page, playing)
        if edges(scene.function.tree) and scene.place.kind != Kind.SMOOTH:
            warning = (
                "Backpropagation may give a number even where there is no derivative, as here."
            )
            page.side.say(warning, tone="warning")


def _title(gate: Gate) -> str:
    formula = re.sub(r"\b(sigmoid|sqrt|pi)\b|[-*`]", lambda m: _SIGNS[m[0]], text(gate.formula))
    formula = re.sub(r"\^([23])(?![\d.])", lambda m: "²" if m[1] == "2" else "³", formula)
    return f"{gate.letter} = {formula}" if gate.inputs else gate.letter


def _plan(gates: tuple[Gate, ...], size: tuple[int, int]) -> Plan:
    return drawing.planned(layered([gate.inputs for gate in gates]), [*map(_title, gates)], size)


def _aspect(gates: tuple[Gate, ...], width: int) -> float:
    """No taller than the graph's rows need. A phone has room for it to run downward."""
    if not 0 < len(gates) <= _MOST_GATES:
        return _ASPECT
    tallest = 1.25 if width <= 500 else _ASPECT
    plan = _plan(gates, (width, round(tallest * width)))
    return tallest if plan.upright else min(tallest, (plan.layers.breadth + 0.5) * 100 / width)


def _draw(page: Page, sheet: Sheet, playing: Playing) -> None:
    gates, active, (values, _, gradients) = playing.gates, playing.active, playing.numbers
    plan = page.memory.recall(_plan, gates, sheet.size)
    spans = map(_following, plan.center(active or 0), plan.extent, sheet.size)
    overflows = any(
        needs > has + _SPARE_PIXELS for needs, has in zip(plan.extent, sheet.size, strict=True)
    )
    page.frame(sheet, Frame(Window(*spans), bare=True), "graph-view" if overflows else None)
    sheet.backdrop(_cards, plan)
    color = _BACKWARD if playing.sloped else _FORWARD
    if active is not None:
        others = playing.users(active) if playing.sloped else gates[active].inputs
        drawing.draw_wires(
            sheet, plan, [(min(active, i), max(active, i)) for i in others], color, 2.6
        )
        for index in others:
            drawing.draw_card(sheet, plan, index, "faint")
        drawing.draw_card(sheet, plan, active, color, lit=True)
    for index in playing.valued:
        drawing.tag(sheet, plan, index, short(values[index], 4), _FORWARD, first=True)
    for index in playing.sloped if page.shows_answer else ():
        drawing.tag(sheet, plan, index, short(gradients[index], 4), _BACKWARD, first=False)
    output = gates[-1].letter
    sheet.key("value, going forward", _FORWARD)
    sheet.key(f"∂{output}/∂node, coming back", _BACKWARD)
    sheet.hint = "Drag to see the rest." if overflows else ""
    nodes = [f"{plan.titles[i]} is {short(values[i], 4)}" for i in playing.valued[:12]]
    sheet.description = f"The graph of {output}: {'; '.join(nodes)}."


def _following(center: float, extent: float, size: int) -> Span:
    """`size` pixels of the graph. If there is more, it follows the center by half-screens."""
    slack = (extent - size) / 2 if extent > size + _SPARE_PIXELS else 0
    middle = min(max(round(2 * center / size) * size / 2, -slack), slack)
    return Span(middle - size / 2, middle + size / 2)


def _cards(backdrop: Pen, plan: Plan) -> None:
    drawing.draw_wires(backdrop, plan, list(plan.layers.wires), "faint", 1.4)
    for index in range(len(plan.titles)):
        drawing.draw_card(backdrop, plan, index, "faint")


def _explain(page: Page, playing: Playing) -> None:
    index = playing.active
    if index is None:
        page.side.say(
            "Values flow forward from the variables. Then the chain rule carries the derivative "
            "back, one node at a time: this is backpropagation. Press Play to watch.",
            tone="note",
        )
    elif not playing.sloped:
        page.side.add(heading("Forward"), display(_forward(playing, index)))
    elif page.shows_answer:
        page.side.add(heading("Backward"), display(*_backward(playing, index)))


def _forward(playing: Playing, index: int) -> str:
    gates, values = playing.gates, playing.numbers.values
    gate = gates[index]
    numbers = {name(gates[i].letter): _number(values[i]) for i in gate.inputs}
    sides = abridged(gate.formula).text, abridged(gate.formula, numbers).text, tex(values[index], 4)
    return " = ".join([name_latex(gate.letter), *dict.fromkeys(sides)])


def _number(value: float) -> Math:
    written = tex(value, 4)
    loose = value < 0 or "times" in written or not math.isfinite(value)
    return Math(written, Level.SUM if loose else Level.ATOM, apart=True)


def _backward(playing: Playing, index: int) -> list[str]:
    gates, gradients = playing.gates, playing.numbers.gradients

    def rate(top: int, bottom: int) -> str:
        letters = name_latex(gates[top].letter), name_latex(gates[bottom].letter)
        return r"\frac{{\partial {}}}{{\partial {}}}".format(*letters)

    users = playing.users(index)
    if not users:
        return [f"{rate(-1, index)} = 1"]
    shown, more = users[:_MOST_PATHS], [r"\cdots"] * (len(users) > _MOST_PATHS)
    lines = []
    for user in shown:
        local = abridged(finish(derive(gates[user].formula, gates[index].letter)).result).text
        sides = dict.fromkeys([rate(user, index), local, tex(playing.slope(user, index), 4)])
        lines.append(" = ".join(sides))
    paths = [rf"{rate(-1, user)}\,{rate(user, index)}" for user in shown]
    factors = [(gradients[user], playing.slope(user, index)) for user in shown]
    products = [r" \cdot ".join(tex(x, 4, wrap=True) for x in pair) for pair in factors]
    chain = [" + ".join(paths + more), " + ".join(products + more), tex(gradients[index], 4)]
    body = r" \\[5pt] &= ".join(chain)
    return [*lines, rf"\begin{{aligned}} {rate(-1, index)} &= {body} \end{{aligned}}"]
