"""The numbers behind the figures: scores beside each method, and the tabs."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from solverlab.answers.classify.inputs import Term
from solverlab.answers.classify.logistic import Logistic, Scale
from solverlab.formula.typeset import name_latex
from solverlab.methods.base import Vector
from solverlab.notation import short, tex
from solverlab.tools.blocks import display, strong
from solverlab.tools.classify.classes import Classes
from solverlab.tools.classify.scene import Training, percentages
from solverlab.tools.page import Page
from solverlab.tools.race import Entrant
from solverlab.tools.run_tabs import Columns, point_columns, show_run_tabs


def show_scores(page: Page, training: Training) -> None:
    """Under each verdict, the loss and the accuracy at the step on show."""
    for entrant in training.race.entrants:
        run = entrant.run
        right = training.model.margins(training.weights(run)) > 0
        share = math.floor(1000 * right.sum() / len(right)) / 10  # Never 100% with a point wrong.
        if entrant is training.race.focus:
            final = training.model.margins(run.points[-1]) > 0
            page.facts |= {
                "loss": run.value,
                "accuracy": float(100 * final.mean()),
                "mistakes": int((~final).sum()),
            }
        if page.link.offers("scores", "The loss and accuracy, in numbers"):
            entrant.report.say(
                "Loss " if training.step is None else f"Step {training.shown(run):,}: loss ",
                strong(short(run.values[training.shown(run)], 4)),
                ", accuracy ",
                strong(f"{short(share)}%"),
                f" ({right.sum():,} of {len(right):,})",
                tone="note",
            )


def show_tabs(page: Page, classes: Classes, training: Training) -> None:
    """The tabs of every race, with the classifier's own formulas under the method's rule."""
    model, focus = training.model, training.race.focus

    def script() -> str:
        from solverlab.tools.classify.script import script

        return script(model, training.race.entrants)

    tab = show_run_tabs(
        page,
        training.race,
        training.step,
        columns=partial(_columns, page, model),
        latex=lambda: [
            *_formulas(model),
            *([_boundary(model, focus.run.points[-1])] if focus else []),
        ],
        script=script if focus else None,
    )
    if focus and tab == "rule":
        page.panel.say(
            strong("The model:"),
            f" p is the chance of class {classes.labels[1]}, and s is +1 for its points and −1"
            " for the rest. The method moves the weights to lower the loss f.",
            tone="note",
        )
        page.panel.add(display(*_formulas(model)))
        at = f" at step {training.shown(focus.run):,}, where z = 0."
        page.panel.say(strong("The boundary"), at, tone="note")
        page.panel.add(display(_boundary(model, training.weights(focus.run))))


def _columns(page: Page, model: Logistic, entrant: Entrant) -> Columns:
    shares = percentages(page, model, entrant)
    return [("loss", entrant.run.values), ("accuracy (%)", shares), *point_columns(entrant)]


def _product(term: Term, letters: str) -> str:
    powers = zip(letters, (term.i, term.j), strict=True)
    return "".join(letter + "^2" * (power == 2) for letter, power in powers if power)


def _formulas(model: Logistic) -> Sequence[str]:
    terms, across, up = model.scorer
    is_scaled = (across, up) != (Scale(), Scale())
    score = " + ".join(
        name_latex(t.weight) + _product(t, "uv" if is_scaled else "xy") for t in terms
    )
    penalty = rf" + \tfrac{{{tex(model.penalty)}}}{{2}} \textstyle\sum w_i^2" * bool(model.penalty)
    scaling = [
        rf"{new} = ({old} {'+' if scale.center < 0 else '-'} "
        rf"{tex(abs(scale.center), _digits(scale, 1))}) / {tex(scale.spread, 5, wrap=True)}"
        for new, old, scale in (("u", "x", across), ("v", "y", up))
    ]
    return [
        rf"z = {score}",
        r"p = 1 / (1 + e^{-z})",
        rf"f = \text{{mean of }} \ln(1 + e^{{-sz}}){penalty}",
        *(scaling if is_scaled else []),
    ]


def _digits(scale: Scale, power: int) -> int:
    """Enough digits to redraw the boundary: far from the origin, its terms nearly cancel."""
    return min(5 + power * int(math.log10(1 + abs(scale.center) / scale.spread)), 17)


def _boundary(model: Logistic, weights: Vector) -> str:
    """The boundary's equation, in the data's own units."""
    terms = model.scorer.terms
    power = max(term.i + term.j for term in terms)
    digits = max(_digits(Scale.of(axis), power) for axis in model.points[:2])
    with np.errstate(all="ignore"):
        factors = model.scorer.unscaled(weights).tolist()
    parts = [
        rf"{'-' if factor < 0 else '+'} {tex(abs(factor), digits)} {_product(term, 'xy')}"
        for factor, term in zip(factors, terms, strict=True)
    ]
    return " ".join(parts).removeprefix("+ ") + " = 0"
