"""The Differentiate page, without a browser."""

import contextlib
import io
import json
import math
import sys
from unittest import mock

import numpy as np
import pytest

import solverlab as sl
from solverlab.calculus.circuit import circuit, flow
from solverlab.formula import parse_function
from solverlab_site.viewer import Viewer


def shown(**params):
    return Viewer("differentiate", params).show()


def words(part):
    return json.dumps(part, ensure_ascii=False)


@pytest.mark.parametrize(
    "typed", ["(1-x)^2 + 100(y-x^2)^2", "x x - (x - y)", "-x", "max(x, -y) - 2^(x y)/sin(-y)"]
)
def test_backpropagation_gives_the_gradient(typed):
    function = parse_function(typed)
    point = dict(zip(function.names, (0.7, 1.3), strict=False))
    values, _, gradients = flow(circuit(function.tree), point)
    assert values[-1] == pytest.approx(sl.evaluate(typed, **point))
    wanted = sl.differentiate(typed).gradient(**point)
    assert gradients[: len(point)] == pytest.approx(list(wanted.values()))


def test_the_graph_plays_forward_and_then_back():
    sides = [words(shown(f="1/e^x", figure="graph", player=f"{n}").view["side"]) for n in (1, 5)]
    assert "Forward" in sides[0]
    assert "2.718" in sides[0]
    assert "Backward" in sides[1]
    assert "-0.3679" in sides[1]


def test_the_secant_closes_in_until_rounding_takes_over():
    table = shown(f="e^x", figure="secant", tab="table").view["panel"][0]
    errors = [abs(float(row[3].replace("−", "-"))) for row in table["rows"]]
    assert errors[0] == pytest.approx(math.e**2 - 2 * math.e)
    assert min(errors) < 1e-7 < 1 < errors[-1]


def test_the_gradient_at_a_point():
    assert r"(-20,\\ -20)" in words(shown(f="x^2 + 2xy + y^2", at="10,-20").view["side"])


def test_what_is_said_about_the_function():
    corner = shown(f="|x|", at="0").view
    assert "No derivative at x = 0" in words(corner["answer"])
    assert "No derivative here" in words(corner["side"])
    assert '"Linear"' in words(shown(f="2x + 3").view["answer"])
    assert "x^{2} + y^{2} = 0" in words(shown(f="sqrt(x^2 + y^2)").view["answer"])
    assert "Linear in x" in words(shown(f="mx + b").view["answer"])


def test_practice_hides_the_derivative_until_it_is_found():
    wrong = shown(f="x^3", practice="1", check="3x")
    assert not wrong.view["answer"]
    assert not wrong.view["tabs"]
    assert "Not the same" in words(wrong.view["side"])
    assert "3 x^{2}" in words(shown(f="x^3", practice="1", check="3x x").view["answer"])


def test_a_half_typed_answer_does_not_hold_up_the_page():
    view = shown(f="x^3", check="3(x").view
    assert view["answer"]
    assert "never closed" in words(view["side"])


def test_typing_drops_settings_that_no_longer_fit():
    params = {"f": "x^2", "by": "y", "at": "1,2,3", "figure": "gradient"}
    assert Viewer("differentiate", dict(params)).show(edited=["f"]).params == {"f": "x^2"}
    with pytest.raises(sl.InputError):
        shown(**params)


@pytest.mark.parametrize(
    ("params", "value", "slope"),
    [
        ({"f": "1/e^x"}, 1 / math.e, -1 / math.e),
        ({"f": "x^(1/3)", "at": "-8"}, -2, 1 / 12),
        ({"f": "lambda*h^2", "by": "h", "at": "3,2"}, 18, 12),
        ({"f": "|x|", "at": "0"}, 0, math.nan),
        ({"f": "5"}, 5, 0),
    ],
)
def test_the_script_gives_the_same_numbers(params, value, slope):
    source = Viewer("differentiate", params).show(export="differentiate.py").files
    printed, plotting = io.StringIO(), mock.Mock()
    modules = {"matplotlib": plotting, "matplotlib.pyplot": plotting.pyplot}
    with mock.patch.dict(sys.modules, modules), contextlib.redirect_stdout(printed), np.errstate():
        exec(source["differentiate.py"], {})  # noqa: S102
    numbers = [float(line.split(": ")[1]) for line in printed.getvalue().splitlines()]
    assert numbers[:2] == pytest.approx([value, slope], nan_ok=True)


@pytest.mark.parametrize(
    ("params", "feature", "widest"),
    [
        ({"f": "exp(-(x - 500)^2)"}, 500, 20),
        ({"f": "1/(1 + (x - 500)^2)"}, 500, 2000),
        ({"f": "1/(1 + (x - 500)^2)", "at": "502"}, 500, 20),
        ({"f": "ln(x - 5000)"}, 5000, 20_000),
        ({"f": "sqrt(1 - (x + 70)^2)"}, -70, 10),
        ({"f": "x^2 - 1000x"}, 500, 2000),
        ({"f": "5e^(-t/0.001)", "at": "0.002"}, 0, 0.02),
        ({"f": "sqrt(x^2 + 1) - x"}, 0, 8),  # Far out, its slope changes sign only by rounding.
    ],
)
def test_the_window_shows_the_curve_where_it_does_something(params, feature, widest):
    viewer = Viewer("differentiate", params).show()
    (left, right, _), (bottom, top, _) = viewer.pictures["tangent"]["origin"]["window"]
    assert left < feature < right <= left + widest
    heights = sl.evaluate(params["f"], **dict.fromkeys("xt", np.linspace(left, right, 2001)))
    assert np.ptp(heights[(bottom <= heights) & (heights <= top)]) > (top - bottom) / 20
    assert "Here f" in words(viewer.view)
