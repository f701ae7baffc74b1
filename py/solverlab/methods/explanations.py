"""Each minimizer's rule in LaTeX, followed by the rule with one step's numbers in it."""

import numpy as np

from solverlab.floats import Array
from solverlab.formula.typeset import name_latex
from solverlab.methods.base import Moment, Vector
from solverlab.methods.descent import EPSILON
from solverlab.notation import tex

_MOST_SHOWN = 3
_RATE = r"\text{rate}"


def gradient_descent(moment: Moment) -> list[str]:
    x, g, rate = moment.step.point, moment.step.parts["gradient"], moment.settings["rate"]
    return [
        _rule(moment, rf"@ \leftarrow @ - {_RATE} \times \nabla f(@)"),
        *_updates(moment, [rf"- {_n(rate)} \times {_n(slope)}" for slope in g], x - rate * g),
    ]


def line_search(moment: Moment) -> list[str]:
    x, parts = moment.step.point, moment.step.parts
    g, rate, first = parts["gradient"], parts["rate"], parts["first"]
    how = "the first try was good enough" if rate == first else f"halved from {first:.6g}"
    found = rf"{_RATE} = {tex(rate)} \quad \text{{({how})}}"
    return [
        _rule(moment, rf"@ \leftarrow @ - {_RATE} \times \nabla f(@)"),
        found,
        *_updates(moment, [rf"- {_n(rate)} \times {_n(slope)}" for slope in g], x - rate * g),
    ]


def momentum(moment: Moment) -> list[str]:
    return _with_velocity(moment, "@")


def nesterov(moment: Moment) -> list[str]:
    return _with_velocity(moment, r"@ + \beta v")


def _with_velocity(moment: Moment, where: str) -> list[str]:
    g, v = moment.step.parts["gradient"], moment.step.parts["velocity"]
    rate, beta = moment.settings["rate"], moment.settings["beta"]
    velocity = beta * v - rate * g
    rule = rf"v \leftarrow \beta v - {_RATE} \times \nabla f({where}), \quad @ \leftarrow @ + v"
    return [
        _rule(moment, rule),
        rf"v \leftarrow {tex(beta)} \times {_v(v)} - {_n(rate)} \times {_v(g)} = {_v(velocity)}",
        *_updates(moment, [f"+ {_n(part)}" for part in velocity], moment.step.point + velocity),
    ]


def adagrad(moment: Moment) -> list[str]:
    return _adaptive(moment, r"s \leftarrow s + g^2", "g", "s")


def rmsprop(moment: Moment) -> list[str]:
    return _adaptive(moment, r"s \leftarrow \rho\,s + (1 - \rho)\,g^2", "g", "s")


def adam(moment: Moment) -> list[str]:
    averages = r"m \leftarrow \beta_1 m + (1 - \beta_1)\,g, \quad "
    averages += r"v \leftarrow \beta_2 v + (1 - \beta_2)\,g^2"
    first, *rest = _adaptive(moment, averages, r"\hat m", r"\hat v")
    corrected = r"\hat m = \frac{m}{1 - \beta_1^t}, \quad \hat v = \frac{v}{1 - \beta_2^t}"
    return [first, rf"{corrected}, \quad t = {moment.number + 1}", *rest]


def _adaptive(moment: Moment, averages: str, top: str, bottom: str) -> list[str]:
    parts, rate = moment.step.parts, moment.settings["rate"]
    slopes, squares = parts.get("mean", parts["gradient"]), parts["squares"]
    terms = [
        rf"- {_n(rate)} \times \frac{{{tex(slope)}}}{{\sqrt{{{tex(square)}}} + \varepsilon}}"
        for slope, square in zip(slopes, squares, strict=True)
    ]
    fraction = rf"\frac{{{top}}}{{\sqrt{{{bottom}}} + \varepsilon}}"
    return [
        _rule(moment, rf"g = \nabla f(@), \quad {averages}"),
        _rule(moment, rf"@ \leftarrow @ - {_RATE} \times {fraction}"),
        *_updates(moment, terms, moment.step.point - rate * slopes / (np.sqrt(squares) + EPSILON)),
    ]


def newton(moment: Moment) -> list[str]:
    x, g, hessian = moment.step.point, moment.step.parts["gradient"], moment.step.parts["hessian"]
    result = "" if moment.after is None else rf"\;\to\; {_v(moment.after.point)}"
    if len(x) == 1:
        rule = r"@ \leftarrow @ - \frac{f'(@)}{f''(@)}"
        jump = rf"\frac{{{tex(g[0])}}}{{{tex(hessian[0, 0])}}}"
    else:
        rule = r"@ \leftarrow @ - H^{-1}\,\nabla f(@)"
        jump = rf"{_matrix(hessian)}^{{-1}} {_v(g)}"
    return [_rule(moment, rule), _rule(moment, rf"@ \leftarrow {_v(x)} - {jump} {result}")]


def bfgs(moment: Moment) -> list[str]:
    parts = moment.step.parts
    direction, rate = parts["direction"], parts["rate"]
    rule = (
        rf"d = -B\,\nabla f(@), \quad @ \leftarrow @ + {_RATE} \times d, \quad B \approx H^{{-1}}"
    )
    terms = [rf"+ {_n(rate)} \times {_n(part)}" for part in direction]
    inverse = _matrix(parts["inverse"], "B")
    return [
        _rule(moment, rule),
        rf"d = -{inverse} \times {_v(parts['gradient'])} \;\to\; {_v(direction)}",
        *_updates(moment, terms, moment.step.point + rate * direction),
    ]


def split_search(moment: Moment) -> list[str]:
    parts = moment.step.parts
    rule = _rule(moment, r"\text{if } f(@ + \text{step}) \text{ is better, go there; else }")
    rule += r"\text{step} \leftarrow -\text{step}/2"
    if "trial" not in parts:
        return [rule, rf"\text{{The step is down to }} {tex(abs(parts['step']))}\text{{: stop.}}"]
    return [rule, _comparison(moment, rf"\text{{step}} \leftarrow {tex(-parts['step'] / 2)}")]


def grid_search(moment: Moment) -> list[str]:
    rule = r"\text{try the next point of the grid, and keep it if it is the best so far}"
    if "trial" not in moment.step.parts:
        return [rule, r"\text{Every point has been tried.}"]
    return [
        rule,
        _comparison(moment, _rule(moment, rf"@ = {_v(moment.step.point)} \text{{ stays}}")),
    ]


def _comparison(moment: Moment, otherwise: str) -> str:
    step = moment.step
    trial, value = step.parts["trial"], step.parts["trial_value"]
    tried = rf"f({', '.join(_entries(trial))}) = {tex(value)}"
    if value < step.value:
        return rf"{tried} < {tex(step.value or 0)}, \text{{ so }} " + _rule(
            moment, rf"@ \leftarrow {_v(trial)}"
        )
    return rf"{tried} \ge {tex(step.value or 0)}, \text{{ so }} {otherwise}"


_REACHES = {"reflect": 1, "expand": 2, "contract outside": 0.5, "contract inside": -0.5}


def nelder_mead(moment: Moment) -> list[str]:
    parts = moment.step.parts
    rule = (
        r"w \leftarrow c + k\,(c - w), \quad \text{the worst corner } w \text{ and the center } c"
    )
    rule += r"\text{ of the rest}"
    if "move" not in parts:
        return [rule, r"\text{The simplex has shrunk to a point: stop.}"]
    simplex, move = parts["simplex"], parts["move"]
    if move == "shrink":
        return [rule, rf"\text{{No }} k \text{{ helps: shrink halfway to }} {_v(simplex[0])}"]
    center, worst = _v(simplex[:-1].mean(axis=0)), _v(simplex[-1])
    moved = rf"{center} + {_n(_REACHES[move])} \times \left({center} - {worst}\right)"
    return [rule, rf"\text{{{move.capitalize()}: }} w \leftarrow {moved} \to {_v(parts['trial'])}"]


def differential_evolution(moment: Moment) -> list[str]:
    parts, weight = moment.step.parts, moment.settings["weight"]
    rule = r"\text{challenge each member with } a + F\,(b - c) \text{, and keep the better}"
    if "parents" not in parts:
        return [rule, r"\text{The members can no longer be told apart: stop.}"]
    a, b, c = parts["population"][parts["parents"][:, 0]]
    member, trial = parts["population"][0], parts["trials"][0]
    mutant = rf"{_v(a)} + {tex(weight)} \times \left({_v(b)} - {_v(c)}\right)"
    contest = rf"\text{{After crossover, }} {_v(trial)} \text{{ challenges }} {_v(member)}"
    if moment.after is not None:
        won = np.array_equal(moment.after.parts["population"][0], trial)
        contest += rf"\text{{ and {'wins' if won else 'loses'}}}"
    return [rule, rf"{mutant} = {_v(a + weight * (b - c))}", contest]


def _rule(moment: Moment, template: str) -> str:
    """The template with @ as the variable, or as the vector of all of them."""
    if len(moment.names) == 1:
        return template.replace(r"\nabla f", "f'").replace(
            "@", f"{{{name_latex(moment.names[0])}}}"
        )
    return template.replace("@", r"\mathbf{x}")


def _updates(moment: Moment, terms: list[str], results: Vector) -> list[str]:
    """A line for each of the first few variables: its value, a term, and what they come to."""
    landed = results if moment.after is None else moment.after.point
    rows = zip(moment.names, moment.step.point, terms, results, landed, strict=True)
    lines = [
        rf"{name_latex(name)} \leftarrow {tex(before)} {term} = {tex(result)}"
        + (rf"\text{{, held at }} {tex(end)}" if tex(end) != tex(result) else "")
        for name, before, term, result, end in list(rows)[:_MOST_SHOWN]
    ]
    return lines + [r"\vdots"] * (len(terms) > _MOST_SHOWN)


def _n(value: float) -> str:
    return tex(value, wrap=True)


def _entries(vector: Vector, digits: int = 6) -> list[str]:
    shown = [tex(value, digits) for value in vector[:_MOST_SHOWN]]
    return shown + [r"\vdots"] * (len(vector) > _MOST_SHOWN)


def _v(vector: Vector) -> str:
    """A column vector, or a plain number if there is one variable."""
    if len(vector) == 1:
        return _n(vector[0])
    rows = r"\\".join(_entries(vector, 5))
    return rf"\begin{{pmatrix}}{rows}\end{{pmatrix}}"


def _matrix(matrix: Array, symbol: str = "H") -> str:
    if len(matrix) > _MOST_SHOWN:
        return symbol
    rows = r"\\".join(" & ".join(_entries(row, 4)) for row in matrix)
    return rf"\begin{{pmatrix}}{rows}\end{{pmatrix}}"
