"""Models as a lab sheet writes them, on columns as a spreadsheet names them."""

import numpy as np
import pytest

import solverlab as sl
from harness.viewing import buttons
from solverlab_site.viewer import Viewer

X = np.linspace(10, 70, 7)
REFRACTED = np.degrees(np.arcsin(np.sin(np.radians(X)) / 1.5))


def pasted(header, *columns):
    rows = (",".join(map(str, row)) for row in zip(X, *columns, strict=True))
    return "\n".join([header, *rows])


def shown(**link):
    viewer = Viewer("fit", link)
    viewer.show()
    return viewer


@pytest.mark.parametrize(
    ("header", "y", "model", "parameters"),
    [
        ("I,V", 47 * X, "V = IR", {"R": 47}),
        ("Current,Voltage", 47 * X, "V = IR", {"R": 47}),
        ("Length,Period", 2 * np.pi * np.sqrt(X / 9.8), "T = 2π√(L/g)", {"g": 9.8}),
        ("Time,Voltage", 5 * np.exp(-X / 20), "V = V0 exp(-t/tau)", {"V0": 5, "tau": 20}),
        ("t,V", 5 * np.exp(-X / 20), "ln(V/V0) = -t/tau", {"V0": 5, "tau": 20}),
        ("Time,Position", 1 + 2 * X, "x = x0 + vt", {"x0": 1, "v": 2}),
        ("Force,Extension", X / 4, "F = kx", {"k": 4}),
        ("Conc,Abs", 3 * X, "Abs = k Conc", {"k": 3}),
        ("u,v", 1 / (1 / 8 - 1 / X), "1/f = 1/u + 1/v", {"f": 8}),
        ("i (°),r (°)", REFRACTED, "sin(i) = n sin(r)", {"n": 1.5}),
        ("i (°),r (°)", REFRACTED, "r = asin(sin(i)/n)", {"n": 1.5}),
        ("θ (deg),I", 3 * np.cos(np.radians(X)), "I = a cos(θ pi/180)", {"a": 3}),
        ("θ (deg),I", 3 * np.cos(np.radians(X)), "I = a sin(θ + pi/2)", {"a": 3}),
    ],
)
def test_models(header, y, model, parameters):
    assert sl.fit(model, sl.read_table(pasted(header, y))).parameters == pytest.approx(parameters)


@pytest.mark.parametrize(
    ("header", "model"), [("Mass,Extension", "F = k x"), ("Conc,Signal", "y = a t + c")]
)
def test_a_symbol_is_not_guessed(header, model):
    with pytest.raises(sl.InputError, match="The columns are"):
        sl.fit(model, sl.read_table(pasted(header, 2 * X)))


def test_x_and_y_are_the_axes_though_the_y_column_is_called_x():
    facts = shown(data=pasted("t,x", 1 + 2 * X), f="y = mx + b").session.facts
    assert (facts["m"], facts["b"]) == pytest.approx((2, 1))


def test_large_angles_with_no_unit_are_offered_as_degrees():
    data = pasted("i,r", REFRACTED)
    mend = buttons(shown(data=data, f="sin(i) = n sin(r)"))["Use degrees"]
    assert shown(data=data, **mend).session.facts["n"] == pytest.approx(1.5)


@pytest.mark.parametrize(("unit", "factor"), [("mm", 10), ("%", 100 / X**2)])
def test_uncertainties_in_another_unit_give_the_same_answer(unit, factor):
    plain = shown(data=pasted("t,L (cm),u (cm)", X**2, X), sigma="u")
    other = shown(data=pasted(f"t,L (cm),u ({unit})", X**2, X * factor), sigma="u")
    assert other.view["answer"] == plain.view["answer"]
