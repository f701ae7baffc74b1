"""The Classify page, from top to bottom."""

from dataclasses import replace

from solverlab.answers.classify.inputs import STRAIGHT, Term
from solverlab.answers.classify.logistic import Logistic
from solverlab.answers.classify.separability import Relation
from solverlab.runner.loop import STEPS
from solverlab.settings import Number, Switch
from solverlab.tools.classify.answer import PROOF, SWITCHES, announce, examine
from solverlab.tools.classify.classes import FIGURE, Classes, ask_classes
from solverlab.tools.classify.report import show_scores, show_tabs
from solverlab.tools.classify.scene import Training, draw_accuracies, draw_losses, draw_plane
from solverlab.tools.classify.training import METHODS, train
from solverlab.tools.page import READY, Page, Show
from solverlab.tools.race import Race
from solverlab.tools.region import Region

BUDGET = replace(STEPS, default=200, slider=(1, 2000))
SCALED = Switch("scale", "Scale x and y before training", True)
PENALTY = Number("penalty", "Penalty", 0, slider=(0, 0.2), limits=(0, 1e6))
_PLANE = "The points and the boundary"
_ASPECT = 0.6


def show(page: Page) -> Show:
    """Read the points, test whether they can be separated, train, and draw."""
    memory = page.memory
    bar = page.inputs.group(row=True)
    race = Race(page, METHODS, "gradient-descent")
    options = race.ask_limits(page.side, BUDGET)
    scaled, penalty = options.ask(SCALED), options.ask(PENALTY)
    classes = yield from ask_classes(page, bar)
    terms = _ask_terms(bar)
    if not classes.complete:
        yield from _await_points(page, classes)
        return

    finding = yield from memory.work(examine, classes.points, terms)
    model = memory.recall(Logistic, classes.points, terms, scaled, penalty)
    yield from race.run(train, model, finding.chosen.relation)
    training = Training(model, race, page.player(race.last_step))
    proving = page.link.read(PROOF) and page.shows_answer
    if sheet := page.figure(FIGURE, _PLANE, aspect=_ASPECT):
        draw_plane(page, sheet, classes, training, finding.chosen if proving else None)
        yield sheet
    if sheet := page.figure("loss", "The loss against the step", "half", aspect=0.36):
        draw_losses(page, sheet, training)
        yield sheet
    if sheet := page.figure("accuracy", "The accuracy against the step", "half", aspect=0.36):
        draw_accuracies(page, sheet, training)
        yield sheet

    announce(page.answer, finding, terms, proving)
    race.announce()
    page.facts |= {
        "points": len(classes.points.sides),
        "separable": finding.chosen.relation is Relation.SEPARABLE,
        "linear": finding.line.relation is Relation.SEPARABLE,
    }
    show_scores(page, training)
    show_tabs(page, classes, training)
    yield READY
    yield from race.advise()


def _ask_terms(region: Region) -> tuple[Term, ...]:
    switches = region.group(row=True)
    if any(region.link.offers(switch.key, switch.label) for switch in SWITCHES.values()):
        switches.say("Also use", tone="note")
    return (*STRAIGHT, *(term for term, switch in SWITCHES.items() if switches.ask(switch)))


def _await_points(page: Page, classes: Classes) -> Show:
    """Show what there is, and ask for the class that is missing."""
    sides = classes.points.sides
    missing = classes.labels[1] if (sides < 0).any() else classes.labels[0]
    page.answer.say(f"Add a point of class {missing}.", tone="headline")
    how = (
        "Choose its class above and place it on the figure, or paste"
        if classes.data.movable
        else "Paste"
    )
    page.answer.say(f"{how} a table of x, y and class.", tone="note")
    if sheet := page.figure(FIGURE, _PLANE, aspect=_ASPECT):
        draw_plane(page, sheet, classes, None, None)
        yield sheet
