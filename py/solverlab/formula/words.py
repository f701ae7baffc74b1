"""Whether a run of letters is one name, like "rate", or a product, like "mx" and "xsinx"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from solverlab.formula.spelling import ALSO_WORDS, GREEK, GREEK_NAMES, SPELLINGS, name_key

_VARIABLES = "xyztXYZ"
_SUBSCRIPTS = "cfio"
_LONGEST_SPLIT = 40
_INDEX = re.compile(r"_?\d+")
_NUMBER = re.compile(r"\d+")
_FUNCTIONS = tuple(sorted(SPELLINGS.keys() - ALSO_WORDS, key=len, reverse=True))
# Short ones, such as "eta" and "xi", are too often part of a word.
_LONG_GREEK = tuple(word for word in GREEK if len(word) > 3)

Kind = Literal["function", "number", "constant", "variable", "letter"]


class Part(NamedTuple):
    """A piece of a run. A "letter" is a name that nothing is known about."""

    kind: Kind
    text: str


class Purpose(NamedTuple):
    """What a formula is read for, where that decides how a word splits.

    It is to be differentiated `by` some variables, or is a model for `fitting` with some
    parameters `mentioned` elsewhere.
    """

    by: tuple[str, ...] = ()
    fitting: bool = False
    mentioned: tuple[str, ...] = ()

    def implied(self, text: str, found: Sequence[str], declared: Sequence[str]) -> list[str]:
        """Further names to declare, given each name `found` in the text, with its repeats."""
        words = Counter(re.findall(r"[^\W\d]\w*", re.sub("`.*?`", " ", text)))
        free = Counter(name for name in found if name not in (*declared, *self.mentioned))
        # As one name, uv would be a constant when differentiating by u.
        factors = [
            word[1]
            for word in free
            if re.fullmatch(f"[a-w][^{_SUBSCRIPTS}_0-9A-Z]", word)
            and word[0] in self.by
            and f"`{word}`" not in text
        ]
        # No fit could tell V from t if they stand only in Vt, so one name was meant.
        wholes = [
            word
            for word, times in words.items()
            if self.fitting
            and free[word] == text.count(f"`{word}`")
            and all(free[letter] == times for letter in word)
        ]
        return [name for name in factors + wholes if name not in declared]


class Vocabulary:
    """The names that a formula's reader already knows."""

    def __init__(self, declared: Sequence[str]) -> None:
        self.known = sorted(set(declared) - {""}, key=lambda name: (-len(name), name))
        self.by_key = {name_key(name): name for name in self.known}

    def spelling(self, name: str) -> str:
        """The one spelling of this name: as declared, or else as first typed."""
        return name if name in self.known else self.by_key.setdefault(name_key(name), name)

    def declares(self, name: str) -> bool:
        return name in self.known or self.by_key.get(name_key(name)) in self.known

    def split(self, run: str, after: str) -> list[Part]:
        """The parts of a run of letters and digits, given the text that follows it."""
        called = after.startswith(("(", "[", "{", "\\left"))
        lower = run.lower()
        if self.declares(run) and not (called and lower in SPELLINGS):
            return [Part("variable", run)]
        if run in {"Asin", "Acos"}:
            return [Part("letter", "A"), Part("function", run[1:])]
        if lower in SPELLINGS and (called or lower not in ALSO_WORDS):
            return [Part("function", run)]
        if run == "e" or lower == "pi" or run == "π" or (run == "E" and _raised(after)):
            return [Part("constant", run)]
        if len(run) == 1:
            return [Part("variable" if run in _VARIABLES else "letter", run)]
        if run in GREEK or len(run) > _LONGEST_SPLIT:
            return [Part("letter", run)]
        parts = list(self._parts(run, after))
        return parts if _is_product(parts, after, called) else [Part("letter", run)]

    def _parts(self, run: str, after: str) -> Iterator[Part]:
        while run:
            part = max(self._openings(run, after), key=lambda part: len(part.text))
            yield part
            run = run[len(part.text) :]

    def _openings(self, run: str, after: str) -> Iterator[Part]:
        """Each way that the run could begin, the most likely first."""
        lower = run.lower()
        for name in self.known:
            if run.startswith(name) and not _INDEX.match(run, len(name)):
                yield Part("variable", name)
        for name in _FUNCTIONS if lower.startswith(_FUNCTIONS) else ():
            # In "log25" and "exp2x" the digits belong to the argument.
            cut_short = name[-1].isdigit() and (name == "exp2" or _NUMBER.match(run, len(name)))
            if lower.startswith(name) and not cut_short:
                yield Part("function", run[: len(name)])
        if run.startswith(("pi", "π")) or (run == "e" and _raised(after)):
            yield Part("constant", "pi" if run[0] == "p" else run[0])
        elif digits := _NUMBER.match(run):
            yield Part("number", digits[0])
        else:
            stem = next((word for word in _LONG_GREEK if run.startswith(word)), run[0])
            index = _INDEX.match(run, len(stem))
            text = stem + (index[0] if index else "")
            yield Part("variable" if stem in _VARIABLES else "letter", text)


def _raised(after: str) -> bool:
    """Whether a power follows that is not a plain number, as after the e of "ae^x"."""
    return bool(re.match(r"(\^|\*\*)\s*(?!\d+\s*($|[-+*/)=]))\S|[⁻ˣᵗᵏ]|[²³][ˣᵗ]", after))


def _is_product(parts: list[Part], after: str, called: bool) -> bool:
    if any(part.text.startswith("_") for part in parts):
        return False
    stretches: list[list[Part]] = [[]]
    for part in parts:
        if part.kind == "function":
            stretches.append([])
        else:
            stretches[-1].append(part)
    first, *arguments = stretches
    if not arguments:
        return _is_term(first)
    last = arguments.pop()
    if last:
        # "sqrtt(x)" and "logit(x)" are misspelled or unknown functions.
        ends_well = _is_term(last) and not (called and last[-1].text not in {"x", "θ", "theta"})
    else:
        ends_well = bool(re.match(r"[\w(\[{|^\\]", after))
    return ends_well and (len(first) < 2 or _is_term(first)) and all(map(_is_argument, arguments))


def _is_argument(parts: list[Part]) -> bool:
    return not parts or _is_term(parts)


def _is_term(parts: list[Part]) -> bool:
    """Whether these parts look like a coefficient and variables, and not like a word."""
    texts = [part.text for part in parts]
    letters = [part.text for part in parts if part.kind == "letter" and not _is_marked(part.text)]
    anchors = [part for part in parts if part.kind != "letter" or _is_greek(part.text)]
    if not anchors or len(set(texts)) < len(texts) or "Δ" in texts or "Delta" in texts:
        return False
    if not letters:
        return True
    if len(parts) == 2 and parts[0].kind == "variable":
        # A letter after a variable is often its subscript: xc, to, Tm, Ea.
        return texts[0] in "xyzt" and texts[1] not in _SUBSCRIPTS
    if len(parts) == 3 and _is_formula_letters(parts):
        return True
    if texts[0] == "π":
        return True
    if texts[0] == "pi":
        texts = texts[1:]
        if len(texts) == 1:
            return texts[0] in "rR"
    return texts[: len(letters)] == letters and (len(letters) == 1 or "".join(letters) in "abcd")


def _is_formula_letters(parts: list[Part]) -> bool:
    """Whether consonants end in a declared variable, as in nRT, or follow a Greek one: λkT."""
    word = "".join(part.text for part in parts)
    anchor = parts[0] if word[0] in GREEK_NAMES else parts[-1]
    is_declared = anchor.kind == "variable" and anchor.text not in _VARIABLES
    return is_declared and len(word) == len(parts) and set(word.lower()).isdisjoint("aeiouy")


def _is_greek(text: str) -> bool:
    return text[0] in GREEK_NAMES or text.startswith(_LONG_GREEK)


def _is_marked(text: str) -> bool:
    """Whether this is clearly a symbol and not a letter of a word."""
    return text[-1].isdigit() or _is_greek(text)
