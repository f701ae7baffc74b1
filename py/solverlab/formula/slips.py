"""Common slips in typing a formula: what to say about each, and how to mend it."""

import re
from collections.abc import Sequence

from solverlab.errors import InputError, Mend
from solverlab.formula.brackets import ENDS_OPERAND, STARTS_OPERAND
from solverlab.formula.source import Source, Token
from solverlab.formula.spelling import FRACTIONS, GREEK, SPELLINGS
from solverlab.formula.words import Vocabulary
from solverlab.notation import short

_OPERATORS = {"PLUS", "MINUS", "TIMES", "OVER", "POWER"}
_DECIMAL_COMMA = r"(?<![\w.])(\d+)((?:,\d{3})+(?!\d)|(?:,|\{,\})\d+)"
_TIMES_TEN = r"(?<![\w.])[\d.]+\s*([xX])\s*10\s*(?:(?:\^|\*\*)[\s({]*[-+−]?\d|[⁻⁺]?[⁰¹²³⁴-⁹])"
_FRACTION = rf"\d+/\d+|[{FRACTIONS}]|\\[dt]?frac(?:\{{\d+\}}\{{\d+\}}|\d\d)"
_LOST_EXPONENT = r"\d\s*×\s*10([-−–]\d{1,3})(?![\w.])"  # As 10⁻⁵ is copied from a page.
_UNIT = (
    r"(?: ?° ?[CF]| ?[kc]?m/[sh]| (?:[kcm]m|kg|mol|mL|k[JW]|k?Pa|[kMG]?Hz|eV|atm))(?![a-zA-Z_\d])"
    r"(?:\^[23]|[²³])?(?:/(?:s|L|mol|kg|c?m)(?![a-zA-Z_\d])(?:\^[23]|[²³])?)?"
)
_SPELLED_SIGNS = {"plus": "+", "minus": "-", "times": "*", "over": "/", "squared": "^2"}
_SPELLED_SIGNS |= {"cubed": "^3", "deg": "°", "degrees": "°"}
# Names of functions in other programs and languages, too unlike ours for a guess by spelling.
_FOREIGN = {"In": "ln", "loge": "ln", "INT": "floor", "sen": "sin", "raiz": "sqrt"}
_FOREIGN |= {"squareroot": "sqrt", "cuberoot": "cbrt"}
# Greek letters that also name a function, which this would silently read as a product.
_FUNCTION_LIKE = {"gamma", "Gamma", "Γ", "zeta", "Phi", "Φ"}
_D = r"(?:d|∂|\\partial\s*|\\mathrm\{d\})(?:\^?\{?[2-9²³]\}?)?"
_BY = r"(?:d|∂|\\partial\s*|\\mathrm\{d\})[xyzt](?:\^\{?\d\}?|[²³])?"
_LEIBNIZ = rf"(?<!\w){_D}[a-z]?\s*/\s*{_BY}(?!\w)|\\d?frac\s*\{{{_D}[a-z]?\}}\s*\{{{_BY}\}}"
_VERB = (
    "solve|differentiate|derive|integrate|m(?:in|ax)imi[sz]e|plot|graph|simplify|evaluate|compute"
    "|calculate|find|let|what is"
)
_NOUN = "derivative|gradient|slope|integral|roots?|zeros?|m(?:in|ax)imum|value"
_WORDY = re.compile(f"{_VERB}|for|of|respect|wrt|w\\.r", re.IGNORECASE)
_INSTRUCTION = (
    rf"(?i)^\s*(?:(?:(?:{_VERB})\s+)?(?:the\s+)?(?:{_NOUN})\s+of\s+"
    rf"|(?:{_VERB})(?:\s+for\s+\w+[\s,:]+|\s+\w\s*(?::|if\b)\s*|\s*:\s*|\s+(?=[\w(])))"
    r"|(?<![\s,])[\s,]+(?:(?:solve\s+)?for|find|with respect to|wrt|w\.r\.t\.?)\s+[^\W\d]\w*\.?\s*$"
)
_PROSE = {"of", "the", "with", "if", "and", "divided"}
_SYSTEM = "@ begins a second equation. Type one, with the other substituted into it."


def check_instruction(source: Source, vocabulary: Vocabulary) -> None:
    """Refuse the words of "Solve for x: …", which the grammar would read as factors."""
    found = re.search(_INSTRUCTION, source.text) if _WORDY.search(source.text) else None
    if found and not any(found[0].strip() in known for known in vocabulary.known):
        mend = Mend("Remove it", re.sub(_INSTRUCTION, "", source.text))
        raise source.error("@ is not part of a formula.", *found.span(), mend)


def check_leibniz(source: Source, vocabulary: Vocabulary) -> None:
    """Refuse d/dx, which the grammar would read as d over d, times x."""
    found = (
        re.search(_LEIBNIZ, source.text) if re.search("d[xyzt}]|∂|partial", source.text) else None
    )
    if not found or source.text.count("`", 0, found.start()) % 2:
        return
    in_a_name = any(found[0].lower() in known.lower() for known in vocabulary.known)
    if in_a_name or any(map(vocabulary.declares, re.findall(r"d[a-z]?", found[0]))):
        return
    rest = source.text[found.end() :].strip()
    is_prefix = rest and not source.text[: found.start()].strip() and "=" not in rest
    message = "@ cannot be used. Type the function itself: its derivatives are worked out for you."
    raise source.error(message, *found.span(), Mend("Remove it", rest) if is_prefix else None)


def check_times_ten(source: Source, vocabulary: Vocabulary) -> None:
    """Refuse 3 x 10^8, where the letter stands for a times sign, unless x10 is a name."""
    if "×" in source.text and (lost := re.search(_LOST_EXPONENT, source.text)):
        mend = source.mend("Make it one", *lost.span(1), f"^{lost[1]}")
        source.note("exponent", f"“{lost[1]}” is not read as an exponent.", mend)
    if "x10" not in "".join(source.text.lower().split()):
        return
    found = re.search(_TIMES_TEN, source.text)
    if found and not re.search("[xX][1-9](?!0)", source.text) and not vocabulary.declares("x10"):
        message = "@ looks like a multiplication sign. Type * for that, or x* for the variable."
        raise source.error(message, *found.span(1), source.mend("Use *", *found.span(1), "*"))


def check_neighbors(tokens: Sequence[Token], source: Source, vocabulary: Vocabulary) -> None:
    """Refuse what the grammar would read as a product, but is almost surely not meant as one."""
    for index in range(1, len(tokens)):
        first, second = tokens[index - 1 : index + 1]
        if second.text in _SPELLED_SIGNS and first.kind in ENDS_OPERAND:
            _note_spelled_sign(second, source, vocabulary)
        is_word = first.kind == "NAME" and first.text in _PROSE and first.end < second.start
        if is_word and second.kind in STARTS_OPERAND and not vocabulary.declares(first.text):
            message = "@ is a word. Type the formula in symbols, as in sqrt(x)/2."
            is_system = first.text == "and" and source.text.count("=") > 1
            raise source.error(_SYSTEM if is_system else message, first.start, first.end)
        if first.kind == "NAME" and second.kind == "OPEN" and second.text == "(":
            if not vocabulary.declares(first.text):
                _check_call(first, tokens[index : index + 3], source)
        elif first.text == "mod" and index > 1 and tokens[index - 2].kind in ENDS_OPERAND:
            if second.kind in {"NAME", "NUMBER"} and not vocabulary.declares("mod"):
                message = "@ cannot be used. Write the remainder of a/b as a - b floor(a/b)."
                raise source.error(message, first.start, first.end)
        elif first.kind == "NUMBER" and first.text and second.kind in {"NUMBER", "FRAC"}:
            before = [token.kind for token in tokens[max(index - 3, 0) : index - 1]]
            lifted = before[-1:] in (["POWER"], ["BASE"]) or before == ["POWER", "MINUS"]
            is_number = second.kind == "NUMBER" and second.text
            if not lifted:
                _check_mixed_number(first, second, source)
            if is_number and (not lifted or first.end == second.start):
                raise _two_numbers(first, second, source)


def note_units(tokens: Sequence[Token], source: Source, vocabulary: Vocabulary) -> None:
    """Say what becomes of the units in 20 m/s and 25°C, and of the percentage in x − 15%."""
    units = {}
    for index, token in enumerate(tokens):
        if token.kind != "NUMBER":
            continue
        may_be_unit = source.text[token.end :].lstrip().startswith(tuple("°acekmGHMP"))
        unit = re.compile(_UNIT).match(source.text, token.end) if may_be_unit else None
        if unit and not any(map(vocabulary.declares, re.findall("[a-zA-Z]+", unit[0]))):
            units[Token("UNIT", *unit.span())] = ""
        typed, before = source.text[token.start : token.end], tokens[max(index - 2, 0) : index]
        ends = [t.kind for t in tokens[index + 1 : index + 2]] in ([], ["EQUALS"])
        added = len(before) == 2 and before[1].kind in {"PLUS", "MINUS"}
        if typed.endswith("%") and ends and added and before[0].kind in {"NAME", "CLOSE"}:
            share = f"{short(token.tree.value)}, not as a share of what comes before it"
            source.note("percent", f"{typed} is read as {share}.")
    if units:
        first = source.quote(*next(iter(units))[1:3])
        mend = source.mend_each("Leave the units out", units)
        source.note("units", f"{first} is read as letters to multiply by, not as a unit.", mend)


def _note_spelled_sign(word: Token, source: Source, vocabulary: Vocabulary) -> None:
    if word.kind == "NAME" and not vocabulary.declares(word.text):
        sign = _SPELLED_SIGNS[word.text]
        mend = source.mend(f"Use {sign}", word.start, word.end, sign)
        source.note(word.text, f"“{word.text}” is read as the name of a variable.", mend)


def _check_call(word: Token, after: Sequence[Token], source: Source) -> None:
    typed, bracket = word.text, after[0]
    product = source.mend(f"Multiply by {typed[:20]}", word.end, word.end, "*")
    touching = word.end == bracket.start
    unknown = "@ is not a known function. To multiply, put * before the bracket."
    if typed in _FUNCTION_LIKE and touching and after[-1].kind == "CLOSE":
        raise source.error(unknown, word.start, word.end, product)  # A factor needs no brackets.
    if typed in _FUNCTION_LIKE or (typed in {"f", "g", "sigma", "σ"} and touching):
        source.note(typed, f"{typed}(…) is read as {typed} times the bracket.", product)
    if typed in GREEK or not re.fullmatch(r"[A-Za-z]{3,}\d*|In|sn", typed):
        return
    from difflib import get_close_matches

    guesses = get_close_matches(typed.lower(), list(SPELLINGS), 1, 0.76)
    guesses = [_FOREIGN[typed]] if typed in _FOREIGN else _anagrams(typed.lower()) or guesses
    if guesses and not typed.endswith(("max", "min")):
        mend = source.mend(f"Use {guesses[0]}", word.start, word.end, guesses[0])
        message = f"@ is not a known function. Did you mean {guesses[0]}?"
        raise source.error(message, word.start, word.end, mend)
    if touching and not typed.endswith(("max", "min")):
        raise source.error(unknown, word.start, word.end, product)


def _anagrams(typed: str) -> list[str]:
    return [known for known in SPELLINGS if sorted(known) == sorted(typed)]


def _check_mixed_number(first: Token, second: Token, source: Source) -> None:
    fraction = re.compile(_FRACTION).match(source.text, second.start)
    if fraction and first.text.isdecimal():
        span = first.start, fraction.end()
        mend = source.mend("Add them", *span, f"({first.text} + {fraction[0]})")
        raise source.error("@ could be a sum or a product.", *span, mend)


def _two_numbers(first: Token, second: Token, source: Source) -> InputError:
    if first.end == second.start:
        return source.error("@ is not a number.", first.start, second.end)
    thousands = re.fullmatch(r"\d{3}(\.\d*)?", second.text)
    label, between = ("Join them", "") if thousands else ("Multiply them", "*")
    mend = source.mend(label, first.end, second.start, between)
    return source.error("@ is two numbers with no sign between.", first.start, second.end, mend)


def decimal_comma(source: Source, start: int, end: int) -> InputError | None:
    """The error for a comma inside a number, if one lies within these offsets."""
    for found in re.finditer(_DECIMAL_COMMA, source.text):
        if start <= found.start(2) < end:
            thousands = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", found[0])
            meant = re.sub(r"\{?,\}?", "" if thousands else ".", found[0])
            advice = "Write decimals with a point, and thousands with no separator."
            mend = source.mend(f"Use {meant[:20]}", *found.span(), meant)
            return source.error(f"The number @ has a comma. {advice}", *found.span(), mend)
    return None


def unexpected(tokens: Sequence[Token], index: int, source: Source) -> InputError:
    """The error for a token that the grammar cannot take, or for an early end."""
    token = tokens[index] if index < len(tokens) else None
    before = tokens[index - 1] if index else None
    ends = token is None or token.kind in {"CLOSE", "EQUALS", "COMMA"}
    if token and token.kind == "COMMA" and before and before.kind in ENDS_OPERAND:
        is_system = sum(each.kind == "EQUALS" for each in tokens) > 1
        message = _SYSTEM if is_system else "@ is outside a function's brackets."
        stray = source.error(message, token.start, token.end)
        return decimal_comma(source, token.start, token.end) or stray
    if before and before.kind in {"FUNCTION", "ROOT"}:
        mend = source.mend("Add (x)", before.end, before.end, "(x)")
        return source.error("The function @ needs an argument.", before.start, before.end, mend)
    if before and token and (before.kind, token.kind) == ("OPEN", "CLOSE"):
        return source.error("The brackets @ are empty.", before.start, token.end)
    if before and ends and before.kind in {*_OPERATORS, "EQUALS", "COMMA"}:
        return _removable("@ needs something after it.", before, source)
    if token is None:
        last = tokens[-1]
        return source.error("The formula is unfinished after @.", last.start, last.end)
    if token.kind == "EQUALS" and before:
        return source.error("@ is one too many, or comes too early.", token.start, token.end)
    if token.kind in {*_OPERATORS, "EQUALS", "COMMA"}:
        return _removable("@ needs something before it.", token, source)
    return source.error("@ was not expected there.", token.start, token.end)


def _removable(message: str, token: Token, source: Source) -> InputError:
    mend = source.mend("Remove it", token.start, token.end, "")
    return source.error(message, token.start, token.end, mend._replace(text=mend.text.strip()))
