"""Writing a course's pages."""

import re
from html import unescape
from pathlib import Path
from typing import Any

from solverlab_site.lessons.article import Article
from solverlab_site.lessons.course import read_course
from solverlab_site.lessons.mistakes import Mistakes
from solverlab_site.lessons.prose import Workshop
from solverlab_site.pages import Pages, root_of

CONTENTS_PATH = "learn/"


def write_course(pages: Pages, folder: Path | None) -> None:
    """Write each lesson, the contents and the home page. Any mistake raises BuildError."""
    mistakes = Mistakes()
    course = read_course(folder, mistakes)
    shop = Workshop(pages.assets, course.lessons, mistakes)
    parts: Any = pages.templates.get_template("lesson-parts.html").module
    home = Article(course.home, "", shop, pages.templates)
    contents = Article(course.contents, CONTENTS_PATH, shop, pages.templates)
    lessons: dict[str, Article] = {}
    bodies: dict[Article, str] = {}
    for name, document in course.lessons.items():
        lesson = lessons[name] = Article(document, f"{CONTENTS_PATH}{name}/", shop, pages.templates)
        bodies[lesson] = lesson.body()

    def cards(names: list[str], path: str = CONTENTS_PATH) -> str:
        root, order = root_of(path), list(lessons)
        entries = [_entry(lessons[name], order.index(name) + 1, root) for name in names]
        return str(parts.cards(entries)) if entries else ""

    bodies[home] = home.body()
    bodies[contents] = contents.body(cards)
    if course.added:
        bodies[contents] += parts.added(cards(course.added))
    home_cards = cards(list(lessons), "")
    headings = {article: article.heading() for article in bodies}
    shop.pieces.render(pages, mistakes)

    def write(article: Article, template: str, **values: Any) -> None:
        html = headings[article] | {"body": bodies[article]}
        html = {key: shop.pieces.filled(text) for key, text in html.items()}
        words = {key: _words(html[key]) for key in ("title", "summary")}
        pages.write(article.path, template, article.tools[:1], html=html, words=words, **values)

    order = [
        {"path": each.path, "title": shop.pieces.filled(headings[each]["title"])}
        for each in lessons.values()
    ]
    for at, lesson in enumerate(lessons.values()):
        write(lesson, "lesson.html", lessons=order, at=at)
    write(contents, "course.html")
    write(home, "home.html", lessons=order, cards=shop.pieces.filled(home_cards))


def _entry(lesson: Article, number: int, root: str) -> dict[str, Any]:
    about = {"number": number, "address": root + lesson.path, "exercises": lesson.exercises}
    return about | lesson.heading(root)


def _words(html: str) -> str:
    """The text of some markup, for a page's title or description."""
    once = re.sub(r'<span class="katex-mathml">.*?</math></span>', "", html, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", once)).split())
