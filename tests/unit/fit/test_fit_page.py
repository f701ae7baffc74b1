"""The Fit page, as a stand-in for the browser sees it."""

import json
import math
import subprocess
import sys

import numpy as np
import pytest

import solverlab as sl
from harness.viewing import verdicts
from solverlab.tools.fit import TOOL
from solverlab.tools.fit.constraints import read_bounds, read_values
from solverlab.tools.fit.overfitting import Polynomials
from solverlab.tools.fit.report import measurement
from solverlab.tools.fit.valley import Valley
from solverlab_site.viewer import Viewer

STRAY = "x,y\n0,0\n1,1\n2,2\n3,3\n4,14"
FAR = "x,y\n" + "\n".join(f"{1_700_000_000 + i},{2**i}" for i in range(8))


def example(start):
    return dict(next(each.params for each in TOOL.examples if each.label.startswith(start)))


def show(params, **request):
    return Viewer("fit", dict(params)).show(**request)


def shown(viewer, region="answer"):
    return json.dumps(viewer.view[region], ensure_ascii=False)


def parts(tree):
    """Every block and span in a region."""
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from parts(child)


def press(viewer, label):
    changes = next(p["changes"] for p in parts(viewer.view) if p.get("button") == label)
    viewer.params = {k: text for k, text in (viewer.params | changes).items() if text is not None}
    return viewer.show()


def move(viewer, figure, handle, x, y):
    origin = viewer.pictures[figure]["origin"]
    u, v = (
        (at - low) / (high - low)
        for at, (low, high, _) in zip((x, y), origin["window"], strict=True)
    )
    gesture = {"figure": figure, "handle": handle, "u": u, "v": v, "began": True, "origin": origin}
    return viewer.show(gestures=[gesture])


def run(source, folder):
    (folder / "run.py").write_bytes(source)
    quiet = "import matplotlib as m; m.use('agg'); exec(open('run.py', encoding='utf-8').read())"
    return subprocess.check_output([sys.executable, "-c", quiet], cwd=folder, text=True)


def test_a_target_that_is_not_y_itself_says_so():
    params = {"data": "x,y\n1,2\n4,4\n9,6", "f": "y^2 = a x", "target": "3"}
    assert "y^{2} = 3" in shown(show(params), "side")


def test_x_and_y_stand_for_the_chosen_columns():
    viewer = show({"data": "Time (s),Mass (g)\n1,3\n2,5\n3,7"})
    assert r"\\mathrm{Mass} = 2\\,\\mathrm{Time} + 1" in shown(viewer)
    assert "Mass (g) against Time (s)" in viewer.pictures["plot"]["description"]
    assert "x = 0.5 y - 0.5" in shown(show({"data": "x,y\n1,3\n2,5\n3,7", "x": "y", "y": "x"}))


@pytest.mark.parametrize("params", [{"exclude": "6"}, {"range": "0 to 3"}, {"gap": "3,5; 9"}])
def test_points_can_be_left_out(params):
    assert "Best fit to 4 points" in shown(show({"data": STRAY} | params))


def test_a_click_leaves_a_point_out_and_brings_it_back():
    viewer = show({"data": STRAY, "pick": "1", "exclude": "2-4"})
    assert move(viewer, "plot", None, 4, 14).params["exclude"] == "2-4, 6"
    assert move(viewer, "plot", None, 1, 1).params["exclude"] == "2, 4, 6"
    assert move(viewer, "plot", None, 1, 12).params["exclude"] == "2, 4, 6"


def test_rows_where_the_model_is_undefined_are_named_by_their_line():
    assert "line 2 (the model is undefined" in shown(show({"data": STRAY, "f": "y = a ln(x) + b"}))


def test_an_undetermined_fit_shows_no_equation_band_or_errors(tmp_path):
    viewer = show(example("Parameters that") | {"tab": "export"})
    assert "cannot determine a and b" in shown(viewer)
    assert "math" not in shown(viewer)
    assert [entry["label"] for entry in viewer.pictures["plot"]["key"]] == ["Best curve found"]
    printed = run(viewer.show(export="fit.py").files["fit.py"], tmp_path)
    assert printed.startswith("The data cannot determine a and b")
    assert "+/-" not in printed
    assert float(printed.split()[-1]) == pytest.approx(viewer.session.facts["rss"])


def test_time_stamps_get_an_origin_from_the_buttons_or_the_remedy():
    cured = press(show({"data": FAR, "f": "y = a exp(b x)"}), "Rewrite the model")
    assert "0.693147" in shown(cured)
    assert "0.693147" in shown(press(show({"data": FAR}), "Exponential"))


def test_polynomial_degrees():
    viewer = press(press(show({"data": STRAY}), "Polynomial"), "Degree 3")
    assert viewer.params["f"] == "y = c0 + c1 x + c2 x^2 + c3 x^3"


def test_try_them_all_leads_to_the_best_model():
    viewer = show(example("Which model"))
    ranking = next(p for p in parts(viewer.view) if p.get("label") == "Models ranked by AICc")
    assert ranking["rows"][0][0]["button"] == "Logistic"


def test_the_call_does_not_pass_over_edits():
    assert "your edits" in shown(show({"data": STRAY, "edits": "2", "tab": "code"}), "panel")


def test_predictions_both_ways():
    side = shown(show({"data": STRAY, "at": "10", "target": "4"}), "side")
    assert all(text in side for text in ("y = 28", "Beyond the data", "x = 2"))


def test_a_crossing_just_beyond_the_data_is_given_too():
    thrown = {"data": "x,y\n0,0\n1,15\n2,20\n3,15", "f": "y = a x^2 + b x", "target": "8.75"}
    assert all(text in shown(show(thrown), "side") for text in ("x = 0.5", "x = 3.5"))


def test_a_level_curve_is_not_said_to_miss_its_own_height():
    assert "level at 5" in shown(show({"data": "x,y\n1,5\n2,5\n3,5", "target": "5"}), "side")


def test_a_hidden_answer_is_nowhere_to_be_seen():
    for params in (
        {"at": "10"},
        {"mode": "learn"},
        {"mode": "learn", "topic": "descent", "method": ""},
    ):
        viewer = show({"data": STRAY, "hide": "answer"} | params)
        everything = json.dumps([viewer.view, viewer.pictures])
        assert not any(text in everything for text in ("3 x - 2", "3*x - 2", "y = 28", "Best line"))


@pytest.mark.parametrize(
    "params",
    [
        example("Cooling"),
        example("Two columns"),
        {"f": "ln(y) = a + b x^np", "bounds": "a > 1.5", "exclude": "3-5", "uncertainty": "2"},
        {"points": "2500", "uncertainty": "2", "relative": "1"},
    ],
)
def test_the_exported_script_gives_the_same_numbers(params, tmp_path):
    viewer = show(params)
    for name in ("fit.py", "fit-parameters.csv", "fit-residuals.csv"):
        (tmp_path / name).write_bytes(viewer.show(export=name).files[name])
    rows = [row.split(",") for row in viewer.files["fit-parameters.csv"].decode().splitlines()[1:]]
    expected = [float(cell) for row in rows if row[2] != "nan" for cell in row[1:3]]
    printed = [line.split() for line in run(viewer.files["fit.py"], tmp_path).splitlines()[:-1]]
    assert [float(n) for words in printed for n in words[2::2]] == pytest.approx(expected, rel=1e-6)


def test_the_call_in_the_code_tab_repeats_the_fit(tmp_path):
    params = {"data": STRAY, "tab": "code", "exclude": "2-3", "bounds": "k < 2", "uncertainty": "1"}
    source = next(p["source"] for p in parts(show(params).view) if "source" in p)
    (tmp_path / "data.csv").write_text(STRAY)
    assert "converged {'b': 0.33333333333333" in run(source.encode(), tmp_path)


def test_reading_constraints():
    assert read_values("a = 0,5, b=2;c=-1e3,d=pi") == {"a": 0.5, "b": 2, "c": -1000, "d": math.pi}
    assert read_bounds("a>0, 1 < b <= 5, 3 ≥ c and c > -1; pi > d > 0") == {
        "a": (0, math.inf),
        "b": (1, 5),
        "c": (-1, 3),
        "d": (0, math.pi),
    }


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("bounds", "1 < a > 0"),
        ("bounds", "a < b"),
        ("bounds", "k"),
        ("start", "2"),
        ("exclude", "x"),
    ],
)
def test_bad_settings_are_blamed(key, text):
    with pytest.raises(sl.InputError) as raised:
        show({key: text})
    assert raised.value.key == key


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (2.14474, 0.1726, r"2.14 \pm 0.17"),
        (0.004, 0.0996, r"0.00 \pm 0.10"),
        (12345.6, 234, r"12350 \pm 230"),
        (-1.662125e-4, 2.1e-5, r"(-1.66 \pm 0.21)\times10^{-4}"),
        (3, math.inf, "3"),
    ],
)
def test_an_error_sets_the_digits_of_its_value(value, error, text):
    assert measurement(value, error) == text


def test_dragging_a_grip_turns_the_line_about_the_other():
    viewer = show({"mode": "learn", "data": STRAY, "k": "1", "b": "0"})
    assert "add up to 100." in shown(viewer)
    move(viewer, "plot", "right grip", 3, 9.6)  # The grips are at x = 0.48 and 3.52.
    assert [float(viewer.params[key]) for key in "kb"] == pytest.approx([3, -0.96], abs=0.02)
    assert "add up to 40." in shown(press(viewer, "Move mine there"))


def test_the_four_sums_and_their_failure():
    panel = shown(show(example("One stray")), "panel")
    assert all(text in panel for text in ("x^2 = 30", "xy = 70", "10^2} = 3", "10^2} = -2"))
    assert "spoils" not in panel
    assert "they give k = 1.5625" in shown(show(example("Rounding spoils")), "panel")


def test_the_sums_have_the_digits_to_redo_the_arithmetic_or_say_that_they_lack_them():
    pressures = {"mode": "learn", "data": "x,y\n0,101324.42\n1,101325.56\n2,101326.71"}
    assert all(text in shown(show(pressures), "panel") for text in ("303976.69", "303978.98"))
    assert "rounded sums" not in shown(show(pressures | {"tab": "quadratic"}), "panel")
    far = {"mode": "learn", "data": FAR, "tab": "quadratic"}
    assert "rounded sums" in shown(show(far), "panel")


@pytest.mark.parametrize("scaled", [False, True])
def test_the_surface_is_the_mean_squared_error(scaled):
    x, y = np.arange(5.0), np.array([0, 1, 2, 3, 14])
    valley = Valley.of(x, (3, -2), 8, scaled=scaled)
    assert valley.error(*valley.point((0.5, 7))) == pytest.approx(np.mean((0.5 * x + 7 - y) ** 2))
    assert valley.curvatures == pytest.approx(np.linalg.eigvalsh(valley.hessian))


@pytest.mark.parametrize("scale", "01")
def test_every_method_arrives(scale):
    viewer = show(example("Three roads") | {"scale": scale})
    assert [p["outcome"] for p in parts(viewer.view["side"]) if "outcome" in p] == ["converged"] * 3


def test_descent_that_diverges_gives_the_safe_rate_and_scaling_cures_it():
    viewer = show(example("Descent diverges"))
    assert "under 0.000377" in shown(viewer)
    assert '"diverged"' in shown(viewer, "side")
    assert '"converged"' in shown(press(viewer, "Scale x"), "side")


def test_held_out_points_take_no_part_in_the_polynomials():
    x = np.linspace(0, 1, 19)
    y = np.random.default_rng(0).normal(size=19)
    found = Polynomials(x, y)
    seen, unseen = ~found.held_out, found.held_out
    gaps = np.polyval(np.polyfit(x[seen], y[seen], 5), x[unseen]) - y[unseen]
    assert found.held_out_errors[5] == pytest.approx(np.sqrt(np.mean(gaps**2)))
    assert unseen.sum() == 6


@pytest.mark.parametrize("topic", ["", "squares", "descent", "overfitting"])
@pytest.mark.parametrize(
    "rows",
    [
        "",
        "1,1",
        "1,1\n1,2",
        "1,5\n2,5\n3,5\n4,5",
        "1e200,1e200\n2e200,3e200\n3e200,0\n5e200,1",
        "1e-200,0\n2e-200,1e-200\n3e-200,0\n5e-200,0",
    ],
)
def test_scant_or_extreme_data_still_give_a_page(topic, rows):
    table = {"data": f"x,y\n{rows}"} if rows else {"blank": "1"}
    viewer = show(table | ({"mode": "learn", "topic": topic, "steps": "30"} if topic else {}))
    assert viewer.view["answer"]
    assert "plot" in viewer.pixels


def test_the_sums_have_enough_digits_to_give_the_slope():
    data = "x,y\n" + "\n".join(f"{2015 + i},{3 * i}" for i in range(10))
    assert "40783885" in shown(show({"mode": "learn", "data": data}), "panel")
    flat = {"mode": "learn", "data": "x,y\n1,0.7\n2,0.7\n3,0.7\n4.1,0.7"}
    assert "spoils" not in shown(show(flat), "panel")


def test_descent_on_years_is_told_to_scale_x():
    data = "x,y\n" + "\n".join(f"{2015 + i},{3 * i + i % 3}" for i in range(10))
    params = {"mode": "learn", "topic": "descent", "method": "gradient-descent", "data": data}
    viewer = Viewer("fit", params).show()
    remedy = verdicts(viewer)[0]["spans"][-1]
    assert remedy["button"] == "Scale x"
    viewer.params |= {key: text for key, text in remedy["changes"].items() if text}
    assert verdicts(viewer.show())[0]["outcome"] == "converged"


def test_rounding_is_not_shown_as_an_intercept():
    assert "b = 0}" in shown(show({"data": "x,y\n1,0.3\n2,0.6\n3,0.9\n4,1.2\n5,1.5"}))


def test_a_column_of_uncertainties_that_is_not_in_use_is_pointed_out():
    data = "L,T\n0.2,0.90 ± 0.02\n0.4,1.27 ± 0.02\n0.6,1.55 ± 0.03"
    assert "weight the fit by ΔT" in shown(show({"data": data}))
    assert "weight the fit by ΔT" not in shown(show({"data": data, "sigma": "ΔT"}))
