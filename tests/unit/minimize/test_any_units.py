"""Shapes with known answers, sheared, shifted and rescaled at random."""

import random

import numpy as np
import pytest

import solverlab as sl

# The kind of place, and where it is if that is one point.
SHAPES = {
    "X^4 + Y^4": ("minimum", (0, 0)),
    "(X^2 + Y^2)^2": ("minimum", (0, 0)),
    "abs(X) + Y^4": ("minimum", (0, 0)),
    "abs(Y - X^2) + (1 - X)^2/100": ("minimum", (1, 1)),
    "abs(Y - sin(X)) + X^2/1000": ("minimum", (0, 0)),
    "ceil(X/4 - 0.5) - X/4 + Y^2": ("minimum", (2, 0)),
    "sqrt(X + 1.5) + Y^2": ("edge", (-1.5, 0)),
    "X + Y + sqrt(4 - X^2 - Y^2)": ("edge", (-(2**0.5), -(2**0.5))),
    "(X + Y)^2": ("valley", None),
    "abs(Y - X^2)": ("valley", None),
    "(X + Y) coth(X + Y)": ("unreached", None),
    "(cos(X) - 1)/X^2 + Y^2": ("unreached", None),
    "floor(X/4 + 0.5) - X/4 + Y^2": ("unreached", None),
    "(Y - X^2)(Y - 2X^2)": ("unbounded", None),
}


def disguised(shape, seed):
    """The formula in x and y, a start, and the way from a result back to X and Y."""
    dice = random.Random(f"{shape} {seed}")
    units = np.array([10.0 ** dice.randint(-9, 9) for _ in "xy"])
    shifts = np.array([dice.choice([0, 3, -0.7, -1000]) for _ in "xy"])
    shear = np.eye(2) + np.fliplr(np.diag([dice.randint(-6, 6) / 10 for _ in "xy"]))
    u, v = (f"({x}/{unit} - ({shift}))" for x, unit, shift in zip("xy", units, shifts, strict=True))
    formula = shape.replace("X", f"({u} + ({shear[0, 1]}){v})")
    formula = formula.replace("Y", f"({v} + ({shear[1, 0]}){u})")
    start = [dice.choice([-1, 1]) * dice.uniform(0.2, 1.2) for _ in "xy"]
    return (
        f"1e{dice.randint(-9, 9)} * ({formula} + 3)",
        dict(zip("xy", (np.linalg.solve(shear, start) + shifts) * units, strict=True)),
        lambda found: shear @ (list(found.at.values()) / units - shifts),
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_the_answer_follows_the_units(shape):
    kind, place = SHAPES[shape]
    for seed in range(4):
        formula, start, plain = disguised(shape, seed)
        found = sl.minimize(formula, start=start)
        assert found.kind == kind, (formula, start)
        if place:
            assert plain(found) == pytest.approx(place, abs=1e-3 if kind == "edge" else 1e-4)


def test_a_search_follows_a_curved_edge_to_its_lowest_point():
    bounds = {"x": (-1.6, 1.7), "y": (-1.5, 1.6)}
    found = sl.minimize("x + y + sqrt(4 - x^2 - y^2)", bounds=bounds, prove=False)
    assert found.at == pytest.approx({"x": -(2**0.5), "y": -(2**0.5)}, abs=1e-3)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_run_converges_only_at_a_minimum(shape):
    kind, place = SHAPES[shape]
    for seed, method in enumerate(["bfgs", "line-search", "newton"] * 2):
        formula, start, plain = disguised(shape, seed)
        run = sl.run(method, formula, start, steps=100)
        if kind in {"unreached", "unbounded"}:
            assert run.outcome != "converged", (method, formula, start)
        elif place and run.outcome == "converged" and "ceil" not in shape:  # That has many.
            assert plain(run) == pytest.approx(place, abs=1e-3), (method, formula, start)
