"""Trees as LaTeX, written as a textbook would and safe for KaTeX whatever the names."""

import re
from collections.abc import Mapping
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.spelling import GREEK, GREEK_NAMES, INVERSES, unstyled
from solverlab.formula.tree import PI, Node, fold
from solverlab.notation import tex

_ESCAPES = {sign: f"\\{sign}" for sign in "#$%&_{}"}
_ESCAPES |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
_INDEXED = re.compile(r"([^\W\d_]+)(?:_?([0-9]+)|_([^\W_]+))?")


class Level(IntEnum):
    """How tightly a piece of math holds together."""

    SUM = 0
    SIGNED = 1
    PRODUCT = 2
    FRACTION = 3
    FUNCTION = 4
    POWER = 5
    ATOM = 6


class Math(NamedTuple):
    """A typeset piece. After an `open` one, such as sin x, a factor would join the argument."""

    text: str
    level: Level = Level.ATOM
    tall: bool = False
    open: bool = False
    apart: bool = False  # As a factor, it has a dot on each side.

    def bracketed(self) -> "Math":
        text = rf"\left({self.text}\right)" if self.tall else f"({self.text})"
        return Math(text, Level.ATOM, self.tall, apart=self.apart)

    def at(self, level: Level) -> "Math":
        return self if self.level >= level else self.bracketed()


def latex(tree: Node, shown: Mapping[Node, Math] | None = None) -> str:
    """The tree in LaTeX. The parts listed in `shown` are written as given there."""
    return typeset(tree, shown).text


def typeset(tree: Node, shown: Mapping[Node, Math] | None = None) -> Math:
    given = shown or {}
    done: dict[Node, Math] = {}

    def combine(part: Node, args: list[Math]) -> Math:
        done[part] = given.get(part) or _combine(part, args, done)
        return done[part]

    return fold(tree, combine)


@lru_cache(maxsize=512)
def name_latex(name: str) -> str:
    """A name with its Greek letter and subscript, or as plain text if it is not a symbol."""
    found = _INDEXED.fullmatch(name)
    if found and (stem := _symbol(found[1])):
        index = found[2] or found[3]
        if not index:
            return stem
        lowered = index if index.isascii() and index.isdigit() else _symbol(index)
        # Two words, as in Reaction_time, are a name and no symbol with a subscript.
        if lowered and not (stem.startswith(r"\mathrm") and lowered.startswith(r"\mathrm")):
            return f"{stem}_{{{lowered}}}"
    # KaTeX refuses control characters and accents that stand alone.
    kept = (sign if sign.isalnum() or " " <= sign <= "~" or sign == "°" else "?" for sign in name)
    return rf"\text{{{''.join(_ESCAPES.get(sign, sign) for sign in unstyled(''.join(kept)))}}}"


def _symbol(word: str) -> str | None:
    word = GREEK_NAMES.get(word, word)
    if word in GREEK:
        return "o" if word == "omicron" else f"\\{word}"
    if word[0] == "Δ" and word[1:].isascii() and word[1:].isalpha():
        return rf"\Delta {word[1:]}"
    if not (word.isascii() and word.isalnum()):
        return None
    return word if len(word) == 1 else rf"\mathrm{{{word}}}"


def is_decimal(exact: Fraction) -> bool:
    """Whether the number can be written out with a decimal point."""
    return pow(10, 800, exact.denominator) == 0


def _combine(part: Node, args: list[Math], done: Mapping[Node, Math]) -> Math:
    match part.op:
        case "number":
            return _number(part)
        case "constant":
            return Math(r"\pi" if part is PI else "e")
        case "name":
            return Math(name_latex(part.name))
        case "add":
            return _sum(args)
        case "neg":
            inner = args[0].at(Level.PRODUCT)
            return inner._replace(text=f"-{inner.text}", level=Level.SIGNED)
        case "mul":
            return _product(args)
        case "div":
            return Math(rf"\frac{{{args[0].text}}}{{{args[1].text}}}", Level.FRACTION, tall=True)
        case "pow":
            return _power(part, args[0], _exponent(part.args[1], done))
    return _function(part, args, done)


def _number(part: Node) -> Math:
    size = abs(part.exact)
    if is_decimal(size) or size.denominator > 10**9:
        is_round = size.numerator % 10**7 == 0 and float(f"{float(size):.6g}") == size
        text = tex(abs(part.value), 6 if is_round else None).removeprefix(r"1\times")
        level = Level.PRODUCT if "times" in text else Level.POWER if "^" in text else Level.ATOM
        written = Math(text, level)
    else:
        written = Math(rf"\frac{{{size.numerator}}}{{{size.denominator}}}", Level.FRACTION, True)
    return (
        written._replace(text=f"-{written.text}", level=Level.SIGNED) if part.value < 0 else written
    )


def _sum(terms: list[Math]) -> Math:
    pieces = [terms[0].text]
    for term in terms[1:]:
        text = term.at(Level.SIGNED).text
        pieces.append(f" - {text[1:]}" if text[0] == "-" else f" + {text}")
    return Math("".join(pieces), Level.SUM, any(term.tall for term in terms))


def _product(factors: list[Math]) -> Math:
    before = factors[0].at(Level.SIGNED)
    level = min(before.level, Level.PRODUCT)
    pieces = [before.text]
    for factor in factors[1:]:
        after = factor.at(Level.PRODUCT)
        pieces += [_between(before, after), after.text]
        before = after
    return Math("".join(pieces), level, any(factor.tall for factor in factors), before.open)


def _between(before: Math, after: Math) -> str:
    """A dot where two factors side by side could be misread, and a gap around words."""
    numeric = re.match(r"(\\textcolor\{[^}]*\}\{)?([0-9]|\\frac)", after.text)
    if numeric or before.apart or after.apart or (before.open and after.level != Level.FUNCTION):
        return r" \cdot "
    worded = re.search(r"\\(mathrm|text)\{[^{}]*\}$", before.text[-60:])
    spaced = (
        worded or after.text.startswith((r"\mathrm", r"\text{")) or before.level == Level.FRACTION
    )
    return r"\," if spaced else " "


def _exponent(tree: Node, done: Mapping[Node, Math]) -> Math:
    """A fraction such as 1/3 or −x²/2 is easier to read on one line when it is raised."""
    sign, fraction = ("-", tree.args[0]) if tree.op == "neg" else ("", tree)
    if tree.op == "number" and r"\frac" in done[tree].text:
        return Math(str(tree.exact))
    if fraction.op != "div":
        return done[tree]
    top = done[fraction.args[0]].at(Level.PRODUCT if sign else Level.SIGNED)
    bottom = done[fraction.args[1]].at(Level.POWER)
    inline = f"{sign}{top.text}/{bottom.text}"
    return Math(inline) if len(inline) < 60 and r"\frac" not in inline else done[tree]


def _power(part: Node, base: Math, exponent: Math) -> Math:
    function, ratio = part.args[0].op, part.args[1].ratio
    if function in INVERSES and base.level == Level.FUNCTION and ratio and ratio > 0:
        operator = FUNCTIONS[function].latex
        if ratio.denominator == 1 and base.text.startswith(operator):
            return base._replace(text=f"{operator}^{{{exponent.text}}}{base.text[len(operator) :]}")
    lower = base.bracketed() if function in {"sqrt", "cbrt"} else base.at(Level.ATOM)
    return Math(f"{lower.text}^{{{exponent.text}}}", Level.POWER, tall=True)


def _function(part: Node, args: list[Math], done: Mapping[Node, Math]) -> Math:
    form, inner = FUNCTIONS[part.op].latex, args[0]
    if "#" in form:
        return Math(form.replace("#", inner.text), tall=inner.tall or "sqrt" in form)
    if part.op == "exp":
        exponent = _exponent(part.args[0], done)
        if len(exponent.text) < 80 and r"\frac" not in exponent.text:
            return Math(f"e^{{{exponent.text}}}", Level.POWER, tall=True)
    if len(args) > 1:
        inner = Math(f"{inner.text}, {args[1].text}", tall=inner.tall or args[1].tall)
    elif not form.startswith(r"\operatorname") and _is_bare(part.args[0], inner):
        return Math(f"{form} {inner.text}", Level.FUNCTION, inner.tall, open=True)
    gap = r"\!" if inner.tall else ""  # \left( brings a space of its own.
    return Math(f"{form}{gap}{inner.bracketed().text}", Level.FUNCTION, inner.tall)


def _is_bare(argument: Node, written: Math) -> bool:
    simple = argument.op == "abs" or (not argument.args and "mathrm" not in written.text)
    return simple and written.level == Level.ATOM
