"""Which lessons a course has, and in what order."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode as Node

from solverlab_site.commands import BuildError, report
from solverlab_site.lessons.markup import Document, read_document
from solverlab_site.lessons.mistakes import Mistakes, Place, choices
from solverlab_site.paths import WEB

BUILT_IN = WEB / "lessons"
CONTENTS, HOME = "course", "home"
_NOT_LESSONS = {CONTENTS, HOME, "readme"}
_ADDRESSABLE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")


@dataclass
class Course:
    """`added` are the lessons that the contents do not list: they come last."""

    home: Document
    contents: Document
    lessons: dict[str, Document]
    added: list[str]


def lesson_files(folder: Path) -> dict[str, Path]:
    """A folder's lessons by name, with 2 before 10."""
    files = [path for path in folder.iterdir() if path.suffix.lower() == ".md"]
    files.sort(key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(9), path.stem))
    return {
        path.stem: path
        for path in files
        if path.stem.lower() not in _NOT_LESSONS and not path.name.startswith(("_", "."))
    }


def listed(fence: Node) -> list[tuple[int, str]]:
    """The names in a `lessons` block, each with its distance from the block's first line."""
    lines = enumerate(fence.content.splitlines(), 1)
    return [(at, line.strip().removesuffix(".md")) for at, line in lines if line.strip()]


def read_course(folder: Path | None, mistakes: Mistakes) -> Course:
    """The built-in course, as the files of a folder add to it or take its place."""
    if folder is not None and not folder.is_dir():
        raise BuildError(f"{folder} is not a folder of lessons.")

    def page(name: str) -> Document:
        path = (folder or BUILT_IN) / f"{name}.md"
        return read_document(path if path.is_file() else BUILT_IN / path.name, mistakes)

    own = lesson_files(folder) if folder else {}
    files, contents = lesson_files(BUILT_IN) | own, page(CONTENTS)
    names = _order(contents, files, mistakes)
    added = [name for name in own if name not in names]
    if contents.path.parent == folder and contents.fences("lessons"):
        for name in added:
            report(f"{own[name]} is left out, since {contents.path.name} does not list it")
        added = []
    for name in [*names, *added]:
        if not _ADDRESSABLE.fullmatch(name):
            advice = "The file's name is the lesson's address: use only a to z, digits and hyphens."
            mistakes.add(Place(files[name]), advice)
    lessons = {name: read_document(files[name], mistakes) for name in [*names, *added]}
    return Course(page(HOME), contents, lessons, added)


def _order(contents: Document, files: dict[str, Path], mistakes: Mistakes) -> list[str]:
    names: list[str] = []
    for fence in contents.fences("lessons"):
        for distance, name in listed(fence):
            place = contents.place(fence).down(distance)
            if name not in files:
                mistakes.add(place, f"There is no lesson “{name}”. {choices(name, files)}")
            elif name in names:
                mistakes.add(place, f"“{name}” is listed twice.")
            else:
                names.append(name)
    return names
