"""A problem as a textbook poses it: "maximize x(10 − x) subject to x > 0"."""

import re

from solverlab.errors import InputError, Mend
from solverlab.formula.reading import MOST_CHARACTERS

_GOAL = re.compile(
    r"(?i)^\s*(?:find\s+(?:the\s+)?)?(?:\\?arg\s?)?\\?(?P<before>min|max)"
    r"(?:imi[sz]e|imum(?:\s+of)?|_\w|_\{[\w, ]+\}(?=\s))?(?:\s*:|\s+(?=[^\s=*/^(]|\([^,;]*$))"
    r"|(?:->|→|\\to)\s*\\?(?P<after>min|max)\w*\W*$"
)
_CONSTRAINT = re.compile(
    r"(?i)(?:\s(?:subject\s+to\b|such\s+that\b|s\.\s?t\.)|\s(?:for|on|where|with)\s(?=.*[<>≤≥\[])"
    r"|[,;](?=[^,;()]*[<>≤≥])).*"
)


def read_posed(text: str) -> tuple[str, bool | None]:
    """The function, and whether a maximum is asked for, if the text says either way.

    Spaces take the place of the words, so that an error is still marked where it was typed.
    """
    if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
        return text, None  # The parser refuses it.
    if constraint := _CONSTRAINT.search(text):
        message = (
            f"“{constraint[0].strip(' ,;')[:40]}” is a constraint. Give a variable's range as its "
            "bounds. Solve an equation for one variable, and put that into the function."
        )
        mend = Mend("Remove it", text[: constraint.start()].rstrip(" ,;"))
        raise InputError(message, span=constraint.span(), mend=mend)
    if not (goal := _GOAL.search(text)):
        return text, None
    function = text[: goal.start()] + " " * len(goal[0]) + text[goal.end() :]
    return function, (goal["before"] or goal["after"]).lower() == "max"


def read_goal(text: str, *, maximize: bool) -> tuple[str, bool]:
    """The same for a Python call, which may also ask for a maximum by its argument."""
    function, stated = read_posed(text)
    if maximize and stated is False:
        raise InputError("The formula asks for a minimum, but maximize is True.")
    return function, maximize or bool(stated)
