"""Headers such as "Time (s)" into a label, a unit and a short name for formulas."""

import re
import unicodedata
from collections.abc import Sequence

METRIC = r"m|s|g|L|l|A|V|W|J|N|Pa|Hz|mol|M|K|F|C|T|H|Ω|ohms?|eV|Wh|bar|B"
_PREFIXED = rf"[kMGcmµμunp]?(?:{METRIC})"
_OTHER = (
    r"%|°[CFK]?|℃|℉|deg(?:rees?| ?[CF])?|rad|sec(?:onds?|s)?|min(?:utes?|s)?|h(?:ours?|rs?)?"
    r"|d(?:ays?)?|y(?:ea)?rs?|in|ft|mi|lbs?|oz|mph|psi|atm|ppm|rpm|dB|dL|AU|a\.u\.|[$€£]|USD|EUR"
)
_FACTOR = rf"(?:{_PREFIXED}|{_OTHER})(?:\^?-?\d|[⁻¹²³]+)?"
_UNIT = re.compile(rf"(?:1/)?{_FACTOR}(?:[/·*. ]{_FACTOR}){{0,3}}")
_BRACKETED = re.compile(r"(.*?)( ?)(?:\((.+)\)|\[(.+)\])")
_DIVIDED = re.compile(r"(.+?)(?: ?/ ?|, | in )(.+)")
_AFTER_UNIT = re.compile(r"(?<=\))(?:\[\d+\])+$| ?[(\[]? ?(?:±|\+/-) ?[\d.,]+ ?[)\]]?$")
_RUN = re.compile(r"(.+?)( \(.+\))( Run #\d+)")
_LONGEST_NAME = 16
# Unicode does not take these letters apart into a plain one and an accent.
_SPELLED = str.maketrans("đĐðłŁøØ\N{LATIN SMALL LETTER DOTLESS I}", "dDdlLoOi") | str.maketrans(
    {"%": " percent ", "ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe"}
)
_FILLERS = {"of", "the", "in", "a", "an", "at", "per", "for"}


def is_unit(text: str) -> bool:
    """Whether the text is a familiar unit, or anything in brackets, or a dash for no unit."""
    return text == "-" or text[:1] + text[-1:] in {"()", "[]"} or bool(_UNIT.fullmatch(text))


def split_unit(header: str) -> tuple[str, str]:
    """The label and the unit of "Time (s)", "Time [s]", "t / s" or "Time, s"."""
    header = _AFTER_UNIT.sub("", header[:200]) or header[:200]
    if found := _RUN.fullmatch(header):
        header = found[1] + found[3] + found[2]
    if (found := _BRACKETED.fullmatch(header)) and found[1]:
        unit = found[3] or found[4]
        # With no space, f(x) and ln(T) are not a label and a unit.
        if found[2] or found[4] or (_UNIT.fullmatch(unit) and not _is_function(found[1])):
            return found[1], unit.strip()
    if (found := _DIVIDED.fullmatch(header)) and _UNIT.fullmatch(found[2]) and found[1] != "1":
        return found[1], found[2]
    return header, ""


def without_run(labels: list[str]) -> list[str]:
    """The labels without a run's name that all of them have, as "Latest: Time" does."""
    for pattern in (r"^[^:]+: ?(?=[^\W\d])", r" Run #\d+$"):
        runs = {found[0] if (found := re.search(pattern, label)) else None for label in labels}
        if len(labels) > 1 and len(runs) == 1:
            labels = [re.sub(pattern, "", label) for label in labels]
    return labels


def _is_function(name: str) -> bool:
    from solverlab.formula.functions import FUNCTIONS

    return name.lower() in FUNCTIONS or name.lower() == "log"


def short_names(labels: Sequence[str], is_text: Sequence[bool]) -> list[str]:
    """A different name for each column. Columns with no label are x, y and z, or x1, x2, ..., y."""
    wanted = [_shorten(label) for label in labels]
    numeric = is_text.count(False)
    usual = iter("xyz" if numeric <= 3 else [*(f"x{n}" for n in range(1, numeric)), "y"])
    fallbacks = ["label" if text else next(usual) for text in is_text]
    names: dict[str, None] = {}
    taken = set(wanted)
    for place, (name, fallback) in enumerate(zip(wanted, fallbacks, strict=True), 1):
        stem = name or (f"column{place}" if any(wanted) else fallback)
        chosen, copy = stem, 1
        while chosen in names or (chosen != name and chosen in taken):
            copy += 1
            chosen = f"{stem}{'_' * stem[-1].isdigit()}{copy}"
        names[chosen] = None
    return list(names)


def _shorten(label: str) -> str:
    letters = unicodedata.normalize("NFKD", label.translate(_SPELLED))
    words = re.findall(r"[A-Za-z0-9α-ωΑ-Ω]+", re.sub(r"[\u0300-\u036f']", "", letters))
    if len("_".join(words)) > _LONGEST_NAME:
        words = [word for word in words if word.lower() not in _FILLERS] or words
    while len(words) > 1 and len("_".join(words)) > _LONGEST_NAME:
        # A last letter, as in "Linear acceleration x", tells the column from its neighbors.
        words.pop(-2 if len(words) > 2 and len(words[-1]) == 1 else -1)
    name = "_".join(words)[: 2 * _LONGEST_NAME]
    if name[:1].isdigit():
        return f"c{name}"
    return f"{name}_value" if len(name) > 1 and (name == "pi" or _is_function(name)) else name
