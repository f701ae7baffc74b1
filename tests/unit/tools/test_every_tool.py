"""What must hold of every tool. A new tool, example, method or control is covered as declared."""

import contextlib
import csv
import io
import json
import random
import runpy
from xml.etree import ElementTree as ET

import matplotlib.pyplot as plt
import pytest

from harness.own_code import show_example
from harness.viewing import EXAMPLES, blocks, controls, downloads, example_id, verdicts
from solverlab import InputError
from solverlab.notation import plain
from solverlab.tools import catalog
from solverlab_site.viewer import Viewer

SMALL = {"widths": {"main": 300, "side": 240}}
SIGNATURES = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}
HOSTILE = ["", " ", "-1", "0", "1e308", "1e-320", "nan", "1,2,3", "<b>$x$</b>", "x" * 300, "%", "∞"]
RACES = [
    (tool, example)
    for tool, example in EXAMPLES
    if tool in {"solve", "minimize", "classify"} or example.params.get("topic") == "descent"
    if not {"code", "python-example", "blank"} & example.params.keys()
]

every_tool = pytest.mark.parametrize("tool", catalog.NAMES)
every_example = pytest.mark.parametrize(("tool", "example"), EXAMPLES, ids=example_id)


def assert_drawn(viewer):
    assert viewer.view["figures"]
    for name, _ in viewer.view["figures"]:
        assert viewer.image(name).getcolors(maxcolors=10) is None, f"{name} is blank"
        assert viewer.pictures[name]["description"]
    assert all(verdict["spans"][0].endswith((".", "…")) for verdict in verdicts(viewer))


def extremes(control):
    if control["kind"] == "number" and control["slider"]:
        return [plain(end) for end in control["slider"]]
    if control["kind"] == "choice":
        return [value for value, _ in control["options"]]
    if control["kind"] == "methods":
        return ["", *(option["name"] for option in control["options"])]
    return ["0", "1"] if control["kind"] == "switch" else []


def tabs(viewer):
    return [name for name, _ in (viewer.view["tabs"] or {"tabs": []})["tabs"]]


@every_tool
def test_the_first_example_is_what_the_page_opens_on(tool):
    assert not catalog.tool(tool).examples[0].params


@every_example
def test_an_example_draws_and_fills_each_tab_at_its_last_step(tool, example):
    viewer = show_example(tool, example, **SMALL)
    assert_drawn(viewer)
    for tab in tabs(viewer):
        viewer.params |= {"tab": tab, "player": "1000000"}
        assert viewer.show(**SMALL).view["panel"]
    assert_drawn(viewer)


@every_tool
def test_each_control_works_at_its_extremes(tool):
    viewer = Viewer(tool).show(**SMALL)
    for name, control in controls(viewer).items():
        for value in extremes(control):
            viewer.params = {name: value}
            with contextlib.suppress(InputError):  # Such as a one-variable method on two.
                assert_drawn(viewer.show(**SMALL, held=True))


@pytest.mark.parametrize(("tool", "example"), RACES, ids=example_id)
def test_every_method_survives_an_example_with_its_settings_at_either_end(tool, example):
    viewer = Viewer(tool, dict(example.params)).show(**SMALL, held=True)
    for method in (option["name"] for option in controls(viewer)["method"]["options"]):
        plain_run = {**example.params, "method": method, "steps": "40"}
        viewer.params = dict(plain_run)
        with contextlib.suppress(InputError):  # Such as a one-variable method on two.
            (card,) = (each for each in blocks(viewer.show(**SMALL, held=True)) if "method" in each)
            settings = [block for block in card["blocks"] if "default" in block]
            for end in (0, -1):
                viewer.params = plain_run | {each["name"]: extremes(each)[end] for each in settings}
                assert_drawn(viewer.show(**SMALL, held=True))


@every_tool
def test_a_damaged_link_gives_a_view_or_an_input_error(tool):
    dice = random.Random(tool)
    viewer = Viewer(tool)
    refused = 0
    for example in dice.choices(catalog.tool(tool).examples, k=12):
        viewer.params = dict(example.params)
        keys = [*controls(viewer.show(**SMALL, held=True)), "view", "player", "page", "tab"]
        for key in dice.sample(keys, 4):
            whole = example.params.get(key, "")
            text = dice.choice([whole[: len(whole) // 2], *HOSTILE])
            viewer.params = {**example.params, key: text}
            try:
                assert_drawn(viewer.show(**SMALL, held=True))
            except InputError:
                refused += 1
    assert refused > 10


@pytest.mark.parametrize(
    ("tool", "params", "digits"),
    [
        ("solve", {"f": "x^2 = 7", "start": "1", "method": "newton,brute-force,jump-back"}, "2.64"),
        ("solve", {"f": "3x = 7", "method": "jump-back,bisection", "step": "0.01"}, "2.33"),
        ("minimize", {"f": "x^2 + e^x", "method": "newton,adam"}, "0.351"),
        ("minimize", {"f": "x^2 + e^x + y^2", "method": "newton,adam"}, "0.827"),
        ("fit", {"data": "x,y\n0,0\n1,1\n3,2"}, "0.642"),
        ("fit", {"data": "x,y\n0,0\n1,1\n3,2", "mode": "learn", "topic": "descent"}, "0.642"),
        ("differentiate", {"f": "x^3/7"}, "0.428"),
        ("classify", {}, "point is right"),
    ],
)
def test_no_tab_or_label_tells_a_hidden_answer(tool, params, digits):
    viewer = Viewer(tool)

    def told(**keys):
        viewer.params = params | keys
        return json.dumps([viewer.show(**SMALL).view, viewer.pictures])

    assert digits in told()
    for tab in tabs(viewer):
        assert digits not in told(hide="answer", tab=tab, player="1000000")
        assert all(name.rpartition(".")[2] in SIGNATURES for name in downloads(viewer))


@pytest.mark.parametrize("tool", ["fit", "classify"])
def test_markup_and_dollar_signs_in_column_names_stay_text(tool):
    names = r"<b>cost</b> $\frac{$", "$x^$ & <svg>"
    rows = "".join(f"\n{x};{x * x % 7};{'ab'[x % 2]}" for x in range(8))
    viewer = Viewer(tool, {"data": ";".join([*names, "class"]) + rows, "tab": "export"})
    assert_drawn(viewer.show(**SMALL))
    for name in downloads(viewer):
        content = viewer.show(**SMALL, export=name).files[name]
        if name.endswith(".svg"):
            assert not ET.fromstring(content).findall(".//{*}b")
        elif name.endswith(".py"):
            compile(content, name, "exec")


@every_tool
def test_every_download_is_a_file_of_its_kind(tool):
    viewer = Viewer(tool, {"tab": "export"}).show(**SMALL)
    kinds = set()
    for name in downloads(viewer):
        kind = name.rpartition(".")[2]
        content = viewer.show(**SMALL, export=name).files[name]
        assert content.startswith(SIGNATURES.get(kind, b""))
        if kind == "csv":
            header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
            assert {len(row) for row in rows} == {len(header)}
        kinds.add(kind)
    assert kinds == {"png", "svg", "pdf", "csv", "tex", "py"}


@every_example
def test_an_exported_script_runs_on_numpy_and_matplotlib_alone(
    tool, example, tmp_path, capsys, monkeypatch
):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    name = f"{tool}.py"
    viewer = show_example(tool, example, **SMALL)
    if "blank" in example.params:  # With no data there is nothing to repeat.
        viewer.params["tab"] = "export"
        assert name not in downloads(viewer.show(**SMALL))
        return
    viewer.params.pop("practice", None)  # It hides the answer, and with that the script.
    source = viewer.show(**SMALL, export=name).files[name]
    assert not any(word in source for word in (b"import solverlab", b"from solverlab", b"scipy"))
    (tmp_path / name).write_bytes(source)
    runpy.run_path(str(tmp_path / name), run_name="__main__")
    assert any(character.isdigit() for character in capsys.readouterr().out)
