"""From the data panel to points of two classes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solverlab.answers.classify.inputs import Points
from solverlab.errors import InputError
from solverlab.floats import Indices
from solverlab.notation import plain
from solverlab.settings import Choice
from solverlab.tables.table import Lines
from solverlab.tools.classify.samples import LABELS, SAMPLER, SHAPE
from solverlab.tools.data import Data, Role, X, Y, data_panel, edits, source
from solverlab.tools.page import Page
from solverlab.tools.region import Region
from solverlab.work import Work

FIGURE = "plane"
MOST_ROWS = 100_000
_MOST_CLASSES = 30
_REST = "*"
_ROLES = (X, Y, Role("class", "Class column", "labels"))
_OF_ONE_TABLE = ("view", "first", "second", "player", "page")


class Classes(NamedTuple):
    """The points in use, each one's line in the table, and the names of the two classes."""

    data: Data
    points: Points
    lines: Lines
    labels: tuple[str, str]
    addable: tuple[str, str]  # The labels for new points. "others" is no label of the table's.

    @property
    def complete(self) -> bool:
        """Whether each class has a point."""
        sides = self.points.sides
        return bool((sides < 0).any() and (sides > 0).any())


class _Grouping(NamedTuple):
    """The distinct labels in order, and which of them each row has."""

    labels: list[str]
    codes: Indices


def ask_classes(page: Page, choices: Region) -> Work[Classes]:
    """Show the data panel beside the figure, and the choice of sample and class in `choices`."""
    link, new_point = page.link, {}
    if any(move.handle is None for move in page.moves(FIGURE)):
        # A new point's label is the table's own, so the table is read once before the click.
        data = yield from data_panel(page, Region(link), SAMPLER, roles=_ROLES)
        unseen = Region(link)
        new_point["class"] = _ask_adding(unseen, _split(page, unseen, data).addable)
    data = yield from data_panel(
        page,
        page.side,
        SAMPLER,
        roles=_ROLES,
        figure=FIGURE,
        new_point=new_point,
        resets=_OF_ONE_TABLE,
    )
    if not any(key in link for key in (source.DATA, source.FILE, source.BLANK)):
        choices.control(SHAPE, resets=[edits.KEY, *_OF_ONE_TABLE], segments=True)
    classes = _split(page, choices, data)
    if data.movable:
        _ask_adding(choices, classes.addable)
    return classes


def _ask_adding(region: Region, labels: tuple[str, str]) -> str:
    """The label that a click gives to a new point."""
    options = dict(zip(("first", "second"), labels, strict=True))
    return options[region.ask(Choice("add", "New points are", "first", options))]


def _split(page: Page, region: Region, data: Data) -> Classes:
    if len(data.lines) > MOST_ROWS:
        message = (
            f"Classify takes up to {MOST_ROWS:,} rows, and this table has {len(data.lines):,}."
        )
        raise InputError(message, key=source.DATA)
    labels, codes = page.memory.recall(_group, data["class"])
    if len(labels) > _MOST_CLASSES:
        raise InputError(
            f"{data.columns['class'].name} has {len(labels):,} different values, too many to be"
            " classes. The table needs a column that names each point’s class, such as A or B.",
            key=source.DATA,
        )
    first, second = _ask_pair(region, labels) if len(labels) > 2 else _pair(labels, data)
    sides = np.array([-1.0 if each == first else second in {each, _REST} for each in labels])[codes]
    used = sides != 0
    points = Points(data["x"][used], data["y"][used], sides[used])
    if second != _REST:
        return Classes(data, points, data.lines[used], (first, second), (first, second))
    other = next(label for label in labels if label != first)
    return Classes(data, points, data.lines[used], (first, "others"), (first, other))


def _group(values: NDArray[Any]) -> _Grouping:
    listed = values.tolist()
    distinct = {value: code for code, value in enumerate(sorted(set(listed)))}
    labels = [value if isinstance(value, str) else plain(value) for value in distinct]
    return _Grouping(labels, np.array([distinct[value] for value in listed], dtype=np.intp))


def _pair(labels: list[str], data: Data) -> tuple[str, str]:
    """The two labels. One that has no point yet is made up, so that a click can add to it."""
    usual = LABELS if data["class"].dtype == object else ("0", "1")
    if set(labels) <= set(usual):
        return usual
    return (labels[0], labels[1]) if len(labels) == 2 else (labels[0], usual[1])


def _ask_pair(region: Region, labels: list[str]) -> tuple[str, str]:
    """Which two of several classes to compare."""
    every = {label: label for label in labels}
    first = region.ask(Choice("first", "Tell", labels[0], every), resets=["second"], segments=False)
    others = {label: label for label in labels if label != first} | {_REST: "all the others"}
    return first, region.ask(Choice("second", "From", _REST, others), segments=False)
