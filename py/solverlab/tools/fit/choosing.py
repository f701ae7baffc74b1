"""Choosing the model: the formula box, the built-in models, and trying them all."""

import re
from itertools import product
from typing import Any

from solverlab.answers.fit.angles import bare_angles, columns_in_degrees, in_degrees
from solverlab.answers.fit.models import MODELS, Model, origin_for, polynomial
from solverlab.answers.fit.statement import Statement, read_model
from solverlab.answers.fit.structure import uses
from solverlab.formula.text import text as formula_text
from solverlab.formula.tree import sub
from solverlab.formula.typeset import latex, name_latex
from solverlab.notation import listing, short
from solverlab.settings import Switch, Text
from solverlab.tables import Kind
from solverlab.tools.blocks import Span, button, heading, math, strong, table, toggle
from solverlab.tools.data import Data
from solverlab.tools.fit.constraints import CONSTRAINT_KEYS, mentioned_names
from solverlab.tools.page import READY, Page, Show
from solverlab.tools.region import Region
from solverlab.work import Work

COMPARE = Switch("compare", "Try them all", False)

_KEY = "f"
_DEGREES = range(2, 13)
_BUTTONS = {
    "Line": MODELS["line"],
    "Polynomial": polynomial(2),
    "Exponential": MODELS["exponential"],
    "Decay": MODELS["decay"],
    "Power": MODELS["power"],
    "Logarithm": MODELS["logarithm"],
    "Logistic": MODELS["logistic"],
    "Gaussian": MODELS["gaussian"],
    "Sine": MODELS["sine"],
    "Michaelis-Menten": MODELS["michaelis-menten"],
}


class Chooser:
    """The model's controls. In a model, x and y stand for the chosen columns unless taken."""

    def __init__(self, page: Page, data: Data) -> None:
        self.page, self.data = page, data
        self.columns = tuple(c.name for c in data.table.columns if c.kind is not Kind.TEXT)
        self.roles = {role: data.columns[role].name for role in "xy"}
        self.x, self.y = (
            name if role in self.columns else role for role, name in self.roles.items()
        )
        self.origin = origin_for(data["x"]) if len(data["x"]) else 0.0
        self.setting = Text(_KEY, "Model", self.formula(MODELS["line"]), "y = a exp(-x/tau) + c")

    def formula(self, model: Model) -> str:
        """A built-in model, written for these data."""
        return model.formula(self.x, self.y, self.origin, self.columns)

    def choice(self, label: str, model: Model) -> Span:
        """A button that makes a built-in model the model."""
        formula = self.formula(model)
        changes = dict.fromkeys(CONSTRAINT_KEYS) | {_KEY: formula}
        return toggle(label, changes, pressed=formula == self.page.link.read(self.setting))

    def ask(self, region: Region) -> Statement:
        """Show the formula box, and the built-in models in a region, and return the model."""
        page = self.page
        try:
            statement = page.formula(self.setting, self._read)
            shown = f"{latex(statement.left)} = {latex(statement.right)}"
            unknowns = math(
                r",\ ".join(map(name_latex, uses(statement.right, statement.parameters)))
            )
            offers = [*self._steps(), *self._whole_names(statement), *self._degrees(statement)]
            page.preview(self.setting, shown, statement.notes, "Fitting ", unknowns, ".", *offers)
        finally:
            if page.link.offers("models", "The built-in models"):
                choices = region.group("Built-in models")
                page.later(lambda: self._offer_models(choices))
        return statement

    def _offer_models(self, region: Region) -> None:
        choices = [self.choice(label, model) for label, model in _BUTTONS.items()]
        region.say(*choices, button("Try them all", {COMPARE.key: "1"}))

    def _read(self, text: str) -> Statement:
        mentioned = mentioned_names(self.page.link)
        degrees = columns_in_degrees(self.data.table.columns)
        recall = self.page.memory.recall
        return recall(read_model, text, self.columns, mentioned, self.roles, degrees)

    def _degrees(self, statement: Statement) -> list[Span]:
        """A warning and a button, where a column with no unit looks too large for radians."""
        left, right = statement.left, statement.right
        unitless = [c for c in self.data.table.columns if c.name in self.columns and not c.unit]
        angles = bare_angles(sub(left, right), [column.name for column in unitless])
        large = [c.name for c in unitless if c.name in angles and (abs(c.values) > 7).any()]
        if not large:
            return []
        mended = " = ".join(map(formula_text, in_degrees(left, right, large)))
        return [
            f" Radians are assumed for {listing(large)}.",
            button("Use degrees", {_KEY: mended}),
        ]

    def _steps(self) -> list[Span]:
        """For a built-in polynomial, buttons for the degrees on either side."""
        typed = self.page.link.read(self.setting)
        if "c2" not in typed:
            return []
        degree = next((d for d in _DEGREES if self.formula(polynomial(d)) == typed), None)
        others = [] if degree is None else [d for d in (degree - 1, degree + 1) if d in _DEGREES]
        return [self.choice(f"Degree {other}", polynomial(other)) for other in others]

    def _whole_names(self, statement: Statement) -> list[Span]:
        """Where Vt was read as the column V times t, a button that makes it one name."""
        typed = self.page.link.read(self.setting)
        offers = []
        for column, rest in product(statement.columns, statement.parameters):
            word = column + rest
            mended = re.sub(rf"(?<![^\W\d]){re.escape(word)}\b", f"{column}_{rest}", typed)
            if mended != typed and word not in (*statement.parameters, *self.columns):
                offers.append(button(f"Make {word} one name", {_KEY: mended}))
        return offers

    def compare(self, region: Region, options: dict[str, Any]) -> Show:
        """Rank the built-in models by AICc."""
        page, roles = self.page, self.data.columns
        inputs = self.data.table, roles["x"].name, roles["y"].name
        if page.memory.finished(_ranking, *inputs, options) is None:
            region.say("Trying them all…", tone="note")
            yield READY
        ranked = yield from page.memory.work(_ranking, *inputs, options)
        typed = self.page.link.read(self.setting)
        rows = []
        for entry in ranked:
            model = MODELS[entry.name]
            chosen = self.formula(model) == typed
            if not entry.flaw:
                name = strong(model.label) if chosen else self.choice(model.label, model)
                rows.append([name, short(round(entry.behind, 1), 4), f"{entry.weight:.0%}"])
        region.clear()
        region.add(heading("Built-in models, best first ", button("Close", {COMPARE.key: None})))
        if rows:
            region.add(table("Models ranked by AICc", ["Model", "ΔAICc", "Weight"], rows))
            region.say(
                "AICc weighs closeness of fit against the number of parameters. Models within"
                " about 2 of the best do as well.",
                tone="note",
            )
        for flaw in dict.fromkeys(entry.flaw for entry in ranked if entry.flaw):
            names = ", ".join(MODELS[entry.name].label for entry in ranked if entry.flaw == flaw)
            region.say(f"{flaw.capitalize()}: {names}.", tone="note")


def _ranking(columns: Any, x: str, y: str, options: dict[str, Any]) -> Work[list[Any]]:
    from solverlab.answers.fit.ranking import ranking

    return ranking(columns, x, y, **options)
