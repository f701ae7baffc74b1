"""Scripts that repeat each topic of "Learning least squares" with numpy and matplotlib alone."""

from collections.abc import Sequence
from inspect import getsource

from solverlab.floats import Array
from solverlab.methods.base import Step
from solverlab.methods.bounds import Bounds
from solverlab.tools.fit.valley import Line
from solverlab.tools.race import Entrant
from solverlab.tools.scripting import array_source, method_call, method_sources


def _opening(x: Array, y: Array) -> str:
    return f"""\
import matplotlib.pyplot as plt
import numpy as np

x = {array_source(x)}
y = {array_source(y)}"""


def sums_script(x: Array, y: Array) -> str:
    """The best line from the four sums."""
    return f'''\
"""The least-squares line, from four sums."""

{_opening(x, y)}

n, A, B, C, D = len(x), np.sum(x**2), np.sum(x), np.sum(x * y), np.sum(y)
print("A, B, C, D =", A, B, C, D)

# The same formulas with x measured from its mean, where B is 0 and rounding does no harm.
u = x - B / n
k = np.sum(u * y) / np.sum(u**2)
b = (D - k * B) / n
print("k =", k)
print("b =", b)

plt.plot(x, y, "o")
plt.plot(x, k * x + b)
plt.show()
'''


def descent_script(
    x: Array, y: Array, start: Line, entrants: Sequence[Entrant], *, scaled: bool
) -> str:
    """The race on the mean squared error, from the methods' own source."""
    code = "\n\n".join([getsource(Step), getsource(Bounds), method_sources(entrants)])
    runs = "".join(f'    "{e.method.name}": {method_call(e, x="start")},\n' for e in entrants)
    scaling = "x = (x - x.mean()) / x.std()  # k and b are for this scaled x.\n" * scaled
    return f'''\
"""Methods that look for the least-squares line y = k x + b."""

from __future__ import annotations

from itertools import islice

{_opening(x, y)}
{scaling}design, rows = np.column_stack([x, np.ones(len(x))]), len(x)


def cost(line):
    """The mean squared error of the line (k, b)."""
    return np.mean((design @ line - y) ** 2)


def costs(lines):
    return np.array([cost(line) for line in lines])


def gradient_on(line, chosen):
    return 2 * (design[chosen] @ line - y[chosen]) @ design[chosen] / len(chosen)


def gradient(line):
    return gradient_on(line, np.arange(rows))


def hessian(line):
    return 2 * design.T @ design / rows


{code}


start, bounds = np.array({list(map(float, start))}), Bounds.none(2)
runs = {{
{runs}}}

np.seterr(all="ignore")  # A run that diverges overflows.
print("closed form:", np.polyfit(x, y, 1).tolist())
plt.plot(x, y, "o")
plt.autoscale(False)
for name, steps in runs.items():
    *_, last = steps
    print(f"{{name}}:", last.point.tolist(), "mean squared error", cost(last.point))
    plt.plot(x, design @ last.point, label=name)
plt.legend()
plt.show()
'''


def overfitting_script(x: Array, y: Array, highest: int, degree: int) -> str:
    """The errors of every degree, and the curve of one."""
    return f'''\
"""Polynomials of rising degree, judged on points that they were not shown."""

{_opening(x, y)}

held_out = np.zeros(len(x), dtype=bool)
held_out[np.argsort(x, kind="stable")[1:-1:3]] = True
shown = ~held_out

curves = [np.polynomial.Polynomial.fit(x[shown], y[shown], d) for d in range({highest + 1})]
print("degree, training error, held-out error")
for degree, curve in enumerate(curves):
    squares = (curve(x) - y) ** 2
    print(degree, np.sqrt(squares[shown].mean()), np.sqrt(squares[held_out].mean()))

plt.plot(x[shown], y[shown], "o", label="training")
plt.plot(x[held_out], y[held_out], "o", fillstyle="none", label="held out")
plt.autoscale(False)
plt.plot(*curves[{degree}].linspace(300), label="degree {degree}")
plt.legend()
plt.show()
'''
