"""Roots beside SciPy's in the same run, and the time to an answer in the browser.

SciPy is given each formula already compiled, and one bracket. Where there are several roots it is
given every sign change on a grid of 1,000 points. Solver Lab's times include reading the formula.
"""

import contextlib
import json
import math
import re
import statistics
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from scipy import optimize
from scipy.optimize import elementwise

import solverlab as sl
from harness import browsers
from harness.serving import built_site, serving
from harness.tables import duration, print_table
from harness.using import open_tool, settle
from solverlab.formula import parse_equation
from solverlab.formula.numeric import array_function, scalar_function
from solverlab.formula.tree import sub

REFERENCE = Path(__file__).parents[3] / "shared" / "reference" / "roots.json"
LEFT_OUT = "x*exp(-1/x^2) = 0"  # Undefined at its limit, so it has no root.
PI = math.pi

# Each with an interval and all its roots there.
TRAPS = [
    ("x^4 - x^2 + 1 = 0", (-10, 10), []),
    ("x^3 - x^2 = 0", (-10, 10), [0, 1]),
    ("x/(x^2 - 6) = 0", (2.3, 2.7), []),
    ("3 + 1/x = 0", (-10, 10), [-1 / 3]),
    ("x^3 - 2x + 2 = 0", (-10, 10), [-1.7692923542386314]),
    ("1 + sin x = 0", (0, 12), [1.5 * PI, 3.5 * PI]),
    ("1/x = 0", (-10, 10), []),
    ("tan x = 0", (-4, 4), [-PI, 0, PI]),
    ("sin(50x) = 0", (0, 10), [k * PI / 50 for k in range(160)]),
    ("x^2 - 2.000001x + 1.000001 = 0", (-10, 10), [1, 1.000001]),
    ("x^5 - 5x^4 + 10x^3 - 10x^2 + 5x = 1", (-10, 10), [1]),
    ("e^x = x + 1", (-10, 10), [0]),
    ("(x^2 - 1)/(x - 1) = 2", (-10, 10), []),
    ("floor(x) = 0.5", (-10, 10), []),
    ("sqrt(x) = x", (-10, 10), [0, 1]),
    ("x e^(-x^2) = 0", (-100, 100), [0]),
]
RUNS = [
    ("secant", "x^4 - x^2 + 1 = 0", {"start": 0.001}),
    ("newton", "x^3 - x^2 = 0", {"start": 0}),
    ("chandrupatla", "x/(x^2 - 6) = 0", {"between": (2.3, 2.7)}),
    ("newton", "3 + 1/x = 0", {"start": 0.1}),
    ("newton", "x^3 - 2x + 2 = 0", {"start": 0}),
]
# With the limit that each is held to, in seconds.
IN_BROWSER = [
    ("2m = 5", None, 0.05),
    ("m^2 = 5", None, 0.05),
    ("cos x = x", None, 0.05),
    ("e^x = x^10", None, 0.05),
    ("x ln x = 1", None, 0.05),
    ("tan x = x", None, 0.05),
    ("1 + sin x = 0", (0, 12), 0.05),
    ("sin(50x) = 0", (0, 10), 1),
]
DRAGS = [
    ("2m = 5", {}, "rate"),
    ("2m = 5", {}, "start"),
    ("y = m x", {"unknown": "m", "given.x": 2, "given.y": 5}, "given.y"),
    ("m + sin m = y", {"unknown": "m", "given.y": 3}, "given.y"),
]
# Milliseconds from typing a formula until its answer is in the page.
TYPE = """(text) => new Promise((done) => {
  const headline = () => document.querySelector(".answer").textContent;
  const [input, before] = [document.querySelector("input[name=f]"), headline()];
  const watcher = new MutationObserver(() => {
    if (headline() === before) return;
    watcher.disconnect();
    done(performance.now() - began);
  });
  watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
  const began = performance.now();
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
})"""
# Frames a second in the slowest figure, while a slider moves at display rate.
DRAG = """async (name) => {
  const input = document.querySelector(`input[type=range][name="${name}"]`);
  const [counts, put] = [new Map(), CanvasRenderingContext2D.prototype.putImageData];
  CanvasRenderingContext2D.prototype.putImageData = function (...given) {
    counts.set(this, (counts.get(this) ?? 0) + 1);
    put.apply(this, given);
  };
  const [start, began] = [input.valueAsNumber, performance.now()];
  input.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
  for (let i = 1; performance.now() - began < 3000; i++) {
    input.value = start - input.step * Math.abs((i % 40) - 20);
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
  input.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
  CanvasRenderingContext2D.prototype.putImageData = put;
  return Math.min(...counts.values()) / 3;
}"""


def compiled(equation):
    parsed = parse_equation(equation)
    tree = sub(parsed.left, parsed.right)
    return scalar_function(tree, parsed.names), array_function(tree, parsed.names)


def ours(equation, between, _):
    return sl.solve(equation, between).roots


def brentq(_, between, functions):
    with contextlib.suppress(ValueError, RuntimeError):
        return [optimize.brentq(functions[0], *between)]
    return []


def find_root(_, between, functions):
    result = elementwise.find_root(functions[1], between)
    return [float(result.x)] if result.success else []


def grid_and_brentq(equation, between, functions):
    grid = np.linspace(*between, 1000)
    signs = np.sign(functions[1](grid))
    changes = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    found = [root for i in changes for root in brentq(equation, grid[i : i + 2], functions)]
    return sorted([*found, *grid[signs == 0].tolist()])


def mistakes(found, roots):
    """How many roots were missed, and how many of those reported are false."""

    def strays(these, those):
        return sum(not any(abs(a - b) <= 1e-9 * max(abs(b), 1) for b in those) for a in these)

    return strays(roots, found), strays(found, roots)


def compare(title, problems, solvers):
    rows = []
    for label, solve in solvers.items():
        errors, times = [], []
        for equation, between, roots in problems:
            functions = None if solve is ours else compiled(equation)
            began = time.process_time()
            found = solve(equation, between, functions)
            times.append(time.process_time() - began)
            errors.append(mistakes(found, roots))
        proofs = [sl.solve(*problem[:2]).proven for problem in problems] if solve is ours else []
        rows.append(
            [
                label,
                f"{errors.count((0, 0))} of {len(problems)}",
                *np.count_nonzero(errors, axis=0),
                sum(proofs),
                *map(duration, (statistics.median(times), max(times))),
            ]
        )
    header = [
        "Routine",
        "Right",
        "Missed a root",
        "Gave a false root",
        "Proven",
        "Median",
        "Slowest",
    ]
    print_table(title, header, rows)


def reference_problems():
    rows = json.loads(REFERENCE.read_text(encoding="utf-8"))
    return [(r["equation"], r["bracket"], [r["root"]]) for r in rows if r["equation"] != LEFT_OUT]


def in_browser(title, page, site):
    open_tool(page, site, "solve", f="sin t + t^3 = 2")
    rows = []
    for equation, between, limit in IN_BROWSER:
        interval = {"between": f"{between[0]},{between[1]}"} if between else {}
        times = []
        for letter in "pqrsu":  # A new letter each time, so that nothing is remembered.
            open_tool(page, site, "solve", f="t = 7", **interval)
            times.append(page.evaluate(TYPE, re.sub("[xm]", letter, equation)) / 1000)
            settle(page)
        where = interval.get("between", "chosen").replace(",", " to ")
        rows.append([equation, where, duration(statistics.median(times)), duration(limit)])
    print_table(f"{title}: typing to answer", ["Equation", "Interval", "Median", "Target"], rows)
    rows = []
    for equation, keys, slider in DRAGS:
        open_tool(page, site, "solve", f=equation, **keys)
        rows.append([equation, slider, f"{page.evaluate(DRAG, slider):.0f}", 30])
        settle(page)
    header = ["Equation", "Slider", "Frames a second", "Target"]
    print_table(f"{title}: four methods racing", header, rows)


def in_browsers():
    with built_site() as folder, serving(folder) as site, sync_playwright() as playwright:
        for name in browsers.NAMES:
            with browsers.launch(playwright, name) as browser:
                page = browser.new_page(viewport={"width": 1280, "height": 900})
                in_browser(name.title(), page, site)


def main():
    sl.solve("sin t + t^3 = 2")  # Imports are not part of any one answer.
    if REFERENCE.exists():
        solvers = {"Solver Lab": ours, "SciPy brentq": brentq, "SciPy find_root": find_root}
        compare("Published bracketed roots", reference_problems(), solvers)
    solvers = {"Solver Lab": ours, "SciPy brentq on a grid": grid_and_brentq}
    compare("Equations that trip other tools", TRAPS, solvers)
    answers = [(equation, sl.solve(equation, between)) for equation, between, _ in TRAPS]
    rows = [
        [equation, answer.headline, "yes" if answer.proven else "no"]
        for equation, answer in answers
    ]
    print_table("Solver Lab's answers to them", ["Equation", "Answer", "Proven"], rows)
    rows = [
        [equation, method, sl.run(method, equation, **settings).verdict.sentence]
        for method, equation, settings in RUNS
    ]
    print_table("Runs that trip other tools", ["Equation", "Method", "Verdict"], rows)
    in_browsers()


if __name__ == "__main__":
    main()
