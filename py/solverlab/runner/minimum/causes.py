"""Names the cause of a minimization run's ending, in a plain sentence."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from solverlab.methods.base import Vector
from solverlab.methods.bounds import Bounds
from solverlab.notation import count, listing, point, short
from solverlab.outcomes import Outcome
from solverlab.runner.minimum import motion
from solverlab.runner.minimum.finding import Finding, Site
from solverlab.runner.minimum.model import fit_parabola
from solverlab.runner.minimum.motion import Ahead
from solverlab.runner.objective import Objective
from solverlab.runner.trace import Ending, Trace


class Cause(Enum):
    """Why a run ended as it did, which decides the remedies to try."""

    NONE = auto()  # It converged, or no setting can help.
    LONG_STEPS = auto()
    SLOW = auto()
    EARLY_STOP = auto()
    BAD_PLACE = auto()


class Diagnosis(NamedTuple):
    """`rate_limit` is the rate that the curvature allows, where that is the cause."""

    outcome: Outcome
    sentence: str
    cause: Cause = Cause.NONE
    rate_limit: float | None = None


_MINIMIZING = {
    "goal": "minimum",
    "opposite": "maximum",
    "falls": "falls",
    "falling": "falling",
    "lower": "lower",
    "downhill": "downhill",
}
_MAXIMIZING = dict(
    zip(_MINIMIZING, ["maximum", "minimum", "rises", "rising", "higher", "uphill"], strict=True)
)
_TRAPS = {
    Site.MAXIMUM: "{rounded} is a {opposite}, not a {goal}: there is no slope to follow.",
    Site.SADDLE: "{rounded} is {saddle}: level, but with {lower} ground beside it.",
    Site.PLATEAU: "{at} is on a plateau, with no slope to show the way.",
    Site.GAP: "there is no {goal} near {rounded}, only a jump or a hole where one would be.",
    Site.ASYMPTOTE: "the function levels off toward {value} without ever reaching a {goal}.",
}
_WRONG_WAY = "the function curves the wrong way here, so Newton's steps do not go {downhill}."
# On a parabola, a method is stable while rate × curvature is under this, given its momentum.
_STABLE: dict[str, Callable[[float], float]] = {
    "gradient-descent": lambda _: 2.0,
    "momentum": lambda beta: 2 + 2 * beta,
    "nesterov": lambda beta: (2 + 2 * beta) / (1 + 2 * beta),
}


class Examination:
    """The evidence about one finished run. `method` is a name, or empty for unknown code."""

    def __init__(
        self,
        objective: Objective,
        bounds: Bounds,
        trace: Trace,
        method: str,
        settings: dict[str, Any],
    ) -> None:
        self.objective, self.bounds, self.trace = objective, bounds, trace
        self.method, self.settings = method, settings
        self.points, self.values = trace.points, objective.sign * trace.values
        self.x = trace.points[-1]

    def without_value(self) -> Diagnosis:
        """The diagnosis of a run whose last point has no finite value."""
        if not self.trace.moves:
            fault = "is undefined" if np.isnan(self.values[0]) else "overflows"
            text = f"Undefined: the function {fault} at the start, {{at}}."
            return self._say(Outcome.UNDEFINED, text, Cause.BAD_PLACE)
        if np.isinf(self.values[-1]) or self.objective.overflows(self.points[-2], self.x):
            return self._runaway(self.values[:-1], " The numbers overflowed at step {last}.")
        text = "Undefined: step {last} landed on {at}, where the function has no value."
        return self._say(Outcome.UNDEFINED, text, Cause.LONG_STEPS)

    def with_value(self, finding: Finding, *, searches: bool) -> Diagnosis:
        """The diagnosis of a run that ended at a point of the kind found."""
        ending = self.trace.ending
        if finding.arrived:
            return self._passing_through() or self._converged(finding)
        if finding.site is Site.PIT:
            text = (
                "Diverged: the function {falls} without limit near {rounded}, which is no {goal}."
            )
            return self._say(Outcome.DIVERGED, text)
        if ending is Ending.DEADLINE:
            return self._say(Outcome.OUT_OF_TIME, "Out of time after {steps}, at {at}.")
        if finding.site in _TRAPS and not (searches and ending is Ending.BUDGET):
            return self._say(Outcome.STALLED, f"Stalled: {_TRAPS[finding.site]}", Cause.BAD_PLACE)
        if ending is Ending.NO_STEP:
            return self._without_step()
        if ending is Ending.BUDGET:
            return self._unfinished(searches=searches)
        return self._stopped_short(finding.minimum)

    def _passing_through(self) -> Diagnosis | None:
        """The diagnosis of a cycle that happens to end on the minimum, as one can at a kink."""
        length = motion.period(self.points)
        swing = abs(self.points[-length:] - self.x).max() if length else 0
        return self._restless() if swing > 1e-3 * abs(self.points - self.x).max() else None

    def _converged(self, finding: Finding) -> Diagnosis:
        assert finding.minimum is not None
        gap = float(abs(finding.minimum - self.x).max())
        held = ((finding.minimum <= self.bounds.low) | (finding.minimum >= self.bounds.high)).any()
        goal = "a {goal} on the bounds" if held else "a {goal}"
        if not self.trace.moves:
            return self._say(Outcome.CONVERGED, f"Converged: the start is already {goal}.")
        text = "Converged in {steps} to {rounded}"
        if gap > 1e-7 * abs(self.x - self.points[0]).max():
            text = f"Converged in {{steps}} to {{at}}, which is {short(gap, 1)} from {goal}"
        elif held:
            text += ", on the bounds"
        flat = " Other points nearby are just as good." * (finding.site is Site.FLAT_MINIMUM)
        return self._say(Outcome.CONVERGED, f"{text}.{flat}")

    def _without_step(self) -> Diagnosis:
        if abs(self.x).max() > 1e100 or abs(self.values[-1]) > 1e150:
            return self._runaway(self.values, " The numbers overflowed after step {last}.")
        if self.values[-1] > self.values[0] and motion.is_growing(self.points, self.values):
            return self._runaway(self.values)
        if not np.isfinite(self.objective.gradient(self.x)).all():
            text = "Undefined: the function has no finite slope at {at}."
        elif self.method == "newton":
            text = "Undefined: at {at} the curvature is zero or undefined in some direction, and "
            text += "Newton's step divides by it."
        elif self.method == "nesterov":
            text = "Undefined: from {at} it looks ahead to a point where the function has no slope."
            return self._say(Outcome.UNDEFINED, text, Cause.LONG_STEPS)
        else:
            text = "Undefined: the step from {at} could not be computed."
        return self._say(Outcome.UNDEFINED, text, Cause.BAD_PLACE)

    def _runaway(self, values: Vector, ending: str = "") -> Diagnosis:
        fell = values[-1] < -1e50 or (len(values) > 1 and (np.diff(values) < 0).all())
        plunged = fell and values[-1] == values.min() and self.values[-1] != np.inf
        # After a climb, minus infinity is only one term that overflowed before the others.
        if plunged or (self.values[-1] == -np.inf and values[-1] <= values[0]):
            return self._bottomless()
        cause = "each step overshoots by more than the last."
        if self.method == "newton" and not motion.is_zigzagging(self.points):
            cause = _WRONG_WAY
        return self._overshooting(Outcome.DIVERGED, "Diverged: ", cause, ending)

    def _bottomless(self) -> Diagnosis:
        text = "Diverged: the function {falls} without limit this way, so the run found no {goal}."
        return self._say(Outcome.DIVERGED, text, Cause.LONG_STEPS)

    def _overshooting(
        self, outcome: Outcome, lead: str, otherwise: str, end: str = ""
    ) -> Diagnosis:
        """Blames the rate, if the curvature shows it to be too large."""
        if self.method in _STABLE:
            stable = _STABLE[self.method](self.settings.get("beta", 0))
            for curvature in self._curvatures(outcome):
                if self.settings["rate"] * curvature >= stable * (1 - 1e-9):
                    limit = stable / curvature
                    cause = f"the curvature here is {short(curvature, 3)}, "
                    cause += f"so the rate must be under {short(limit, 3)}."
                    found = self._say(outcome, lead + cause + end, Cause.LONG_STEPS)
                    return found._replace(rate_limit=limit)
        return self._say(outcome, lead + otherwise + end, Cause.LONG_STEPS)

    def _curvatures(self, outcome: Outcome) -> Iterator[float]:
        """The greatest curvature at each place where the trouble may have begun."""
        best = self.points[int(np.argmin(np.nan_to_num(self.values, nan=np.inf)))]
        places = [best, *self.points[1:3]]
        if outcome is not Outcome.DIVERGED:
            center = self.points[-max(2, len(self.points) // 8 * 2) :].mean(axis=0)
            for _ in range(3):  # A run that cannot settle circles the minimum that repels it.
                center = self.bounds.clip(
                    center + fit_parabola(self.objective, self.bounds, center).step
                )
            places = [center, best] if self.objective.f(center) <= self.values[-1] else [best]
        for place in places:
            hessian = self.objective.hessian(place)
            if np.isfinite(hessian).all():
                yield float(np.linalg.eigvalsh(hessian)[-1])

    def _unfinished(self, *, searches: bool) -> Diagnosis:
        lead, tail = "Out of steps after {last}: ", self.values[-len(self.values) // 2 - 1 :]
        zigzagging = not searches and motion.is_zigzagging(self.points)
        steady = searches or (not zigzagging and (tail[1:] < tail[:-1]).all())
        found = None if steady else self._restless()
        if found := found or self._endless(Outcome.OUT_OF_STEPS, lead, searches=searches):
            return found
        if searches:
            state = "still searching."
        elif zigzagging:
            state = "still zigzagging, because each step overshoots."
        elif self.method == "newton" and tail[-1] > self.values[0] and (np.diff(tail) >= 0).all():
            return self._say(Outcome.OUT_OF_STEPS, lead + _WRONG_WAY, Cause.BAD_PLACE)
        elif self.trace.moves > 10 and not self.objective.kinks and self._slope_is_unchanged():
            moved = short(float(abs(self.x - self.points[0]).max()), 2)
            state = f"it has moved only {moved}, too little for the slope to change."
        else:
            state = "still {falling}." if steady and self.trace.moves else "not settled yet."
        return self._say(Outcome.OUT_OF_STEPS, lead + state, Cause.SLOW)

    def _slope_is_unchanged(self) -> bool:
        first, last = self.objective.gradient(self.points[0]), self.objective.gradient(self.x)
        return bool(abs(last - first).max() < 0.01 * abs(first).max())

    def _restless(self) -> Diagnosis | None:
        if length := motion.period(self.points):
            among = f"among {length} points"
            if length <= 3 and len(self.x) == 1:
                places = listing([short(x, 4) for x in np.sort(self.points[-length:, 0])])
                among = f"between {self.objective.names[0]} = {places}"
            elif length == 2:
                among = "between two points"
            lead = f"Cycling {among}: "
            return self._overshooting(Outcome.CYCLING, lead, "the steps are too long to settle.")
        wandering = motion.is_wandering(self.points, self.values)
        if motion.is_growing(self.points, self.values) or (
            wandering and motion.is_flung(self.points)
        ):
            return self._runaway(self.values)
        if wandering:
            newton = self.method == "newton"
            cause = "its steps find no level point." if newton else "the steps stay too long."
            return self._overshooting(Outcome.CYCLING, "Cycling, so it never settles: ", cause)
        return None

    def _endless(self, outcome: Outcome, lead: str, *, searches: bool) -> Diagnosis | None:
        """The diagnosis of a run that is heading where there is no minimum to find."""
        half = self.trace.moves // 2
        heading, origin = self.x - self.points[half], self.x
        if self.values[half] == self.values[-1] < self.values[0]:  # Rounding hides the rest.
            origin = self.points[np.flatnonzero(self.values > self.values[-1])[-1] // 2]
        ahead = motion.look_ahead(self.objective, self.bounds, origin, heading)
        if ahead is Ahead.TURNS or motion.meets_a_minimum(self.objective, self.bounds, self.x):
            return None
        if ahead is Ahead.LEVELS_OFF:
            text = "the function levels off this way, without ever reaching a {goal}."
            return self._say(outcome, lead + text)
        if searches or abs(heading).max() >= 0.3 * abs(self.points[half] - self.points[0]).max():
            return self._bottomless()
        return self._say(outcome, lead + "slowing down, but the function has no {goal} this way.")

    def _stopped_short(self, minimum: Vector | None) -> Diagnosis:
        ending = self.trace.ending
        if ending in {Ending.RETURNED, Ending.HALTED} and self.method != "grid-search":
            endless = self._endless(
                Outcome.STALLED, "Stalled: ", searches=ending is Ending.RETURNED
            )
            if endless:
                return endless
        short_of = "the ground still slopes there"
        if minimum is not None:
            short_of = f"that is {short(float(abs(minimum - self.x).max()), 2)} from the {{goal}}"
        if ending is Ending.HALTED:
            text = f"Stalled: the steps are too small to move it from {{at}}, but {short_of}."
            return self._say(Outcome.STALLED, text, Cause.SLOW)
        if ending is Ending.RETURNED:
            who = "the grid's best point is" if self.method == "grid-search" else "it stopped at"
            return self._say(Outcome.STALLED, f"Stalled: {who} {{at}}, but {short_of}.", Cause.SLOW)
        text = f"Stalled: the stop rule fired after {{steps}} at {{at}}, but {short_of}."
        move = self.x - self.points[-2]
        if self.objective.gradient(self.x) @ move > 0:
            lead = "Stalled: the stop rule fired at {at}, after a jump across the {goal}: "
            return self._overshooting(Outcome.STALLED, lead, "the steps are too long.")
        return self._say(Outcome.STALLED, text, Cause.EARLY_STOP)

    def _say(self, outcome: Outcome, template: str, cause: Cause = Cause.NONE) -> Diagnosis:
        names = self.objective.names
        # Digits that are tiny beside the whole journey are not worth reading.
        rounded = np.where(abs(self.x) < 1e-7 * abs(self.x - self.points[0]), 0, self.x)
        journey = abs(self.x - self.points[0]).max() or np.inf
        digits = int(np.clip(5 + np.log10(1 + abs(self.x).max() / journey), 6, 12))
        faded = abs(self.values[-1]) < max(1e-100, 1e-20 * abs(self.values[0]))
        fields = {
            "at": point(dict(zip(names, self.x.tolist(), strict=True)), digits, most=3),
            "rounded": point(dict(zip(names, rounded.tolist(), strict=True)), digits, most=3),
            "value": short(0 if faded else self.trace.values[-1]),
            "steps": count(self.trace.moves, "step"),
            "last": f"{self.trace.moves:,}",
            "saddle": "a saddle" if len(names) > 1 else "an inflection",
        }
        for key, text in (
            fields | (_MINIMIZING if self.objective.sign > 0 else _MAXIMIZING)
        ).items():
            template = template.replace(f"{{{key}}}", text)
        return Diagnosis(outcome, template.replace(", ….", " and so on."), cause)
