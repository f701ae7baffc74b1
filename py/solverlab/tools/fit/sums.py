"""The closed forms of least squares, with the data's numbers in them."""

import math

import numpy as np

from solverlab.answers.fit import Fit
from solverlab.floats import Array
from solverlab.notation import short, tex
from solverlab.tools.blocks import display
from solverlab.tools.fit.report import equation_latex
from solverlab.tools.region import Region

_FLOAT_DIGITS = 15


@np.errstate(all="ignore")
def show_line_sums(region: Region, x: Array, y: Array, best: Fit) -> None:
    """The four sums, and the slope and intercept that follow from them."""
    n, (a, b, c, d) = len(x), np.array([x @ x, x.sum(), x @ y, y.sum()])
    bottom = a * n - b * b
    slope, intercept = (c * n - b * d) / bottom, (a * d - c * b) / bottom
    right = best.parameters["k"]
    steepest = float((np.ptp(y) or abs(y[0])) / np.ptp(x))
    if sound := math.isclose(slope, right, rel_tol=1e-7, abs_tol=1e-9 * steepest):
        slope, intercept = right, best.parameters["b"]  # The same, but 0 is not 1e-17.
    digits = min(7 + _lost_digits(x, y, 1), _FLOAT_DIGITS)
    ta, tb, tc, td = (tex(value, digits, wrap=True) for value in (a, b, c, d))
    under = rf"{ta} \times {n} - {tb}^2"
    region.say(
        "The sum of squares is least where its slopes along k and b are both zero. Solving those"
        f" two equations needs only four sums over the n = {n:,} points:"
    )
    region.add(
        display(
            rf"A = \sum x^2 = {tex(a, digits)}, \quad B = \sum x = {tex(b, digits)}",
            rf"C = \sum xy = {tex(c, digits)}, \quad D = \sum y = {tex(d, digits)}",
            rf"k = \frac{{Cn - BD}}{{An - B^2}}"
            rf" = \frac{{{tc} \times {n} - {tb} \times {td}}}{{{under}}} = {tex(slope, 7)}",
            rf"b = \frac{{AD - CB}}{{An - B^2}}"
            rf" = \frac{{{ta} \times {td} - {tc} \times {tb}}}{{{under}}} = {tex(intercept, 7)}",
        )
    )
    if not sound:
        region.say(
            f"Here rounding spoils the sums: they give k = {short(slope, 8)}, but the true slope is"
            f" {short(right, 8)}. The formula subtracts nearly equal products, which leaves few"
            " digits. The best line above comes from a QR factorization, which avoids that.",
            tone="warning",
        )


@np.errstate(all="ignore")
def show_normal_equations(region: Region, x: Array, y: Array, quadratic: Fit | None) -> None:
    """The same reasoning for k1 x² + k2 x + b: three equations, and their solution."""
    powers = [[4, 3, 2], [3, 2, 1], [2, 1, 0]]
    names = {0: "n", 1: r"\sum x"} | {p: rf"\sum x^{p}" for p in (2, 3, 4)}
    lost = _lost_digits(x, y, 2)
    digits = min(7 + lost, _FLOAT_DIGITS)
    sums = {p: tex(float((x**p).sum()), digits) for p in names}
    unknowns = _matrix([["k_1"], ["k_2"], ["b"]])
    rights = (
        [[r"\sum x^2 y"], [r"\sum xy"], [r"\sum y"]],
        [[tex(float(x**p @ y), digits)] for p in (2, 1, 0)],
    )
    region.say(
        "A quadratic has three parameters, so three slopes must be zero. These are its normal"
        " equations:"
    )
    lines = [
        f"{_matrix([[entries[p] for p in row] for row in powers])} {unknowns} = {_matrix(right)}"
        for entries, right in zip((names, sums), rights, strict=True)
    ]
    region.add(display(*lines, *([equation_latex(quadratic)] if quadratic else [])))
    if quadratic is None:
        region.say("They have one solution only with three or more different x.", tone="warning")
    elif lost > _FLOAT_DIGITS - 4:
        region.say(
            "The points lie so far from 0 that these rounded sums no longer give that solution. It"
            " comes from a QR factorization, which avoids them.",
            tone="warning",
        )


def _lost_digits(x: Array, y: Array, degree: int) -> int:
    """How many digits cancel in solving for a polynomial, if the points lie far from 0."""
    across, up = (math.log10(max(abs(v.mean()) / v.std(), 1)) if np.ptp(v) else 0 for v in (x, y))
    return round(degree * across + max(degree * across, up))


def _matrix(rows: list[list[str]]) -> str:
    return r"\begin{bmatrix}" + r" \\ ".join(" & ".join(row) for row in rows) + r"\end{bmatrix}"
