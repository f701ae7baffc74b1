"""One file to HTML: its prose, its figures, and its predictions, exercises and notes."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from jinja2 import Environment
from markdown_it.tree import SyntaxTreeNode as Node

from solverlab.errors import InputError
from solverlab_site import cache
from solverlab_site.lessons.blocks import Line, read_block
from solverlab_site.lessons.course import listed
from solverlab_site.lessons.exercises import set_exercise
from solverlab_site.lessons.figures import Figure, run_figure
from solverlab_site.lessons.markup import Document, is_fence
from solverlab_site.lessons.mistakes import choices
from solverlab_site.lessons.prose import Prose, Workshop
from solverlab_site.pages import root_of

_TICK = re.compile(r"\[([ xX])\]\s+")


class Article:
    """A document on its way to the page at `path`. Making one runs its figures."""

    def __init__(self, document: Document, path: str, shop: Workshop, templates: Environment):
        self.document, self.path, self.shop = document, path, shop
        self.exercises: list[str] = []
        self._parts: Any = templates.get_template("lesson-parts.html").module
        self._figures: dict[Node, Figure | None] = {}
        self._named: dict[str, Figure | None] = {}
        self._prose = Prose(shop, document.path, root_of(path), self._named)
        self._lessons: Callable[[list[str]], str] | None = None
        for fence in document.fences("figure"):
            self._run(fence)

    @property
    def tools(self) -> list[str]:
        return [figure.block.tool for figure in self._figures.values() if figure]

    def heading(self, root: str | None = None) -> dict[str, str]:
        """The title and summary, for a page with this way back to the root."""
        prose = (
            self._prose if root is None else Prose(self.shop, self._prose.path, root, self._named)
        )
        nodes = {"title": self.document.title, "summary": self.document.summary}
        inline = {key: node.children[0].to_tokens() if node else [] for key, node in nodes.items()}
        return {key: prose.html(tokens) for key, tokens in inline.items()}

    def body(self, lessons: Callable[[list[str]], str] | None = None) -> str:
        """All under the summary. On the contents page, `lessons` writes each list of them."""
        self._lessons = lessons
        return self._blocks(self.document.blocks[self.document.summary is not None :])

    def _run(self, fence: Node) -> None:
        place, mistakes = self.document.place(fence), self.shop.mistakes
        block = read_block(fence.content, place, mistakes)
        self._figures[fence] = run_figure(block, mistakes) if block else None
        name = fence.info.strip()[len("figure") :].strip()
        if name in self._named:
            mistakes.add(place, f"Another figure is named “{name}”.")
        elif re.fullmatch(r"[A-Za-z]\w*", name):
            self._named[name] = self._figures[fence]
        elif name:
            mistakes.add(place, "A figure's name is one word. Its tool goes on the next line.")

    def _blocks(self, nodes: Sequence[Node]) -> str:
        written = []
        for node in nodes:
            with self.shop.mistakes.at(self.document.place(node)):
                written.append(self._block(node))
        return "".join(written)

    def _block(self, node: Node) -> str:
        if is_fence(node, "figure"):
            figure = self._figures[node]
            if figure and any(figure.block.directions[d] for d in ("aim", "solution", "hint")):
                raise InputError("A figure with an aim, solution or hint goes in “::: exercise”.")
            return self._figure(figure) if figure else ""
        if is_fence(node, "lessons") and self._lessons:
            return self._lessons([name for _, name in listed(node) if name in self.shop.lessons])
        if node.type == "container_box":
            return self._box(node)
        return self._prose.html(node.to_tokens())

    def _figure(self, figure: Figure, goal: str = "") -> str:
        view = self.shop.pieces.view(figure, self.path)
        caption = self._prose.text(figure.block.caption)
        return str(self._parts.figure(view, figure.classes, caption, goal))

    def _box(self, box: Node) -> str:
        kind, _, title = box.info.strip().partition(" ")
        kinds = {"predict": self._prediction, "exercise": self._exercise, "note": self._note}
        if kind.lower() not in kinds:
            raise InputError(f"A box opens with its kind, not “{kind}”. {choices(kind, kinds)}")
        if any(node.type == "container_box" or node.tag == "h2" for node in box.children):
            raise InputError("This box is not closed. End it with ::: on a line of its own.")
        heading = self._prose.text(Line(title, self.document.place(box)))
        return kinds[kind.lower()](box.children, heading)

    def _note(self, nodes: list[Node], title: str) -> str:
        return str(self._parts.note(title, self._blocks(nodes)))

    def _prediction(self, nodes: list[Node], title: str) -> str:
        at = next((at for at, node in enumerate(nodes) if _is_choices(node)), None)
        if at is None:
            raise InputError(
                "A prediction needs choices: “- [ ] a wrong one”, “- [x] the right one”."
            )
        options = [self._option(item) for item in nodes[at].children]
        if not any(right for right, _ in options):
            raise InputError("Mark the right choice with [x].")
        words = [token.content for node in nodes[: at + 1] for token in node.to_tokens()]
        question, rest = self._blocks(nodes[:at]), self._blocks(nodes[at + 1 :])
        return str(
            self._parts.prediction(cache.digest(*words)[:10], title, question, options, rest)
        )

    def _option(self, item: Node) -> tuple[bool, str]:
        inline = [token for token in item.to_tokens() if token.type == "inline"]
        html = self._prose.html(inline)
        tick = _TICK.match(html)
        if tick is None or len(inline) > 1:
            raise InputError("Each choice is one paragraph that begins with [ ] or [x].")
        return tick[1] != " ", html[tick.end() :]

    def _exercise(self, nodes: list[Node], title: str) -> str:
        places = [at for at, node in enumerate(nodes) if is_fence(node, "figure")]
        if len(places) != 1:
            raise InputError("An exercise holds one figure.")
        (at,) = places
        task, moral = self._blocks(nodes[:at]), self._blocks(nodes[at + 1 :])
        if (figure := self._figures[nodes[at]]) is None:
            return ""
        exercise = set_exercise(figure, self.shop.mistakes)
        self.exercises.append(exercise.name)
        labels = [self._prose.text(goal.label) for goal in exercise.goals]
        hints = [self._prose.text(hint) for hint in figure.block.directions["hint"]]
        live = self._figure(figure, str(self._parts.goal(labels, hints)))
        return str(self._parts.exercise(exercise, len(self.exercises), title, task, live, moral))


def _is_choices(node: Node) -> bool:
    texts = (token.content for token in node.to_tokens() if token.type == "inline")
    return node.type == "bullet_list" and bool(_TICK.match(next(texts, "")))
