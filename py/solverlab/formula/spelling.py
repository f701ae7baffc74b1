"""The many ways to spell one sign, letter or function."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.tree import ONE, PI, TWO, E, Node, call, node, number

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Sigma Upsilon Phi Psi Omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψωΓΔΘΛΞΣΥΦΨΩ", strict=True))
GREEK_NAMES = {letter: word for word, letter in GREEK.items()}

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᶿ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ"
FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"
_LOOKALIKES = {
    "-": "−‐‑‒–—―﹣",
    "*": "·⋅∙•×✕✖⨯∗",
    "/": "÷⁄∕",
    "^": "ˆ",
    "E": "ᴇ",  # A calculator's exponent key.
    "|": "∣│ǀ",
    '"': "“”„",
    "'": "‘’′",
    " ": "\t\n\r\v\f\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\u2063\ufeff\u00ad",
}
_PLAIN = {sign: plain for plain, signs in _LOOKALIKES.items() for sign in signs}
_PLAIN.update({sign: sign for sign in SUPERSCRIPTS + SUBSCRIPTS + FRACTIONS})


def unstyled(text: str) -> str:
    """Raised, lowered, italic or full-width characters as ordinary ones."""
    return "".join(_PLAIN.get(sign, sign) for sign in unicodedata.normalize("NFKC", text))


def plain_signs(text: str) -> str:
    """The text with one spelling for each sign. Every character keeps its offset."""
    if text.isascii() and text.isprintable():
        return text

    def plain(sign: str) -> str:
        if sign in _PLAIN:
            return _PLAIN[sign]
        return normal if len(normal := unstyled(sign)) == 1 else sign

    return text.translate({ord(sign): plain(sign) for sign in set(text)})


@lru_cache(maxsize=512)
def name_key(name: str) -> str:
    """What the spellings of one name share: θ₁, theta1 and theta_1 have the same key."""
    spelled = "".join(GREEK_NAMES.get(letter, letter) for letter in unstyled(name))
    return re.sub(r"(?<=\D)_(?=\d)", "", spelled)


class Form(NamedTuple):
    """A function as it can be typed: how to build it, and how many arguments it takes."""

    build: Callable[..., Node]
    least: int = 1
    most: int = 1


def _logarithm(u: Node, base: Node = E) -> Node:
    named = {E: "ln", TWO: "log2", number(10): "log10"}
    if base in named:
        return call(named[base], u)
    return node("div", call("ln", u), call("ln", base))


def _root(u: Node, degree: Node) -> Node:
    named = {TWO: "sqrt", number(3): "cbrt"}
    return call(named[degree], u) if degree in named else node("pow", u, node("div", ONE, degree))


def _of_reciprocal(function: str) -> Form:
    return Form(lambda u: call(function, node("div", ONE, u)))


def _hypot(*sides: Node) -> Node:
    return call("sqrt", node("add", *(node("pow", side, TWO) for side in sides)))


DEGREE = node("div", PI, number(180))
_MANY = 200
FORMS: dict[str, Form] = {
    **{
        name: Form(partial(call, name), function.arity, 1 if function.arity == 1 else _MANY)
        for name, function in FUNCTIONS.items()
    },
    "log": Form(_logarithm, 1, 2),
    "root": Form(_root, 2, 2),
    "pow": Form(partial(node, "pow"), 2, 2),
    "hypot": Form(_hypot, 2, _MANY),
    "square": Form(lambda u: node("pow", u, TWO)),
    "exp2": Form(lambda u: node("pow", TWO, u)),
    "expm1": Form(lambda u: node("add", call("exp", u), node("neg", ONE))),
    "log1p": Form(lambda u: call("ln", node("add", ONE, u))),
    "radians": Form(lambda u: node("mul", u, DEGREE)),
    "degrees": Form(lambda u: node("div", u, DEGREE)),
    "clip": Form(lambda u, low, high: call("min", call("max", u, low), high), 3, 3),
    "asec": _of_reciprocal("acos"),
    "acsc": _of_reciprocal("asin"),
    "acot": Form(lambda u: node("add", node("div", PI, TWO), node("neg", call("atan", u)))),
    "asech": _of_reciprocal("acosh"),
    "acsch": _of_reciprocal("asinh"),
    "acoth": _of_reciprocal("atanh"),
}
INVERSES = {name[1:]: name for name in FORMS if name[0] == "a" and name[1:] in FORMS}

# Every spelling of a function, in lower case, with its name in FORMS.
SPELLINGS = {
    **{name: name for name in FORMS},
    **{f"arc{name}": inverse for name, inverse in INVERSES.items()},
    **{f"ar{name}": inverse for name, inverse in INVERSES.items() if name.endswith("h")},
    "absolute": "abs",
    "arctg": "atan",
    "ceiling": "ceil",
    "cosec": "csc",
    "cotan": "cot",
    "ctg": "cot",
    "expit": "sigmoid",
    "fabs": "abs",
    "lg": "log10",
    "logistic": "sigmoid",
    "maximum": "max",
    "minimum": "min",
    "nthroot": "root",
    "power": "pow",
    "sgn": "sign",
    "signum": "sign",
    "tg": "tan",
}

# Ordinary words too, so they are functions only in front of a bracket.
ALSO_WORDS = {
    *(spelling for spelling, name in SPELLINGS.items() if FORMS[name].least > 1),
    *("absolute", "ceiling", "degrees", "logistic", "radians", "square", "tg"),
}
