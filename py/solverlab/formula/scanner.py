"""Text to tokens, whether it was typed by hand or pasted from Python, LaTeX or a page."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from solverlab.errors import InputError
from solverlab.formula import spelling
from solverlab.formula.source import Source, Token
from solverlab.formula.spelling import DEGREE, GREEK, SPELLINGS, unstyled
from solverlab.formula.tree import PI, ZERO, E, Node, name, number
from solverlab.formula.words import Part, Vocabulary

_MOST_DIGITS = 400
_SPECIAL = spelling.SUPERSCRIPTS + spelling.SUBSCRIPTS + spelling.FRACTIONS
_RUN = rf"(?![\d_])(?:_*+[^\W_{_SPECIAL}])++"
_LOWERED = rf"[{spelling.SUBSCRIPTS}]+"
_BASE = r"(?:[2-9]|[1-9][0-9]+)(?=\s*\(|\s+[a-zA-Z])"  # As in log3(x) and log5 x, but not log3x.
_INDEX = (
    rf"_\{{\s*(?:\\[a-z]+\{{(\w+)\}}|\\?(\w+))\s*\}}|({_LOWERED})|\[([0-9]+)\]|_([0-9]+|[a-zA-Z])"
)
_INDEX_OPENINGS = {"_", "[", *spelling.SUBSCRIPTS}
_PATTERNS = {
    "space": r"[\s$~&]+|\\[,;:! ()\[\]\\]|\\(?:q?quad|displaystyle|[bB]igg?[lr]?)(?![a-zA-Z])|#.*"
    r"|\\(?:begin|end)\{(?:equation|align|math)\*?\}",
    "percent": r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)\\?%(?!\s*[\w(.])",
    "number": r"(?:[0-9]+(?:_[0-9]{3})*(?:\.(?![*/^])[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?",
    "library": r"(?:numpy|np|jnp|math|Math|torch|tf|sympy|sp|scipy|special)\.(?=[a-zA-Z])",
    "based": rf"\\?(?i:log)(?: ?_(?![a-zA-Z]{{3}})|{_LOWERED}|{_BASE})",
    "run": _RUN,
    "degree": r"°|\^\s*(?:\\circ|\{\\circ\})",
    "raised": rf"(?!(?<![\w)\]}}|]).√)[{spelling.SUPERSCRIPTS}]+",  # Not the 3 of ³√x.
    "fraction": rf"[{spelling.FRACTIONS}]",
    "ion": r"\[[A-Z][A-Za-z0-9₀-₉]*[²³]?[-+⁺⁻]\]",  # A concentration, such as [H+].
    "change": r"\\Delta +[a-zA-Z](?![a-zA-Z])",
    "quoted": r"`[^`]+`|\"[^\"]+\"",
    "styled": r"\\(?:operatorname|math[a-z]+|text[a-z]*)\s*\{[^{}]+\}",
    "sized": r"\\(?:left|right)(?![a-zA-Z])\s*(?:\||\\vert)?",
    "short_fraction": r"\\[dtc]?frac\s*[0-9]\s*[0-9a-zA-Z]",
    "sign": r"\\[a-zA-Z]+|\\[{}]|\{,\}|\*\*|\.[*/^]|==|:=|//|[²³⁴]√|.",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in _PATTERNS.items()), re.DOTALL)
_SIGNS = {
    "PLUS": "+",
    "MINUS": "-",
    "TIMES": r"* .* \cdot \times \ast",
    "OVER": r"/ ./ \div",
    "POWER": "^ ** .^",
    "COMMA": ", ; {,}",
    "EQUALS": "= == :=",
    "BAR": r"| \vert \mid",
    "OPEN": r"( [ { \{ ⌊ ⌈ \lfloor \lceil \lvert",
    "CLOSE": r") ] } \} ⌋ ⌉ \rfloor \rceil \rvert",
    "FRAC": r"\frac \dfrac \tfrac \cfrac",
    "ROOT": r"√ ∛ ∜ ²√ ³√ ⁴√ \sqrt",
}
_KINDS = {sign: kind for kind, signs in _SIGNS.items() for sign in signs.split()}
_BRACKETS = {r"\{": "{", r"\}": "}", r"\lvert": "|", r"\rvert": "|"}
_BRACKETS |= {r"\lfloor": "⌊", r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉"}
_HINTS = {
    "< > ≤ ≥ ≠ \\le \\leq \\ge \\geq \\ne": "Comparisons are not supported; try min, max or sign.",
    ":": "Write a quotient with /.",
    "\\over": "Write a quotient with / or \\frac.",
    "//": "Write a quotient with /, or floor(a/b) to round it down.",
    "≈ \\approx": "Write an equation with =.",
    "!": "Factorials are not supported.",
    "%": "Write a percentage as a decimal, and the remainder of a/b as a - b floor(a/b).",
    "'": "Type the function itself: its derivatives are worked out for you.",
    "± \\pm": "Choose + or -.",
    "∞ \\infty": "Every number must be finite.",
}


def _is_one_run(text: str) -> bool:
    found = _TOKEN.match(text)
    return found is not None and found.lastgroup == "run" and found.end() == len(text)


class Scanner:
    """Reads tokens from left to right. Each `read_` method handles one of the patterns."""

    def __init__(self, source: Source, vocabulary: Vocabulary, start: int) -> None:
        self.source = source
        self.vocabulary = vocabulary
        self.text = spelling.plain_signs(source.text)
        self.start = self.end = start
        self.from_library = False
        # Column names such as "Time (s)" are found as they stand.
        self.phrases = tuple(
            known
            for known in vocabulary.known
            if known[0].isalpha() and not _is_one_run(known) and set(known).isdisjoint("+*^=")
        )

    def tokens(self) -> Iterator[Token]:
        while match := _TOKEN.match(self.text, self.end):
            self.start, self.end = match.span()
            if self.phrases and (phrase := self.phrase()):
                self.end = self.start + len(phrase)
                yield self.name(phrase)
            elif match.lastgroup != "space":
                yield from getattr(self, f"read_{match.lastgroup}")(match[0])
            self.from_library = match.lastgroup == "library"

    def phrase(self) -> str | None:
        for phrase in self.phrases:
            end = self.start + len(phrase)
            runs_on = phrase[-1].isalnum() and self.text[end : end + 1].isalnum()
            if self.source.text.startswith(phrase, self.start) and not runs_on:
                return phrase
        return None

    def token(self, kind: str, text: str = "", tree: Node = ZERO) -> Token:
        return Token(kind, self.start, self.end, text, tree)

    def name(self, text: str) -> Token:
        return self.token("NAME", text, name(self.vocabulary.spelling(text)))

    def read_number(self, text: str) -> Iterator[Token]:
        if len(text) > _MOST_DIGITS:
            raise self.fault(f"The number @ has more than {_MOST_DIGITS} digits.")
        if math.isinf(float(text)):
            raise self.fault("The number @ is too large: the limit is about 1.8e308.")
        if not float(text) and text.lower().partition("e")[0].strip("0._"):
            raise self.fault("The number @ is too small: the limit is about 5e-324.")
        yield self.token("NUMBER", text, number(Decimal(text) if float(text) else 0))

    def read_percent(self, text: str) -> Iterator[Token]:
        (token,) = self.read_number(text.rstrip("\\%"))
        yield token._replace(tree=number(token.tree.exact / 100))

    def read_degree(self, _: str) -> Iterator[Token]:
        yield self.token("NUMBER", tree=DEGREE)

    def read_library(self, _: str) -> Iterator[Token]:
        yield from ()

    def read_based(self, text: str) -> Iterator[Token]:
        yield self.token("FUNCTION", "log")
        yield self.token("BASE")
        if not text.endswith("_"):
            yield from self.group(unstyled(text.lstrip("\\")[3:]))
        elif self.text[self.end : self.end + 1].isalpha():
            self.start, self.end = self.end, self.end + 1
            yield from self.read_word(self.text[self.start])

    def read_raised(self, text: str) -> Iterator[Token]:
        yield self.token("POWER")
        yield from self.group(unstyled(text))

    def read_fraction(self, text: str) -> Iterator[Token]:
        yield self.token("NUMBER", text, number(Fraction(unstyled(text))))

    def read_short_fraction(self, text: str) -> Iterator[Token]:
        yield self.token("FRAC")
        for sign in text.replace(" ", "")[-2:]:
            yield from self.group(sign)

    def group(self, text: str) -> Iterator[Token]:
        """The tokens of other text, in brackets, all placed at the current match."""
        yield self.token("OPEN", "(")
        try:
            inner = list(Scanner(Source(text), self.vocabulary, 0).tokens())
        except InputError:
            raise self.fault("@ cannot be read.") from None
        yield from (token._replace(start=self.start, end=self.end) for token in inner)
        yield self.token("CLOSE", ")")

    def read_quoted(self, _: str) -> Iterator[Token]:
        yield self.name(self.source.text[self.start + 1 : self.end - 1])

    def read_ion(self, text: str) -> Iterator[Token]:
        yield self.name(unstyled(text))

    def read_change(self, text: str) -> Iterator[Token]:
        """LaTeX needs the space in "\\Delta x", which is one name, like Δx."""
        yield self.part(self.indexed(Part("letter", f"Δ{text[-1]}")))

    def read_styled(self, text: str) -> Iterator[Token]:
        word = text[text.index("{") + 1 : -1].strip().replace(r"\_", "_")
        if word:
            yield from self.read_word(word)

    def read_sized(self, text: str) -> Iterator[Token]:
        if text.endswith(("|", "vert")):
            yield self.token("OPEN" if text.startswith(r"\left") else "CLOSE", "|")

    def read_sign(self, text: str) -> Iterator[Token]:
        word = text[1:].removeprefix("var")
        if text in _KINDS:
            yield self.token(_KINDS[text], _BRACKETS.get(text, text))
        elif word in GREEK or word in SPELLINGS:
            yield from self.read_word(word)
        elif hint := next((hint for signs, hint in _HINTS.items() if text in signs.split()), ""):
            raise self.fault(f"@ cannot be used. {hint}")
        else:
            mend = self.source.mend("Remove it", self.start, self.end, "")
            raise self.source.error("@ has no meaning in a formula.", self.start, self.end, mend)

    def read_word(self, word: str) -> Iterator[Token]:
        """A word that is known not to be a product."""
        parts = self.vocabulary.split(word, self.ahead())
        if word.lower() in SPELLINGS:
            parts = [Part("function", word)]
        elif len(parts) > 1:
            parts = [Part("letter", word)]
        yield self.part(self.indexed(parts[0]))

    def read_run(self, run: str) -> Iterator[Token]:
        if self.from_library:
            yield from self.read_word(run.lower() if run in {"E", "PI"} else run)
            return
        *parts, last = self.vocabulary.split(run, self.ahead())
        if run in {"Asin", "Acos"} and parts:
            mend = self.source.mend(f"Use arc{run[1:]}", self.start, self.end, f"arc{run[1:]}")
            self.source.note(run, f"{run} is read as A times {run[1:]}.", mend)
        end = self.end
        for part in parts:
            self.end = self.start + len(part.text)
            yield self.part(part)
            self.start = self.end
        self.end = end
        yield self.part(self.indexed(last))

    def indexed(self, part: Part) -> Part:
        """The part with any subscript that follows it: x_{1}, x₁, x[1], or the _1 of \\theta_1."""
        following = self.text[self.end : self.end + 1]
        if part.kind in {"function", "number"} or following not in _INDEX_OPENINGS:
            return part
        if index := re.compile(_INDEX).match(self.text, self.end):
            self.end = index.end()
            return Part("letter", f"{part.text}_{unstyled(index[index.lastindex or 0])}")
        return part

    def part(self, part: Part) -> Token:
        match part.kind:
            case "function":
                return self.token("FUNCTION", SPELLINGS[part.text.lower()])
            case "number":
                return next(self.read_number(part.text))
            case _ if part in {("constant", "e"), ("constant", "E"), ("letter", "e")}:
                return self.token("EULER", tree=E)
            case "constant":
                if self.text.startswith("()", self.end):  # A spreadsheet's PI().
                    self.end += 2
                return self.token("NUMBER", tree=PI)
        return self.name(part.text)

    def ahead(self) -> str:
        return self.text[self.end : self.end + 40].lstrip()

    def fault(self, message: str) -> InputError:
        return self.source.error(message, self.start, self.end)
