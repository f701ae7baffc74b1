"""The starting point of a run: typed, clicked or dragged."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import cycle

from solverlab.errors import InputError
from solverlab.notation import count, listing, plain, read_number
from solverlab.settings import Text
from solverlab.tools.page import Page
from solverlab.tools.region import Region

Point = tuple[float, ...]

# With no start in the link, the first of these patterns at which the function has a value.
_USUAL_STARTS = ((-1.5, 2.0), (2.0, 1.5), (0.5, 0.25), (10.0, 5.0), (-10.0, -5.0), (1000.0,))


def usual_start(
    names: Sequence[str], limits: Sequence[tuple[float, float]], value: Callable[..., float]
) -> Point:
    """The start that a link without one stands for."""
    # Letters other than x mostly stand for lengths, prices and the like, which are positive.
    patterns = _USUAL_STARTS if names[0].startswith("x") else ((1.5, 2.0), *_USUAL_STARTS)
    points = [tuple(map(_within, limits, cycle(pattern))) for pattern in patterns]
    return next((point for point in points if math.isfinite(value(*point))), points[0])


def _within(limits: tuple[float, float], x: float) -> float:
    """The number, or a round one well inside the limits: a run has little to show from an end."""
    low, high = limits
    if low < x < high:
        return x
    if math.isfinite(width := high - low):
        share = 0.5 + math.atan(x) / 4
        return round(low + share * width, 1 - math.floor(math.log10(width)))
    end, inward = (low, 1) if math.isfinite(low) else (high, -1)
    return end + inward * abs(x) * max(abs(end), 1)


def point_text(point: Sequence[float]) -> str:
    """A point as a link holds it."""
    return ",".join(map(plain, point))


def read_point(text: str, names: Sequence[str]) -> Point:
    """The point in "1,2", "(1, 2)", "1,5; 2,5", "1 2" or "y = 2, x = 1"."""
    typed = text.strip()
    if typed[:1] + typed[-1:] in {"()", "[]"}:
        typed = typed[1:-1]
    # A comma may be a decimal mark, so it separates only where nothing else gives the right count.
    splits = [re.split(mark, typed.strip(" ,;")) for mark in (";", r",\s", ",", r"\s+")]
    parts = next((parts for parts in splits if len(parts) == len(names)), None)
    if parts is None:
        raise InputError(f"Type {count(len(names), 'number')}, for {_some(names)}.")
    labels = [part.rpartition("=")[0].strip() for part in parts]
    numbers = [read_number(part.rpartition("=")[2]) for part in parts]
    if not any(labels):
        return tuple(numbers)
    if sorted(labels) != sorted(names):
        raise InputError(f"The variables are {_some(names)}.")
    return tuple(numbers[labels.index(name)] for name in names)


def ask_start(
    page: Page, region: Region, names: Sequence[str], default: Point, resets: Sequence[str] = ()
) -> Point:
    """Show the start's box, and read it. It follows the variables as a formula is being typed."""
    known: dict[str, float] = page.memory.notes.setdefault("start by name", {})
    last_text, last_names = page.memory.notes.get("last start", (None, names))
    untouched = page.link.params.get("start", "") == last_text
    if page.request.edited and untouched and len(names) != len(last_names):
        usual = zip(names, default, strict=True)
        page.link.change({"start": point_text([known.get(name, at) for name, at in usual])})
    label = f"Start ({', '.join(names)})" if len(names) <= 3 else "Start"
    setting = Text("start", label, point_text(default))
    start = region.parse(setting, lambda text: read_point(text, names), resets=resets)
    known.update(zip(names, start, strict=True))
    page.memory.notes["last start"] = (page.link.params.get("start"), names)
    return start


def _some(names: Sequence[str]) -> str:
    return listing(names) if len(names) <= 6 else f"{names[0]} to {names[-1]}"
