"""What the Minimize page says and draws, without a browser."""

import ast
import math
import re
import subprocess
import sys

import numpy as np
import pytest

import solverlab as sl
from harness import viewing
from solverlab.figures.frame import Box
from solverlab.figures.window import Span, Window
from solverlab.methods.minimizers import METHODS
from solverlab.runner.loop import LIMITS
from solverlab.tools.minimize.basins import ELSEWHERE, RAN_AWAY, Basins
from solverlab.tools.minimize.problem import Problem, read_function, read_limits
from solverlab.tools.minimize.rates import Rates
from solverlab.tools.minimize.scene import Plane
from solverlab.tools.request import Request
from solverlab.tools.session import Session
from solverlab.work import finish
from solverlab_site.viewer import Viewer

INF = math.inf
WELLS = "x^4 - 3x^2 + x"
HIMMELBLAU = "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"


def shown(**params):
    return Viewer("minimize", params).show()


def words(blocks):
    spans = [span for block in blocks for span in block.get("spans", [])]
    inner = [words(block.get("blocks", [])) for block in blocks]
    return "".join([*(span for span in spans if isinstance(span, str)), *inner])


def key(viewer):
    return [entry["label"] for entry in viewer.pictures["landscape"]["key"]]


def click(viewer, u, v):
    origin = viewer.pictures["landscape"]["origin"]
    tap = {"figure": "landscape", "handle": None, "u": u, "v": v, "began": True, "origin": origin}
    return viewer.show(gestures=[tap])


def unbounded(formula):
    function = read_function(formula)
    return Problem(function, read_limits("", function.names), maximize=False)


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("", [(-INF, INF), (-INF, INF)]),
        ("-3,3", [(-3, 3), (-3, 3)]),
        ("[−3, pi]", [(-3, math.pi), (-3, math.pi)]),
        ("0,5 to 1,5; 2 4", [(0.5, 1.5), (2, 4)]),
        ("(0, 1), (2, inf)", [(0, 1), (2, INF)]),
        ("y: 1..2, x in [0, 5]", [(0, 5), (1, 2)]),
        ("x >= 0, -1 ≤ y ≤ 1", [(0, INF), (-1, 1)]),
        ("x > 0 and x < 2", [(0, 2), (-INF, INF)]),
    ],
)
def test_bounds_are_read_as_people_type_them(text, limits):
    assert list(read_limits(text, ["x", "y"])) == limits


@pytest.mark.parametrize(
    "text", ["3", "3, -3", "0,1;0,1;0,1", "z > 0", "x > 2; x < 1", "x < y", "<"]
)
def test_bad_bounds_are_refused_at_their_box(text):
    with pytest.raises(sl.InputError) as caught:
        shown(bounds=text)
    assert caught.value.key == "bounds"


def test_a_local_minimum_is_told_so_beside_the_better_one():
    view = shown(f=WELLS, start="2", rate="0.05").view
    assert words(view["answer"]).startswith("Local minimum −1.07023 at x = 1.1309.")
    assert "only a local minimum: −1.07, beside −3.514 at x = −1.301." in words(view["side"])
    assert "local" not in words(shown(f=WELLS, start="2", rate="0.1").view["side"])


def test_an_equally_good_minimum_is_not_called_local():
    view = shown(f=HIMMELBLAU, start="-1,-0.5", rate="0.01", bounds="-5,5").view
    assert "local" not in words(view["answer"] + view["side"]).lower()


def test_the_proof_finds_a_well_that_the_methods_miss():
    view = shown(f="x^2 - 8exp(-10^8 (x - 2)^2)", bounds="-3,3", method="newton").view
    assert words(view["answer"]).startswith("Global minimum −4 at x = 2.")
    assert "only a local minimum: 0, beside −4" in words(view["side"])


def test_a_hidden_answer_shows_nowhere():
    viewer = shown(f=WELLS, start="2", rate="0.05", hide="answer")
    assert "3.51" not in words(viewer.view["answer"] + viewer.view["side"])
    assert "minimum" not in key(viewer)


def test_a_maximum_is_found_and_named():
    viewer = shown(f="sin(v/10)", start="0", goal="maximum", method="split-search")
    assert words(viewer.view["answer"]).startswith("Maximum 1 at v = 15.708.This is the local")
    assert "maximum" in key(viewer)


@pytest.mark.parametrize(
    ("method", "label"),
    [
        ("momentum", "β × velocity"),
        ("nelder-mead", "simplex"),
        ("grid-search", "tried"),
        ("differential-evolution", "a + F·(b − c)"),
    ],
)
def test_the_figure_shows_how_a_step_is_made(method, label):
    assert any(label in entry for entry in key(shown(method=method, player="3", hide="verdict")))


def test_a_click_on_a_slice_moves_only_the_variables_shown():
    viewer = shown(f="x^2 + y^2 + z^2", start="1,7,1", across="z", up="x", view="0,10,0,20")
    assert click(viewer, 0.5, 0.5).params["start"] == "10,7,5"


def test_a_click_on_the_map_of_rates_sets_the_followed_rate():
    race = {"method": "gradient-descent,adam", "focus": "adam", "steps": "5"}
    viewer = shown(f="x^2", plot="rates", rates="0.01,1,-2,2", **race)
    assert click(viewer, 0.5, 0.5).params["adam.rate"] == "0.1"


@pytest.mark.parametrize(("name", "given"), [("momentum", {"rate": 0.004}), ("newton", {})])
def test_the_map_of_starts_agrees_with_single_runs(name, given):
    window = Window(Span(-9, 9), Span(-6, 6))
    plane = Plane(unbounded(HIMMELBLAU), (0, 1), (0, 0))
    basins = Basins(
        METHODS[name], METHODS[name].read(given, LIMITS), plane, window, Box(0, 0, 32, 32)
    )
    finish(basins.fill())
    assert len(basins.minima) == 4
    rows, columns = basins.labels.shape
    for row, column in zip(range(rows), np.arange(rows) * 7 % columns, strict=True):
        start = window.x.at((column + 0.5) / columns), window.y.at((row + 0.5) / rows)
        run, label = sl.run(name, HIMMELBLAU, start, **given), basins.labels[row, column]
        if run.outcome == "converged":
            assert label >= 0
            assert basins.minima[label].at == pytest.approx(run.at, abs=1e-3)
        else:
            assert label == (RAN_AWAY if run.outcome == "diverged" else ELSEWHERE)


def test_the_map_of_rates_agrees_with_single_runs():
    method = METHODS["gradient-descent"]
    rates = Rates(
        method, method.read({}, LIMITS), unbounded(WELLS), (2,), Span(1e-3, 0.3, log=True)
    )
    finish(rates.fill())
    outcomes = {outcome for outcome, _ in rates.ends.values()}
    assert outcomes == {"converged", "out-of-steps", "cycling", "diverged"}
    for rate, (outcome, _) in sorted(rates.ends.items())[::9]:
        assert sl.run("gradient-descent", WELLS, 2, rate=rate).outcome == outcome


def test_the_script_gives_the_same_numbers_for_every_method(tmp_path):
    formula = "2 - (x - 1)^2 - cosh(x)"
    settings = {"f": formula, "start": "-1", "bounds": "-2,3", "goal": "maximum", "steps": "7"}
    viewer = Viewer(
        "minimize", settings | {"method": ",".join(METHODS), "hide": "landscape,values"}
    )
    (path := tmp_path / "race.py").write_bytes(
        viewer.show(export="minimize.py").files["minimize.py"]
    )
    alone = "import sys, runpy, matplotlib; sys.modules['solverlab'] = None; matplotlib.use('agg');"
    command = [sys.executable, "-c", f"{alone} runpy.run_path(sys.argv[1])", path]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    ends = re.findall(r"(\S+) after 7 steps: (\[.*\]) value (\S+)", printed)
    assert len(ends) >= len(METHODS) - 2  # Newton and BFGS may arrive sooner.
    for name, end, value in ends:
        run = sl.run(name, formula, -1, bounds={"x": (-2, 3)}, maximize=True, steps=7)
        assert [*ast.literal_eval(end), float(value)] == pytest.approx([run.at["x"], run.value])


def test_a_start_that_leads_to_a_pole_is_shown_the_minimum_on_the_other_side():
    viewer = shown(f="2pi r^2 + 2000/r", rate="1e-5", start="-1.5")
    assert viewing.words(viewer, "answer").startswith("No global minimum: ")
    assert "There is a local minimum, 553.581, at r = 5.41926." in viewing.words(viewer, "answer")
    viewer.params |= {"start": viewing.buttons(viewer)["Start near it"]["start"]}
    assert "inimum 553.581 at r = 5.41926." in viewing.words(viewer.show(), "answer")


@pytest.mark.parametrize(
    ("formula", "bounds", "headline"),
    [
        ("4(1/r^12 - 1/r^6)", "", "Minimum −1 at r = 1.12246."),
        ("x + 1/x", "x > 0", "Minimum 2 at x = 1."),
        ("-x - 1/(x + 3)", "x < -3", "Minimum 5 at x = −4."),
    ],
)
def test_with_no_start_a_quantity_is_positive_and_within_its_bounds(formula, bounds, headline):
    assert viewing.words(shown(f=formula, bounds=bounds), "answer").startswith(headline)


@pytest.mark.parametrize(("low", "high"), [(0, 1), (2, 5), (1e-9, 3e-9), (-900, -100)])
def test_the_usual_start_is_on_no_bound(low, high):
    start = viewing.controls(shown(f="x^2", bounds=f"{low}, {high}"))["start"]["default"]
    assert low < float(start) < high


def test_a_maximum_is_offered_where_there_is_no_minimum():
    viewer = shown(f="-16t^2 + 64t + 80")
    viewer.params |= {"goal": viewing.buttons(viewer)["Find the maximum"]["goal"]}
    assert viewing.words(viewer.show(), "answer").startswith("Maximum 144 at t = 2.")
    assert not viewing.buttons(shown(f="x^3")).keys() & {"Find the maximum"}


@pytest.mark.parametrize(
    "text",
    [
        "max 4 - (x - 1)^2",
        "Maximise: f(x) = 4 - (x - 1)^2",
        "max (3 - x)(x + 1)",
        "max -x^2 + 2x + 3",
        "find the maximum of 4 - (x - 1)^2",
        r"\max_{x} 4 - (x - 1)^2",
        "4 - (x - 1)^2 → max",
    ],
)
def test_a_formula_may_state_its_goal(text):
    viewer = shown(f=text, goal="minimum")
    assert viewing.words(viewer, "answer").startswith("Maximum 4 at x = 1.")
    assert "goal" not in viewing.controls(viewer)
    assert sl.minimize(text).value == sl.run("newton", text, {"x": 0}).value == 4


def test_max_of_two_things_is_still_a_function():
    assert sl.minimize("max (x, -2x) + 1").value == 1


@pytest.mark.parametrize(
    "tail", [" subject to x + y = 1", ", x > 1", " s.t. y ≥ 0", " for 0 < x < 1", " on [0, 2]"]
)
def test_a_constraint_in_the_formula_is_named_as_one(tail):
    with pytest.raises(sl.InputError, match="is a constraint") as refusal:
        sl.minimize(f"min x^2 + y^2{tail}")
    assert refusal.value.mend.text == "min x^2 + y^2"


@pytest.mark.parametrize(
    ("params", "low", "high"),
    [
        ({"f": "4(1/r^12 - 1/r^6)"}, -1, 1),
        ({"f": "max x(20 - 2x)(30 - 2x)", "bounds": "0,10"}, 0, 1056),
    ],
)
def test_the_curve_shows_what_matters_at_a_size_that_can_be_seen(params, low, high):
    _, (bottom, top, _) = shown(**params).pictures["landscape"]["origin"]["window"]
    assert bottom < low < high < top < bottom + 3 * (high - low)


def test_an_isolated_point_of_the_domain_is_not_offered_as_a_lower_minimum():
    assert "lower" not in viewing.words(shown(f="x^x"), "answer")


def test_the_runs_are_drawn_before_a_long_valley_has_been_followed():
    request = Request("minimize", {"f": "x^2 + (x y - 1)^2"})
    texts = [reply[0] for reply in Session().reply(request) if reply]
    drawn, answered = (
        next(i for i, text in enumerate(texts) if part in text)
        for part in ('"figure":"landscape"', "No minimum found")
    )
    assert any("Following the slope" in text for text in texts[drawn:answered])
