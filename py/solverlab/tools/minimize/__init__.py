"""Minimize: a function, its checked minimum, and the methods that go looking for it."""

from solverlab.tools.minimize.examples import EXAMPLES
from solverlab.tools.minimize.page import show
from solverlab.tools.page import Tool

TOOL = Tool(
    "Minimize",
    "Type a function, get its minimum, and watch gradient descent and its rivals look for it.",
    show,
    EXAMPLES,
)
