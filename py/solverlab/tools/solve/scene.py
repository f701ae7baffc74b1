"""What the figures of Solve show, and the stretch of the unknown that is worth showing."""

from typing import NamedTuple

import numpy as np

from solverlab.floats import Array
from solverlab.outcomes import Outcome
from solverlab.runner.equations.patterns import cycle
from solverlab.runner.equations.problem import EquationProblem
from solverlab.tools.race import Entrant, Race

_FARTHEST = 6  # A guess this many times farther off than the start is left out of view.


class Scene(NamedTuple):
    """A problem, its race, and the player's step."""

    problem: EquationProblem
    start: float
    race: Race
    step: int | None
    follow: bool

    @property
    def unknown(self) -> str:
        return self.problem.posed.unknown

    def landmarks(self, entrants: list[Entrant]) -> Array:
        """The start, the root nearest it, and these methods' guesses until they run away."""
        root = self.problem.known_root(self.start)
        anchors = [self.start, self.start if root is None else root]
        reach = abs(anchors[1] - anchors[0]) or max(abs(self.start), 1.0)
        marks = [np.array(anchors)]
        for entrant in entrants:
            guesses = entrant.run.points[:, 0]
            if "low" in entrant.method.parameters:
                marks.append(np.array(self.problem.bracket(self.start)))
            elif entrant.run.outcome is Outcome.CONVERGED:
                marks.append(guesses[-1:])
            walks_off = entrant.run.outcome is Outcome.DIVERGED and "step" in entrant.settings
            most = 2 if walks_off else _FARTHEST
            marks.append(guesses[np.abs(guesses - anchors[1]) <= most * reach])
        return np.concatenate(marks)


def dither(entrant: Entrant) -> float | None:
    """The mean of the pair that a run ends up alternating between, if it does."""
    loop = cycle(entrant.run.points[:, 0]) if entrant.run.outcome is Outcome.CYCLING else []
    return sum(loop) / 2 if len(loop) == 2 else None


def square(scene: Scene) -> float | None:
    """The number a, if the equation is m² = a."""
    prediction, target, unknown, _ = scene.problem.posed
    is_square = prediction.op == "pow" and prediction.args[1].ratio == 2
    if not (is_square and prediction.args[0].name == unknown):
        return None
    if target.mask & prediction.mask:
        return None
    error = scene.problem.error_at(0.0)
    return error if scene.problem.swap else -error
