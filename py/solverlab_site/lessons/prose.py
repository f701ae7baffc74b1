"""Ordinary Markdown to HTML, with its math, its computed numbers, and its links and images."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it.token import Token

from solverlab.errors import InputError
from solverlab.tools import catalog
from solverlab_site.assets import Assets
from solverlab_site.lessons.blocks import Line, course_file
from solverlab_site.lessons.course import BUILT_IN, CONTENTS, lesson_files
from solverlab_site.lessons.figures import Figure
from solverlab_site.lessons.markup import parser
from solverlab_site.lessons.mistakes import Mistakes, Place, choices
from solverlab_site.lessons.numbers import computed
from solverlab_site.lessons.pieces import Pieces

# LaTeX has double braces of its own, so in math a number's hold spaces or a figure's fact.
_NUMBER_IN_MATH = re.compile(r"\{\{(\s[^{}]*\s|[^{}]*\w\.[A-Za-z][^{}]*)\}\}")
_MARKDOWN = parser()


@dataclass
class Workshop:
    """What all the pages of a course share while they are being written."""

    assets: Assets
    lessons: Collection[str]
    mistakes: Mistakes
    pieces: Pieces = field(default_factory=Pieces)


@dataclass
class Prose:
    """Writes the text of one file, for a page whose way back to the site's root is `root`."""

    shop: Workshop
    path: Path
    root: str
    figures: Mapping[str, Figure | None]

    def text(self, line: Line) -> str:
        """A line of Markdown from within a figure's block."""
        (token,) = _MARKDOWN.parseInline(line.text.strip())
        token.map = [line.place.line - 1, line.place.line]
        return self.html([token])

    def html(self, tokens: Sequence[Token]) -> str:
        written, place = [], Place(self.path)
        for token in tokens:
            place = Place(self.path, token.map[0] + 1) if token.map else place
            with self.shop.mistakes.at(place):
                written.append(self._block(token, place))
        return str(_MARKDOWN.renderer.render(written, _MARKDOWN.options, {}))

    def _block(self, token: Token, place: Place) -> Token:
        if token.type == "inline":
            return token.copy(children=self._inline(token.children or [], place))
        if token.type == "math_block":
            return _raw(self._math(token.content, place, display=True))
        if token.type in {"fence", "code_block"}:
            return _raw(self._code(token))
        if token.type == "html_block":
            return _raw(f"<p>{_as_text(token.content)}</p>")
        if token.type == "container_box_open":
            raise InputError("A ::: box cannot be inside a list, a quote or another box.")
        if token.type == "heading_open" and token.tag == "h1":
            raise InputError("Only the title has one #. Begin a section with ##.")
        tables = {
            "table_open": '<div class="sheet" tabindex="0"><table>',
            "table_close": "</table></div>",
        }
        return _raw(tables[token.type]) if token.type in tables else token

    def _code(self, token: Token) -> str:
        kind = token.info.strip().lower().partition(" ")[0]
        if kind in {"figure", "lessons"}:
            raise InputError(f"A “{kind}” block cannot stand here.")
        if token.content.partition("\n")[0].strip() in catalog.NAMES:
            raise InputError("This looks like a figure. Open it with ```figure.")
        if kind in {"python", "py"}:
            return self.shop.pieces.code(token.content.rstrip(), "Python")
        return f'<pre class="printed" tabindex="0">{escape(token.content.rstrip())}</pre>'

    def _inline(self, tokens: Sequence[Token], place: Place) -> list[Token]:
        written, unlinked = [], False
        for token in tokens:
            with self.shop.mistakes.at(place):
                if token.type == "link_open" and self._is_dropped(str(token.attrs["href"])):
                    unlinked = True
                elif token.type == "link_close" and unlinked:
                    unlinked = False
                else:
                    written.append(self._span(token, place))
            place = place.down(token.type.endswith("break") + token.content.count("\n"))
        return written

    def _span(self, token: Token, place: Place) -> Token:
        if token.type.startswith("math_inline"):
            return _raw(self._math(token.content, place, display=token.type != "math_inline"))
        if token.type == "number":
            text, typeset = computed(token.content, self.figures, in_math=False)
            return _raw(self.shop.pieces.math(text, place) if typeset else escape(text))
        if token.type == "html_inline":
            return _raw(_as_text(token.content))
        if token.type == "link_open":
            return token.copy(attrs=token.attrs | {"href": self._address(str(token.attrs["href"]))})
        if token.type == "image":
            return token.copy(attrs=token.attrs | {"src": self._image(token)})
        if token.type == "text" and "{{" in token.content:
            raise InputError("This {{ has no }} to close it.")
        return token

    def _math(self, latex: str, place: Place, *, display: bool) -> str:
        latex = _NUMBER_IN_MATH.sub(
            lambda match: f"{{{computed(match[1], self.figures, in_math=True)[0]}}}", latex
        )
        mark = self.shop.pieces.math(latex, place, display=display)
        return f'<span class="equation" tabindex="0">{mark}</span>' if display else mark

    def _is_dropped(self, address: str) -> bool:
        """Whether a built-in page links to a built-in lesson that this course leaves out."""
        name = address.partition("#")[0].removesuffix(".md")
        left_out = name not in self.shop.lessons and name in lesson_files(BUILT_IN)
        return left_out and self.path.parent == BUILT_IN

    def _address(self, address: str) -> str:
        """Where a link leads: to the web, a tool, a lesson, or a file of the course."""
        if urlsplit(address).scheme or address.startswith(("#", "/")):
            return address
        target, mark, fragment = address.partition("#")
        target = unquote(target).removeprefix("./")
        if target.rstrip("/") in catalog.NAMES:
            return f"{self.root}{target.rstrip('/')}/{mark}{fragment}"
        if not target.endswith(".md"):
            return self._publish(target)
        name = target.removesuffix(".md")
        if name != CONTENTS and name not in self.shop.lessons:
            advice = choices(name, self.shop.lessons)
            raise InputError(f"The course has no lesson “{name}”. {advice}")
        return f"{self.root}learn/{'' if name == CONTENTS else f'{name}/'}{mark}{fragment}"

    def _image(self, token: Token) -> str:
        source = str(token.attrs["src"])
        if urlsplit(source).netloc:
            raise InputError("The site loads nothing from elsewhere. Copy the image in.")
        if not token.content.strip():
            raise InputError("Describe the image for those who cannot see it: ![like this](…).")
        return source if source.startswith("data:") else self._publish(unquote(source))

    def _publish(self, name: str) -> str:
        path = course_file(self.path.parent, name)
        safe_name = re.sub(r"[^A-Za-z0-9.]+", "-", path.name)
        return self.root + self.shop.assets.add(safe_name, path.read_bytes())


def _raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)


def _as_text(html: str) -> str:
    """HTML is shown as it was typed, but for its comments."""
    return escape(re.sub(r"<!--.*?-->", "", html, flags=re.DOTALL))
