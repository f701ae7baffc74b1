"""What the text of one cell can be: a number, a date, a sign that it is missing, or a label."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

# A workbook's own numbers are written with this decimal separator, which never groups thousands.
SURE_POINT = "\N{ARABIC DECIMAL SEPARATOR}"

_SIGNS = {"", "-", "--", "---", "—", "?", ".", ".."}
_MISSING = _SIGNS | {"na", "n/a", "n.a.", "nan", "null", "none", "nd"}
_SHEET_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?]|#+)")
_COMMENT = re.compile(r"\s*(#|%|//|```)")
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\ufeff]")
# Not NFKC, which would turn 10² into 102.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–‐‑’º", "----'°")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")

_NUMBER = re.compile(
    rf"""(?P<open>\()?(?P<sign>[-+]?)\ ?(?P<money>(?:[A-Z]{{0,2}}\$|[€£¥₹₩])?)\ ?(?P<late>-?)
    (?P<digits>\d(?:[\d.,'{SURE_POINT}]|\ (?=\d{{3}}(?!\d)))*+|[.,]\d+)
    (?:(?:\ ?[eE]|[dD])(?P<power>[-+]?\d+)
      |\ ?[xX×*·⋅]\ ?10
        (?:(?:(?:\^|\*\*)\ ?(?P<brace>[({{])?|(?=-))(?P<typed>[-+]?\d+)(?(brace)[)}}])
        |(?P<raised>[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)))?
    (?P<trailing>-?)
    \ ?(?P<unit>(?![²³¹⁰⁴-⁹¼-¾])(?:[^\W\d_]|[%‰°℃℉€£$¥])(?:[^\s\d(),;]|(?<=[-^])\d){{0,11}}[23]?)?
    (?(open)\))""",
    re.VERBOSE,
)
_FOOTNOTES = re.compile(r"(?:\[(?:\d{1,3}|[a-z]|note \d+)\]| \[YR\d{4}\])+$")
_PREFIX_AS_POINT = re.compile(r"(\d{1,3})([kM])(\d\d?)")  # 4k7 on a resistor.
_DIGITS = r"[\d.,]+(?:[eE][-+]?\d+)?"
_PLUS_MINUS = re.compile(
    rf"(\()?(?P<value>[-+]?{_DIGITS})(?P<own>[^\d±]{{0,12}}?) ?(?:±|\+/?-) ?(?P<spread>{_DIGITS})"
    r"(?(1)\))(?P<unit>.*)"
)
_LAST_DIGITS = re.compile(
    r"(?P<value>[-+]?\d+[.,](?P<places>\d+))\((?P<spread>\d\d?)\)(?P<unit>.*)"
)
_BARE_POWER = re.compile(r"10[\^⁺⁻⁰¹²³⁴-⁹]")
_WRITTEN_WITH = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:([{group} '])\d{{3}})(?:\1\d{{3}})*"
        rf"|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})(?:[{mark}{SURE_POINT}]\d*)?"
    )
    for mark, group in (".,", ",.")
}

_CLOCK = r"(?P<h>\d{1,4}):(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d))?(?P<part>[.,]\d+)?"
_HALF = r"(?: ?(?P<half>[ap])\.?m\.?)?"
_ZONE = r"(?: ?(?:z|utc|gmt))?(?: ?(?P<zone>[-+]\d\d)(?::?(?P<zone_m>\d\d))?)?"
_WORD = r"[^\W\d_]{3,10}\.?"
_DAYS = (
    r"\d{4}[- :]?q[1-4]|q[1-4][- /]\d{4}|\d{4}m\d\d|"
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?(?:/\d\d?/|-\d\d?-|\. ?\d\d?\. ?)(?:\d{4}|\d\d)"
    r"|(?:1[6-9]|2[01])\d\d[-/]\d\d|\d\d?/(?:19|20)\d\d|\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]"
    rf"|\d{{1,4}}(?:st|nd|rd|th|\.)?[- /]?{_WORD},?[- /]?\d{{2,4}}"
    rf"|{_WORD}[- /]\d\d?(?:st|nd|rd|th)?,?[- /]\d{{2,4}}|{_WORD}[- /]\d{{4}}"
)
_MOMENT = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>{_DAYS})?"
    rf"(?:(?(day)(?:t|,? |_)){_CLOCK}{_HALF}{_ZONE})?"
)
_MONTH_NAMES = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
MONTH_WORD = re.compile(r"(?:(?<=\d)(?:st|nd|rd|th))?+([^\W\d_]{3,})")


class Quantity(NamedTuple):
    """A number and the unit that was written beside it."""

    value: float
    unit: str


def tidy(cell: str) -> str:
    """The text with ordinary spaces, digits and accents, and no control characters."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _CONTROLS.sub("", cell)).translate(_PLAIN)
    return " ".join(cell.split())


def label(cell: str) -> str:
    """The cell as a header or a class label."""
    return tidy(cell).replace(SURE_POINT, ".")


def is_missing(text: str) -> bool:
    """Whether tidy text is one of the ways to write that there is no value."""
    return text.lower() in _MISSING or bool(_SHEET_ERROR.fullmatch(text))


def is_comment(first_cell: str) -> bool:
    """Whether a row that starts with this cell is a comment."""
    return bool(_COMMENT.match(first_cell)) and not _SHEET_ERROR.fullmatch(first_cell.strip())


def quantity(text: str, mark: str = ".") -> Quantity | None:
    """The number in tidy text. The decimal `mark` decides only what could be either, as 1,234."""
    if text.startswith(("'", '="')):  # How a spreadsheet keeps a number as text.
        text = text.removeprefix("'").removeprefix('="').removesuffix('"')
    if text.endswith("]"):
        text = _FOOTNOTES.sub("", text[:400])
    if coded := _PREFIX_AS_POINT.fullmatch(text):
        text = f"{coded[1]}{SURE_POINT}{coded[3]}{coded[2]}"
    if _BARE_POWER.match(text):
        text = f"1×{text}"
    found = _NUMBER.fullmatch(text) if len(text) < 400 else None
    if not found:
        return None
    marks = (m for m in (mark, other_mark(mark)) if _WRITTEN_WITH[m].fullmatch(found["digits"]))
    used = next(marks, None)
    minuses = sum(
        map(bool, (found["open"], found["sign"] == "-", found["late"], found["trailing"]))
    )
    if used is None or minuses > 1:
        return None
    digits = found["digits"].replace(other_mark(used), "").replace(" ", "").replace("'", "")
    power = found["power"] or found["typed"] or (found["raised"] or "0").translate(_RAISED)
    value = float(f"{'-' * minuses}{digits.replace(used, '.').replace(SURE_POINT, '.')}e{power}")
    return Quantity(value, found["money"] + (found["unit"] or ""))


def uncertain(text: str) -> tuple[str, str] | None:
    """The value and the uncertainty of 2.3 ± 0.1 cm or 2.3(1), each with its unit."""
    if found := _PLUS_MINUS.fullmatch(text):
        value = found["value"] + (found["own"] or found["unit"])
        spread = found["spread"] + (found["unit"] or found["own"])
        if found["unit"].strip() == "%" and not found[1]:  # A share of the value.
            value = found["value"] + found["own"]
    elif found := _LAST_DIGITS.fullmatch(text):
        value = found["value"] + found["unit"]
        spread = sure(Decimal(found["spread"]).scaleb(-len(found["places"]))) + found["unit"]
    else:
        return None
    return (value, spread) if quantity(value) and quantity(spread) else None


def sure(number: Decimal) -> str:
    """A number as the text of a cell that leaves no doubt about its decimal mark."""
    return f"{number:f}".replace(".", SURE_POINT)


def other_mark(mark: str) -> str:
    """The mark that groups thousands where this one is the decimal mark."""
    return "," if mark == "." else "."


def moment(text: str) -> re.Match[str] | None:
    """The parts of tidy text that spells a date, a time of day or both."""
    found = _MOMENT.fullmatch(text.lower())
    if not found or not (found["day"] or found["h"]):
        return None
    word = MONTH_WORD.search(found["day"] or "")
    return None if word and word[1] not in MONTHS else found


def is_value(cell: str) -> bool:
    """Whether the cell is a number or a date."""
    text = tidy(cell)
    return bool(quantity(text) or moment(text) or uncertain(text))


def is_word(cell: str) -> bool:
    """Whether the cell holds something that is neither a value nor a missing one."""
    return not is_missing(tidy(cell)) and not is_value(cell)
