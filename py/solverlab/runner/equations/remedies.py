"""Changes of settings that might mend a failed run, likeliest first. The judge tries each."""

import math
from collections.abc import Iterator

from solverlab.notation import plain, short
from solverlab.outcomes import Outcome, Remedy
from solverlab.runner.equations.case import ASSUME_RISING, Case
from solverlab.runner.equations.problem import round_intervals

_MOST_STEPS_TRIED = 5_000


def suggestions(case: Case, outcome: Outcome) -> Iterator[Remedy]:
    """Remedies, with changes by link key."""
    root = case.goal()
    if root is None:
        return
    slope = case.problem.slope_at(root)
    if case.method == "jump-back" and case.loop and min(case.loop) <= root <= max(case.loop):
        yield _setting("Try a step of", "step", case.settings["step"] / 5)
        yield _setting("Try a step of", "step", case.settings["step"] / 2)
        return
    if case.method in ASSUME_RISING and slope < 0:
        swap = Remedy("Swap the sides", {"swap": "0" if case.problem.swap else "1"})
        yield swap
        yield from _own_settings(case, root, -slope)
        for remedy in _own_settings(case, root, -slope):
            label = f"{swap.label} and {remedy.label[0].lower()}{remedy.label[1:]}"
            yield Remedy(label, {**swap.changes, **remedy.changes})
    more_steps = min(10 * max(case.settings["steps"], 10), _MOST_STEPS_TRIED)
    if outcome is Outcome.OUT_OF_STEPS and more_steps > case.settings["steps"]:
        yield Remedy(f"Allow {more_steps:,} steps", {"steps": str(more_steps)})
    if case.settings["stop"] not in {"auto", "never"}:
        yield Remedy("Stop on arrival", {"stop": "auto"})
    yield from _own_settings(case, root, slope)
    yield from _places(case, root)


def _setting(label: str, key: str, value: float, digits: int | None = 1) -> Remedy:
    return Remedy(f"{label} {short(value, digits)}", {key: plain(value, digits)})


def _own_settings(case: Case, root: float, slope: float) -> Iterator[Remedy]:
    distance = root - case.start
    match case.method:
        case "brute-force":
            yield from _brute_force(distance, slope)
        case "jump-back":
            yield _setting("Try a step of", "step", abs(distance) / 10)
        case "split-search":
            first = _setting("Try a first step of", "step", 2 * abs(distance))
            finer = _setting("Stop at", "smallest-step", 1e-4 * (abs(root) or 1))
            yield from (
                (first, finer)
                if abs(case.end - root) > case.settings["smallest-step"] * 2
                else (finer,)
            )
            yield Remedy(f"{first.label}, and stop later", {**first.changes, **finer.changes})
        case "proportional" if 0 < slope < math.inf:
            for share in (0.7, 0.2):
                yield _setting("Try a rate of", "rate", share / slope)
        case "secant":
            yield _setting("Try a spacing of", "spacing", distance / 2)
        case "differential-evolution":
            if case.settings["slip"]:
                yield Remedy("Use a + F·(b − c)", {"slip": "0"})
            yield _setting("Try F =", "weight", 0.8)
            yield Remedy("Use 30 members", {"members": "30"})


def _brute_force(distance: float, slope: float) -> Iterator[Remedy]:
    yield _setting("Accept an error of", "close-enough", 1e-9)
    for steps in (10, 8, 4):
        yield _setting("Try a step of", "step", distance / steps, 4)
    step = float(plain(distance / 10, 4))
    changes = {"step": plain(step), "close-enough": plain(abs(slope * distance) / 500, 1)}
    yield Remedy(f"Try a step of {short(step)}, and accept a near miss", changes)


def _places(case: Case, root: float) -> Iterator[Remedy]:
    """Round numbers ever nearer to the root: as an interval, or as a start."""
    is_bracketing = case.method in {"bisection", "chandrupatla"}
    for low, high in round_intervals(root):
        if not is_bracketing and case.method != "differential-evolution":
            yield from (_setting("Start at", "start", start, 9) for start in (low, high))
        elif not is_bracketing or case.problem.changes_sign((low, high)):  # Else only luck helps.
            between = f"{plain(low)},{plain(high)}"
            yield Remedy(f"Look between {short(low)} and {short(high)}", {"between": between})
