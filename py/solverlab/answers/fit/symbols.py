"""The letters by which a textbook's formula names columns, as T and L do Period and Length."""

import re
from collections.abc import Collection, Iterable

from solverlab.formula.spelling import GREEK

_USUAL = {
    "time zeit temps year date day clock": "t",
    "temperature temp": "T",
    "period": "T",
    "current strom": "Ii",
    "voltage potential spannung tension": "VUv",
    "position displacement distance height": "xsdhr",
    "extension": "xe",
    "wavelength": "λ",
    "angle": "θ",
    "speed": "v",
    "rate": "vr",
    "concentration conc": "cCS",
    "population pop count counts": "NP",
    "charge": "Qq",
}
_SYMBOLS = {word: letters for words, letters in _USUAL.items() for word in words.split()}


def symbol_for(
    words: Iterable[str], columns: Collection[str], likely: str | None = None
) -> dict[str, str]:
    """The one of these words that stands for a column, with that column; nothing if in doubt."""
    pairs = [(word, column) for word in words for column in columns if _stands_for(word, column)]
    pairs = [pair for pair in pairs if pair[1] == likely] or pairs
    return dict(pairs) if len(pairs) == 1 else {}


def _stands_for(word: str, column: str) -> bool:
    usual = "".join(_SYMBOLS.get(part, "") for part in column.lower().split("_"))
    letter = {"lambda": "λ", "theta": "θ"}.get(word, word)
    return len(letter) == 1 and letter in (usual or column[:1] + column[:1].swapcase())


def products(names: Iterable[str]) -> list[str]:
    """The names that could as well be a few letters multiplied."""
    return [word for word in names if word.isalpha() and 1 < len(word) <= 3 and word not in GREEK]


def spaced_out(model: str, words: Iterable[str], columns: Collection[str]) -> str:
    """The model with each word that holds a column's letter, as IR does, written as a product."""
    for word in words:
        if any(letter in columns for letter in word):
            model = re.sub(rf"(?<![^\W\d])(?<!`){word}\b", " ".join(word), model)
    return model
