"""The script that Export offers."""

from solverlab.formula.text import python_names, python_source
from solverlab.formula.tree import Node, name, substitute
from solverlab.notation import plain
from solverlab.tools.differentiate import curves
from solverlab.tools.differentiate.scene import Scene
from solverlab.tools.differentiate.tangent import cut_of

_TEMPLATE = '''\
"""A function, its derivative, and the tangent at a point. Made with Solver Lab."""

import matplotlib.pyplot as plt
import numpy as np


def function({letters}):
    return {function}


def derivative({letters}):
    return {derivative}


np.seterr(all="ignore")
point = {{{point}}}
point = {{letter: np.float64(value) for letter, value in point.items()}}
height, slope = function(**point), {slope}
print("value:", height)
print("derivative:", slope)

# The derivative should be close to the slope of a short secant.
x, h = point[{variable!r}], 1e-6
ahead, behind = ({{**point, {variable!r}: x + step}} for step in (h, -h))
print("secant:", (function(**ahead) - function(**behind)) / (2 * h))

xs = np.linspace({low}, {high}, 801)
along = {{**point, {variable!r}: xs}}
ys = np.broadcast_to(function(**along), xs.shape)
plt.plot(xs, ys, label={curve_name!r})
plt.plot(xs, np.where(np.isnan(ys), np.nan, derivative(**along)), label={slope_name!r})
plt.plot(xs, height + slope * (xs - x), "--", label="tangent")
plt.plot(x, height, "o")
plt.ylim({bottom}, {top})
plt.xlabel({variable!r})
plt.legend()
plt.show()
'''


def script(scene: Scene) -> str:
    """For a higher derivative, the script's function is the derivative before it."""
    spelled = python_names(scene.letters)

    def source(tree: Node) -> str:
        return python_source(substitute(tree, {key: name(word) for key, word in spelled.items()}))

    cut = cut_of(scene)
    span, heights = curves.window([cut._replace(tree=scene.derivative.tree), cut], scene.x)
    return _TEMPLATE.format(
        letters=", ".join(spelled.values()),
        function=source(scene.curve),
        derivative=source(scene.derivative.tree),
        point=", ".join(f"{spelled[key]!r}: {plain(at)}" for key, at in scene.point.items()),
        slope=_slope(scene),
        variable=spelled[scene.variable],
        curve_name=scene.curve_name.replace("$", ""),
        slope_name=scene.slope_name.replace("$", ""),
        low=plain(span.low, 6),
        high=plain(span.high, 6),
        bottom=plain(heights.low, 6),
        top=plain(heights.high, 6),
    )


def _slope(scene: Scene) -> str:
    if scene.slope == scene.value(scene.derivative.tree):
        return "derivative(**point)"
    if abs(scene.slope) < float("inf"):
        return f"{scene.slope!r}  # The limit: the formula does not hold at this point."
    return "np.nan  # There is no derivative at this point."
