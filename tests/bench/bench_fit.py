"""Fitting, beside SciPy in the same run: NIST's sets, generated problems, large tables."""

import json
import math
import statistics
import time
import tracemalloc
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from fit_problems import FAMILIES, generate
from playwright.sync_api import sync_playwright
from scipy.optimize import curve_fit, least_squares

import solverlab as sl
from harness import browsers
from harness.probe import browser_python
from harness.serving import built_site, serving
from harness.tables import duration, print_table
from harness.using import open_tool, settle
from solverlab.answers.fit.reading import pose
from solverlab.answers.fit.statement import read_model

REFERENCE = Path(__file__).resolve().parents[3] / "shared" / "reference"


def timed(function, *args, **options):
    began = time.process_time()
    return function(*args, **options), time.process_time() - began


def median_and_worst(seconds):
    return f"{1e3 * statistics.median(seconds):.1f}", f"{1e3 * max(seconds):.0f}"


def digits(found, certified, cap):
    worst = max(abs(found[name] - value) / (abs(value) or 1) for name, value in certified.items())
    return max(0.0, -math.log10(max(worst, 10.0**-cap))) if math.isfinite(worst) else 0.0


def ours(**options):
    def solve(model, table, start):
        found = sl.fit(model, table, start, **options)
        return found.parameters, found.errors, found.rss, found.outcome == "converged"

    return solve


def theirs(routine):
    """A SciPy routine on our compiled model, from all ones if there is no start."""

    def solve(model, table, start):
        problem = pose(read_model(model, table), table).problem
        names, rows = problem.parameters, problem.rows

        def curve(_, *point):
            return problem.curve(dict(zip(names, point, strict=True)), rows.columns)

        def slopes(point):
            return problem.slopes(dict(zip(names, point, strict=True)), rows.columns).T

        first = [(start or {}).get(name, 1.0) for name in names]
        try:
            point, errors, success = routine(curve, slopes, rows.target, first)
        except (RuntimeError, ValueError, np.linalg.LinAlgError):
            point, errors, success = first, [math.nan] * len(names), False
        rss = float(np.sum((rows.target - curve(None, *point)) ** 2))
        return *(dict(zip(names, row, strict=True)) for row in (point, errors)), rss, success

    return solve


def by_curve_fit(curve, _slopes, target, first):
    point, covariance = curve_fit(curve, np.arange(len(target)), target, first)
    return point, np.sqrt(np.diag(covariance)), True


def by_least_squares(curve, slopes, target, first):
    tight = dict.fromkeys(("ftol", "xtol", "gtol"), 1e-15)
    found = least_squares(lambda p: curve(None, *p) - target, first, slopes, max_nfev=5000, **tight)
    variance = 2 * found.cost / (len(target) - len(first))
    return found.x, np.linalg.norm(np.linalg.pinv(found.jac), axis=1) * variance**0.5, found.success


SOLVERS = {
    "`sl.fit`": ours(),
    "`curve_fit`": theirs(by_curve_fit),
    "`least_squares`, exact Jacobian, tight tolerances": theirs(by_least_squares),
}


def without_start(title, cases):
    rows = []
    for label, solve in SOLVERS.items():
        runs = [(*timed(solve, model, data, None), goal) for model, data, goal in cases]
        solved = sum(found[2] <= goal for found, _, goal in runs)
        false = sum(found[3] and not found[2] <= goal for found, _, goal in runs)
        spent = median_and_worst([seconds for _, seconds, _ in runs])
        rows.append((label, f"{solved} of {len(cases)}", false, *spent))
    print_table(
        title, ("Routine", "Solved", "Success claimed wrongly", "Median ms", "Worst ms"), rows
    )


def from_starts(sets):
    rows = []
    for label, solve in {"`sl.fit`, `search=False`": ours(search=False), **SOLVERS}.items():
        cases = [(s, start) for s in sets for start in s["starts"]]
        results = [timed(solve, s["model"], s["columns"], start) for s, start in cases]
        runs = [(s, found) for (s, _), (found, _) in zip(cases, results, strict=True)]
        values = [digits(found[0], s["certified"], 11) for s, found in runs]
        errors = [
            digits(found[1], s["certified_stderr"], 11)
            for s, found in runs
            if s["name"] != "Lanczos1"  # Its residuals are rounding noise.
        ]
        good = (f"{sum(d >= n for d in ds)} of {len(ds)}" for ds, n in ((values, 8), (errors, 6)))
        spent = median_and_worst([seconds for _, seconds in results])
        rows.append((label, *good, f"{min(values):.1f}", *spent))
    header = ("Routine", "Parameters to 8 digits", "Standard errors to 6", "Worst digits")
    print_table("NIST nonlinear, from NIST's starts", (*header, "Median ms", "Worst ms"), rows)


def by_lstsq(model, data):
    problem = pose(read_model(model, data), data).problem
    design = problem.slopes(dict.fromkeys(problem.parameters, 0.0), problem.rows.columns).T
    return dict(
        zip(problem.parameters, np.linalg.lstsq(design, problem.rows.target)[0], strict=True)
    )


def linear(sets):
    rows = []
    solvers = {"`sl.fit`": lambda *given: sl.fit(*given).parameters, "numpy `lstsq`": by_lstsq}
    for label, solve in solvers.items():
        found = [digits(solve(s["model"], s["columns"]), s["certified"], 15) for s in sets]
        rows.append((label, f"{statistics.mean(found):.1f}", f"{min(found):.1f}"))
    print_table("NIST linear", ("Routine", "Mean digits", "Worst digits"), rows)


def worked_example():
    examples = json.loads((REFERENCE / "worked-examples.json").read_text())
    (example,) = (each for each in examples if each["name"] == "least squares")
    x, y = zip(*example["data"], strict=True)
    found = sl.fit(example["problem"], {"x": x, "y": y}).parameters
    rows = [(p, found[p], f"{abs(found[p] - example[p]):.0e}") for p in "kb"]
    print_table("The worked least-squares example", ("Parameter", "`sl.fit`", "Difference"), rows)


def decay_text(count):
    x = np.linspace(0, 10, count)
    y = 3 * np.exp(-x / 2) + 1 + np.random.default_rng(0).normal(0, 0.1, count)
    return "x,y\n" + "\n".join(f"{a:.6f},{b:.6f}" for a, b in zip(x, y, strict=True))


def large():
    rows = []
    for count in (10_000, 100_000, 1_000_000):
        data, reading = timed(sl.read_table, decay_text(count))
        times = [timed(SOLVERS[s], "y = a exp(-x/b) + c", data, None)[1] for s in list(SOLVERS)[:2]]
        tracemalloc.start()
        sl.fit("y = a exp(-x/b) + c", data)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        rows.append((f"{count:,}", *(f"{1e3 * t:.0f}" for t in (reading, *times)), f"{peak:.0f}"))
    header = ("Rows", "Read, ms", "`sl.fit`, ms", "`curve_fit`, ms", "Peak MB of `sl.fit`")
    print_table("Large tables: a exp(-x/b) + c with no start", header, rows)


IN_BROWSER = """
import time, solverlab as sl
def attempt(model, table, goal):
    began = time.perf_counter()
    return sl.fit(model, table).rss <= goal, time.perf_counter() - began
[attempt(*case) for case in data]
"""


def in_browsers(cases):
    rows = []
    for name in ("chromium", "firefox"):
        with browser_python(name) as run:
            run(IN_BROWSER, [case for case in cases if "sin" in case[0]])  # Loads the code.
            solved, times = zip(*run(IN_BROWSER, cases), strict=True)
        rows.append((name.title(), f"{sum(solved)} of {len(cases)}", *median_and_worst(times)))
    header = ("Browser", "Solved", "Median ms", "Worst ms")
    print_table("NIST nonlinear, no start, in the browser", header, rows)


def large_in_browser():
    """From choosing a file to the last pixels of its fit and residuals, on a running page."""
    rows = []
    with built_site() as folder, serving(folder) as site, sync_playwright() as playwright:
        for name in ("chromium", "firefox"):
            with browsers.launch(playwright, name) as browser, TemporaryDirectory() as files:
                page = browser.new_page()
                page.set_default_timeout(120_000)
                open_tool(page, site, "fit", f="y = a exp(-x/b) + c", points=21)
                times = [open_file(page, Path(files), count) for count in (100_000, 1_000_000)]
            rows.append((name.title(), *map(duration, times), f"{times[1] / times[0]:.1f}"))
    header = ("Browser", "100,000 rows", "1,000,000 rows", "Ratio")
    print_table("Read, fitted and drawn in the page: a exp(-x/b) + c", header, rows)


def open_file(page, folder, count):
    (path := folder / f"{count}.csv").write_text(decay_text(count))
    page.evaluate("addEventListener('change', () => performance.mark('chosen'), true)")
    page.locator("input[type=file]").set_input_files(path)
    page.get_by_text(f"Best fit to {count:,} points").wait_for()
    settle(page)
    last = "(name) => performance.getEntriesByName(name).at(-1).startTime"
    return (page.evaluate(last, "frame") - page.evaluate(last, "chosen")) / 1e3


WHOLE_PAGE = """
import pyodide_js
from solverlab.tools.attachments import ATTACHMENTS
from solverlab.tools.request import Request
from solverlab.tools.session import Session
ATTACHMENTS["0/data.csv"] = data.encode()
replies = Session().reply(Request("fit", {"f": "y = a exp(-x/b) + c", "open": "0/data.csv"}))
assert any([reply and "Best fit to 1,000,000" in reply[0] for reply in replies])
pyodide_js._module.HEAP8.length
"""


def memory_in_browser():
    with browser_python("chromium") as run:
        size = run(
            WHOLE_PAGE, decay_text(1_000_000)
        )  # The heap never shrinks, so this is its peak.
    print_table("Python's memory in the browser", ("Rows", "MB"), [("1,000,000", size // 10**6)])


def main():
    warnings.simplefilter("ignore")
    sets = json.loads((REFERENCE / "fits.json").read_text())
    nonlinear = [s for s in sets if s["kind"] == "nonlinear"]
    goals = [(s["model"], s["columns"], s["certified_rss"] * (1 + 1e-6) + 1e-20) for s in nonlinear]
    sl.fit(*goals[0][:2])  # Imports are not timed.
    without_start("NIST nonlinear, no start", goals)
    from_starts(nonlinear)
    linear([s for s in sets if s["kind"] == "linear"])
    generated = [generate(family, seed, 200) for family in FAMILIES for seed in range(1000, 1003)]
    without_start("Generated problems at random scales, no start", generated)
    worked_example()
    large()
    in_browsers(goals)
    large_in_browser()
    memory_in_browser()


if __name__ == "__main__":
    main()
