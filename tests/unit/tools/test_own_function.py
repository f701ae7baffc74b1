"""Minimize, on a function written in Python."""

import subprocess
import sys

import pytest

from harness.own_code import Coder
from solverlab.methods.minimizers import METHODS, ONE_VARIABLE_ONLY
from solverlab.own_code import functions

BOWL = "def f(a=3, b=1):\n    return (a - 1) ** 2 + 2 * (b + 2) ** 2 + 5"


def ran(python, **params):
    return Coder("minimize", {"python": python, **params}).show().run("python")


def headline(coder):
    return coder.view["answer"][0]["spans"][0]


def test_nothing_is_computed_until_run():
    coder = Coder("minimize", {"python": BOWL, "hide": "python,edit"}).show()
    assert coder.editor("python")
    assert coder.orders == coder.view["figures"] == coder.view["answer"] == []


def test_every_method_runs_is_explained_and_nothing_is_proven():
    names = [name for name in METHODS if name not in ONE_VARIABLE_ONLY]
    coder = ran(BOWL, method=",".join(names), bounds="-5,5", steps="80", hide="values")
    assert headline(coder) == "Local minimum 5 at a = 1, b = −2."
    assert [span["badge"] for span in coder.find("badge")] == ["Not proven"]
    assert coder.verdict("newton")["outcome"] == "converged"
    assert coder.verdict("gradient-descent")["outcome"] == "out-of-steps"
    coder.orders.clear()
    for name in names:
        coder.params |= {"focus": name, "player": "1"}
        assert coder.show().find("lines")
    assert not coder.orders


def test_a_function_of_one_variable_may_have_no_value_in_places():
    coder = ran("import math\ndef f(x=3):\n    return x - math.log(x)", method="bfgs")
    assert headline(coder) == "Local minimum 1 at x = 1."
    assert "landscape" in coder.pixels


def test_an_unbounded_function_has_no_minimum():
    assert headline(ran("def f(x):\n    return -x")).startswith("No minimum")


def test_the_readers_method_needs_its_own_run_to_race_on_the_readers_function():
    coder = ran(BOWL, method="own,bfgs", tab="code", steps="2000")
    assert coder.verdict("own")["spans"] == ["Not run yet."]
    assert coder.run().verdict("own")["outcome"] == "converged"


@pytest.mark.parametrize(
    ("python", "line", "words"),
    [
        ("def g(x): return x", None, "named f"),
        ("def f(): return 1", 1, "a parameter for each variable"),
        ("\ndef f(x):\n    x + 1", 2, "must return one number"),
        ("def f(x):\n    return int('a')", 2, "ValueError"),
        ("def f(x):\n    return x[0]", 2, "TypeError"),
        ("def f(x): return x * x\ndef held_out(x):\n    return y", 3, "NameError"),
    ],
)
def test_a_mistake_is_named_at_its_line_and_no_result_is_left(python, line, words):
    coder = ran(BOWL)
    coder.params["python"] = python
    fault = coder.run("python").editor("python")["fault"]
    assert fault["line"] == line
    assert words in fault["message"]
    assert coder.view["figures"] == coder.view["answer"] == coder.view["panel"] == []


def test_a_slow_function_is_drawn_from_fewer_values(monkeypatch):
    fine = ran(BOWL).pixels["landscape"]
    monkeypatch.setattr(functions, "_GRID_SECONDS", -1)
    assert ran(BOWL).pixels["landscape"] != fine


def test_the_moving_average_rule_is_tuned_on_early_days_and_scored_on_later_ones():
    coder = Coder("minimize", {"python-example": "moving-average", "hide": "landscape,values"})
    (scores,) = coder.show().run("python").find("rows", coder.view["answer"])
    evolution, grid = ([float(cell.replace(",", "")) for cell in row[1:]] for row in scores["rows"])
    assert abs(evolution[0] - grid[0]) <= 1
    assert all(tuned > held_out for _, tuned, held_out in (evolution, grid))

    scope = {}
    exec(coder.params["python"], scope)  # noqa: S102
    rule = 5, 40, 1, -1, 1, 0.5
    before = scope["f"](*rule), scope["held_out"](*rule)
    scope["prices"][1000:] = scope["prices"][:999:-1].copy()
    assert scope["f"](*rule) == before[0]
    assert scope["held_out"](*rule) != before[1]


def test_the_exported_script_ends_where_the_page_did(tmp_path):
    coder = Coder("minimize", {"python-example": "projectile"}).show().run("python")
    coder.params["focus"] = "bfgs"
    angle = coder.show().session.facts["angle"]
    (tmp_path / "race.py").write_bytes(coder.show(export="minimize.py").files["minimize.py"])
    program = "import matplotlib; matplotlib.use('agg'); exec(open('race.py', 'rb').read())"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert repr(angle) in printed.splitlines()[-1]
