"""A lesson's live figures: each is run, and what the lesson claims about it is checked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from solverlab.errors import InputError
from solverlab.outcomes import Outcome
from solverlab.tools.blocks import Block
from solverlab.tools.goals import Condition, Known
from solverlab_site.lessons.blocks import FigureBlock, split_changes
from solverlab_site.lessons.mistakes import Mistakes, choices
from solverlab_site.lessons.trials import Trial, trial
from solverlab_site.prebuilt import Preset

# The widths that web/styles/lesson.css gives a tool's figures on a laptop, in each layout.
_WIDTHS = {"beside": {"main": 675, "side": 333}, "column": {"main": 640, "side": 340}}
_HEADLINE = "headline"  # The words of the answer. Hiding them leaves its marks on the figure.


@dataclass
class Figure:
    """A block whose tool has run. `goal` is set if it is an exercise."""

    block: FigureBlock
    trial: Trial
    goal: str = ""

    @property
    def layout(self) -> str:
        """A figure with nothing to put beside it keeps to the text's column."""
        view = self.trial.view
        wide = "side" in dict(view["figures"]).values() or _has_controls(view["side"])
        return "beside" if wide else "column"

    @property
    def classes(self) -> str:
        hides_headline = _HEADLINE in self.block.params.get("hide", "").split(",")
        return self.layout + " no-headline" * hides_headline

    @property
    def preset(self) -> Preset:
        widths = [_WIDTHS[self.layout]]
        return Preset(self.block.tool, self.block.params, widths, self.goal, 420, 1.5)

    def changed(self, changes: Mapping[str, str]) -> Trial:
        """The figure run with some keys changed."""
        run = trial(self.block.tool, self.block.params | dict(changes)) if changes else self.trial
        for key in changes:
            check_key(key, run)
        return run


def _has_controls(blocks: Iterable[Block]) -> bool:
    return any(
        "default" in block
        or block["kind"] in {"verdict", "data"}
        or block.get("focused") is not None
        or _has_controls(block.get("blocks", ()))
        for block in blocks
    )


def run_figure(block: FigureBlock, mistakes: Mistakes) -> Figure | None:
    """The figure, or None if its tool refuses it."""
    try:
        figure = Figure(block, trial(block.tool, block.params))
    except InputError as error:
        mistakes.add(block.written.get(error.key or "", block.place), str(error))
        return None
    for key, place in block.written.items():
        with mistakes.at(place):
            if key in {"show", "hide"}:
                _check_parts(block.params[key].split(","), figure.trial)
            elif key in block.params:
                check_key(key, figure.trial)
    for text, place in block.directions["expect"]:
        with mistakes.at(place):
            claim, changes = split_changes(text)
            require(claim, figure.changed(changes).known, "The figure is not as expected")
    return figure


def check_key(key: str, run: Trial) -> None:
    if key not in run.keys:
        raise InputError(f"The key “{key}” does nothing in this figure. {choices(key, run.keys)}")


def _check_parts(names: Iterable[str], run: Trial) -> None:
    parts = {name for part in run.link.parts for name in (part, part.rpartition(".")[2])}
    for name in filter(None, names):
        if name not in parts | {_HEADLINE}:
            raise InputError(f"This figure has no part “{name}”. {choices(name, parts)}")


def require(claim: str, known: Known, complaint: str) -> None:
    """Raise InputError unless a condition holds."""
    condition = Condition.read(claim)
    if condition.sides[0] == "outcome" and (word := condition.sides[1]) not in set(Outcome):
        raise InputError(f"“{word}” is not an outcome. {choices(word, Outcome)}")
    try:
        holds, now = condition.test(known)
    except InputError as error:
        names = ", ".join(sorted(known.keys() - {"show", "hide"}))
        raise InputError(
            f"“{claim}” cannot be worked out. {error} The names are: {names}."
        ) from None
    if not holds:
        raise InputError(f"{complaint}: “{claim}” is false, since the run gives {now}.")
