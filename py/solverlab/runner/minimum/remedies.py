"""Finds a change of settings that helps, by trying the likely ones."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from solverlab.methods.base import Vector
from solverlab.notation import plain, short
from solverlab.outcomes import Outcome, Remedy
from solverlab.runner.loop import MOST_STEPS
from solverlab.runner.minimum.causes import Cause, Diagnosis
from solverlab.runner.result import Run
from solverlab.work import Work

Changes = dict[str, Any]
Retry = Callable[[Changes], Work[Run]]
_MOST_TRIAL_STEPS = 60_000
_MOST_TRIAL_EVALUATIONS = 300_000


def find_remedy(
    run: Run, diagnosis: Diagnosis, sign: float, rates: Vector, retry: Retry
) -> Work[Remedy | None]:
    """The first change that converges; failing that, the one that ends best, if it is better."""
    values = sign * run.values
    sound = run.outcome in {Outcome.OUT_OF_STEPS, Outcome.STALLED}
    bar = values[-1] if sound else np.nan_to_num(values[0], nan=np.inf)
    better: list[tuple[float, Changes]] = []
    for changes in _candidates(run, diagnosis, rates):
        trial = yield from retry(changes)
        if trial.outcome is Outcome.CONVERGED:
            if "steps" in changes:
                enough = max(run.settings["steps"], _round_up(trial.trace.moves))
                changes["steps"] = min(changes["steps"], enough)
            return _remedy(changes, run.settings, diagnosis)
        promising = trial.outcome is Outcome.OUT_OF_STEPS or "points" in changes
        if promising and sign * trial.value < bar:
            better.append((0 if "start" in changes else sign * trial.value, changes))
    for _, changes in sorted(better, key=lambda pair: pair[0])[:2]:
        # A change that only puts off the failure is no help.
        longer = yield from retry({"steps": min(8 * run.settings["steps"], 20_000)} | changes)
        if longer.outcome not in {Outcome.DIVERGED, Outcome.UNDEFINED}:
            return _remedy(changes, run.settings, diagnosis)
    return None


def _candidates(run: Run, diagnosis: Diagnosis, rates: Vector) -> Iterator[Changes]:
    settings, cause = run.settings, diagnosis.cause
    if cause is Cause.EARLY_STOP:
        yield {"stop": "auto"}
    if cause is not Cause.BAD_PLACE and "rate" in settings:
        for rate in dict.fromkeys(_rates(run, diagnosis, rates)):
            if 0 < rate < (diagnosis.rate_limit or math.inf) and rate != settings["rate"]:
                yield {"rate": rate} | ({"stop": "auto"} if cause is Cause.EARLY_STOP else {})
    if cause is Cause.SLOW:
        yield from _more_effort(run)
    if cause is Cause.BAD_PLACE or (cause is Cause.LONG_STEPS and "rate" not in settings):
        yield from ({"start": start} for start in _other_starts(run.points[0]))


def _rates(run: Run, diagnosis: Diagnosis, natural: Vector) -> Iterator[float]:
    rate = run.settings["rate"]
    if diagnosis.rate_limit:
        yield from (_round_down(share * diagnosis.rate_limit) for share in (0.5, 0.15))
    factors = [0.5, 0.1, 0.01, 1e-4] if diagnosis.cause is Cause.LONG_STEPS else [10, 3, 0.5, 100]
    yield from (_round_down(rate * factor) for factor in factors)
    yield from (_round_down(float(guess)) for guess in natural)


def _more_effort(run: Run) -> Iterator[Changes]:
    settings, size = run.settings, len(run.names)
    if "points" in settings:
        points = 2 * settings["points"] - 1
        if points**size <= _MOST_TRIAL_STEPS and run.outcome is Outcome.STALLED:
            yield {"points": points, "steps": max(points**size, settings["steps"])}
    if "smallest-step" in settings:
        yield {"smallest-step": _round_down(settings["smallest-step"] / 1e4)}
    if run.outcome is Outcome.OUT_OF_STEPS:
        each = max(1, int(run.evaluations[-1]) // len(run.points))
        steps = _round_down(min(_MOST_TRIAL_STEPS, _MOST_TRIAL_EVALUATIONS / each))
        if steps > settings["steps"]:
            yield {"steps": int(steps)}
            if "rate" in settings:
                yield {"steps": int(steps), "rate": _round_down(settings["rate"] / 2)}
    elif run.method is not None and run.method.name == "nelder-mead":
        yield {"start": run.points[-1]}  # A fresh simplex mends one that has gone flat.


def _other_starts(start: Vector) -> Iterator[Vector]:
    size = np.maximum(abs(start), 1)
    lean = 0.7 ** (np.arange(len(start)) % 3)  # Off the diagonal, where symmetry traps a run.
    offsets = [side * share * lean for share in (0.1, 1, 3) for side in (1, -1)]
    moved = [start + offset * scale for scale in (np.ones_like(size), size) for offset in offsets]
    rounded = (
        tuple(round(float(x), 2) for x in point) for point in [*moved[:6], start / 4, *moved[6:]]
    )
    yield from map(np.array, dict.fromkeys(rounded))


def _round_down(value: float) -> float:
    """The value cut to one significant digit."""
    if not 1e-300 < value < 1e300:
        return 0.0
    power = math.floor(math.log10(value * (1 + 1e-9)))
    return float(f"{math.floor(value * (1 + 1e-9) / 10.0**power)}e{power}")


def _round_up(steps: int) -> int:
    unit = 10 ** (len(str(steps)) - 1)
    return int(min(MOST_STEPS, (steps // unit + 1) * unit))


def _remedy(changes: Changes, settings: Mapping[str, Any], diagnosis: Diagnosis) -> Remedy:
    key, value = next(iter(changes.items()))
    if key == "start":
        shown = ", ".join(short(x) for x in value[:3]) + ", …" * (len(value) > 3)
        label = f"Start at {shown}" if len(value) == 1 else f"Start at ({shown})"
        return Remedy(label, {"start": ",".join(map(plain, value))})
    if key == "stop":
        label = "Stop on arrival"
    elif key in {"steps", "points"}:
        label = f"Allow {value:,} steps" if key == "steps" else f"Try {value:,} points"
        label += f" at rate {short(changes['rate'])}" if "rate" in changes else ""
    elif key == "rate":
        label = f"Try {short(value)}" if diagnosis.rate_limit else f"Try rate {short(value)}"
    else:
        label = f"Go down to steps of {short(value)}"
    changed = {key: value for key, value in changes.items() if value != settings[key]}
    return Remedy(label, {k: v if isinstance(v, str) else plain(v) for k, v in changed.items()})
