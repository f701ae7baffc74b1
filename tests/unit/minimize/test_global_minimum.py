"""The search within bounds, and the proof that follows it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import solverlab as sl
from solverlab.answers.minimize import proof
from solverlab.answers.minimize.local import local_minimum
from solverlab.formula import parse_function
from solverlab.formula.numeric import array_function
from solverlab.work import finish


def within(formula, low, high, **options):
    return sl.minimize(
        formula, bounds=dict.fromkeys(parse_function(formula).names, (low, high)), **options
    )


@pytest.mark.parametrize(
    ("formula", "low", "high", "value"),
    [
        ("x^4 - 3x^2 + x", -3, 3, -3.513905039),
        ("20 + x^2 + y^2 - 10cos(2pi x) - 10cos(2pi y)", -4, 6, 0),
        ("-(y+47) sin(sqrt(|x/2+y+47|)) - x sin(sqrt(|x-y-47|))", -512, 512, -959.6406627),
        ("floor(x)^2 + floor(y)^2", -50, 60, 0),
        ("(ln(x) + 15)^2", 1e-9, 1e9, 0),
        ("x*y", -1, 1, -1),
        ("1/x", 0, 1, 1),
        ("x", 2, 2, 2),
        (
            "(" + "+".join(f"x{i}^4 - 3x{i}^2 + x{i}" for i in range(12)) + ")/12",
            -3,
            3,
            -3.513905039,
        ),
    ],
)
def test_finds_and_proves(formula, low, high, value):
    found, proven = within(formula, low, high, prove=False), within(formula, low, high)
    assert found.value == pytest.approx(value, abs=1e-7)
    assert (found.outcome, found.proven, proven.proven) == ("converged", False, True)
    assert "not proven" in found.note
    assert proven.note == "Proven: no point within the bounds is lower by more than 1e−6."


@pytest.mark.parametrize("size", [1e-9, 1, 1e9])
def test_the_proof_finds_a_well_that_the_search_missed(size):
    formula = f"{size}*(x^2 + y^2 - 3exp(-1e8((x-0.7)^2 + (y+1)^2)))"
    assert within(formula, -5, 5, prove=False).value == pytest.approx(0, abs=1e-20)
    found = within(formula, -5, 5)
    assert found.value / size == pytest.approx(-1.51)
    assert found.proven


@pytest.mark.parametrize(
    ("formula", "kind"),
    [
        ("1/x", "pole"),
        ("x^2 + 1e-9/(x-0.3)", "pole"),
        ("ln(x)", "pole"),
        ("x^2 + sign(x)", "unreached"),
        ("sqrt(x-2)", "undefined"),
        ("-exp(2000x)", "overflow"),
    ],
)
def test_no_minimum_is_never_proven(formula, kind):
    found = within(formula, -1, 1)
    assert (found.kind, found.proven) == (kind, False)


def test_a_singularity_too_weak_to_sample_blocks_the_proof():
    assert not within("x^2 + 0.001ln(|x - 0.77|)", -2, 2).proven


def test_a_proof_that_runs_out_says_what_is_sure(monkeypatch):
    monkeypatch.setattr(proof, "_BUDGET", 1)
    found = within("x^2 - 2x*y + y^2 + x^4 - x^2", -2, 2)
    assert not found.proven
    assert "It is sure only that" in found.note


def test_global_maximum():
    found = within("x sin(x)", 0, 10, maximize=True)
    assert found.sentence == "Maximum 7.91673 at x = 7.97867."
    assert "higher" in found.note


def test_a_seed_repeats():
    def search(seed):
        return within("(x^2 + y^2 - 1)^2", -2, 2, seed=seed, prove=False).at

    assert search(1) == search(1) != search(2)


TERMS = [
    "sin(3x+y)",
    "|x-y|",
    "x*y",
    "floor(2x)",
    "sqrt(x+y+3)",
    "max(x,y^2)",
    "-|x|",
    "cos(x*y*4)",
]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(-3, 3), st.sampled_from(TERMS)), min_size=2, max_size=4))
def test_no_point_of_a_grid_beats_a_proof_begun_from_any_basin(terms):
    tree = parse_function("x^2/9 + y^2/7" + "".join(f"+({k})*({t})" for k, t in terms)).tree
    bounds = {"x": (-2.0, 2.1), "y": (-2.0, 1.9)}
    found = finish(local_minimum(tree, "xy", [0.3, 0.4], bounds))
    found = finish(proof.prove_minimum(tree, "xy", bounds, found))
    grid = np.meshgrid(*(np.linspace(*ends, 201) for ends in bounds.values()))
    assert found.value <= np.nanmin(array_function(tree, "xy")(*grid)) + 1e-6


@pytest.mark.parametrize(
    ("formula", "ends", "places"),
    [
        ("x^3 - 3x", (-2, 2), [[-2], [1]]),
        ("|x^2 - 2|", (-3, 3), [[-np.sqrt(2)], [np.sqrt(2)]]),
        ("sin x", (0, 12), [[1.5 * np.pi], [3.5 * np.pi]]),
        ("x y", (-1, 1), [[-1, 1], [1, -1]]),
        ("x^4 - 2x^2 + 1e-9 x", (-3, 2), [[-1]]),
        ("x^20 + 1", (-1, 2), [[0]]),
    ],
)
def test_equally_low_minima_are_all_named(formula, ends, places):
    found = sl.minimize(formula, bounds={name: ends for name in "xy" if name in formula})
    points = sorted(list(at.values()) for at in (found.at, *found.ties))
    assert points == [pytest.approx(place, abs=1e-9) for place in places]
    assert ("and also at" in found.sentence) == (len(places) > 1)


@pytest.mark.parametrize("formula", ["-x ln x", "x^3/x", "-x/ln x"])
def test_a_limit_of_zero_at_a_hole_is_told_as_zero(formula):
    assert "toward 0 near x = 0," in sl.minimize(formula, bounds={"x": (0, 0.5)}).sentence
