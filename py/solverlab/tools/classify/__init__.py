"""Classify: two classes of points, and logistic regression learning to tell them apart."""

from solverlab.tools.classify.examples import EXAMPLES
from solverlab.tools.classify.page import show
from solverlab.tools.page import Tool

TOOL = Tool(
    "Classify",
    "See whether a line can separate two classes, and watch logistic regression learn a boundary.",
    show,
    EXAMPLES,
)
