"""Solve: an equation, all its roots, and the methods that go looking for one."""

from solverlab.tools.page import Tool
from solverlab.tools.solve.examples import EXAMPLES
from solverlab.tools.solve.page import show

TOOL = Tool(
    "Solve",
    "Type an equation, get all its roots with a proof, and race nine methods to find one.",
    show,
    EXAMPLES,
)
