"""Imports point one way."""

import ast
from pathlib import Path

import solverlab

PACKAGE = Path(solverlab.__file__).parent
BASE = {"errors", "floats", "notation", "outcomes", "sameness", "settings", "work"}
MAY_IMPORT = {
    "formula": set(),
    "figures": set(),
    "methods": {"formula"},
    "tables": {"formula"},
    "answers": {"formula", "methods"},
    "calculus": {"formula", "answers"},
    "runner": {"formula", "methods", "answers"},  # Equation runs are judged by the true roots.
    "own_code": {"formula", "methods", "answers", "runner"},
    "tools": {
        "formula",
        "figures",
        "methods",
        "tables",
        "answers",
        "calculus",
        "runner",
        "own_code",
    },
    "bridge": {"tools"},
}
NEVER_IMPORTED = ("scipy", "sympy", "mpmath", "solverlab_site", "matplotlib.pyplot")


def imports():
    """Each layer, with a module that one of its files imports."""
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((layer, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((layer, f"{node.module}.{alias.name}") for alias in node.names)


def test_each_layer_imports_only_those_below_it():
    crossings = {
        (layer, module.split(".")[1])
        for layer, module in imports()
        if module.startswith("solverlab.") and layer not in BASE | {"__init__"}
    }
    assert crossings
    assert not {(a, b) for a, b in crossings if b not in MAY_IMPORT[a] | BASE | {a}}


def test_oracles_and_pyplot_stay_out_and_only_figures_draw():
    assert not [pair for pair in imports() if pair[1].startswith(NEVER_IMPORTED)]
    assert {layer for layer, module in imports() if module.startswith("matplotlib")} == {"figures"}
