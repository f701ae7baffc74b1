"""Math, code and live views. Node renders a whole course's in one go, so each waits as a mark."""

import re
from typing import Any, cast

from solverlab_site.lessons.figures import Figure
from solverlab_site.lessons.mistakes import Mistakes, Place
from solverlab_site.pages import Pages
from solverlab_site.prebuilt import prebuild_all

# Markdown replaces any NUL in its input, so no text can pass for a mark.
_MARK = re.compile("\0(\\w+) (\\d+)\0")
_PUNCTUATED = re.compile("\0math \\d+\0[.,;:?!)]+")


class Pieces:
    """What is still to be rendered, and then what it became."""

    def __init__(self) -> None:
        self._math: list[tuple[str, bool, Place]] = []
        self._code: list[dict[str, str]] = []
        self._figures: list[tuple[Figure, str]] = []
        self._html: dict[str, list[str]] = {}

    def math(self, latex: str, place: Place, *, display: bool = False) -> str:
        self._math.append((latex, display, place))
        return f"\0math {len(self._math) - 1}\0"

    def code(self, source: str, title: str) -> str:
        self._code.append({"source": source, "title": title})
        return f"\0code {len(self._code) - 1}\0"

    def view(self, figure: Figure, path: str) -> str:
        self._figures.append((figure, path))
        return f"\0views {len(self._figures) - 1}\0"

    def render(self, pages: Pages, mistakes: Mistakes) -> None:
        """Render every piece, unless the course has a mistake."""
        wanted = {"math": [each[:2] for each in self._math], "code": self._code}
        made = cast("dict[str, list[Any]]", pages.assets.prerender(wanted))
        for (_, _, place), each in zip(self._math, made["math"], strict=True):
            if "error" in each:
                mistakes.add(place, f"This math cannot be typeset. {each['error']}")
        mistakes.stop_if_any()
        results = prebuild_all(pages.assets, [figure.preset for figure, _ in self._figures])
        placed = zip(self._figures, results, strict=True)
        views = pages.views([(path, result.checked(), False) for (_, path), result in placed])
        template = pages.templates.get_template("view.html")
        self._html = {
            "math": [each["html"] for each in made["math"]],
            "code": made["code"],
            "views": [template.render(view=view) for view in views],
        }

    def filled(self, html: str) -> str:
        """Markup with each mark replaced by its piece."""
        html = _PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', html)
        return _MARK.sub(lambda mark: self._html[mark[1]][int(mark[2])], html)
