"""Plain rows from text that has more around them: brackets, assignments, quotes or remarks."""

import re

from solverlab.tables.cells import is_value

_POINT = re.compile(r"^ *[(\[{]+([^()\[\]{}\n]*[,;][^()\[\]{}\n]*)[)\]}]+[ ,;]*$", re.MULTILINE)
_BETWEEN_POINTS = re.compile(r"(?<=[)\]}])[ ,;]*+(?=[(\[{])")
_ASSIGNMENT = re.compile(r"(\w[^=:,;\t]{0,40}) *[=:] *(?:[\w.]+\()?\[?([-+.\d][^=:]*?)[\]);]*")
_REMARK = re.compile(r"# (?<=\d[ \t]# ).*")
_LATEX_ROW = re.compile(r"&.*\\\\")
_LATEX_SIGNS = {"pm": "±", "times": "×", "cdot": "×", "Delta": "Δ", "mu": "µ", "Omega": "Ω"}
_LATEX_LAYOUT = re.compile(
    r"\\(?:begin|end|caption|label|c(?:mid)?(?:line|rule))\b.*|\\\\(?:\[\w+\])?"
    r"|\\(?:hline|[a-z]+rule|centering)\b|\\[A-Za-z]+(?=\{)|\\[,;! ]"
)
_BULLET = re.compile(r"^ *[-*•] +(?=[(\[]?[-+−]?[\d.])", re.MULTILINE)
_UNMARKED = re.compile(r"^ *[-+−]?[\d.]", re.MULTILINE)
_MARKED_UP = re.compile(r"(\*\*|\$|`)([^|\n*$`]+)\1")


def unwrap(text: str) -> str:
    """The text with the same lines, or one for each point of a list. It ends with a line break."""
    head = [line for line in text[:20_000].split("\n")[:-1][:50] if line.strip()]
    if sum(bool(_LATEX_ROW.search(line[:2000])) for line in head) > 1:
        text = _from_latex(text)
    elif sum(line.startswith("|") for line in head) > 1:
        text = _MARKED_UP.sub(r"\2", text)
    # A dash is a bullet only if no line begins with a number of its own.
    if sum(bool(_BULLET.match(line)) for line in head) > 1 and not _UNMARKED.search(text):
        text = _BULLET.sub("", text)
    if "# " in text and '"' not in text:
        text = _REMARK.sub("", text)
    if not any(mark in line for line in head for mark in ",;\t "):
        text = text.replace("，", ",").replace("\N{NO-BREAK SPACE}", " ")
    if head and not is_value(head[0].strip('";')):
        text = _out_of_one_column(text, head)
    if text.count("\n") <= 6:
        text = _from_lists(text)
    last = _BETWEEN_POINTS.split(text[-200:-1].rpartition("\n")[2])[-1]
    if _POINT.fullmatch(last) and '"' not in text:
        text = _POINT.sub(r"\1", _BETWEEN_POINTS.sub("\n", text))
    return text


def _from_latex(text: str) -> str:
    """The cells of a tabular, divided by tabs."""
    text = _LATEX_LAYOUT.sub("", text.replace("\t", " ").replace(r"^\circ", "°"))
    text = re.sub(r"\\([A-Za-z]+) ?", lambda found: _LATEX_SIGNS.get(found[1], found[1]), text)
    return re.sub(r"(?<!\\)\$|[{}\\]", "", re.sub(r" *(?<!\\)& *", "\t", text)).replace("~", " ")


def _out_of_one_column(text: str, head: list[str]) -> str:
    """Undo what a spreadsheet adds when it has opened a whole line into one cell and saved it."""
    if all(re.fullmatch(r'"[^"]*"', line) for line in head):
        return text.replace('"', "")
    if not any(";" in line.rstrip(";") for line in head):
        return re.sub(";++\n", "\n", text)
    return text


def _from_lists(text: str) -> str:
    """Lines such as x = [1, 2, 3] as rows that start with their names."""
    found = [_ASSIGNMENT.fullmatch(line.strip()) for line in text.split("\n") if line.strip()]
    lists = [(match[1].strip(), match[2]) for match in found if match]
    if len(dict(lists)) < max(2, len(found)):
        return text
    between = re.compile(r"\s*;\s*|,?\s+" if re.search(r"[;\s]", lists[0][1]) else ",")
    return "".join("\t".join([name, *between.split(items)]) + "\n" for name, items in lists)
