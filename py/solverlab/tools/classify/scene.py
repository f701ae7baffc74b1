"""The figures of Classify: the plane with its boundary, and the loss and accuracy by step."""

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from solverlab.answers.classify.inputs import STRAIGHT, Points
from solverlab.answers.classify.logistic import Logistic, Scale, Scorer
from solverlab.answers.classify.separability import Separation
from solverlab.figures.frame import Frame
from solverlab.figures.paths import Track, draw_progress, step_span, value_span
from solverlab.figures.pen import Pen
from solverlab.figures.regions import Curves, Stripes, field
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.floats import Array
from solverlab.notation import count, short
from solverlab.runner.result import Run
from solverlab.tools.classify.classes import Classes
from solverlab.tools.page import Page
from solverlab.tools.race import Entrant, Race

# The color and marker of each class: they differ in shape too, for readers who see no color.
LOOKS = ((0, "o"), (1, "D"))
_EMPTY = Window(Span(-4, 4), Span(-3, 3))
_MANY = 1000
_NARROW = 400
_SIZES = ((30, 13), (250, 10), (_MANY, 7), (np.inf, 3))  # Pixels across, for up to so many points.


class Training(NamedTuple):
    """The runs, and the player's step: None until it is used, which stands for the end."""

    model: Logistic
    race: Race
    step: int | None

    def shown(self, run: Run) -> int:
        """The step of a run that is on show."""
        last = len(run.points) - 1
        return last if self.step is None else min(self.step, last)

    def weights(self, run: Run) -> Array:
        """The weights on show."""
        weights: Array = run.points[self.shown(run)]
        return weights


def draw_plane(
    page: Page, sheet: Sheet, classes: Classes, training: Training | None, proof: Separation | None
) -> None:
    """The points, over the followed method's shading and every method's boundary."""
    points = classes.points
    _frame(page, sheet, classes)
    for label, (color, shape) in zip(classes.labels, LOOKS, strict=True):
        sheet.key(label, color, shape)
    counts = [int((points.sides == side).sum()) for side in (-1, 1)]
    sheet.description = (
        f"{count(counts[0], 'point')} of class {classes.labels[0]} and {counts[1]:,} of class"
        f" {classes.labels[1]}."
    )
    if training:
        _draw_boundaries(sheet, training)
    classes.data.offer_points(sheet)
    if len(points.x) > _MANY:  # Too slow to draw again for each step.
        sheet.backdrop(_draw_points, points)
    elif training and (focus := training.race.focus):
        _draw_points(sheet, points, training.model.margins(training.weights(focus.run)))
        sheet.hint = f"Hollow points are on the wrong side. {sheet.hint}".strip()
    else:
        _draw_points(sheet, points)
    if proof and training:
        _draw_proof(sheet, points, training.model, proof)


def _frame(page: Page, sheet: Sheet, classes: Classes) -> None:
    x, y, _ = classes.points
    margin = 0.07 if len(x) > 30 else 0.18
    window = Window(Span.around(x, margin), Span.around(y, margin)) if len(x) else _EMPTY
    columns = classes.data.columns
    frame = Frame(window, columns["x"].title, columns["y"].title, grid=not classes.complete)
    if 0.4 < window.x.size / window.y.size < 2.5:  # Then a ring looks round.
        frame = frame._replace(window=sheet.squared(frame))
    page.frame(sheet, frame, "view")


def _draw_boundaries(sheet: Sheet, training: Training) -> None:
    model, race = training.model, training.race
    for entrant in sorted(race.entrants, key=lambda each: each is not race.focus):
        regions = _field(sheet, model.scorer, training.weights(entrant.run))
        followed = entrant is race.focus
        if followed:
            regions.shade(LOOKS[0][0], LOOKS[1][0], opaque=len(model.rows) <= _MANY)
            right = int((model.margins(training.weights(entrant.run)) > 0).sum())
            sheet.description += (
                f" At step {training.shown(entrant.run):,}, the boundary of"
                f" {entrant.method.label} has {right:,} of them on the right side."
            )
        alone = len(race.entrants) == 1
        color = "ink" if alone else entrant.method.color
        regions.boundary(color, width=2.2 if followed else 1.6)
        sheet.key("boundary" if alone else entrant.method.label, color)


def _field(sheet: Sheet, scorer: Scorer, weights: Array) -> Stripes | Curves:
    return field(sheet, partial(scorer.score, weights.tolist()), linear=scorer.terms == STRAIGHT)


def _draw_points(pen: Pen, points: Points, margins: Array | None = None) -> None:
    """Each point in its class's look, and hollow if its margin puts it on the wrong side."""
    size: float = next(size for most, size in _SIZES if len(points.x) <= most)
    size *= 0.8 if pen.box.width < _NARROW else 1
    wrong = np.zeros(len(points.x), dtype=bool) if margins is None else ~(margins > 0)
    for hollow, (side, (color, shape)) in product((False, True), zip((-1, 1), LOOKS, strict=True)):
        if (own := (points.sides == side) & (wrong == hollow)).any():
            # A diamond is measured along its side, and a hollow marker has a thick rim.
            width = size * (0.88 if shape == "D" else 1) * (0.78 if hollow else 1)
            pen.dots(points.x[own], points.y[own], color, size=width, shape=shape, hollow=hollow)


def _draw_proof(sheet: Sheet, points: Points, model: Logistic, proof: Separation) -> None:
    if proof.weights is not None:
        scorer = Scorer(model.scorer.terms, *(Scale(0.0, unit) for unit in proof.units))
        _field(sheet, scorer, proof.weights).boundary("ink", width=1.5, dashed=True)
        return
    turn = np.append(np.linspace(0, 2 * np.pi, 33), np.nan)
    across = 12 * sheet.window.x.size / sheet.box.width * np.cos(turn)
    up = 12 * sheet.window.y.size / sheet.box.height * np.sin(turn)
    x, y = points.x[proof.witnesses, None] + across, points.y[proof.witnesses, None] + up
    sheet.line(x.ravel(), y.ravel(), "ink", width=2)


def draw_losses(page: Page, sheet: Sheet, training: Training) -> None:
    """The loss against the step."""
    series = [each.run.values for each in training.race.entrants]
    span = value_span(series)
    span = span if span.log else Span.around([0, span.high], 0.03)
    _draw_series(page, sheet, training, series, span, "loss")


def draw_accuracies(page: Page, sheet: Sheet, training: Training) -> None:
    """The share of points on the right side, against the step."""
    series = [percentages(page, training.model, each) for each in training.race.entrants]
    lowest = min([50.0, *(each.min() for each in series)])
    span = Span.around([10 * (lowest // 10), 100])
    _draw_series(page, sheet, training, series, span, "accuracy (%)")


def percentages(page: Page, model: Logistic, entrant: Entrant) -> Array:
    """The accuracy at each step of a run."""
    return page.memory.recall(_percentages, model, entrant.run, slot=entrant.method.name)


def _percentages(model: Logistic, run: Run) -> Array:
    return 100 * model.accuracies(run.points)


def _draw_series(
    page: Page, sheet: Sheet, training: Training, series: list[Array], span: Span, label: str
) -> None:
    race = training.race
    page.frame(sheet, Frame(Window(step_span(race.last_step), span), "step", label, whole_x=True))
    tracks, courses = [], []
    for entrant, values in zip(race.entrants, series, strict=True):
        method = entrant.method
        tracks.append(
            Track(np.arange(len(values), dtype=float), values, method.color, method.marker)
        )
        courses.append(f"{method.label} goes from {short(values[0], 4)} to {short(values[-1], 4)}.")
    draw_progress(sheet, tracks, training.step)
    sheet.description = " ".join([f"The {label} against the step.", *courses])
