"""Choosing methods, setting them up, and reporting on their runs: the same in every tool."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from solverlab.errors import InputError
from solverlab.figures.theme import swatch
from solverlab.methods.base import Method, choose
from solverlab.notation import count
from solverlab.outcomes import Outcome, Remedy, Verdict
from solverlab.runner.loop import STEPS, STOP, TOLERANCE
from solverlab.runner.result import Run
from solverlab.settings import Setting
from solverlab.tools import blocks
from solverlab.tools.page import Page
from solverlab.tools.region import Region
from solverlab.work import Work

if TYPE_CHECKING:
    from solverlab.tools.own.entry import Arena, OwnEntry

# The reader's own method: its name in links, and the key that names what it was edited from.
OWN, BASE = "own", "code-from"
OWN_LABEL = "Your method"
OWN_LOOK = (9, 3)  # Its color and its marker.

_BARE_VERDICTS = {
    Outcome.CONVERGED: "Converged in {}.",
    Outcome.UNDEFINED: "Could not go on after {}.",
    Outcome.OUT_OF_STEPS: "Not there yet after {}.",
}


@dataclass
class Entrant:
    """A chosen method, with its settings and, once the race is run, its run."""

    method: Method
    settings: dict[str, Any]
    keys: dict[str, str]  # The link key of each setting's control: "rate" or "adam.rate".
    report: Region  # The end of its card, where the verdict goes.
    run: Run = None  # type: ignore[assignment]

    def announce(self, verdict: Verdict) -> None:
        """Show how the run ended, in place of anything said before."""
        if verdict.remedy:
            changes = {
                self.keys.get(key, key): text for key, text in verdict.remedy.changes.items()
            }
            verdict = verdict._replace(remedy=Remedy(verdict.remedy.label, changes))
        self.report.blocks[:1] = [blocks.verdict(verdict)]


class Race:
    """The methods that a link lists. Making one puts their controls beside the figure.

    With an `arena`, the reader's own method may enter. All that it takes is imported only then.
    """

    def __init__(
        self,
        page: Page,
        methods: Mapping[str, Method],
        default: str,
        arena: "Callable[[], Arena] | None" = None,
    ) -> None:
        self.page, self.arena = page, arena
        self.own: OwnEntry | None = None
        chosen = self._choose(methods, default)
        wanted = page.link.params.get("focus")
        followed = next((method for method in chosen if method.name == wanted), None)
        self._followed = followed or (chosen[0] if chosen else None)
        self._offer_shared_settings(chosen)
        self.entrants = [self._enter(method, chosen) for method in chosen]
        self.listed = [method.name for method in chosen]

    @property
    def focus(self) -> Entrant | None:
        """The entrant whose steps are explained, or None if no method is chosen."""
        followed = [each for each in self.entrants if each.method is self._followed]
        return next(iter(followed or self.entrants), None)

    @property
    def follows_own(self) -> bool:
        """Whether the reader's method is the one followed, even if it has yet to be run."""
        return self._followed is not None and self._followed.name == OWN

    @property
    def last_step(self) -> int:
        """The length of the longest run."""
        return max((len(each.run.points) - 1 for each in self.entrants), default=0)

    def ask_limits(self, region: Region, steps: Setting[float] = STEPS) -> Region:
        """Show the budget and stop rule, which all share. Returns their fold, for more options."""
        limits: dict[str, Any] = {steps.key: region.ask(steps, resets=["page"])}
        fold = region.group("More options", folded=True)
        limits[STOP.key] = fold.ask(STOP)
        if limits[STOP.key] in {"value-change", "step-size"}:
            limits[TOLERANCE.key] = fold.ask(TOLERANCE)
        for entrant in self.entrants:
            entrant.settings = limits | entrant.settings
        return fold

    def run(self, start: Callable[..., Work[Run]], *problem: Any) -> Work[None]:
        """Run each method as `start(method, settings, *problem)`, unless that is done already."""
        for index, entrant in enumerate(list(self.entrants)):
            method = entrant.method
            if self.own and method.name == OWN:
                if not (yield from self.own.enter(entrant, problem, followed=self.follows_own)):
                    self.entrants = [each for each in self.entrants if each is not entrant]
                continue
            work = self.page.memory.work(
                start, method, entrant.settings, *problem, slot=method.name
            )
            entrant.run = yield from _share_of(work, index, len(self.listed))

    def announce(self) -> None:
        """Show the verdicts. They are quick, since the search for remedies waits for `advise`."""
        for entrant in self.entrants:
            advised = self.page.memory.finished(_advice, entrant.run, slot=entrant.method.name)
            entrant.announce(as_told(self.page, entrant.run, advised or entrant.run.diagnosis))
        if self.focus is not None:
            run = self.focus.run
            self.page.facts |= run.at | {
                "outcome": run.outcome,
                "steps": len(run.points) - 1,
                "evaluations": int(run.evaluations[-1]),
                "value": run.value,
            }

    def advise(self) -> Work[None]:
        """Add to each verdict a remedy that has been tried, once the reader has let go."""
        if self.page.held or not self.page.may_tell("verdict"):
            return
        for entrant in self.entrants:
            if entrant.method.name == OWN:  # A remedy takes trial runs, in this interpreter.
                continue
            work = self.page.memory.work(_advice, entrant.run, slot=entrant.method.name)
            entrant.announce((yield from work))

    def _choose(self, methods: Mapping[str, Method], default: str) -> list[Method]:
        listed = self.page.link.params.get("method", default).split(",")
        if self.page.link.offers("method", "The choice of methods"):
            options = [
                {"name": m.name, "label": m.label, "summary": m.summary, "swatch": _swatch(m)}
                for m in methods.values()
            ]
            if self.arena and ("code" in self.page.link or OWN in listed):
                mine = {"name": OWN, "label": OWN_LABEL, "summary": "The code in the Code tab."}
                options.append({**mine, "swatch": swatch(*OWN_LOOK)})
            chooser = {"name": "method", "label": "Methods", "default": default}
            self.page.side.add({"kind": "methods", **chooser, "options": options})
        if self.arena and OWN in listed:
            from solverlab.tools.own.entry import OwnEntry

            self.own = OwnEntry(self.page, methods, self.arena())
            methods = {**methods, OWN: self.own.method}
        chosen = [choose(methods, name) for name in listed if name.strip()]
        return list({method.name: method for method in chosen}.values())

    def _offer_shared_settings(self, chosen: Sequence[Method]) -> None:
        """A plain `rate` in a race's link steers every method that has no rate of its own."""
        link = self.page.link
        settings = {setting.key: setting for method in chosen for setting in method.settings}
        for key, setting in settings.items():
            followers = [m for m in _users(key, chosen) if f"{m.name}.{key}" not in link]
            if key in link and len(followers) > 1:
                self.page.side.ask(replace(setting, label=f"{setting.label}, for all"))

    def _enter(self, method: Method, chosen: Sequence[Method]) -> Entrant:
        link = self.page.link
        card, report = Region(link), Region(link)
        self.page.side.add(
            {
                "kind": "method",
                "name": f"method {method.name}",
                "method": method.name,
                "label": method.label,
                "swatch": _swatch(method),
                "focused": method is self._followed if len(chosen) > 1 else None,
                "blocks": card.blocks,
            }
        )
        entrant = Entrant(method, {}, {}, report)
        for setting in method.settings:
            own_key = f"{method.name}.{setting.key}"
            control = setting
            if own_key in link or len(_users(setting.key, chosen)) > 1:
                control = replace(setting, key=own_key, default=self._inherited(setting, own_key))
            if len(chosen) > 1:
                link.parts[control.key] = f"{method.label}: {setting.label}"  # For Share's list.
            entrant.keys[setting.key] = control.key
            entrant.settings[setting.key] = card.ask(control)
        if (key := f"{method.name}.{STEPS.key}") in link and key not in entrant.settings:
            entrant.keys[STEPS.key] = key
            entrant.settings[STEPS.key] = card.ask(replace(STEPS, key=key), resets=["page"])
        if link.offers("verdict", "The verdicts"):
            entrant.report = card.group()
        return entrant

    def _inherited(self, setting: Setting[Any], own_key: str) -> Any:
        try:
            return self.page.link.read(setting)
        except InputError:
            if own_key in self.page.link:  # The shared value was meant for other methods.
                return setting.default
            raise


def as_told(page: Page, run: Run, verdict: Verdict) -> Verdict:
    """A run's verdict. Its cause and its remedy may name the answer, so homework has neither."""
    if page.may_tell("verdict"):
        return verdict
    usual = f"{run.outcome.replace('-', ' ').capitalize()} after {{}}."
    sentence = _BARE_VERDICTS.get(run.outcome, usual)
    return Verdict(run.outcome, sentence.format(count(run.trace.moves, "step")))


def _advice(run: Run) -> Work[Verdict]:
    return run.advise()


def _users(key: str, methods: Sequence[Method]) -> list[Method]:
    return [method for method in methods if any(each.key == key for each in method.settings)]


def _swatch(method: Method) -> dict[str, object]:
    return swatch(method.color, method.marker)


def _share_of(work: Work[Run], index: int, runs: int) -> Work[Run]:
    """The work, with its progress told as part of the whole race's."""
    while True:
        try:
            progress = next(work)
        except StopIteration as end:
            run: Run = end.value
            return run
        yield (index + (progress or 0)) / runs
