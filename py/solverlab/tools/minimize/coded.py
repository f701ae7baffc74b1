"""Minimize, for a function written in Python. Every value of it comes from the sandbox."""

from solverlab.answers.minimize.result import Kind
from solverlab.formula import Expression
from solverlab.formula.tree import name
from solverlab.notation import listing, point, short
from solverlab.own_code.orders import FUNCTION
from solverlab.settings import Choice
from solverlab.tools.blocks import Span, badge, button, table
from solverlab.tools.minimize import coded_runs
from solverlab.tools.minimize.asking import Setup, ask_setup, set_scene
from solverlab.tools.minimize.coded_examples import EXAMPLES
from solverlab.tools.minimize.coded_plot import draw_sampled
from solverlab.tools.minimize.coded_runs import Best, ReportedRun
from solverlab.tools.minimize.page import main_sheet, step_columns, values_sheet
from solverlab.tools.minimize.plots import draw_values
from solverlab.tools.minimize.scene import Scene
from solverlab.tools.own.entry import editor
from solverlab.tools.own.errands import CodeError, has_run
from solverlab.tools.own.signature import signature_of
from solverlab.tools.page import READY, Page, Show
from solverlab.tools.run_tabs import show_run_tabs

_EXAMPLE = Choice("python-example", "The example", "", {key: key for key in EXAMPLES})
_INCONCLUSIVE = {Kind.VALLEY, Kind.PLATEAU, Kind.UNREACHED, Kind.UNFINISHED, Kind.UNDEFINED}
_TITLE = "Your function"
_OF_THE_FUNCTION = (FUNCTION, "start", "bounds", "goal", "view", "across", "up", "player", "page")


def show(page: Page) -> Show:
    """The editor, and once its text has been run, the race on the function that it defines."""
    if _EXAMPLE.key in page.link:
        example = EXAMPLES[page.link.read(_EXAMPLE)]
        unset = {key: text for key, text in example.items() if key not in page.link}
        page.link.change({**unset, _EXAMPLE.key: None})
    leave = [button("Use a formula", dict.fromkeys(_OF_THE_FUNCTION))]
    box = editor(page, FUNCTION, _TITLE, None, "")
    box["actions"] = leave if page.link.offers("edit", "The buttons that edit code") else []
    page.inputs.add(box)
    if has_run(page, FUNCTION):
        try:
            yield from _present(page, _ask(page), box)
        except CodeError as fault:
            box |= editor(page, FUNCTION, _TITLE, fault, "")
            page.figures.clear()
            page.answer.clear()
            page.panel.clear()
            page.playback = page.tab_bar = None
    yield READY


def _ask(page: Page) -> Setup:
    signature = signature_of(page, FUNCTION)
    # A parameter whose default is not a number is no variable, and keeps that default.
    defaults = {
        variable: 1.0 if default is None else float(default)
        for variable, default in signature.defaults.items()
        if variable in signature.required or type(default) in {int, float}
    }
    if not defaults:
        message = "f needs a parameter for each variable, as in def f(x, y)."
        raise CodeError(FUNCTION, message, signature.line)
    opaque = Expression(name("f"), tuple(defaults))  # Of its form, nothing is known.
    return ask_setup(page, opaque, "function", tuple(defaults.values()), lambda: coded_runs.ARENA)


def _present(page: Page, setup: Setup, box: dict[str, object]) -> Show:
    problem, race = setup.problem, setup.race
    yield from race.run(coded_runs.run_built_in, page, problem, setup.start)
    best = coded_runs.best_of(problem, race)
    scene = set_scene(page, setup, (best.at,) if best else ())
    if sheet := main_sheet(page):
        draw_sampled(page, sheet, scene)
        yield sheet
    if sheet := values_sheet(page, "main"):
        draw_values(page, sheet, scene._replace(minima=()), setup.against)
        yield sheet
    race.announce()
    if race.focus and isinstance(race.focus.run, ReportedRun):
        box["printed"] = race.focus.run.printed
    variables = f"A function of {listing(problem.names)}. Its derivatives are numeric."
    box["result"] = [{"kind": "paragraph", "spans": [variables], "tone": "note"}]
    _tell_best(page, scene, best)
    show_run_tabs(
        page,
        race,
        scene.step,
        columns=step_columns,
        latex=list,
        script=lambda: _script(page, scene),
    )
    if not (page.held or page.request.export):
        yield READY
        found = coded_runs.polish(page, problem, best.at if best else setup.start)
        _tell_best(page, scene, best, found)


def _tell_best(
    page: Page, scene: Scene, best: Best | None, found: coded_runs.Polished | None = None
) -> None:
    """The headline: a checked local minimum if there is one by the best run, or else that run."""
    page.answer.clear()
    problem, note = scene.problem, "No formula describes this function, so nothing is proven of it."
    if found and (best is None or found.kind not in _INCONCLUSIVE):
        headline = found.sentence
    elif best:
        at = point(dict(zip(problem.names, best.at, strict=True)), 4)
        headline = f"Best found: {short(best.value, 4)} at {at}."
        note = f"That is where {best.label} ended. It may not be a {problem.goal}."
    else:
        return
    page.answer.say(headline, tone="headline")
    page.answer.say(badge("Not proven", "warning"), f" {note}", tone="note")
    page.facts |= {"proven": False} | ({"best": best.value} if best else {})
    _compare(page, scene)


def _compare(page: Page, scene: Scene) -> None:
    """Each run's result beside its score on the data that it never saw."""
    rows: list[list[Span]] = [
        [each.method.label, f"{run.evaluations[-1]:,}", short(run.value, 3), short(run.held_out, 3)]
        for each in scene.race.entrants
        if isinstance(run := each.run, ReportedRun) and run.held_out is not None
    ]
    if rows and page.link.offers("held-out", "The held-out scores"):
        columns = ["Method", "Evaluations", "Tuned", "Held out"]
        page.answer.add(table("The scores on held-out data", columns, rows))
        page.answer.say("Tuning also fits the noise, so trust the held-out score.", tone="note")


def _script(page: Page, scene: Scene) -> str:
    from solverlab.tools.minimize.script import script

    python, spans = page.link.params[FUNCTION], scene.spans(held=False)
    return script(scene.problem, scene.start, scene.race.entrants, spans, python)
