"""The tabs under the figure: Steps, Table, Code and Export."""

from itertools import islice

import numpy as np

from solverlab.calculus import rules
from solverlab.calculus.steps import steps
from solverlab.formula.text import text
from solverlab.formula.typeset import latex
from solverlab.tools.blocks import code, strong
from solverlab.tools.differentiate import curves
from solverlab.tools.differentiate.scene import Scene
from solverlab.tools.differentiate.tangent import cut_of
from solverlab.tools.differentiate.working import worked
from solverlab.tools.listing import Listing, paged
from solverlab.tools.page import Page

TABS = {"steps": "Steps", "table": "Table", "code": "Code", "export": "Export"}

_TABLE_ROWS = 41
_MOST_EXPORTED_STEPS = 200


def show_tabs(page: Page, scene: Scene, figure: str, held_color: str) -> None:
    """Every tab gives the answer away, so there are none while it is hidden."""
    if not page.shows_answer:
        return
    match page.tabs(TABS):
        case "steps":
            page.panel.add(*page.memory.recall(worked, scene.derivative, held_color))
        case "table":
            page.panel.add(paged(_listing(page, scene, figure), page.link))
        case "code":
            _show_code(page, figure)
        case "export":
            _offer_exports(page, scene, figure)


def _listing(page: Page, scene: Scene, figure: str) -> Listing:
    if figure == "secant":
        from solverlab.tools.differentiate.secant import GAP, secant_table

        return secant_table(scene, page.link.read(GAP))
    if figure == "graph":
        from solverlab.tools.differentiate.graph import graph_table

        return graph_table(scene)
    span = curves.reach(cut_of(scene), scene.x)
    grid = np.array([float(f"{x:.12g}") for x in span.grid(_TABLE_ROWS)])
    heights = cut_of(scene).values(grid)

    def row(index: int) -> list[float]:
        x = float(grid[index])
        return [x, heights[index], scene.derivative.at(**scene.point | {scene.variable: x})]

    columns = [scene.variable, scene.curve_name, scene.slope_name]
    return Listing("The function and its derivative", columns, len(grid), row)


def _show_code(page: Page, figure: str) -> None:
    from inspect import getsource

    if figure == "secant":
        from solverlab.tools.differentiate.secant import secant_slopes

        page.panel.add(code(getsource(secant_slopes), "The secant's slope"))
    elif figure == "graph":
        from solverlab.calculus.circuit import flow

        page.panel.add(code(getsource(flow), "Backpropagation"))
    else:
        page.panel.add(code(getsource(rules), "The rules of differentiation"))


def _offer_exports(page: Page, scene: Scene, figure: str) -> None:
    from solverlab.tools.differentiate.script import script
    from solverlab.tools.export import offer_exports

    derivative = scene.derivative
    working = (step.latex for stage in derivative.stages for step in steps(stage))
    lines = [
        f"{scene.latex(())} = {latex(scene.function.tree)}",
        f"{scene.latex(derivative.variables)} = {derivative.latex}",
        *islice(working, _MOST_EXPORTED_STEPS),
    ]
    page.panel.say(
        strong("The derivative"), {"copy": text(derivative.tree), "label": "Copy as text"}
    )
    tables = {"table": _listing(page, scene, figure)}
    offer_exports(page, tables=tables, latex=lines, script=lambda: script(scene))
