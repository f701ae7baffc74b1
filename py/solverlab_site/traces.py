"""Which files each page, example and feature opens. Traces are slow, so they are cached."""

import json
import os
import re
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
# Each of these gets a pack of all that it opens, so that it costs one download. Those that
# begin with DRAW share the pack "figure" besides.
FEATURES = {
    "random": "import numpy.random; numpy.random.default_rng(0).normal()",
    "tables": "import csv, dateutil.parser, charset_normalizer; "
    "charset_normalizer.from_bytes(b'caf\\xe9').best()",
    "workbook": "import io, openpyxl; f = io.BytesIO(); openpyxl.Workbook().save(f); "
    "openpyxl.load_workbook(f, read_only=True)",
    "figure": DRAW,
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
import itertools, matplotlib.backends.backend_agg, solverlab.bridge
for request in {requests!r}:
    try:
        list(itertools.islice(solverlab.bridge.handle(request), {most_replies}))
    except Exception as error:
        failures.append(repr(error) + " in " + request[:200])
"""


@dataclass(frozen=True)
class Traces:
    """Paths of opened files, by tool or by feature."""

    openings: dict[str, set[str]]
    examples: dict[str, set[str]]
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


def outside_imports(source: bytes) -> list[bytes]:
    """The modules that one of ours imports from other packages."""
    # Not by ast.parse, which in Python 3.11 fails now and then when threads call it together.
    return re.findall(rb"(?m)^\s*(?:from|import) (?!solverlab)([\w.]+)", source)


def by_tool(requests: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for request in requests:
        groups.setdefault(json.loads(request)["tool"], []).append(request)
    return groups


def trace(library: Library, own: Files, openings: list[str], examples: list[str]) -> Traces:
    """Openings are traced again after any edit to the code that they run.

    Examples take longer, and are traced again only when that code's imports change: a stale
    trace costs the reader a download, never a failure.
    """

    def sources(paths: list[str]) -> list[bytes]:
        return [own.get(path[:-1], b"") for path in paths if path.endswith(".pyc")]

    def imports(paths: list[str]) -> list[bytes]:
        return sorted({name for source in sources(paths) for name in outside_imports(source)})

    def of_opening(requests: list[str]) -> set[str]:
        code = RUN_REQUESTS.format(requests=requests, most_replies=300)
        return opened_by(code, library, own, lambda paths: cache.digest(*sources(paths)))

    def of_examples(requests: list[str]) -> set[str]:
        code = RUN_REQUESTS.format(requests=requests, most_replies=12)
        return opened_by(code, library, own, lambda paths: cache.digest(*imports(paths)))

    def of_feature(code: str) -> set[str]:
        paths = opened_by(code, library, {}, lambda _: library.key)
        return paths - of_feature(DRAW) if code != DRAW and code.startswith(DRAW) else paths

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        later = pool.map(of_examples, by_tool(examples).values())
        first = pool.map(of_opening, by_tool(openings).values())
        features = pool.map(of_feature, FEATURES.values())
    return Traces(
        dict(zip(by_tool(openings), first, strict=True)),
        dict(zip(by_tool(examples), later, strict=True)),
        dict(zip(FEATURES, features, strict=True)),
    )
