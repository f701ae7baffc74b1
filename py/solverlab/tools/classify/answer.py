"""The headline: whether the classes can be separated, and by what."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from solverlab.answers.classify.inputs import PRODUCT, STRAIGHT, X_SQUARED, Y_SQUARED, Points, Term
from solverlab.answers.classify.separability import Relation, Separation, separation
from solverlab.notation import listing
from solverlab.settings import Switch
from solverlab.tools.blocks import Span, button
from solverlab.tools.region import Region
from solverlab.work import Work

SWITCHES = {
    X_SQUARED: Switch("x2", "x²", False),
    Y_SQUARED: Switch("y2", "y²", False),
    PRODUCT: Switch("xy", "xy", False),
}
PROOF = Switch("proof", "Show the proof", False)


class Finding(NamedTuple):
    """How the classes lie for a line and for the chosen inputs, and what more would part them."""

    line: Separation
    chosen: Separation
    needed: tuple[Term, ...] = ()


def examine(points: Points, terms: tuple[Term, ...]) -> Work[Finding]:
    """Test a line, then the chosen inputs, then the fewest further inputs."""
    line = yield from separation(points, STRAIGHT)
    chosen = line if terms == STRAIGHT else (yield from separation(points, terms))
    spare = tuple(term for term in SWITCHES if term not in terms)
    if chosen.relation is Relation.SEPARABLE or not (yield from _parts(points, terms + spare)):
        return Finding(line, chosen)
    for fewer in (*combinations(spare, 1), *combinations(spare, 2)):
        if (yield from _parts(points, terms + fewer)):
            return Finding(line, chosen, fewer)
    return Finding(line, chosen, spare)


def _parts(points: Points, terms: Sequence[Term]) -> Work[bool]:
    return (yield from separation(points, terms)).relation is Relation.SEPARABLE


def announce(region: Region, finding: Finding, terms: Sequence[Term], proving: bool) -> None:
    """Say what was found, in two lines."""
    extras = _names(terms[len(STRAIGHT) :])
    if finding.line.relation is Relation.SEPARABLE:
        headline = "A straight line can separate the two classes."
    elif finding.chosen.relation is Relation.SEPARABLE:
        headline = f"No straight line can separate the classes, but with {extras} a curve can."
    elif extras:
        headline = f"No straight line can separate the classes, nor a curve made with {extras}."
    else:
        headline = "No straight line can separate the two classes."
    region.say(headline, tone="headline")
    spans = [_proof(finding.chosen)] if proving else _advice(finding)
    if region.link.offers(PROOF.key, PROOF.label):
        label, text = ("Hide the proof", None) if proving else (PROOF.label, "1")
        spans += [" ", button(label, {PROOF.key: text})]
    region.say(*spans, tone="note")


def _advice(finding: Finding) -> list[Span]:
    if finding.chosen.relation is Relation.SEPARABLE:
        return ["This comes from an exact test, however the training goes."]
    if finding.needed:
        changes = {SWITCHES[term].key: "1" for term in finding.needed}
        return ["A curve can. ", button(f"Switch on {_names(finding.needed)}", changes)]
    return ["The classes are too tangled for any curve made with x², y² and xy."]


def _proof(chosen: Separation) -> Span:
    if chosen.relation is Relation.SEPARABLE:
        return "The dashed boundary has every point on its own side."
    return f"Even the {len(chosen.witnesses)} ringed points alone cannot be separated this way."


def _names(terms: Sequence[Term]) -> str:
    return listing([SWITCHES[term].label for term in terms])
