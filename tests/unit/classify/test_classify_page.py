"""The Classify page, without a browser."""

import json
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.optimize import minimize

from solverlab.errors import InputError
from solverlab.figures.easel import Easel
from solverlab.figures.frame import Frame
from solverlab.figures.regions import field
from solverlab.figures.sheet import Sheet
from solverlab.figures.theme import LIGHT
from solverlab.figures.window import Span, Window
from solverlab.tools.classify.samples import sample
from solverlab.tools.classify.training import METHODS
from solverlab_site.viewer import Viewer

SPECIES = "length,width,kind\n0,0,ash\n0,1,ash\n2,0,elm\n2,1,elm\n4,0,oak\n4,1,oak"


def shown(hide="plane,loss,accuracy", **params):
    return Viewer("classify", params | {"hide": hide}).show()


def words(viewer, region):
    return json.dumps(viewer.view[region], ensure_ascii=False)


def click(viewer, u, v):
    origin = viewer.pictures["plane"]["origin"]
    gesture = {"figure": "plane", "handle": None, "u": u, "v": v, "began": True, "origin": origin}
    return Viewer("classify", viewer.params).show(gestures=[gesture])


@pytest.mark.parametrize(
    ("shape", "rows"),
    [
        ("blobs", [(2.713, -0.857), (1.87, 1.859)]),
        ("rings", [(1.605, -2.489), (1.179, -0.586)]),
        ("xor", [(-2.197, 2.272), (-2.766, -2.795)]),
        ("moons", [(-3.805, 0.63), (-1.714, -0.013)]),
    ],
)
def test_samples_never_change(shape, rows):
    table = sample(shape, 120, 0.1, 0)
    assert [(table["x"][i], table["y"][i]) for i in (0, 119)] == rows


@pytest.mark.parametrize(
    ("params", "linear", "separable", "text"),
    [
        ({}, True, True, "A straight line can separate"),
        ({"sample": "rings"}, False, False, "Switch on x² and y²"),
        ({"sample": "rings", "x2": "1"}, False, False, "Switch on y²"),
        ({"sample": "xor"}, False, False, "Switch on xy"),
        ({"sample": "xor", "xy": "1"}, False, True, "with xy a curve can"),
        ({"sample": "moons"}, False, False, "too tangled"),
        ({"sample": "xor", "proof": "1"}, False, False, "4 ringed points"),
    ],
)
def test_the_answer(params, linear, separable, text):
    viewer = shown(**params)
    assert (viewer.session.facts["linear"], viewer.session.facts["separable"]) == (
        linear,
        separable,
    )
    assert text in words(viewer, "answer")


@pytest.mark.parametrize("method", METHODS)
def test_no_method_converges_on_a_loss_with_no_minimum(method):
    separable = shown(method=method, steps="1000")
    assert separable.session.facts["accuracy"] == 100
    touching = shown(method=method, data="x,y,c\n0,0,a\n1,1,a\n0,2,a\n1,1,b\n2,0,b\n3,2,b")
    for viewer in (separable, touching):
        assert viewer.session.facts["outcome"] != "converged"
        assert "The loss has no minimum" in words(viewer, "side")


def test_the_least_loss_is_scipys():
    table = sample("blobs", 120, 0.8, 0)
    sides = np.where(table["class"] == "B", 1, -1)

    def loss(w):
        return np.logaddexp(0, -sides * (w[0] + w[1] * table["x"] + w[2] * table["y"])).mean()

    least, viewer = minimize(loss, [0, 0, 0], tol=1e-9), shown(noise="0.8", method="newton")
    assert viewer.session.facts["outcome"] == "converged"
    assert viewer.session.facts["loss"] == pytest.approx(least.fun, abs=1e-10)
    equation = viewer.view["panel"][-1]["lines"][0].replace(" ", "")
    printed = [float(number) for number in re.findall(r"[+-]?\d+\.\d+", equation)]
    assert printed == pytest.approx(least.x, rel=1e-3)


def test_the_penalty_on_offer_gives_a_minimum():
    assert '{"penalty": "0.05"}' in words(shown(), "side")
    assert shown(penalty="0.05").session.facts["outcome"] == "converged"


@pytest.mark.parametrize("method", METHODS)
def test_the_script_gives_the_same_numbers(method, capsys, monkeypatch):
    params = {"sample": "rings", "x2": "1", "xy": "1", "penalty": "0.01", "steps": "12"}
    viewer = shown(method=method, **params).show(export="classify.py")
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", plt.close)
    exec(viewer.files["classify.py"], {})  # noqa: S102
    loss, accuracy = re.search(r"loss (.*), accuracy (.*)%", capsys.readouterr().out).groups()
    expected = viewer.session.facts["loss"], viewer.session.facts["accuracy"]
    assert (float(loss), float(accuracy)) == pytest.approx(expected, rel=1e-9)


def test_points_are_placed_from_nothing():
    viewer = click(shown("", blank="1"), 0.2, 0.2)
    assert "Add a point of class B" in words(viewer, "answer")
    viewer.params["add"] = "second"
    assert click(viewer, 0.8, 0.7).session.facts["accuracy"] == 100


@pytest.mark.parametrize(("first", "second"), [("no", "yes"), ("-1", "1")])
def test_a_click_uses_the_tables_own_label(first, second):
    viewer = shown(
        "", data=f"x,y,c\n0,0,{second}\n1,1,{first}\n2,0,{first}", unlock="1", add="second"
    )
    assert click(viewer, 0.5, 0.5).params["edits"].endswith(f",{second}")


def test_two_of_several_classes_are_compared():
    assert shown(data=SPECIES).session.facts["linear"]
    assert not shown(data=SPECIES, first="elm").session.facts["linear"]
    pair = shown(data=SPECIES, first="elm", second="oak").session.facts
    assert (pair["linear"], pair["points"]) == (True, 4)


def test_measurements_are_not_taken_for_classes():
    with pytest.raises(InputError, match="too many to be classes"):
        shown(data="\n".join(f"{i},{i * i},{i / 7}" for i in range(50)))


@pytest.mark.parametrize("weights", [(0.3, 1, -2), (-4, 0.5, 0), (90, 1, 1), (1e9, 3e9, 1e9)])
@pytest.mark.parametrize("opaque", [True, False])
def test_a_straight_boundary_is_drawn_as_its_contours_would_be(weights, opaque):
    def pixels(linear):
        sheet = Sheet("plane", (300, 200), LIGHT)
        sheet.set_frame(Frame(Window(Span(-3, 5), Span(-2, 1))))
        b, w1, w2 = weights
        regions = field(sheet, lambda x, y: b + w1 * x + w2 * y, linear=linear)
        regions.shade(0, 1, opaque=opaque)
        regions.boundary("ink")
        return np.array(Easel().paint(sheet, 1), dtype=int)

    gaps = np.abs(pixels(linear=True) - pixels(linear=False)).max(axis=-1)
    assert (gaps > 1).mean() < 0.04  # Only the edges of the bands differ.


def test_a_point_added_to_the_others_gets_one_of_their_labels():
    viewer = shown(hide="loss,accuracy", data=SPECIES, unlock="1", add="second")
    assert click(viewer, 0.5, 0.5).params["edits"].endswith(",elm")
