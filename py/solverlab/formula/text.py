"""Trees as text: a formula that reads back to the same value, or numpy source."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from solverlab.formula.functions import FUNCTIONS
from solverlab.formula.spelling import plain_signs
from solverlab.formula.tree import E, Node, fold
from solverlab.formula.typeset import Level, is_decimal
from solverlab.formula.words import Part, Vocabulary
from solverlab.notation import plain

_NO_NAMES = Vocabulary(())


class _Text(NamedTuple):
    text: str
    level: Level = Level.ATOM

    def at(self, level: Level) -> str:
        return self.text if self.level >= level else f"({self.text})"


def text(tree: Node) -> str:
    return fold(tree, _formula).text


def python_source(tree: Node, own_form: Callable[[Node], str | None] | None = None) -> str:
    """An expression in `np` and the tree's names, each as `python_name` spells it.

    `own_form` may give a part another form, in which "#" stands for its first argument.
    """

    def write(part: Node, args: list[_Text]) -> _Text:
        form = own_form and own_form(part)
        return _Text(form.replace("#", args[0].text)) if form else _python(part, args)

    return fold(tree, write).text


def python_names(names: Iterable[str], taken: Collection[str] = ()) -> dict[str, str]:
    """An identifier for each name, different from the others and from those `taken`."""
    spelled: dict[str, str] = {}
    for name in names:
        word = python_name(name)
        spelled[name] = f"{word}_{len(spelled)}" if word in (*taken, *spelled.values()) else word
    return spelled


def python_name(name: str) -> str:
    """The name as a Python identifier that hides neither numpy nor a keyword."""
    normal = unicodedata.normalize("NFKC", name)
    word = "".join(sign if f"a{sign}".isidentifier() else "_" for sign in normal)
    word = word if word.isidentifier() else f"_{word}"
    return f"{word}_" if keyword.iskeyword(word) or word in {"np", "plt"} else word


def _formula(part: Node, args: list[_Text]) -> _Text:
    if part.op == "name":
        return _Text(part.name if _reads_back(part.name) else f"`{part.name}`")
    if part.op == "constant":
        return _Text(part.name)
    if part.op == "pow":
        return _Text(f"{args[0].at(Level.ATOM)}^{args[1].at(Level.ATOM)}", Level.POWER)
    if part.op in FUNCTIONS:
        return _Text(f"{part.op}({', '.join(arg.text for arg in args)})")
    return _arithmetic(part, args, "*", "/")


def _reads_back(name: str) -> bool:
    if not re.fullmatch(r"[A-Za-zΑ-ω](_?[A-Za-zΑ-ω0-9])*", name) or plain_signs(name) != name:
        return False
    whole = ([Part("letter", name)], [Part("variable", name)])
    return not name.lower().startswith("log_") and all(
        _NO_NAMES.split(name, after) in whole for after in ("", "^x")
    )


def _python(part: Node, args: list[_Text]) -> _Text:
    if part.op == "name":
        return _Text(python_name(part.name))
    if part.op == "constant":
        return _Text(f"np.{part.name}")
    if part.op == "pow":
        return _python_power(part, *args)
    if part.op in FUNCTIONS:
        form = FUNCTIONS[part.op].python
        form = form if "#" in form else f"{form}(#)"
        return _Text(form.replace("#", ", ".join(arg.text for arg in args)))
    return _arithmetic(part, args, " * ", " / ")


def _python_power(part: Node, base: _Text, exponent: _Text) -> _Text:
    ratio, raised = part.args[1].ratio, exponent.at(Level.ATOM)
    if part.args[0] is E:
        return _Text(f"np.exp({exponent.text})")
    if not part.mask and part.ratio is None:
        base = _Text(f"np.float64({base.text})")  # Python's own 9**9**9 would never finish.
    if ratio is None or ratio.denominator == 1 or ratio.denominator % 2 == 0:
        return _Text(f"{base.at(Level.ATOM)}**{raised}", Level.POWER)
    if ratio.denominator == 3 and abs(ratio) < 4:
        root = f"np.cbrt({base.text})"
        return (
            _Text(root)
            if ratio.numerator == 1
            else _Text(f"{root}**{ratio.numerator}", Level.POWER)
        )
    if ratio.numerator % 2 == 0:
        return _Text(f"np.abs({base.text})**{raised}", Level.POWER)
    return _Text(f"(lambda u: np.sign(u) * np.abs(u) ** {float(ratio)!r})({base.text})")


def _arithmetic(part: Node, args: list[_Text], times: str, over: str) -> _Text:
    if part.op == "number":
        if is_decimal(part.exact) or part.exact.denominator > 10**15:
            return _Text(plain(part.value), Level.SIGNED if part.value < 0 else Level.ATOM)
        return _Text(str(part.exact), Level.SIGNED if part.value < 0 else Level.PRODUCT)
    if part.op == "neg":
        return _Text(f"-{args[0].at(Level.PRODUCT)}", Level.SIGNED)
    first, *rest = args
    if part.op == "add":
        terms = (term.at(Level.SIGNED) for term in rest)
        joined = "".join(f" - {term[1:]}" if term[0] == "-" else f" + {term}" for term in terms)
        return _Text(first.text + joined, Level.SUM)
    sign = times if part.op == "mul" else over
    joined = sign.join([first.at(Level.SIGNED), *(factor.at(Level.POWER) for factor in rest)])
    return _Text(joined, Level.SIGNED if first.level == Level.SIGNED else Level.PRODUCT)
