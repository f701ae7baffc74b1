"""The tabs under a race: This step, Table, Code and Export."""

import inspect
from collections.abc import Callable, Sequence

from solverlab.figures.theme import swatch
from solverlab.methods.base import Method
from solverlab.notation import count
from solverlab.tools.blocks import code, display, strong
from solverlab.tools.export import offer_exports
from solverlab.tools.listing import Listing, paged
from solverlab.tools.page import Page
from solverlab.tools.race import Entrant, Race

TABS = {"rule": "This step", "table": "Table", "code": "Code", "export": "Export"}


def show_run_tabs(
    page: Page,
    race: Race,
    step: int | None,
    *,
    listing: Callable[[Entrant], Listing],
    latex: Callable[[], Sequence[str]],
    script: Callable[[], str] | None,
) -> None:
    """Show the tabs, and fill the open one. `listing` gives the table of an entrant's steps."""
    tab, focus = page.tabs(TABS), race.focus
    if tab == "export":
        tables = {each.method.name: listing(each) for each in race.entrants}
        offer_exports(page, tables=tables, latex=latex(), script=script)
    elif tab is not None and focus is None:
        page.panel.say("Choose a method to see its steps.", tone="note")
    elif tab is not None and focus is not None:
        last = len(focus.run.points) - 1
        index = min(step or 0, last)
        if tab == "rule":
            _show_rule(page, focus, index, ended=(step or 0) >= last)
        elif tab == "table":
            page.panel.add(paged(listing(focus), page.link, index))
        else:
            page.panel.add(code(source_of(focus.method), focus.method.label))


def _show_rule(page: Page, entrant: Entrant, index: int, *, ended: bool) -> None:
    method, run = entrant.method, entrant.run
    where = (
        f"ended after {count(index, 'step')}" if ended else f"from step {index:,} to {index + 1:,}"
    )
    mark = {"swatch": swatch(method.color, method.marker)}
    page.panel.say(mark, strong(method.label), f", {where}. {method.summary}", tone="note")
    page.panel.add(display(*method.explain(run.moment(index))))


def source_of(method: Method) -> str:
    """The method's generator, and the helpers of its own package that it calls."""
    functions = [method.generator]
    for function in functions:
        for name in function.__code__.co_names:
            helper = function.__globals__.get(name)
            ours = inspect.isfunction(helper) and helper.__module__.startswith("solverlab.methods")
            if ours and helper not in functions:
                functions.append(helper)  # type: ignore[arg-type]
    return "\n\n".join(map(inspect.getsource, functions))
