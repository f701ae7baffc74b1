"""The course: Markdown files, made into lessons, their contents page and the home page."""

from solverlab_site.lessons.writing import write_course

__all__ = ["write_course"]
