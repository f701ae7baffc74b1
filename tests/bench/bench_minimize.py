"""Local minima, global minima and proofs, beside SciPy in the same run.

SciPy is given the same compiled formulas, and exact gradients. Solver Lab's times include reading
and compiling each formula, except in the row that says so; SciPy's do not.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy import optimize

import solverlab as sl
from solverlab.formula import parse_function
from solverlab.formula.derivative import gradient
from solverlab.formula.numeric import array_function, scalar_function

sys.path.insert(0, str(Path(__file__).parent))
import minimize_problems

REFERENCE = Path(__file__).parents[3] / "shared" / "reference"
SEEDS = range(5)
PROOF_SECONDS = 2.0


def problem_sets(file, further):
    path = REFERENCE / file
    sets = {file: json.loads(path.read_text(encoding="utf-8"))} if path.exists() else {}
    return {**sets, "further functions": further}


def timed(solve, *args):
    began = time.process_time()
    result = solve(*args)
    return result, time.process_time() - began


def table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print()


def tree_of(problem, names):
    return parse_function(problem["objective"], declared=names).tree


def our_local(problem):
    found = sl.minimize(problem["objective"], start=problem["start"])
    return found.value, found.outcome == "converged"


def our_compiled_local(problem):
    our_local(problem)
    return our_local


def scipy_local(method):
    def prepare(problem):
        names = list(problem["start"])
        tree = tree_of(problem, names)
        f, slopes = scalar_function(tree, names), scalar_function(gradient(tree, names), names)
        jac = None if method == "Nelder-Mead" else lambda x: np.array(slopes(*x))
        start = list(problem["start"].values())

        def solve(_):
            found = optimize.minimize(lambda x: f(*x), start, jac=jac, method=method)
            return found.fun, found.success

        return solve

    return prepare


def is_local_minimum(problem, value):
    return any(
        value - best <= max(1e-8 * (1 + abs(best)), problem["published_last_digit"])
        for best in [problem["minimum"], *problem["alternatives"]]
    )


def local_rows(label, problems):
    solvers = {"Solver Lab": lambda _: our_local, "the same, already compiled": our_compiled_local}
    solvers |= {f"SciPy {name}": scipy_local(name) for name in ("BFGS", "L-BFGS-B", "Nelder-Mead")}
    for name, prepare in solvers.items():
        solved = false = seconds = 0
        for problem in problems:
            (value, success), took = timed(prepare(problem), problem)
            right = is_local_minimum(problem, value)
            solved, false, seconds = solved + right, false + (success and not right), seconds + took
        yield label, name, f"{solved} of {len(problems)}", false, f"{seconds:.2f}"


def our_global(problem):
    formula, bounds = problem["objective"], problem["bounds"]
    return lambda seed: sl.minimize(formula, bounds=bounds, seed=seed, prove=False).value


def scipy_global(vectorized):
    def prepare(problem):
        names, bounds = list(problem["bounds"]), list(problem["bounds"].values())
        f = (array_function if vectorized else scalar_function)(tree_of(problem, names), names)
        options = {"vectorized": True, "updating": "deferred"} if vectorized else {}
        evolve = optimize.differential_evolution
        return lambda seed: evolve(lambda x: f(*x), bounds, rng=seed, **options).fun

    return prepare


def is_global_minimum(problem, value):
    return value - problem["minimum"] <= 1e-4 * (1 + abs(problem["minimum"]))


def global_rows(label, problems):
    solvers = {
        "Solver Lab": our_global,
        "SciPy differential_evolution": scipy_global(False),
        "the same, vectorized": scipy_global(True),
    }
    ours = None
    for name, prepare in solvers.items():
        solved = seconds = 0
        for problem in problems:
            solve = prepare(problem)
            for seed in SEEDS:
                value, took = timed(solve, seed)
                solved, seconds = solved + is_global_minimum(problem, value), seconds + took
        ours = ours or seconds
        runs = len(problems) * len(SEEDS)
        yield label, name, f"{solved} of {runs}", f"{seconds:.2f}", f"{seconds / ours:.1f}×"


def proof_rows(label, problems):
    for size, pair in (("2", True), ("3 or more", False)):
        chosen = [problem for problem in problems if (len(problem["bounds"]) == 2) == pair]
        proven, false, times = 0, 0, []
        for problem in chosen:
            found, took = timed(lambda p: sl.minimize(p["objective"], bounds=p["bounds"]), problem)
            proven += found.proven and took <= PROOF_SECONDS
            false += found.proven and found.value > problem["minimum"] + 1.1e-6
            times.append(took)
        yield label, size, f"{proven} of {len(chosen)}", false, f"{np.median(times):.2f}"


def main():
    local_sets = problem_sets("minima.json", minimize_problems.local_problems())
    global_sets = problem_sets("global.json", minimize_problems.global_problems())
    with warnings.catch_warnings(action="ignore"):
        print("### Local minima\n")
        header = ["Problems", "Routine", "Solved", "False successes", "Seconds"]
        table(header, [row for each in local_sets.items() for row in local_rows(*each)])
        print("### Global minima, search alone\n")
        header = ["Problems", "Routine", "Runs solved", "Seconds", "Time against Solver Lab"]
        table(header, [row for each in global_sets.items() for row in global_rows(*each)])
        print("### Global minima, with proof\n")
        header = ["Problems", "Variables", "Proven within 2 s", "False proofs", "Median seconds"]
        table(header, [row for each in global_sets.items() for row in proof_rows(*each)])


if __name__ == "__main__":
    main()
