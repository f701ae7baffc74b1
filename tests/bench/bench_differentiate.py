"""Derivatives beside SymPy's: how often they agree, how long they are, and how soon they come."""

import math
import random
import time

import sympy

import solverlab as sl
from harness.exercises import TEXTBOOK, WRAPPERS, nested
from harness.formulas import X, exact_value, formula
from harness.tables import duration, print_table
from solverlab.formula import parse_function
from solverlab.formula.tree import size


def timed(function, *args):
    start = time.perf_counter()
    return function(*args), time.perf_counter() - start


def agreement(wanted=1000):
    """Compare at up to three points of each formula, until `wanted` formulas have been compared."""
    rng, compared, wrong = random.Random(11), 0, []
    while compared < wanted:
        typed, exact = formula(rng, rng.choice([2, 3, 3, 4]))
        ours, theirs, pairs = sl.differentiate(typed, "x"), exact.diff(X), []
        for _ in range(3):
            x, y = rng.uniform(-2, 2), rng.uniform(-2, 2)
            if (
                abs(sl.evaluate(typed, x=x, y=y)) < 1e6
                and abs(sl.evaluate(typed, x=x + 1e-6, y=y)) < 1e6
            ):
                pairs.append((sl.evaluate(ours.formula, x=x, y=y), exact_value(theirs, x, y)))
        pairs = [pair for pair in pairs if pair[1] is not None]
        compared += bool(pairs)
        if not all(math.isclose(*pair, rel_tol=1e-7, abs_tol=1e-9) for pair in pairs):
            wrong.append(typed)
    return compared, wrong


def sympy_size(expression):
    return sum(1 for _ in sympy.preorder_traversal(expression))


def textbook_row():
    """Both results are measured as SymPy trees. SymPy gets the shorter of diff and simplify."""
    ours = theirs = our_time = their_time = 0
    for typed in TEXTBOOK:
        result, seconds = timed(sl.differentiate, typed)
        plain = sympy.sympify(typed).diff(X)
        simplified, their_seconds = timed(sympy.simplify, plain)
        ours += sympy_size(sympy.sympify(result.formula))
        theirs += min(sympy_size(plain), sympy_size(simplified))
        our_time, their_time = our_time + seconds, their_time + their_seconds
    return [ours, theirs, f"{ours / theirs:.2f}", duration(our_time), duration(their_time)]


def nested_rows():
    for label, wrappers in [("Mixed", WRAPPERS), *((w.replace("#", "u"), [w]) for w in WRAPPERS)]:
        typed = nested(30, wrappers)
        result, seconds = timed(sl.differentiate, typed)
        yield [label, size(parse_function(typed).tree), size(result.tree), duration(seconds)]


def main():
    compared, wrong = agreement()
    print_table(
        "Derivatives of generated formulas",
        ["Formulas", "Agree with SymPy"],
        [[compared, compared - len(wrong)]],
    )
    print_table(
        f"{len(TEXTBOOK)} textbook exercises",
        ["Total size", "SymPy's", "Ratio", "Time", "SymPy's time to simplify"],
        [textbook_row()],
    )
    print_table(
        "30 nested functions",
        ["Function", "Size", "Derivative's size", "Time"],
        list(nested_rows()),
    )


if __name__ == "__main__":
    main()
