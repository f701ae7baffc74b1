"""How cost grows with ten times the input: through each page in the browser, and in CPython."""

import math
import random
from time import perf_counter

import solverlab as sl
from harness.probe import browser_python
from harness.tables import duration, print_table
from harness.viewing import downloads
from solverlab_site.viewer import Viewer

# Seconds until a view's figures and text are sent, or its file is.
TIME_REQUEST = """
import json, time
from solverlab import bridge
began = time.perf_counter()
for reply in bridge.handle(json.dumps(data)):
    if reply and reply[0].startswith('{"error"'):
        raise ValueError(reply[0][:200])
    if reply and reply[0].startswith(('{"view"', '{"file"')):
        break
time.perf_counter() - began
"""


def waves(terms, salt):
    return " + ".join(f"sin({k}x + {salt})/{k * k}" for k in range(1, terms + 1))


def chain(size, salt):
    return " + ".join(f"(x{k} - x{k + 1})^2 + (x{k} - {salt})^4" for k in range(1, size))


def columns(rows, salt):
    dice = random.Random(salt)
    x = [8 * dice.random() for _ in range(rows)]
    return {"x": x, "y": [3 * math.exp(-at / 2) + 1 + dice.gauss(0, 0.1) for at in x]}


def text(rows, salt):
    pairs = zip(*columns(rows, salt).values(), strict=True)
    return "x,y\n" + "\n".join(f"{x:.5f},{y:.5f}" for x, y in pairs)


DECAY = "y = a exp(-x/b) + c"
RACE = {"method": "gradient-descent", "stop": "never"}
# Each is a usual size, the tool, and its link for a size and a number that defeats caches.
PAGES = {
    "Solve, roots": (16, "solve", lambda n, s: {"f": f"sin({n}x + {s})", "between": "0,3.14"}),
    "Solve, terms": (10, "solve", lambda n, s: {"f": f"x + {waves(n, s)} = 1"}),
    "Minimize, steps": (10_000, "minimize", lambda n, s: RACE | {"steps": n, "start": f"-1,{s}"}),
    "Minimize, variables": (5, "minimize", lambda n, s: {"f": chain(n, s), "rate": 0.01}),
    "Fit, rows": (1000, "fit", lambda n, s: {"f": DECAY, "data": text(n, s)}),
    "Differentiate, terms": (10, "differentiate", lambda n, s: {"f": waves(n, s)}),
    "Classify, points": (200, "classify", lambda n, s: {"points": n, "noise": s / 10}),
}
EXPORTED = (
    "Solve, terms",
    "Minimize, steps",
    "Fit, rows",
    "Differentiate, terms",
    "Classify, points",
)
KINDS = ("png", "svg", "pdf", "csv", "tex", "py")
# Each is a usual size, what makes its input, and the call.
CALLS = {
    "evaluate, terms": (40, waves, lambda f: sl.evaluate(f, x=1.0)),
    "differentiate, terms": (20, waves, lambda f: sl.differentiate(f, "x").formula),
    "solve, terms": (10, waves, lambda f: sl.solve(f"x + {f} = 1").roots),
    "minimize, variables": (5, chain, lambda f: sl.minimize(f).at),
    "run, steps": (
        10_000,
        lambda n, s: {"steps": n, "start": {"x": s}},
        lambda given: sl.run("adam", "x^4", stop="never", **given).outcome,
    ),
    "read_table, rows": (10_000, text, sl.read_table),
    "fit, rows": (10_000, columns, lambda table: sl.fit(DECAY, table).rss),
}


def row(label, size, seconds):
    """The middle of three times, at a size and at ten times it, after one to warm up."""
    seconds(size, 0.5)
    small, large = (sorted(seconds(n, salt) for salt in (1, 2, 3))[1] for n in (size, 10 * size))
    return label, f"{size:,}", duration(small), duration(large), f"{large / small:.1f}×"


def call_seconds(make, call):
    def seconds(size, salt):
        given = make(size, salt)
        began = perf_counter()
        call(given)
        return perf_counter() - began

    return seconds


def page_seconds(run, tool, link, **request):
    def seconds(size, salt):
        params = {key: str(value) for key, value in link(size, salt).items()}
        return run(TIME_REQUEST, {"id": tool, "tool": tool, "params": params, **request})

    return seconds


def exports(run, label):
    """The times of a tool's first file of each kind. Of tables, the last is the longest."""
    size, tool, link = PAGES[label]
    params = {key: str(value) for key, value in link(size, 1).items()}
    offered = downloads(Viewer(tool, params | {"tab": "export"}).show())
    cells = []
    for kind in KINDS:
        names = [name for name in offered if name.endswith(f".{kind}")]
        seconds = page_seconds(run, tool, link, export=names[-1 if kind == "csv" else 0])
        cells.append(" / ".join(row(label, size, seconds)[2:4]))
    return label, *cells


def main():
    header = ["Input", "Size", "Time", "At ten times the size", "Growth"]
    rows = [row(label, size, call_seconds(*rest)) for label, (size, *rest) in CALLS.items()]
    print_table("Python functions, in CPython", header, rows)
    with browser_python() as run:
        for density in (1, 2):
            rows = [
                row(label, size, page_seconds(run, tool, link, density=density))
                for label, (size, tool, link) in PAGES.items()
            ]
            print_table(f"Pages in Chromium's worker, pixel density {density}", header, rows)
        title = "Exports in Chromium's worker, work included: at the size, and at ten times it"
        print_table(title, ["Input", *map(str.upper, KINDS)], [exports(run, n) for n in EXPORTED])
