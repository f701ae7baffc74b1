"""The methods for equations: how each is offered, and how one of its steps is explained."""

from collections.abc import Callable

from solverlab.formula.typeset import name_latex
from solverlab.methods.base import SEED, Method, Moment
from solverlab.methods.equations import brackets, lines, simple
from solverlab.methods.equations.evolution import differential_evolution
from solverlab.notation import tex
from solverlab.settings import Number, Switch

_POSITIVE = (0, 1e300)
_STRIDE = Number("step", "Step", 0.25, slider=(0.01, 1))
_CLOSE_ENOUGH = Number("close-enough", "Accept ±", 0, slider=(0, 0.5), limits=_POSITIVE)
_STEP = Number("step", "Step", 0.25, slider=(0.01, 2), limits=_POSITIVE, log=True)
_FIRST_STEP = Number("step", "First step", 1, slider=(0.05, 20), limits=_POSITIVE, log=True)
_SMALLEST_STEP = Number(
    "smallest-step", "Stop at", 0.01, slider=(1e-12, 1), limits=_POSITIVE, log=True
)
_RATE = Number("rate", "Rate", 0.25, slider=(0.001, 2), limits=_POSITIVE, log=True)
_SPACING = Number("spacing", "Spacing", 0.5, slider=(-2, 2))
_MEMBERS = Number("members", "Members", 10, slider=(4, 40), limits=(4, 1000), whole=True)
_WEIGHT = Number("weight", "Weight F", 0.8, slider=(0.1, 1.5), limits=(0, 10))
_SLIP = Switch("slip", "Slip: put F on a", False)

_ERROR = r"\text{error}"


def _update(rule: str, numbers: Callable[[Moment], str]) -> Callable[[Moment], list[str]]:
    """Explains a rule m ← m …, given what follows the m in words and in a step's numbers."""

    def explain(moment: Moment) -> list[str]:
        m = name_latex(moment.names[0])
        general = rf"{m} \leftarrow {m} {rule}".replace("#", m)
        if moment.after is None:
            return [general]
        worked = f"{tex(moment.step.point, 9)} {numbers(moment)} = {tex(moment.after.point, 9)}"
        return [general, rf"{m} \leftarrow {worked}"]

    return explain


def _miss(moment: Moment) -> float:
    return moment.step.value or 0.0


def _add_step(moment: Moment) -> str:
    return f"+ {tex(moment.settings['step'], wrap=True)}"


def _step_or_jump(moment: Moment) -> str:
    return f"{'-' if _miss(moment) > 0 else '+'} {tex(moment.settings['step'])}"


def _step_or_split(moment: Moment) -> str:
    step = tex(moment.step.parts["step"])
    return rf"- \frac{{{step}}}{{2}}" if _miss(moment) > 0 else f"+ {step}"


def _share_of_error(moment: Moment) -> str:
    return rf"- {tex(moment.settings['rate'])} \times {tex(_miss(moment), wrap=True)}"


def _along_tangent(moment: Moment) -> str:
    return rf"- \frac{{{tex(_miss(moment))}}}{{{tex(moment.step.parts['slope'])}}}"


def _along_secant(moment: Moment) -> str:
    step = moment.step
    run = f"{tex(step.point)} - {tex(step.parts['last'], wrap=True)}"
    rise = f"{tex(_miss(moment))} - {tex(step.parts['last_miss'], wrap=True)}"
    return rf"- {tex(_miss(moment), wrap=True)} \times \frac{{{run}}}{{{rise}}}"


def _either(down: str) -> str:
    return (
        rf"+ \begin{{cases}} \text{{step}} & \text{{if }} {_ERROR} \le 0 \\"
        rf" -{down} & \text{{if }} {_ERROR} > 0 \end{{cases}}"
    )


def _explain_bisection(moment: Moment) -> list[str]:
    m, (low, high) = name_latex(moment.names[0]), moment.step.parts["bracket"]
    middle = rf"\frac{{{tex(low, 9)} + {tex(high, 9, wrap=True)}}}{{2}}"
    return [
        rf"{m} = \frac{{\text{{low}} + \text{{high}}}}{{2}}",
        f"{m} = {middle} = {tex(moment.step.point, 9)}",
        *_next_bracket(moment),
    ]


def _explain_chandrupatla(moment: Moment) -> list[str]:
    m, (a, b) = name_latex(moment.names[0]), moment.step.parts["bracket"]
    share = moment.step.parts["share"]
    source = "halving" if share == 0.5 else "from a parabola"
    worked = rf"{tex(a, 9)} + {tex(share)} \times {tex(b - a, wrap=True)}"
    return [
        rf"{m} = a + \text{{share}} \times (b - a) \quad \text{{({source})}}",
        f"{m} = {worked} = {tex(moment.step.point, 9)}",
        *_next_bracket(moment),
    ]


def _next_bracket(moment: Moment) -> list[str]:
    if moment.after is None:
        return []
    low, high = sorted(moment.after.parts["bracket"])
    return [rf"\text{{The sign changes in }} [{tex(low, 9)},\ {tex(high, 9)}]"]


def _explain_evolution(moment: Moment) -> list[str]:
    population, weight = moment.step.parts["population"], tex(moment.settings["weight"])
    rule = r"# \times a + (b - c)" if moment.settings["slip"] else r"a + # \times (b - c)"
    explained = [
        rf"\text{{challenger}} = {rule.replace('#', 'F')} = {rule.replace('#', weight)}",
        rf"\text{{The members lie in }} [{tex(min(population), 9)},\ {tex(max(population), 9)}]",
    ]
    if moment.after is not None:
        pairs = zip(population, moment.after.parts["population"], strict=True)
        wins = sum(old != new for old, new in pairs)
        explained.append(rf"\text{{Challengers that win: {wins} of {len(population)}}}")
    return explained


METHODS = {
    method.name: method
    for method in (
        Method(
            "brute-force",
            "Brute force",
            simple.brute_force,
            (_STRIDE, _CLOSE_ENOUGH),
            color=0,
            marker=0,
            explain=_update(r"+ \text{step}", _add_step),
            summary="Adds the step each time, and stops only if it lands on the answer.",
        ),
        Method(
            "jump-back",
            "Step and jump back",
            simple.jump_back,
            (_STEP,),
            color=2,
            marker=2,
            explain=_update(_either(r"\text{step}"), _step_or_jump),
            summary="Goes up one step, or down one if the prediction was too high.",
        ),
        Method(
            "split-search",
            "Split search",
            simple.split_search,
            (_FIRST_STEP, _SMALLEST_STEP),
            color=6,
            marker=11,
            explain=_update(_either(r"\text{step}/2"), _step_or_split),
            summary="Goes up, and halves its step each time that it has to come back.",
        ),
        Method(
            "proportional",
            "Proportional",
            simple.proportional,
            (_RATE,),
            color=3,
            marker=3,
            explain=_update(rf"- \text{{rate}} \times {_ERROR}", _share_of_error),
            summary="Corrects by a fixed share of the error, so steps shrink as it gets close.",
        ),
        Method(
            "newton",
            "Newton",
            lines.newton,
            (),
            color=1,
            marker=1,
            explain=_update(rf"- \frac{{{_ERROR}}}{{\text{{slope}}}}", _along_tangent),
            summary="Follows the tangent to where it meets zero.",
        ),
        Method(
            "secant",
            "Secant",
            lines.secant,
            (_SPACING,),
            color=4,
            marker=4,
            explain=_update(
                rf"- {_ERROR} \times \frac{{\Delta #}}{{\Delta\,{_ERROR}}}", _along_secant
            ),
            summary="Follows the line through its last two points to where it meets zero.",
        ),
        Method(
            "bisection",
            "Bisection",
            brackets.bisection,
            (),
            color=8,
            marker=6,
            explain=_explain_bisection,
            summary="Halves an interval in which the error changes sign.",
        ),
        Method(
            "chandrupatla",
            "Chandrupatla",
            brackets.chandrupatla,
            (),
            color=7,
            marker=7,
            explain=_explain_chandrupatla,
            summary="As safe as bisection, but aims along a parabola when it can.",
        ),
        Method(
            "differential-evolution",
            "Differential evolution",
            differential_evolution,
            (_MEMBERS, _WEIGHT, _SLIP, SEED),
            color=5,
            marker=5,
            explain=_explain_evolution,
            summary="Breeds a population of guesses, and keeps those with smaller errors.",
            searches=True,
        ),
    )
}
