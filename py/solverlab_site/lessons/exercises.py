"""Exercises. The build proves each one: it starts unsolved, and its solution solves it."""

from typing import NamedTuple

from solverlab.errors import InputError
from solverlab.tools.goals import Condition, assess, write_goal
from solverlab_site import cache
from solverlab_site.lessons.blocks import Line, read_changes
from solverlab_site.lessons.figures import Figure, require
from solverlab_site.lessons.mistakes import Mistakes

_VIEWING = {"v", "player", "tab", "page", "focus"}


class Goal(NamedTuple):
    """A condition, and the words in which the reader sees it."""

    condition: str
    label: Line


class Exercise(NamedTuple):
    """`name` holds through any edit that leaves the task alone, so progress does too."""

    name: str
    goals: list[Goal]
    solution: dict[str, str]


def set_exercise(figure: Figure, mistakes: Mistakes) -> Exercise:
    """Give a figure its goal, having tried it."""
    block = figure.block
    goals = [_read_goal(line) for line in block.directions["aim"]]
    solutions, conditions = block.directions["solution"], [goal.condition for goal in goals]
    task = [f"{k}={text}" for k, text in sorted(block.params.items()) if k not in {"show", "hide"}]
    exercise = Exercise(cache.digest(block.tool, *task, *conditions)[:10], goals, {})
    if not goals or len(solutions) != 1:
        mistakes.add(block.place, "An exercise's figure needs “aim:” lines and one “solution:”.")
        return exercise
    with mistakes.at(solutions[0].place):
        exercise.solution.update(read_changes(solutions[0].text))
        solved = figure.changed(exercise.solution)
        _check_reach(figure, exercise.solution)
        for goal in goals:
            with mistakes.at(goal.label.place):
                require(goal.condition, solved.known, "The solution misses this aim")
    figure.goal = write_goal(conditions, _kept(figure, exercise.solution))
    if assess(figure.goal, figure.trial.facts, figure.trial.link.params)["met"]:
        mistakes.add(goals[0].label.place, "The figure meets its aims before the reader begins.")
    return exercise


def _read_goal(line: Line) -> Goal:
    condition, _, words = (part.strip() for part in line.text.partition("#"))
    return Goal(condition, Line(words or _in_words(condition), line.place))


def _in_words(text: str) -> str:
    try:
        sides, signs = Condition.read(text)
    except InputError:  # Trying the solution reports it.
        return text
    if sides[0] == "outcome" and signs[0] == "=":
        return f"The verdict is “{sides[1].replace('-', ' ')}”"
    pairs = zip(signs, sides[1:], strict=True)
    return " ".join([sides[0], *(f"{sign} {side}" for sign, side in pairs)]).replace("*", "·")


def _check_reach(figure: Figure, solution: dict[str, str]) -> None:
    """Whatever can be dragged has a control too, for readers with no mouse."""
    link = figure.trial.link
    for key in solution:
        if key in link.parts and not link.offers(key, ""):
            raise InputError(f"The solution changes “{key}”, which the figure does not show.")


def _kept(figure: Figure, solution: dict[str, str]) -> dict[str, str | None]:
    """The hidden keys, since a click on the figure could change the task into an easier one."""
    link = figure.trial.link
    free = {*_VIEWING, *solution, *figure.trial.view_keys}
    shown = {key for key in list(link.parts) if link.offers(key, "")}
    settable = {*link.parts, *link.params, *(() if "data" in shown else ["edits"])}
    hidden = (figure.trial.keys & settable) - free - shown
    return {key: link.params.get(key) for key in sorted(hidden)}
