"""The answer above the methods, and what it says about where each of them ended."""

from typing import NamedTuple

import numpy as np

from solverlab.answers.minimize.local import local_minimum
from solverlab.answers.minimize.result import Kind, Minimum
from solverlab.notation import plain, point, short
from solverlab.outcomes import Outcome
from solverlab.runner.result import Run
from solverlab.tools.blocks import Span, badge, button
from solverlab.tools.minimize.problem import Problem
from solverlab.tools.page import Page
from solverlab.tools.race import Race
from solverlab.tools.start import Point, point_text
from solverlab.work import Work

_SAMPLES = 3000


class Answer(NamedTuple):
    """The headline's result, and what else was seen."""

    found: Minimum
    better: Minimum | None = None
    opposite: Minimum | None = None  # A maximum where there is no minimum, or the reverse.

    @property
    def minima(self) -> list[Minimum]:
        """The result and the better one, if they are minima, the better first."""
        both = (self.better, self.found)
        return [each for each in both if each and each.outcome is Outcome.CONVERGED]


def from_start(problem: Problem, start: Point) -> Work[Answer]:
    """The minimum downhill from the start, with a quick look around for a better one."""
    found = yield from polish(problem, start)
    if found.outcome is Outcome.DIVERGED:
        if across := (yield from _across_zero(problem, start)):
            return Answer(found, across)
        opposite = yield from polish(problem._replace(maximize=not problem.maximize), start)
        return Answer(found, opposite=opposite if opposite.kind is Kind.MINIMUM else None)
    low, high = problem.bounds().region(np.array(start))
    # Multiples of irrational numbers spread evenly, in any number of variables.
    strides = np.sqrt(np.arange(len(start)) * 4 + 2) % 1
    with np.errstate(all="ignore"):
        samples = low + (high - low) * (np.outer(np.arange(1, _SAMPLES), strides) % 1)
        costs = problem.objective().costs(samples)
    if not costs.min() < np.fmin(problem.sign * found.value, np.inf):
        return Answer(found)
    other = yield from polish(problem, tuple(samples[costs.argmin()].tolist()))
    lead = problem.sign * (found.value - other.value)
    scale = abs(found.value) + abs(float(np.median(costs[costs < np.inf])) - costs.min())
    return Answer(found, None if lead <= 1e-12 * scale else other)


def _across_zero(problem: Problem, start: Point) -> Work[Minimum | None]:
    """A minimum from the start with its signs changed, as a length or a price must be positive."""
    positive = tuple(map(abs, start))
    other = yield from polish(problem, positive if positive != start else tuple(-x for x in start))
    return other if other.outcome is Outcome.CONVERGED else None


def polish(problem: Problem, start: Point) -> Work[Minimum]:
    """The checked minimum downhill from a point."""
    tree, limits = problem.function.tree, problem.limits_by_name()
    return local_minimum(tree, problem.names, start, limits, maximize=problem.maximize)


def within_bounds(problem: Problem) -> Work[Answer]:
    """The best point that a search of the whole box finds."""
    from solverlab.answers.minimize.search import global_minimum

    tree, limits = problem.function.tree, problem.limits_by_name()
    return Answer(
        (yield from global_minimum(tree, problem.names, limits, maximize=problem.maximize))
    )


def proven(problem: Problem, answer: Answer) -> Work[Answer]:
    """The same answer with its proof, or a better one, or else unchanged."""
    from solverlab.answers.minimize.proof import prove_minimum

    tree, limits = problem.function.tree, problem.limits_by_name()
    return Answer((yield from prove_minimum(tree, problem.names, limits, answer.found)))


def tell_answer(
    page: Page, problem: Problem, answer: Answer | None, race: Race, *, proving: bool
) -> None:
    """Fill in the headline, and tell each run that ended in a worse minimum."""
    page.answer.clear()
    if answer is None:
        doing = "Searching within the bounds" if problem.closed else "Following the slope"
        page.answer.say(f"{doing}…", tone="headline")
        return
    found = answer.found
    arrived = [each for each in race.entrants if each.run.outcome is Outcome.CONVERGED]
    best: Minimum | Run | None = next(iter(answer.minima), None)
    for run in (each.run for each in arrived):
        best = run if best is None or _beats(problem, run, best, run) else best
    rival = best if best is not found else None
    page.facts |= {"minimum": found.value, "best": (best or found).value, "proven": found.proven}
    sentence = found.sentence
    if found.outcome is Outcome.CONVERGED and (found.proven or rival or answer.better):
        sentence = f"{'Global' if found.proven else 'Local'} {sentence[0].lower()}{sentence[1:]}"
    elif rival:
        sentence = sentence.replace(f"No {problem.goal}:", f"No global {problem.goal}:")
    page.answer.say(sentence, *[" ", badge("Proven", "good")] * found.proven, tone="headline")
    note = "Looking for a proof…" if proving else found.note.replace("Proven: no", "No")
    notes: list[Span] = [note] if note else []
    if rival or answer.better:
        notes += _elsewhere(problem, rival, found)
    elif answer.opposite and "goal" in page.link.parts:
        notes += _instead(answer.opposite)
    elif not (notes or problem.closed) and found.outcome is Outcome.CONVERGED:
        notes = [f"This is the local {problem.goal} for this start. Add bounds for the global one."]
    if notes:
        page.answer.say(*notes, tone="note")
    for entrant in arrived:
        run = entrant.run
        del entrant.report.blocks[1:]
        if best and page.shows_answer and _beats(problem, best, run, run):
            here = (
                f"This is only a local {problem.goal}: {short(_rounded(problem, run, best)[0], 4)}"
            )
            value, at = _rounded(problem, best, run)
            there = f"{short(value, 4)} at {_where(at, 4)}"
            entrant.report.say(f"{here}, beside {there}.", tone="note")


def _where(at: dict[str, float], digits: int = 6) -> str:
    return point(at, digits, most=3).replace(", …", " and so on")


def _beats(problem: Problem, one: Minimum | Run, other: Minimum | Run, run: Run) -> bool:
    """Whether one is a different and better minimum, by more than the run's own error."""
    apart = max(abs(one.at[name] - other.at[name]) for name in problem.names)
    margin = 1e-7 * abs(run.values[0] - run.value) + 1e-12 * abs(run.value)
    journey = abs(run.points[-1] - run.points[0]).max()
    return bool(problem.sign * (other.value - one.value) > margin and apart > 1e-3 * journey)


def _rounded(
    problem: Problem, one: Minimum | Run, other: Minimum | Run
) -> tuple[float, dict[str, float]]:
    """A value and its point, with zero for what a hair's move toward the other would change."""
    here, there = (np.array(list(each.at.values())) for each in (one, other))
    hair = 1e-7 * min(abs(there - here).max(), max(abs(here).max(), 1))
    blur = abs(problem.objective().f(here + hair) - problem.sign * one.value)
    at = {name: x if abs(x) > hair else 0.0 for name, x in one.at.items()}
    return 0.0 if abs(one.value) < blur < abs(other.value - one.value) / 1e6 else one.value, at


def _instead(opposite: Minimum) -> list[Span]:
    """The choice of goal is folded away, and may be all that the reader has missed."""
    goal = "maximum" if opposite.maximum else "minimum"
    return [f" It has a {goal}.", button(f"Find the {goal}", {"goal": goal, "view": None})]


def _elsewhere(problem: Problem, rival: Minimum | Run | None, found: Minimum) -> list[Span]:
    better = "higher" if problem.maximize else "lower"
    if rival is None:
        return [f" The function goes {better} elsewhere."]
    value, at = _rounded(problem, rival, found)
    which = f"a {better} one" if found.outcome is Outcome.CONVERGED else f"a local {problem.goal}"
    spans: list[Span] = [f" There is {which}, {short(value)}, at {_where(at)}."]
    if all(np.isinf(problem.limits).ravel()) and found.outcome is Outcome.CONVERGED:
        reach = float(f"{2.4 * max(map(abs, [*at.values(), *found.at.values()])):.0e}")
        box = {"bounds": point_text([-reach, reach]), "view": None}
        spans.append(button(f"Search from {short(-reach)} to {plain(reach)}", box))
    elif found.outcome is not Outcome.CONVERGED:
        beside = [float(f"{0.9 * x:.2g}") for x in at.values()]
        spans.append(button("Start near it", {"start": point_text(beside), "view": None}))
    return spans
