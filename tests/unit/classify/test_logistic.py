"""The logistic loss, its derivatives, and its boundary in the data's own units."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit

from solverlab.answers.classify.inputs import CURVED, Points
from solverlab.answers.classify.logistic import Logistic, Scale, Scorer

RNG = np.random.default_rng(1)
POINTS = Points(5 + 3 * RNG.normal(size=40), RNG.normal(size=40) / 9, RNG.choice([-1.0, 1.0], 40))
WEIGHTS = RNG.normal(size=6)


def test_the_loss_is_the_cross_entropy_plus_the_penalty():
    model = Logistic(POINTS, CURVED, True, 0.2)
    chance = expit(model.scorer.score(WEIGHTS, POINTS.x, POINTS.y))
    entropy = -np.log(np.where(POINTS.sides > 0, chance, 1 - chance)).mean()
    assert model.loss(WEIGHTS) == pytest.approx(entropy + 0.1 * (WEIGHTS[1:] ** 2).sum())
    assert model.accuracies(WEIGHTS[None]) == [np.mean((chance > 0.5) == (POINTS.sides > 0))]


@pytest.mark.parametrize("penalty", [0, 0.3])
def test_derivatives_match_differences(penalty):
    model = Logistic(POINTS, CURVED, True, penalty)
    assert model.gradient(WEIGHTS) == pytest.approx(approx_fprime(WEIGHTS, model.loss), abs=1e-6)
    assert model.hessian(WEIGHTS) == pytest.approx(approx_fprime(WEIGHTS, model.gradient), abs=1e-6)


def test_unscaled_weights_give_the_same_score():
    scorer = Logistic(POINTS, CURVED, True, 0).scorer
    plain = Scorer(CURVED, Scale(), Scale()).score(scorer.unscaled(WEIGHTS), POINTS.x, POINTS.y)
    assert plain == pytest.approx(scorer.score(WEIGHTS, POINTS.x, POINTS.y))
