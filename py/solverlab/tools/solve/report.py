"""The words and tables of Solve: the answer, the race compared, and each run's steps."""

import re

from solverlab.answers.solve import Solution
from solverlab.formula.typeset import name_latex
from solverlab.notation import count, plain, short, tex
from solverlab.outcomes import Outcome
from solverlab.runner.equations import EquationJudge
from solverlab.runner.equations.problem import EquationProblem
from solverlab.tools.blocks import Span, badge, display, table
from solverlab.tools.page import Page
from solverlab.tools.race import Entrant
from solverlab.tools.region import Region
from solverlab.tools.run_tabs import Columns, point_columns
from solverlab.tools.solve.scene import Scene, square


def show_answer(region: Region, solution: Solution) -> None:
    """The roots, and what is proven of them."""
    headline = solution.headline
    if len(solution.roots) > 1:  # A line may break between roots, but not inside one.
        headline = re.sub(" ([=≈]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", headline)
    region.say(headline, tone="headline")
    proof = badge("Proven", "good") if solution.proven else badge("Not proven", "warning")
    region.say(proof, f" {solution.sentence}", tone="note")
    if not solution.lists_every_root:
        every = region.group(f"All {count(len(solution.roots), 'root')}", folded=True)
        every.say({"copy": "\n".join(map(plain, solution.roots)), "label": "Copy them"})
        every.say(", ".join(short(root, None) for root in solution.roots), tone="note")


def facts(scene: Scene) -> dict[str, float]:
    """What a lesson's exercise can ask about."""
    solution, focus = scene.problem.solution, scene.race.focus
    known: dict[str, float] = {"roots": len(solution.roots), "proven": solution.proven}
    if focus is not None:
        known["error"] = focus.run.value
    root = scene.problem.known_root(float(focus.run.points[-1, 0]) if focus else scene.start)
    return known if root is None else known | {"root": root}


def columns(problem: EquationProblem, entrant: Entrant) -> Columns:
    """The table of a run's steps."""
    run = entrant.run
    return [
        *point_columns(entrant),
        ("prediction", problem.predictions(run.points[:, 0])),
        ("error", run.values),
        ("evaluations", run.evaluations),
    ]


def show_comparison(page: Page, scene: Scene, tab: str | None) -> None:
    """Under the rule: Newton's square root as a mean, and then the whole race in a table."""
    focus = scene.race.focus
    if focus is None or tab not in {"rule", None}:
        return
    if tab and focus.method.name == "newton" and (a := square(scene)) is not None:
        _show_square_root(page.panel, scene, focus, a)
    if page.link.offers("race", "The table of the race"):
        headings = ["Method", "Steps", "Evaluations", "Last error", "Outcome", "Convergence"]
        page.panel.add(table("The race", headings, map(_row, scene.race.entrants)))


def _show_square_root(region: Region, scene: Scene, focus: Entrant, a: float) -> None:
    m = name_latex(scene.unknown)
    guess = float(focus.run.points[min(scene.step or 0, focus.run.trace.moves), 0])
    lines = [rf"{m} \leftarrow \frac{{{m} + {tex(a, wrap=True)}/{m}}}{{2}}"]
    if guess:
        pair = f"{tex(guess)} + {tex(a / guess, wrap=True)}"
        lines.append(rf"{m} \leftarrow \frac{{{pair}}}{{2}} = {tex((guess + a / guess) / 2, 9)}")
    words = f"For a square root, that is the mean of {scene.unknown} and {short(a)}/{scene.unknown}"
    region.say(f"{words}: if one is too small, the other is too large.", tone="note")
    region.add(display(*lines))


def _row(entrant: Entrant) -> list[Span]:
    run, method = entrant.run, entrant.method
    order = run.judge.order(run.trace) if isinstance(run.judge, EquationJudge) else None
    converged = run.outcome is Outcome.CONVERGED
    return [
        method.label,
        f"{run.trace.moves:,}",
        f"{run.evaluations[-1]:,}",
        short(run.values[-1], 2),
        badge(run.outcome.replace("-", " "), "good" if converged else "warning"),
        str(order or "–"),
    ]
