"""The Fit page with a lab's tables: dates, uncertainties, spare columns, and exported lessons."""

import json
import runpy

import matplotlib as mpl
import numpy as np
import pytest

import solverlab as sl
from harness.viewing import blocks, buttons, words
from solverlab_site.viewer import Viewer

DATED = "Date,Mass\n2024-01-01,1\n2024-01-11,2\n2024-01-21,3\n2024-01-31,4"
LINE = "x,y\n0,0\n1,2.2\n2,3.9\n3,6.1\n4,8"


def show(**params):
    return Viewer("fit", params).show()


def printed_by(viewer, folder, capsys, monkeypatch):
    mpl.use("agg")
    import matplotlib.pyplot as plt

    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    (folder / "fit.py").write_bytes(viewer.show(export="fit.py").files["fit.py"])
    runpy.run_path(str(folder / "fit.py"))
    return capsys.readouterr().out.splitlines()


def test_a_typed_date_is_a_date_and_no_subtraction():
    viewer = show(data=DATED, at="2024-02-10", target="2.5", range="2024-01-05 to 2024-02-01")
    assert viewer.session.facts["points"] == 3
    assert "Mass} = 5" in json.dumps(viewer.view["side"])
    assert "That is 2024-01-16." in words(viewer, "side")
    assert "Date is in days since 2024-01-01" in words(viewer, "answer")


@pytest.mark.parametrize("key", ["at", "range", "gap"])
@pytest.mark.parametrize("date", ["10/02/2024", "2024-02", "2024-02-30"])
def test_a_date_in_doubt_is_refused(key, date):
    with pytest.raises(sl.InputError, match="such as 2024-01-31") as caught:
        show(data=DATED, **{key: date})
    assert caught.value.key == key


def test_gaps_count_only_in_the_models_columns():
    viewer = show(data="x,y,z\n1,,2\n2,3,4.1\n3,4,6\n4,,8.2", f="z = a x + b")
    assert viewer.session.facts["points"] == 4


def test_leaving_out_every_point_is_not_taken_for_an_empty_table():
    assert "Every point is left out" in words(show(data=LINE, range="8, 9"), "answer")


def test_an_uncertainty_in_percent_is_a_share_of_each_y():
    with pytest.raises(sl.InputError, match="leave out line 2"):
        show(data=LINE, uncertainty="5%")
    viewer = show(data=LINE, uncertainty="5 %", exclude="2", tab="code")
    table = sl.read_table(LINE)
    expected = sl.fit("line", table, sigma=0.05 * table["y"], exclude=[0])
    assert viewer.session.facts["k"] == pytest.approx(expected.parameters["k"])
    call = next(block["source"] for block in blocks(viewer, "panel") if "source" in block)
    assert "sigma=0.05 * abs(table['y'])," in call


def test_a_name_that_split_at_a_column_can_be_made_whole():
    rows = "".join(f"\n{v},{2 * np.exp(v / 4)}" for v in range(8))
    viewer = show(data=f"V,I{rows}", f="I = I0 exp(V/Vt)")
    viewer.params |= buttons(viewer)["Make Vt one name"]
    assert viewer.show().session.facts["V_t"] == pytest.approx(4)


@pytest.mark.parametrize("scale", ["0", "1"])
@pytest.mark.parametrize(
    "method", ["gradient-descent", "mini-batch", "differential-evolution", "momentum", "newton"]
)
def test_the_descent_script_ends_where_the_page_did(method, scale, tmp_path, capsys, monkeypatch):
    viewer = show(mode="learn", topic="descent", method=method, scale=scale, steps="20")
    facts = dict(viewer.session.facts)
    last = printed_by(viewer, tmp_path, capsys, monkeypatch)[-1]
    line = json.loads(last[last.index("[") : last.index("]") + 1])
    expected = [facts["k"], facts["b"], facts["value"]]
    assert [*line, float(last.split()[-1])] == pytest.approx(expected)


def test_the_overfitting_script_gives_the_same_errors(tmp_path, capsys, monkeypatch):
    viewer = show(mode="learn", topic="overfitting")
    expected = [viewer.session.facts[n] for n in ("degree", "training_error", "held_out_error")]
    row = printed_by(viewer, tmp_path, capsys, monkeypatch)[1 + 9]
    assert [float(number) for number in row.split()] == pytest.approx(expected)


def test_the_sums_script_survives_a_far_off_x(tmp_path, capsys, monkeypatch):
    rows = "".join(f"\n{10**8 + i},{2 * i}" for i in range(5))
    lines = printed_by(show(mode="learn", data=f"x,y{rows}"), tmp_path, capsys, monkeypatch)
    assert lines[-2:] == ["k = 2.0", "b = -200000000.0"]
