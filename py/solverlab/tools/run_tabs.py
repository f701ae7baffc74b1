"""The tabs under a race: This step, Table, Code and Export."""

import inspect
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, cast

from solverlab.figures.theme import swatch
from solverlab.methods.base import Method
from solverlab.notation import count
from solverlab.tools.blocks import code, display, strong
from solverlab.tools.export import offer_exports
from solverlab.tools.listing import Listing, paged
from solverlab.tools.page import Page
from solverlab.tools.race import OWN, Entrant, Race

if TYPE_CHECKING:
    from solverlab.tools.own.method import OwnMethod

TABS = {"rule": "This step", "table": "Table", "code": "Code", "export": "Export"}

Columns = list[tuple[str, Any]]  # Each heading, with an array that has a number for every step.


def show_run_tabs(
    page: Page,
    race: Race,
    step: int | None,
    *,
    columns: Callable[[Entrant], Columns],
    latex: Callable[[], Sequence[str]],
    script: Callable[[], str] | None,
) -> str | None:
    """Show the tabs, and fill and return the open one. `columns` make an entrant's table."""
    tab, focus = page.tabs(TABS), race.focus
    if tab == "export":
        tables = {each.method.name: _steps(each, columns(each)) for each in race.entrants}
        offer_exports(page, tables=tables, latex=latex(), script=script)
    elif tab == "code" and race.own and race.follows_own:
        page.panel.add(race.own.editor())
    elif tab is not None and focus is None:
        page.panel.say("Choose a method to see its steps.", tone="note")
    elif tab is not None and focus is not None:
        last = len(focus.run.points) - 1
        index = min(step or 0, last)
        if tab == "rule":
            _show_rule(page, focus, index, ended=(step or 0) >= last)
        elif tab == "table":
            page.panel.add(paged(_steps(focus, columns(focus)), page.link, index))
        else:
            _show_code(page, race, focus.method)
    return tab


def point_columns(entrant: Entrant) -> Columns:
    """A column for each variable."""
    return list(zip(entrant.run.names, entrant.run.points.T, strict=True))


def _steps(entrant: Entrant, columns: Columns) -> Listing:
    return Listing(
        f"The steps of {entrant.method.label}",
        ["step", *(name for name, _ in columns)],
        len(entrant.run.points),
        lambda step: [step, *(values[step] for _, values in columns)],
    )


def _show_code(page: Page, race: Race, method: Method) -> None:
    listing = code(source_of(method), method.label)
    if race.arena and page.link.offers("edit", "The buttons that edit code"):
        from solverlab.tools.own.editing import edit_buttons

        listing["actions"] = edit_buttons(page, race, method, race.arena().template)
    page.panel.add(listing)


def _show_rule(page: Page, entrant: Entrant, index: int, *, ended: bool) -> None:
    method, run = entrant.method, entrant.run
    where = (
        f"ended after {count(index, 'step')}" if ended else f"from step {index:,} to {index + 1:,}"
    )
    mark = {"swatch": swatch(method.color, method.marker)}
    page.panel.say(mark, strong(method.label), f", {where}. {method.summary}", tone="note")
    page.panel.add(display(*method.explain(run.moment(index))))


def source_of(method: Method) -> str:
    """The source of the method's functions."""
    if method.name == OWN:
        return cast("OwnMethod", method).definition()
    return "\n\n".join(map(inspect.getsource, functions_of(method)))


def functions_of(method: Method) -> list[Callable[..., Any]]:
    """The method's generator, and the helpers of its own package that it calls."""
    functions: list[Callable[..., Any]] = [method.generator]
    for function in functions:
        for name in function.__code__.co_names:
            helper = function.__globals__.get(name)
            if not inspect.isfunction(helper) or helper in functions:
                continue
            if helper.__module__.startswith("solverlab.methods"):
                functions.append(helper)
    return functions
