"""Reported steps: checked, played back to the runner, and explained."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from solverlab.formula.typeset import name_latex
from solverlab.methods.base import Moment, Step
from solverlab.notation import tex
from solverlab.tools.own.errands import Report, words

_SHOWN_NUMBERS = 6
_SHOWN_PARTS = 12


class Reported:
    """The steps in a report on `size` variables. With `scalar`, a point is a plain float."""

    def __init__(self, report: Report, size: int, *, scalar: bool = False) -> None:
        self.report, self.evaluations = report, 0
        with report.reading() as data:
            columns = data["steps"]
            self.points = np.array(columns["points"], dtype=float).reshape(-1, size)
            rows = len(self.points)
            self.costs = np.array(columns["evaluations"], dtype=np.uint32).reshape(rows)
            self._printed = np.array(columns["printed"], dtype=np.uint64).reshape(rows)
            values = [None if value is None else float(value) for value in columns["values"]]
            parts = [_parts(each, size, scalar) for each in columns["parts"]]
            self.has_every_part = len(parts) == rows
            parts += [{}] * (rows - len(parts))
            points = self.points[:, 0].tolist() if scalar else self.points
            self.steps = [_step(*row) for row in zip(points, values, parts, strict=True)]

    def replay(self) -> Iterator[Step]:
        """The steps, with `evaluations` counting as it did when they were taken."""
        for step, self.evaluations in zip(self.steps, self.costs.tolist(), strict=True):  # noqa: B020
            yield step

    def printed_by(self, step: int) -> str:
        """What had been printed when this step was yielded."""
        return self.report.printed(int(self._printed[step]))


def _step(point: Any, value: float | None, parts: dict[str, Any]) -> Step:
    step = Step(point, value)
    step.parts = parts
    return step


def _parts(given: dict[str, Any], size: int, scalar: bool) -> dict[str, Any]:
    """A step's parts. One that only has the name of something that figures draw is renamed."""
    parts = {words(name, 40): _part(part) for name, part in given.items()}
    fits = _fits_equation if scalar else _fits_minimum
    return {name if fits(name, parts, size) else f"{name} ": part for name, part in parts.items()}


def _part(given: Any) -> Any:
    if isinstance(given, str):
        return re.sub(r"[^\w .,:+=()-]|_", " ", given[:60])  # It may be set in LaTeX.
    numbers = np.array(given)
    if numbers.dtype.kind not in "if":
        raise TypeError(given)
    return numbers if numbers.ndim else numbers.item()


def _shape(parts: dict[str, Any], name: str) -> tuple[int, ...] | None:
    part = parts.get(name, "")
    return None if isinstance(part, str) else getattr(part, "shape", ())


def _fits_equation(name: str, parts: dict[str, Any], _: int) -> bool:
    shape = _shape(parts, name)
    if name == "population":
        return shape is not None and len(shape) == 1 and shape[0] > 0
    return shape == {"bracket": (2,), "slope": (), "last": (), "last_miss": ()}.get(name, shape)


def _fits_minimum(name: str, parts: dict[str, Any], size: int) -> bool:
    shape = _shape(parts, name)
    if name in {"population", "simplex"}:
        return shape is not None and shape[1:] == (size,)
    if name == "hessian":
        return shape == (size, size) and _fits_minimum("gradient", parts, size)
    if name == "parents":
        if not _fits_minimum("population", parts, size):
            return False
        members = len(parts["population"])
        whole = shape == (3, members) and parts[name].dtype.kind == "i"
        return whole and bool(((parts[name] >= 0) & (parts[name] < members)).all())
    return shape == (size,) or name not in {"gradient", "trial"}


def explain(moment: Moment) -> list[str]:
    """A step whose rule is not known: the parts that it names, and the move that follows."""
    parts = list(moment.step.parts.items())[:_SHOWN_PARTS]
    lines = [rf"\text{{{_part(name).strip()}}} = {_typeset(part)}" for name, part in parts]
    names, here = _listed(moment.names, name_latex), np.ravel(moment.step.point)
    if moment.after is None:
        return [*lines, f"{names} = {_typeset(here)}"]
    there = np.ravel(moment.after.point)
    with np.errstate(all="ignore"):
        move = _listed((there - here).tolist(), lambda x: tex(x, wrap=len(here) == 1))
    return [*lines, rf"{names} \leftarrow {_typeset(here)} + {move} = {_typeset(there)}"]


def _typeset(part: Any) -> str:
    if isinstance(part, str):
        return rf"\text{{{part}}}"
    if np.ndim(part) < 2:
        return _listed(np.ravel(part).tolist(), tex)
    if part.size <= _SHOWN_NUMBERS:
        return _listed(part, _typeset)
    return r" \times ".join(map(str, part.shape)) + r"\text{ numbers}"


def _listed(items: Any, typeset: Callable[[Any], str]) -> str:
    shown = [*map(typeset, items[:_SHOWN_NUMBERS]), *[r"\dots"] * (len(items) > _SHOWN_NUMBERS)]
    return shown[0] if len(shown) == 1 else "(" + r",\ ".join(shown) + ")"
