"""The Export tab, which every tool shares."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from solverlab.figures.sheet import Sheet
from solverlab.tools.blocks import Span, code, strong
from solverlab.tools.listing import Listing, csv_text
from solverlab.tools.page import File, Page


def offer_exports(
    page: Page,
    *,
    tables: Mapping[str, Listing],
    latex: Sequence[str],
    script: Callable[[], str] | None,
) -> None:
    """Fill the panel with downloads, and make the one that was asked for. Draw the figures first.

    `tables` are keyed by a word for the file's name. `script` makes a short Python program that
    needs only numpy and matplotlib. While the answer is hidden, only the figures are offered.
    """
    if not page.may_tell("export"):
        tables, latex, script = {}, (), None
    tool = page.request.tool
    makers: dict[str, Callable[[], bytes]] = {}

    def download(label: str, name: str, make: Callable[[], bytes]) -> Span:
        makers[name] = make
        return {"download": label, "file": name}

    for name, sheet in page.sheets.items():
        page.panel.say(
            strong(page.link.parts[name]),
            *(
                download(kind.upper(), f"{tool}-{name}.{kind}", partial(_figure_file, sheet, kind))
                for kind in ("png", "svg", "pdf")
            ),
        )
    for name, listing in tables.items():
        link = download("CSV", f"{tool}-{name}.csv", partial(_csv_file, listing))
        page.panel.say(strong(listing.label), link)
    if latex:
        formulas = "".join(f"\\[ {line} \\]\n" for line in latex)
        page.panel.say(
            strong("The formulas"),
            download("LaTeX", f"{tool}.tex", formulas.encode),
            {"copy": formulas, "label": "Copy LaTeX"},
        )
    if script is not None:
        source = script()
        page.panel.say(
            strong("A script that gives the same numbers"),
            download("Python", f"{tool}.py", source.encode),
        )
        if len(source) < 20_000:  # A longer one is mostly data.
            page.panel.add(code(source, f"{tool}.py"))
    if page.request.export in makers:
        page.file = File(page.request.export, makers[page.request.export]())


def _figure_file(sheet: Sheet, kind: str) -> bytes:
    from solverlab.figures.files import figure_file  # No page needs it to draw.

    return figure_file(sheet, kind)


def _csv_file(listing: Listing) -> bytes:
    return csv_text(listing).encode("utf-8-sig")  # Without the mark, Excel garbles θ.
