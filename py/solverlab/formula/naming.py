"""Names that may be meant otherwise: in another case, as a power, or as a product."""

import re
from collections.abc import Sequence

from solverlab.formula.source import Source, Token
from solverlab.formula.spelling import GREEK
from solverlab.formula.tree import name

_LOST_POWER = r"[xyzt][2-9]"  # What is left of x² when it is copied from a page.
# Like ma, RT and mgh, but not like the words and symbols age, Km and pH.
_JOINED = r"(?!pH|[A-Z][a-z]$)[a-zA-Z]{2}|(?i:[b-df-hj-np-tv-xz]{3})"


def match_case(tokens: list[Token], known: Sequence[str]) -> list[Token]:
    """Read "X" or "Time" as the known x or time, unless the formula uses both spellings."""
    typed = {token.tree.name for token in tokens if token.kind == "NAME"}
    unused = {word.lower(): word for word in known if word not in typed}
    # Other single letters differ by case on purpose, as a period T does from the time t.
    meant = {
        word: unused[word.lower()]
        for word in typed.difference(known)
        if word.lower() in unused and (len(word) > 1 or word in "xyzXYZ")
    }
    return [
        token._replace(text=meant[token.tree.name], tree=name(meant[token.tree.name]))
        if token.kind == "NAME" and token.tree.name in meant
        else token
        for token in tokens
    ]


def note_names(tokens: list[Token], known: Sequence[str], source: Source) -> None:
    """Offer the other reading of each doubtful name that was neither declared nor quoted."""
    typed = {token.tree.name for token in tokens if token.kind == "NAME"}
    free = {
        token: token.text
        for token in tokens
        if token.kind == "NAME"
        and token.tree.name not in known
        and source.text[token.start : token.end] == token.text
    }
    for capital in "XY":
        lower = capital.lower()
        if lower in typed and (places := {t: lower for t, word in free.items() if word == capital}):
            mend = source.mend_each(f"Use {lower} for both", places)
            source.note(capital, f"{capital} and {lower} are different names.", mend)
    if powers := {
        token: "^".join(word)
        for token, word in free.items()
        if re.fullmatch(_LOST_POWER, word)
        and typed.isdisjoint(word[0] + n for n in ("0", "1", "_1"))
    }:
        first = next(iter(powers))
        mend = source.mend_each(f"Use {powers[first]}", powers)
        source.note("power", f"{first.text} is read as a name, not as a power.", mend)
    if cost := next((t for t in tokens if t.kind == "FUNCTION" and _is_cost(t, source)), None):
        mend = source.mend("Use it as a name", cost.start, cost.end + 1, "`cost`")
        source.note("cost", "cost is read as cos(t).", mend)
    products = {
        token: " ".join(word)
        for token, word in free.items()
        if re.fullmatch(_JOINED, word) and word not in GREEK
    }
    # One who types * would have typed it there too.
    if products and "*" not in source.text and "units" not in source.notes:
        mend = source.mend_each("Multiply its letters", products)
        source.note("product", f"{next(iter(products)).text} is read as one name.", mend)


def _is_cost(function: Token, source: Source) -> bool:
    """Whether this is the start of the one common word that is also a function of a variable."""
    return bool(re.compile(r"(?i)(?<![a-z])cost\b").match(source.text, function.start))
