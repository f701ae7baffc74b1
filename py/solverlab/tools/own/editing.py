"""The buttons that open the editor: on a built-in method's source, or on a new method."""

import math
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType

from solverlab.methods.base import Method
from solverlab.own_code.orders import METHOD
from solverlab.tools.blocks import Span, button
from solverlab.tools.page import Page
from solverlab.tools.race import BASE, OWN, Race
from solverlab.tools.run_tabs import functions_of, source_of


def edit_buttons(page: Page, race: Race, method: Method, template: str) -> list[Span]:
    """Each puts the reader's method in the race and follows it. None of them runs it."""
    opening = {"method": ",".join(dict.fromkeys([*race.listed, OWN])), "focus": OWN, "page": None}
    afresh = opening | {key: None for key in page.link.params if key.startswith(f"{OWN}.")}
    edit = afresh | {METHOD: editable_source(method), BASE: method.name}
    if METHOD in page.link:  # There is room for one, so the label says what would be lost.
        return [button("Open your method", opening), button("Replace yours with this", edit)]
    return [button("Edit", edit), button("New method", afresh | {METHOD: template})]


def editable_source(method: Method) -> str:
    """The method's source, under the imports and constants that it needs to stand alone."""
    needs = {
        _definition(name, function.__globals__[name])
        for function in functions_of(method)
        for name in _names(function.__code__)
        if name in function.__globals__
    }
    kinds = ("import ", "from ")
    imports = sorted((line for line in needs if line.startswith(kinds)), reverse=True)
    sections = ["\n".join(imports), "\n".join(sorted(needs - {"", *imports}))]
    header = "\n\n".join(filter(None, sections))
    return f"{header}\n\n\n" * bool(header) + source_of(method)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _definition(name: str, value: object) -> str:
    """The line that gives a global its meaning. The package's own are there without one."""
    if isinstance(value, ModuleType):
        return f"import {value.__name__}" + f" as {name}" * (name != value.__name__)
    if getattr(math, name, None) is value:
        return f"from math import {name}"
    if isinstance(value, int | float):
        return f"{name} = {value!r}"
    module = getattr(value, "__module__", "solverlab")
    foreign = not module.startswith("solverlab") and hasattr(sys.modules[module], name)
    return f"from {module} import {name}" * foreign
