"""From what the pointer did on a figure to link keys and points.

A gesture carries the geometry that the figure had when it began, so each one stands alone: only
the newest of a drag needs to arrive, and a worker that has just started understands it.
"""

from typing import Any, NamedTuple

from solverlab.errors import InputError
from solverlab.figures.sheet import Sheet
from solverlab.figures.window import Span, Window
from solverlab.notation import plain, read_number


class Move(NamedTuple):
    """A handle dragged to a point, or a click on it (`handle` is then None).

    `x` and `y` have no more digits than a pixel holds. `began` marks the first move of a drag.
    """

    figure: str
    handle: str | None
    x: float
    y: float
    began: bool


def geometry(sheet: Sheet) -> dict[str, Any]:
    """What the page needs to turn pointer events on this figure into gestures."""
    return {
        "box": sheet.box,
        "handles": sheet.handles,
        "taps": sheet.taps,
        "origin": {"window": sheet.window, "key": sheet.view_key, "turn": sheet.turn},
    }


def interpret(gestures: list[dict[str, Any]]) -> tuple[dict[str, str], list[Move]]:
    """The changes of view that the gestures make, and the moves that the tool must handle."""
    changes, moves = {}, []
    for gesture in gestures:
        origin = gesture["origin"]
        x, y = (Span(*span) for span in origin["window"])
        if "part" not in gesture:
            at = x.rounded_at(gesture["u"]), y.rounded_at(gesture["v"])
            moves.append(Move(gesture["figure"], gesture["handle"], *at, gesture["began"]))
        # A move pins the view too: a figure that reframed itself would slip from under the pointer.
        left, right, bottom, top = gesture.get("part", (0, 1, 0, 1))
        if origin["turn"]:
            around, above = origin["turn"]
            around = (around + 100 * (left + right - 1) + 180) % 360 - 180
            above = min(max(above + 60 * (bottom + top - 1), -89), 89)
            changes[origin["key"]] = f"{around:.0f},{above:.0f}"
        elif origin["key"]:
            window = Window(x.part(left, right), y.part(bottom, top))
            if window.x.drawable and window.y.drawable:
                changes[origin["key"]] = window_text(window)
    return changes, moves


def window_text(window: Window) -> str:
    """A window as a link holds it: left, right, bottom, top."""
    return ",".join(plain(span.rounded_at(end, 2000)) for span in window for end in (0, 1))


def read_window(key: str, text: str, like: Window) -> Window:
    """The window that a link holds, on the same kinds of axes as another."""
    left, right, bottom, top = _read_numbers(key, text, 4, "left, right, bottom and top")
    x, y = Span(left, right, like.x.log), Span(bottom, top, like.y.log)
    if not (x.drawable and y.drawable):
        raise InputError(f"The view “{text[:60]}” has no area to draw in.", key=key)
    return Window(x, y)


def read_turn(key: str, text: str) -> tuple[float, float]:
    """The two angles, in degrees, that a link holds for a 3-D view."""
    around, above = _read_numbers(key, text, 2, "the angles around and above")
    return around, above


def _read_numbers(key: str, text: str, count: int, meaning: str) -> list[float]:
    try:
        numbers = [read_number(part) for part in text.split(",", count)]
    except InputError:
        numbers = []
    if len(numbers) != count:
        raise InputError(f"“{key}” in the link needs {count} numbers: {meaning}.", key=key)
    return numbers
