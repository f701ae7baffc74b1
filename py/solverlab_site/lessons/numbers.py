"""Numbers: `{{ wire.steps }}`, `{{ 0.8^10 to 3 digits }}`, `{{ wire.x with rate = 8 }}`."""

import math
import re
from collections.abc import Mapping

from solverlab.errors import InputError
from solverlab.notation import plain, short, tex
from solverlab.tools.goals import value_of
from solverlab_site.lessons.blocks import split_changes
from solverlab_site.lessons.figures import Figure
from solverlab_site.lessons.mistakes import choices

_DIGITS = re.compile(r"\sto\s+(\d+|all)\s+digits?\s*$")
_USUAL_DIGITS = 4
_FACT = re.compile(r"([A-Za-z]\w*)\.([^\W\d]\w*)")


def computed(text: str, figures: Mapping[str, Figure | None], *, in_math: bool) -> tuple[str, bool]:
    """The number as it is to be shown, and whether that is LaTeX."""
    asked = _DIGITS.search(text)
    formula, changes = split_changes(text[: asked.start()] if asked else text)
    known: dict[str, float | str] = {}
    for name, fact in _FACT.findall(formula):
        if name not in figures:
            raise InputError(f"No figure is named “{name}”. {choices(name, figures)}")
        if (figure := figures[name]) is None:
            return "0", False  # The figure's own mistake has been reported.
        facts = figure.changed(changes).known
        known |= {f"{name}.{key}": value for key, value in facts.items()}
        if not any(key == fact or key.startswith(f"{fact}-") for key in facts):
            raise InputError(f"The figure “{name}” has no “{fact}”. {choices(fact, facts)}")
    if changes and not known:
        raise InputError("“with” changes a figure, but none is named here.")
    if isinstance(word := known.get(formula), str):
        return word, False
    value = value_of(formula, known)
    if not math.isfinite(value):
        raise InputError(f"“{formula}” is {short(value)}.")
    if not asked and value.is_integer() and abs(value) < 1e12:
        whole = f"{value + 0:,.0f}"
        return (whole.replace(",", "{,}") if in_math else whole.replace("-", "−")), in_math
    digits = _USUAL_DIGITS if not asked else None if asked[1] == "all" else max(int(asked[1]), 1)
    typeset = in_math or "e" in plain(value, digits)
    return (tex if typeset else short)(value, digits), typeset
