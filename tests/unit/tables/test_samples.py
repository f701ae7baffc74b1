"""Generated samples."""

import numpy as np
import pytest

from solverlab import InputError
from solverlab.tables.samples import noisy_sample


def test_a_recipe_in_an_old_link_gives_the_same_points():
    # The first draws of random.Random(0) are 0.8444218515250481 and 0.7579544029403025.
    first = {
        kind: noisy_sample("2x + 3", points=3, kind=kind)["y"][0]
        for kind in ("normal", "uniform", "below")
    }
    expected = {"normal": 3.0963716, "uniform": 3.6888437, "below": 2.1555781}
    assert first == pytest.approx(expected)
    assert noisy_sample("2x + 3", points=3)["x"].tolist() == [0, 5, 10]


@pytest.mark.parametrize(
    ("kind", "mean", "spread"),
    [("normal", 0, 1), ("uniform", 0, 3**-0.5), ("below", -0.5, 12**-0.5)],
)
def test_noise_has_its_stated_size(kind, mean, spread):
    table = noisy_sample("y = t^2", points=20_000, noise=3, kind=kind, seed=5)
    draws = (table["y"] - table["t"] ** 2) / 3
    assert (draws.mean(), draws.std()) == pytest.approx((mean, spread), abs=0.02)


def test_undefined_points_are_gaps():
    table = noisy_sample("1/x", points=3, between=(0, 2), noise=0)
    np.testing.assert_array_equal(table["y"], [np.nan, 1, 0.5])


@pytest.mark.parametrize(
    ("formula", "settings", "message"),
    [
        ("a x + 1", {}, "one variable"),
        ("x", {"points": 1}, "from 2 to"),
        ("x", {"between": (3, 3)}, "upward"),
        ("x", {"noise": -1}, "0 or more"),
        ("x", {"kind": "pink"}, "normal, uniform or below"),
        ("sqrt(-1 - x)", {}, "no value"),
    ],
)
def test_a_bad_recipe(formula, settings, message):
    with pytest.raises(InputError, match=message):
        noisy_sample(formula, **settings)
