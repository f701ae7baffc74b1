"""The tools, in the order of the site's menu."""

from importlib import import_module

from solverlab.tools.page import Tool

NAMES = ("solve", "minimize", "fit", "differentiate", "classify")


def tool(name: str) -> Tool:
    """The tool of this name. Only its own code is imported."""
    found: Tool = import_module(f"solverlab.tools.{name}").TOOL
    return found
