"""The reader's method in a race: its card, its run and its editor."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from solverlab.methods.base import Method, Step
from solverlab.outcomes import Outcome, Verdict
from solverlab.own_code.orders import METHOD
from solverlab.runner.loop import STEPS, follow
from solverlab.runner.result import Judge, Run
from solverlab.runner.trace import Ending
from solverlab.tools import blocks
from solverlab.tools.blocks import Block, button
from solverlab.tools.own.errands import CodeError, Report, has_run, order
from solverlab.tools.own.method import OwnMethod, declare
from solverlab.tools.own.signature import Signature, signature_of
from solverlab.tools.own.steps import Reported
from solverlab.tools.page import Page
from solverlab.tools.race import BASE, OWN, Entrant, as_told
from solverlab.work import Work

# The sandbox does not know when a run has arrived. So a long one is first tried at this length.
_FIRST_STEPS = 2000


class Arena(NamedTuple):
    """A kind of problem: the parameters that it fills, and a method to start writing from.

    `run` takes the entry, its entrant, and the problem that the race was given.
    """

    offered: tuple[str, ...]
    template: str
    run: Callable[..., Work[Run]]


class OwnEntry:
    """The method in the link. It enters the race once the reader has run this very text."""

    def __init__(self, page: Page, methods: Mapping[str, Method], arena: Arena) -> None:
        self.page, self.arena = page, arena
        self.fault: CodeError | None = None
        self.printed = ""
        self.verdict: Verdict | None = None
        if METHOD not in page.link:
            page.link.change({METHOD: arena.template})
        base = methods.get(page.link.params.get(BASE, ""))
        # While the text is being changed, its card keeps the sliders that it had.
        last: Signature | None = page.memory.notes.get("last signature")
        try:
            signature = signature_of(page, METHOD) if has_run(page, METHOD) else last
            self.method = declare(page.link, signature, base, arena.offered)
            page.memory.notes["last signature"] = signature
        except CodeError as fault:
            self.method = declare(page.link, None, base, arena.offered)
            self.fault = fault if has_run(page, METHOD) else None

    def enter(self, entrant: Entrant, problem: tuple[Any, ...], *, followed: bool) -> Work[bool]:
        """Give the entrant its run. If there is none to give, its card says why."""
        if has_run(self.page, METHOD) and not self.fault:
            try:
                entrant.run = yield from self.arena.run(self, entrant, *problem)
            except CodeError as fault:
                if fault.key != METHOD:
                    raise
                self.fault = fault
            else:
                self.verdict = as_told(self.page, entrant.run, entrant.run.diagnosis)
                return True
        show = button("Show the code", {"tab": "code", "focus": OWN})
        in_sight = followed and self.page.link.params.get("tab") == "code"
        spans = [str(self.fault) if self.fault else "Not run yet.", *[show] * (not in_sight)]
        outcome = Outcome.UNDEFINED if self.fault else "waiting"
        entrant.report.add({"kind": "verdict", "outcome": outcome, "spans": spans})
        return False

    def details(self, entrant: Entrant) -> dict[str, Any]:
        """What an order says of the method's parameters."""
        return {"asks": self.method.asks, "arguments": self.method.arguments(entrant.settings)}

    def run(
        self,
        entrant: Entrant,
        task: Mapping[str, Any],
        make_judge: Callable[..., Judge],
        *problem: Any,
        scalar: bool = False,
    ) -> Work[Run]:
        """The sandbox takes the steps, and `make_judge(method, settings, *problem)` judges them."""
        wanted = int(entrant.settings[STEPS.key])
        for slot, last in {"first steps": min(wanted, _FIRST_STEPS), "all steps": wanted}.items():
            details = {**task, **self.details(entrant), "steps": last}
            report = order(self.page, slot, [METHOD], details)
            inputs = report, self.method, entrant.settings, make_judge, problem, scalar
            run, reported = yield from self.page.memory.work(_judged, *inputs, slot=slot)
            cut_short = run.trace.ending is Ending.RETURNED and len(run.points) > last
            if not cut_short or last == wanted:
                break
        fault, ran_out = report.fault(), len(run.points) == len(reported.points)
        if fault and run.trace.ending is Ending.RETURNED:
            raise fault
        self.fault = fault if ran_out and run.trace.ending is Ending.NO_STEP else None
        ended = ran_out and run.trace.ending in {Ending.RETURNED, Ending.NO_STEP}
        self.printed = report.printed() if ended else reported.printed_by(run.trace.moves)
        return run

    def editor(self) -> Block:
        """The editor, with what came of running its text."""
        listed = self.page.link.params.get("method", "").split(",")
        others = ",".join(name for name in listed if name.strip() != OWN)
        remove = {METHOD: None, BASE: None, "focus": None, "method": others}
        remove |= {key: None for key in self.page.link.params if key.startswith(f"{OWN}.")}
        origin = f", from {self.method.base.label}" if self.method.base else ""
        return editor(self.page, METHOD, self.method.label + origin, self.fault, self.printed) | {
            "actions": [button("Remove", remove)],
            "result": [blocks.verdict(self.verdict)] if self.verdict else [],
        }


def editor(page: Page, key: str, title: str, fault: CodeError | None, printed: str) -> Block:
    """An editor for the code under a link key. It is the only place that has a Run button."""
    return {
        "kind": "editor",
        "name": key,
        "title": title,
        "presses": page.request.ran.get(key),
        "fault": fault and {"message": str(fault), "line": fault.line},
        "printed": fault.printed if fault else printed,
    }


def _judged(
    report: Report,
    method: OwnMethod,
    settings: dict[str, Any],
    make_judge: Callable[..., Judge],
    problem: tuple[Any, ...],
    scalar: bool,
) -> Work[tuple[Run, Reported]]:
    if "steps" not in report.data:
        report.checked()
    judge = make_judge(method, settings, *problem)
    reported = Reported(report, len(judge.names), scalar=scalar)
    if not reported.steps:
        raise report.fault() or CodeError(METHOD, "The method ended without yielding a step.")

    def steps() -> Iterator[Step]:
        yield from reported.replay()
        if report.data.get("no_step"):
            raise ArithmeticError

    trace = yield from follow(steps(), judge, reported, settings)
    return Run(trace, judge, method, settings), reported
