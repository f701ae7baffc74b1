"""A lesson's live figures: each is run, and what the lesson claims about it is checked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from solverlab.errors import InputError
from solverlab.outcomes import Outcome
from solverlab.tools.blocks import Block
from solverlab.tools.goals import Condition, Known
from solverlab_site.lessons.blocks import DIRECTIONS, FigureBlock, split_changes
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
                _check_parts(key, figure)
            elif key in block.params:
                check_key(key, figure.trial)
    keys = {*DIRECTIONS, "show", "hide", *figure.trial.keys}
    for at, line in enumerate(block.caption.text.split("\n")):
        if (key := line.partition(":")[0].strip()) in keys and ":" in line:
            advice = f"“{key}” would be part of the caption. Take out the empty line above it."
            mistakes.add(block.caption.place.down(at), advice)
    for text, place in block.directions["expect"]:
        with mistakes.at(place):
            claim, changes = split_changes(text)
            require(claim, figure.changed(changes).known, "The figure is not as expected")
    return figure


def check_key(key: str, run: Trial) -> None:
    if key not in run.keys:
        raise InputError(f"The key “{key}” does nothing in this figure. {choices(key, run.keys)}")


def _check_parts(key: str, figure: Figure) -> None:
    """Only what is there can be shown. What went with another hidden part may still be hidden."""
    listed = set(figure.trial.link.parts)
    if key == "hide" and figure.block.params[key] != _HEADLINE:
        listed |= trial(figure.block.tool, figure.block.params | {key: ""}).link.parts.keys()
    parts = {name for part in listed for name in (part, part.rpartition(".")[2])}
    for name in filter(None, figure.block.params[key].split(",")):
        if name not in parts and (key, name) != ("hide", _HEADLINE):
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
