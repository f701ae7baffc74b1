"""A reader's method, from Edit to its verdict."""

import base64
import csv
import hashlib
import json
import re
import subprocess
import sys

import pytest

from harness.own_code import Coder
from solverlab.methods import equations, minimizers
from solverlab.own_code import watch
from solverlab_site.paths import WEB

PROBLEMS = {"solve": {"f": "m^3 = 2m + 5"}, "minimize": {"f": "x^4 - 3x^2 + x", "start": "2"}}
NO_FIGURES = "guesses,plot,errors,landscape,values"
BUILT_IN = [("solve", name) for name in equations.METHODS]
BUILT_IN += [("minimize", name) for name in minimizers.METHODS]


def opened(code, tool="minimize", **params):
    params = {**PROBLEMS[tool], "method": "own", "tab": "code", "hide": NO_FIGURES, **params}
    return Coder(tool, {**params, "code": code}).show()


def table(coder, method):
    name = f"{coder.tool}-{method}.csv"
    return list(csv.reader(coder.show(export=name).files[name].decode("utf-8-sig").splitlines()))


@pytest.mark.parametrize(("tool", "name"), BUILT_IN)
def test_a_built_in_source_unedited_gives_the_same_steps_and_outcome(tool, name):
    params = {**PROBLEMS[tool], "method": name, "tab": "code", "steps": "40", "hide": NO_FIGURES}
    coder = Coder(tool, params | {"stop": "never"}).show().press("Edit").run()
    assert len(table(coder, name)) > 2
    assert table(coder, "own") == table(coder, name)
    coder.params |= {"stop": "auto", "steps": "100"}
    assert coder.show().verdict("own")["outcome"] == coder.verdict(name)["outcome"]


@pytest.mark.parametrize("tool", PROBLEMS)
def test_the_template_converges_is_drawn_and_exports_a_script_that_agrees(tool, tmp_path):
    params = {**PROBLEMS[tool], "method": "newton", "tab": "code", "steps": "3000"}
    coder = Coder(tool, params).show()
    before = dict(coder.pixels)
    coder.press("New method").run()
    assert coder.verdict("own")["outcome"] == "converged"
    assert all(coder.pixels[name] != before[name] for name in before)
    (tmp_path / "race.py").write_bytes(coder.show(export=f"{tool}.py").files[f"{tool}.py"])
    program = "import matplotlib; matplotlib.use('agg'); exec(open('race.py', 'rb').read())"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert table(coder, "own")[-1][1] in printed.splitlines()[-1]


def test_code_waits_for_run_follows_sliders_and_waits_again_when_it_changes():
    coder = opened("def m(x, move=1.0):\n    yield x\n    yield x - move", ran="code")
    assert not coder.orders
    assert coder.verdict("own")["spans"] == ["Not run yet."]
    assert table(coder.run(), "own")[-1][1] == "1"
    coder.params["own.move"] = "0.25"
    assert table(coder.show(), "own")[-1][1] == "1.75"
    coder.orders.clear()
    coder.params["player"] = "1"
    coder.show().params["code"] += " "
    assert coder.show().verdict("own")["spans"] == ["Not run yet."]
    assert not coder.orders


def test_an_edited_method_starts_from_the_settings_of_its_original():
    params = {**PROBLEMS["minimize"], "method": "adam,momentum", "adam.rate": "0.3", "tab": "code"}
    coder = Coder("minimize", params | {"hide": NO_FIGURES}).show().press("Edit").run()
    assert coder.orders[-1]["arguments"]["rate"] == 0.3
    assert coder.press("Remove").params == params | {"hide": NO_FIGURES}


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("def m(x):\n    yield x +", 2, "SyntaxError"),
        ("def m(x):\n    yield x\n    yield y", 3, "NameError"),
        ("import numpy\ndef m(x):\n    yield x\n    numpy.ones(2).reshape(3)", 4, "ValueError"),
        ("def m(x):\n    yield x\n    yield [1, 2]", 3, "must be 1 real number"),
        ("def m(x):\n    yield 'far'", 2, "must be 1 real number"),
        ("def m(x):\n    return x", None, "yields its steps"),
        ("def m(x):\n    return\n    yield", None, "without yielding"),
        ("\ndef m(x, pace):\n    yield x", 2, "Give pace a number"),
        ("def m(x):\n    yield r()\ndef r():\n    return r()", 4, "keeps calling itself"),
        ("def m(x):\n    yield bytearray(2**62)", 2, "out of memory"),
        ("import sys\nsys.exit(3)", 2, "SystemExit"),
        ("import no_such_thing", 1, "standard library and numpy"),
        ("def m(x):\n    yield float(input())", 2, "EOFError"),
        ("#" * 30_001, None, "longer than 30,000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_named_at_its_line_while_the_others_race(code, line, words):
    coder = opened(code, method="own,newton").run()
    assert coder.editor()["fault"]["line"] == line
    assert words in coder.editor()["fault"]["message"]
    assert coder.verdict("newton")["outcome"] == "converged"
    assert coder.params["code"] == code


@pytest.mark.skipif(sys.version_info < (3, 12), reason="The watch needs sys.monitoring.")
def test_an_endless_loop_is_stopped_at_its_line(monkeypatch):
    monkeypatch.setattr(watch, "PATIENCE_SECONDS", 0.2)
    coder = opened("def m(x):\n    yield x\n    while True: pass").run()
    assert coder.editor()["fault"]["line"] == 3


def test_a_division_by_zero_gets_a_verdict_and_its_line():
    coder = opened("def m(m):\n    yield m\n    yield 1 / 0", "solve").run()
    assert "No step can be computed" in coder.verdict("own")["spans"][0]
    assert coder.editor()["fault"]["line"] == 3


def test_a_method_cannot_claim_to_have_converged():
    coder = opened("def m(x):\n    yield Step(x, -99.0)\n    yield Step(x + 1, -100.0)").run()
    assert coder.verdict("own")["outcome"] != "converged"
    assert table(coder, "own")[-1][2] == "57"


def test_a_long_run_goes_on_and_may_change_its_array_in_place():
    coder = opened("def m(x):\n    while True:\n        yield x\n        x += 1", steps="2500")
    assert [row[1] for row in table(coder.run(), "own")[1::1250]] == ["2", "1252", "2502"]


def test_print_is_shown_as_far_as_the_run_went_and_is_capped():
    code = (
        "def m(error, m):\n    while True:\n        print('at', m)\n        yield m\n        m += 1"
    )
    assert opened(code, "solve", steps="2", start="0").run().editor()["printed"].split("\n") == [
        *("at 0.0", "at 1.0", "at 2.0", "")
    ]
    printed = opened("def m(x):\n    print('a' * 99_999)\n    yield x").run().editor()["printed"]
    assert printed == "a" * 10_000 + "\n… and 90,000 more characters."


@pytest.mark.parametrize("tool", PROBLEMS)
@pytest.mark.parametrize("part", ["1", "'}$'", "[]", "[[1, 2], [3]]", "[[9], [9], [9]]", "[1e999]"])
def test_parts_that_only_share_a_name_with_what_figures_draw_are_harmless(tool, part):
    names = "gradient hessian trial simplex population parents bracket slope last last_miss"
    parts = ", ".join(f"{name}={part}" for name in names.split())
    code = f"def m():\n    yield Step(1, {parts})\n    yield Step(2)"
    coder = opened(code, tool, hide="", tab="rule").run()
    assert coder.find("lines")
    assert coder.verdict("own")["outcome"] == "stalled"


@pytest.mark.parametrize(
    "forged",
    [
        "not JSON",
        "[]",
        "[" * 100_000,
        {"steps": 3},
        {"steps": {"points": [["a"]]}},
        {"fault": {"message": 3}},
        {"printed": None},
        {"parameters": [["a b", 1]]},
    ],
    ids=lambda forged: str(forged)[:20],
)
def test_a_forged_report_is_a_fault_of_the_code(forged):
    coder = opened("def m(x):\n    yield x")
    coder.tamper = lambda text: (
        forged if isinstance(forged, str) else json.dumps(json.loads(text) | forged)
    )
    assert "cannot be read" in coder.run().editor()["fault"]["message"]


def test_the_pages_python_never_loads_what_runs_code():
    program = (
        "import sys; from solverlab_site.viewer import Viewer\n"
        "for tool in ('solve', 'minimize'): Viewer(tool).show()\n"
        "assert not [name for name in sys.modules if '.own' in name]\n"
        "for key in ('code', 'python'):\n"
        "    viewer = Viewer('minimize', {key: 'raise SystemExit(9)', 'method': 'own'})\n"
        "    viewer.show().show(ran={key: 1})\n"
        "assert 'solverlab.own_code.program' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_pages_policy_lets_the_sandbox_start():
    relay = re.search("RELAY = `(.*?)`", (WEB / "sandbox/frame.js").read_text("utf-8"), re.DOTALL)
    assert (
        base64.b64encode(hashlib.sha256(relay[1].encode()).digest()).decode()
        in (WEB / "runtime/policy.js").read_text()
    )
