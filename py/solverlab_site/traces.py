"""Which files each page, example and feature opens. Traces are slow, so they are cached."""

import ast
import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from solverlab_site import cache, node_python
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
SCRIPT = """
import json, solverlab_jobs
failures = []
{code}
json.dumps([opened().split("\\n"), failures])
"""
# A job opens what it needs early, so a long one is cut short.
RUN_REQUESTS = """
import itertools, matplotlib.figure, matplotlib.backends.backend_agg, solverlab.bridge
for request in {requests!r}:
    try:
        list(itertools.islice(solverlab.bridge.handle(request), {most_replies}))
    except Exception as error:
        failures.append(repr(error) + " in " + request[:200])
"""


@dataclass(frozen=True)
class Traces:
    openings: dict[str, set[str]]
    """By tool."""
    examples: set[str]
    features: dict[str, set[str]]


def opened_by(
    code: str, library: Library, own: Files, fingerprint: Callable[[list[str]], str]
) -> set[str]:
    """The files that the code opens: as last time, unless their fingerprint has changed."""
    script = SCRIPT.format(code=code)
    name = f"traces/{cache.digest(library.key, script)}.json"
    entry = cache.root() / name
    with cache.lock(name):
        paths, was = json.loads(entry.read_bytes()) if entry.exists() else ([], None)
        if was != fingerprint(paths):
            paths, failures = node_python.evaluate(script, library.files | own, library.standard)
            for failure in failures:
                report(f"Warning: in Pyodide, {failure}")
            # A job that failed stopped short of files that may since have been mended or added.
            now = None if failures else fingerprint(paths)
            cache.write_whole(entry, json.dumps([paths, now]).encode())
    return set(paths)


def outside_imports(own: Files) -> list[str]:
    """The modules that our package imports from others."""
    trees = (ast.parse(data, path) for path, data in own.items() if path.endswith(".py"))
    names = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.add(node.module or "")
    return sorted(name for name in names if name.partition(".")[0] != "solverlab")


def trace(library: Library, own: Files, openings: list[str], examples: list[str]) -> Traces:
    """A stale trace costs the reader a download, never a failure, so the slowest may go stale."""
    imports = cache.digest(*outside_imports(own))

    def of_examples() -> set[str]:
        code = RUN_REQUESTS.format(requests=examples, most_replies=12)
        return opened_by(code, library, own, lambda _: imports)

    def of_opening(tool: str) -> set[str]:
        requests = [request for request in openings if json.loads(request)["tool"] == tool]
        code = RUN_REQUESTS.format(requests=requests, most_replies=300)
        return opened_by(code, library, own, contents)

    def of_feature(code: str) -> set[str]:
        return opened_by(code, library, {}, lambda _: library.key)

    def contents(paths: list[str]) -> str:
        return cache.digest(*(own.get(path.removesuffix("c"), b"") for path in paths))

    tools = list(dict.fromkeys(json.loads(request)["tool"] for request in openings))
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        later = pool.submit(of_examples)
        first = pool.map(of_opening, tools)
        features = pool.map(of_feature, FEATURES.values())
    return Traces(
        dict(zip(tools, first, strict=True)),
        later.result(),
        dict(zip(FEATURES, features, strict=True)),
    )
