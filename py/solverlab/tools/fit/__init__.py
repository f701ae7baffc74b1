"""Fit: least squares on the reader's own data, and how least squares works."""

from solverlab.settings import Choice
from solverlab.tools.fit.examples import EXAMPLES
from solverlab.tools.page import Page, Show, Tool

MODE = Choice("mode", "View", "data", {"data": "Fit my data", "learn": "Learning least squares"})


def show(page: Page) -> Show:
    """The view that the link asks for. Each has its own code, loaded only when it is shown."""
    views = page.inputs.group(row=True)
    if views.ask(MODE, segments=True, resets=["view", "tab", "page", "player"]) == "learn":
        from solverlab.tools.fit.learning import show_lesson

        return show_lesson(page, views)
    from solverlab.tools.fit.fitting import show_fit

    return show_fit(page)


TOOL = Tool(
    "Fit",
    "Fit any model to your data with no starting guess, and see how least squares works.",
    show,
    EXAMPLES,
)
