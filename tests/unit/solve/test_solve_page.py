"""The Solve page, without a browser: its examples, its curves and its exported script."""

import runpy

import matplotlib.pyplot as plt
import numpy as np
import pytest

import solverlab as sl
from solverlab.figures.window import Span
from solverlab.formula.unknown import pose
from solverlab.methods.equations import METHODS
from solverlab.runner.equations.problem import EquationProblem
from solverlab.tools.solve import TOOL
from solverlab.tools.solve.asking import read_between
from solverlab.tools.solve.curve import sample
from solverlab_site.viewer import Viewer

NO_FIGURES = {"hide": "guesses,plot,errors"}
FAILURES = [
    example
    for example in TOOL.examples
    if "fail" in example.group and "no root" not in example.label and "slows" not in example.label
]


def blocks(region, kind):
    for block in region:
        if block["kind"] == kind:
            yield block
        yield from blocks(block.get("blocks", []), kind)


def headline(viewer):
    return viewer.view["answer"][0]["spans"][0]


def test_it_opens_on_four_methods_racing():
    viewer = Viewer("solve").show()
    (race,) = blocks(viewer.view["panel"], "table")
    assert headline(viewer) == "m = 2.5"
    assert [(*row[:3], row[4]["badge"]) for row in race["rows"]] == [
        ("Brute force", "10", "11", "converged"),
        ("Step and jump back", "20", "21", "cycling"),
        ("Split search", "11", "12", "converged"),
        ("Proportional", "40", "41", "converged"),
    ]
    assert "mean of the pair" in [entry["label"] for entry in viewer.pictures["guesses"]["key"]]


@pytest.mark.parametrize("example", FAILURES, ids=lambda example: example.label)
def test_each_failure_fails_and_its_button_mends_it(example):
    viewer = Viewer("solve", {**example.params, **NO_FIGURES}).show()
    for index, before in enumerate(list(blocks(viewer.view["side"], "verdict"))):
        assert before["outcome"] != "converged"
        viewer.params = {**example.params, **NO_FIGURES, **before["spans"][-1]["changes"]}
        after = list(blocks(viewer.show().view["side"], "verdict"))[index]
        assert after["outcome"] == "converged" or after["spans"][0].startswith("Dithers")
        assert after["spans"][0] != before["spans"][0]


def test_other_letters_become_sliders():
    params = {"f": "y = m x", "unknown": "m", "given.x": "2", "given.y": "7", **NO_FIGURES}
    viewer = Viewer("solve", params).show()
    assert headline(viewer) == "m = 3.5"
    viewer.params |= {"f": "y = 4x"}
    assert headline(viewer.show()) == "x = 1.75"


def test_newton_shows_a_square_root_as_a_mean():
    params = {"f": "2 = m^2", "method": "newton", "start": "0.5", **NO_FIGURES}
    _, mean = blocks(Viewer("solve", params).show().view["panel"], "display")
    assert mean["lines"][1].endswith(r"\frac{0.5 + 4}{2} = 2.25")


def test_a_hidden_answer_is_not_drawn():
    viewer = Viewer("solve", {"hide": "answer"}).show()
    assert "root" not in [entry["label"] for entry in viewer.pictures["plot"]["key"]]


@pytest.mark.parametrize("text", ["0,5", "0 to 5", "[5; 0]", "(0, 5)", "0..5", "0 and 10/2"])
def test_an_interval_is_read_as_people_type_it(text):
    assert read_between(text) == (0, 5)


@pytest.mark.parametrize(
    ("equation", "breaks"),
    [
        ("1/x = 0", [0]),
        ("tan x = 0", [-np.pi / 2, np.pi / 2]),
        ("1/(x - 0.3)^2 = 1", [0.3]),
        ("floor(x/2) = 0.5", [-2, 0, 2]),
        ("tanh(1000x) = 0", []),
    ],
)
def test_the_curve_has_a_gap_at_each_pole_or_jump_and_nowhere_else(equation, breaks):
    problem = EquationProblem(pose(equation, None, {}), sl.solve(equation))
    x, y = sample(problem, Span(-3, 3.1))
    assert sorted(set(x[np.isnan(y)].round(2))) == pytest.approx(breaks, abs=0.01)


@pytest.mark.parametrize(
    "equation",
    ["m^2 = y", "m^4 + m^3 = -y", "coth(m) + sigmoid(m) = y", "m^(14/3) = y", "cube cosh m = -y"],
)
def test_the_exported_script_prints_the_same_numbers(equation, tmp_path, capsys, monkeypatch):
    params = {"f": equation, "given.y": "5", "start": "0.5", "method": ",".join(METHODS)}
    viewer = Viewer("solve", {**params, "unknown": "m", **NO_FIGURES}).show(export="solve.py")
    script = tmp_path / "solve.py"
    script.write_bytes(viewer.files["solve.py"])
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", plt.close)
    runpy.run_path(script)
    given = {"y": 5, "cube": 1} if "cube" in equation else {"y": 5}
    runs = [sl.run(name, equation, 0.5, parameters=given, steps=100) for name in METHODS]
    assert capsys.readouterr().out.splitlines() == [
        f"{run.method.label}: {len(run.steps) - 1} steps, ending at {run.at['m']!r}" for run in runs
    ]


def test_the_exported_script_stops_where_there_is_no_next_step(capsys, monkeypatch):
    params = {"f": "x^2 = 2", "start": "1", "method": "secant", **NO_FIGURES}
    script = Viewer("solve", params).show(export="solve.py").files["solve.py"].decode()
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", plt.close)
    exec(script.replace("spacing=0.5", "spacing=-2"), {})  # noqa: S102
    assert capsys.readouterr().out.startswith("Secant: 0 steps, ending at 1.0. The next step")


def test_the_step_axis_ends_soon_after_every_run_has_left_the_figure():
    params = {"f": "x = 1", "start": "0", "method": "proportional", "rate": "3"}
    viewer = Viewer("solve", params).show()
    (_, last, _), _ = viewer.pictures["guesses"]["origin"]["window"]
    assert last < 12 < viewer.view["player"]["last"]


def test_a_high_power_does_not_flatten_the_rest_of_the_curve():
    viewer = Viewer("solve", {"f": "200000 = 1200(1 - (1 + r)^-360)/r", "method": "newton"}).show()
    _, (bottom, top, _) = viewer.pictures["plot"]["origin"]["window"]
    assert -1e6 < bottom < -2e5 < top < 1e6
