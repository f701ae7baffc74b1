"""Reading a course's Markdown into a tree."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode as Node
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from solverlab.tables.reader import decode
from solverlab_site.lessons.mistakes import Mistakes, Place

# By the type of token that each makes.
_SPANS = {
    "number": re.compile(r"\{\{(.*?)\}\}", re.DOTALL),
    "math_inline": re.compile(r"\\\((.+?)\\\)", re.DOTALL),
    "math_inline_double": re.compile(r"\\\[(.+?)\\\]", re.DOTALL),
}


def _span(state: StateInline, silent: bool) -> bool:
    for kind, pattern in _SPANS.items():
        if match := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "", 0).content = match[1]
            state.pos = match.end()
            return True
    return False


def parser() -> MarkdownIt:
    r"""CommonMark with tables, $math$ or \(math\), {{ numbers }} and ::: boxes."""
    markdown = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
    markdown.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    markdown.use(container_plugin, "box", validate=lambda *_: True)
    markdown.use(anchors_plugin, min_level=2, max_level=3)
    markdown.inline.ruler.before("escape", "span", _span)
    return markdown


@dataclass
class Document:
    """A Markdown file: its title, and the blocks under it."""

    path: Path
    title: Node
    blocks: list[Node]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def summary(self) -> Node | None:
        """The paragraph straight under the title."""
        return next((block for block in self.blocks[:1] if block.type == "paragraph"), None)

    def place(self, block: Node) -> Place:
        return Place(self.path, block.map[0] + 1 if block.map else 1)

    def fences(self, kind: str) -> list[Node]:
        """The fenced blocks of one kind, at any depth."""
        nodes = (node for block in self.blocks for node in block.walk())
        return [node for node in nodes if is_fence(node, kind)]


def is_fence(node: Node, kind: str) -> bool:
    return node.type == "fence" and node.info.lower().split()[:1] == [kind]


def read_document(path: Path, mistakes: Mistakes) -> Document:
    """The file's tree. One that has no title is given its name."""
    markdown, text = parser(), ""
    with mistakes.at(Place(path)):
        text = decode(path.read_bytes())
    blocks = [node for node in Node(markdown.parse(text)).children if not is_comment(node)]
    _check_closed(blocks, text.split("\n"), path, mistakes)
    if blocks and blocks[0].tag == "h1":
        return Document(path, blocks[0], blocks[1:])
    mistakes.add(Place(path), "Begin the file with its title, as in “# Newton's method”.")
    return Document(path, Node(markdown.parse(f"# {path.stem}")).children[0], blocks)


def _check_closed(blocks: list[Node], lines: list[str], path: Path, mistakes: Mistakes) -> None:
    """Markdown lets a fence or a box that is left open swallow the rest of the file."""
    if not blocks or (last := blocks[-1]).type not in {"fence", "container_box"} or not last.map:
        return
    if not any(line.strip().startswith(last.markup) for line in lines[last.map[0] + 1 :]):
        advice = f"This is not closed. End it with {last.markup} on a line of its own."
        mistakes.add(Place(path, last.map[0] + 1), advice)


def is_comment(node: Node) -> bool:
    return node.type == "html_block" and node.content.rstrip().endswith("-->")
