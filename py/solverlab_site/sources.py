"""Which of our source files a tool runs, so that an edit redoes only the work that it affects."""

import re
from functools import cache as remembered
from importlib.metadata import version
from pathlib import Path

from solverlab_site import cache
from solverlab_site.paths import PACKAGE

_IMPORT = re.compile(r"^\s*from solverlab\.?([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@remembered
def tool_digest(tool: str) -> str:
    """A name for all the code that decides what this tool shows."""
    found: set[Path] = set()
    waiting = ["tools.session", f"tools.{tool}"]
    while waiting:
        module = waiting.pop()
        for path in _files_of(module) - found:
            found.add(path)
            for package, names in _IMPORT.findall(path.read_text("utf-8")):
                # Any imported name may be a module.
                waiting += [f"{package}.{name}".lstrip(".") for name in re.findall(r"\w+", names)]
    return cache.digest(tool, version("matplotlib"), version("numpy"), *sorted(found))


@remembered
def _files_of(module: str) -> set[Path]:
    """The files that importing a module runs: its own, and its packages'."""
    parts = module.split(".")
    stems = [PACKAGE.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
    paths = (path for stem in stems for path in (stem / "__init__.py", stem.with_suffix(".py")))
    return {path for path in paths if path.is_file()}
