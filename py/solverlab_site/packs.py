"""Divide the library into packs: those that a first figure needs, and the rest, on demand."""

import ast
import json
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from solverlab_site import archive, cache, tracing
from solverlab_site.commands import report
from solverlab_site.library import Files, Library

DRAW = """
import io
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
figure = Figure()
FigureCanvasAgg(figure)
figure.text(0, 0, "x", family="Inter")
"""
# Each of these gets a pack of all that it opens, so that it costs one download.
FEATURES = {
    "random": "import numpy.random; numpy.random.default_rng(0).normal()",
    "tables": "import csv, dateutil.parser, charset_normalizer; "
    "charset_normalizer.from_bytes(b'caf\\xe9').best()",
    "workbook": "import io, openpyxl; f = io.BytesIO(); openpyxl.Workbook().save(f); "
    "openpyxl.load_workbook(f, read_only=True)",
    "surface": DRAW + "figure.add_subplot(projection='3d'); figure.canvas.draw()",
    "mathtext": DRAW + "figure.text(0, 0, '$x^2$'); figure.canvas.draw()",
    "png": DRAW + "figure.savefig(io.BytesIO(), format='png')",
    "vector": DRAW + "for kind in ('svg', 'pdf'): figure.savefig(io.BytesIO(), format=kind)",
}
# What each start-up pack lets the worker import while the next one is still downloading.
STAGES = {
    "python": [],
    "numpy": ["numpy"],
    "matplotlib": ["matplotlib.figure", "matplotlib.backends.backend_agg"],
    "solverlab": [],
}


@dataclass(frozen=True)
class Traces:
    openings: set[str]
    examples: set[str]
    features: dict[str, set[str]]


def outside_imports(files: Files) -> list[str]:
    """The statements by which our package imports others."""
    trees = (ast.parse(data, path) for path, data in files.items() if path.endswith(".py"))
    nodes = (node for tree in trees for node in ast.walk(tree))
    names = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.add(node.module or "")
    return sorted(name for name in names if name.partition(".")[0] != "solverlab")


def trace(library: Library, own: Files, openings: list[str], examples: list[str]) -> Traces:
    """Which files each use opens. A stale trace costs the reader a download, never a failure."""

    def cached(script: str, files: Files, *inputs: str) -> Any:
        def run() -> bytes:
            return json.dumps(tracing.evaluate(script, files, library.standard)).encode()

        key = cache.digest(library.key, script, *inputs)
        return json.loads(cache.file(f"traces/{key}.json", run).read_bytes())

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        script = tracing.script_for_requests(openings, examples)
        pages = pool.submit(cached, script, library.files | own, *own, *outside_imports(own))
        features = {
            name: pool.submit(cached, tracing.script_for(code), library.files)
            for name, code in FEATURES.items()
        }
    first, later, failures = pages.result()
    for failure in failures:
        report(f"Warning: in Pyodide, {failure}")
    return Traces(set(first), set(later), {n: set(f.result()) for n, f in features.items()})


def stage_of(path: str, library: Library) -> str:
    if path in library.standard:
        return "python"
    package = path.partition("/")[0]
    return package if package in STAGES else "matplotlib"


def remainder_of(path: str, library: Library) -> str:
    """The pack of a file that no trace opened."""
    if path in library.standard:
        return "more-encodings" if path.startswith("encodings/") else "more-python"
    if path.endswith(".ttf"):
        return "font-" + path.rpartition("/")[2].removesuffix(".ttf").lower()
    return "more-" + path.partition("/")[0].partition(".")[0].lower()


def divide(library: Library, own: Files, traces: Traces) -> dict[str, Files]:
    """Every pack's files. The first pack also says which pack to fetch for each file it lacks."""
    files = library.files | own

    def select(paths: Iterable[str]) -> Files:
        return {path: files[path] for path in sorted(paths)}

    first = traces.openings & files.keys()
    startup = {s: select(p for p in first if stage_of(p, library) == s) for s in STAGES}
    traced = {"examples": traces.examples | own.keys(), **traces.features}
    later = {name: select(paths & files.keys() - first) for name, paths in traced.items()}
    owners: dict[str, str] = {}
    for name in sorted(later, key=lambda name: sum(map(len, later[name].values()))):
        owners = dict.fromkeys(later[name], name) | owners
    for path in sorted(files.keys() - first - owners.keys()):
        owners[path] = remainder_of(path, library)
        later.setdefault(owners[path], {})[path] = files[path]
    index: dict[str, list[str]] = {}
    for path in sorted(owners):
        index.setdefault(owners[path], []).append(path)
    startup["python"][archive.INDEX] = json.dumps(index, separators=(",", ":")).encode()
    return startup | {name: pack for name, pack in later.items() if pack}
