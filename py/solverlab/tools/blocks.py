"""The pieces of text that a page is made of, as JSON. A string in them is always shown as text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from solverlab.outcomes import Remedy, Verdict

Block = dict[str, Any]
Span = str | dict[str, Any]
Tone = Literal["plain", "headline", "note", "good", "warning"]


def math(latex: str) -> Span:
    """Typeset math within a line."""
    return {"math": latex}


def strong(text: str) -> Span:
    """Bold text."""
    return {"strong": text}


def badge(text: str, tone: Literal["plain", "good", "warning"] = "plain") -> Span:
    """A word or two in a pill, such as "Proven"."""
    return {"badge": text, "tone": tone}


def button(label: str, changes: Mapping[str, str | None]) -> Span:
    """A button that sets link keys. None takes a key out of the link."""
    return {"button": label, "changes": dict(changes)}


def toggle(label: str, changes: Mapping[str, str | None], *, pressed: bool) -> Span:
    """One of a row of buttons, which shows whether its choice is the present one."""
    return {"button": label, "changes": dict(changes), "pressed": pressed}


def remedy_button(remedy: Remedy | None) -> list[Span]:
    """The button for a remedy, if there is one."""
    return [button(remedy.label, remedy.changes)] if remedy else []


def paragraph(*spans: Span, tone: Tone = "plain") -> Block:
    """A line or more of text."""
    return {"kind": "paragraph", "spans": spans, "tone": tone}


def heading(*spans: Span) -> Block:
    """A small heading."""
    return {"kind": "heading", "spans": spans}


def display(*lines: str) -> Block:
    """Lines of LaTeX, one under another."""
    return {"kind": "display", "lines": lines}


def code(source: str, title: str = "") -> Block:
    """Python source, highlighted, with a button that copies it."""
    return {"kind": "code", "source": source, "title": title}


def verdict(ending: Verdict) -> Block:
    """How a run ended, with its remedy."""
    spans = [ending.sentence, *remedy_button(ending.remedy)]
    return {"kind": "verdict", "outcome": ending.outcome, "spans": spans}


def table(label: str, columns: Sequence[Span], rows: Iterable[Sequence[Span]]) -> Block:
    """A short table. `label` names it for screen readers. For a long one, see `listing.paged`."""
    return {"kind": "table", "label": label, "columns": columns, "rows": list(rows)}
