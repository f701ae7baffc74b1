"""Differentiate: a derivative worked step by step, and four ways to see it."""

from solverlab.tools.differentiate.examples import EXAMPLES
from solverlab.tools.differentiate.page import show
from solverlab.tools.page import Tool

TOOL = Tool(
    "Differentiate",
    "Type a function, see its derivative worked rule by rule, and check your own answer.",
    show,
    EXAMPLES,
)
