"""Servers on this machine, for as long as a `with` block lasts."""

import os
import threading
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from solverlab_site import site
from solverlab_site.server import Handler, server

SUB_PATH = "/courses/solver-lab/"


@contextmanager
def serving(folder, handler=Handler, sub_path=SUB_PATH):
    """The URL of the folder, served under a sub-path as GitHub Pages serves a project."""

    class UnderSubPath(handler):
        def translate_path(self, path):
            inside = path.startswith(sub_path)
            return super().translate_path("/" + path.removeprefix(sub_path)) if inside else ""

    with server(folder, handler=UnderSubPath) as running:
        threading.Thread(target=running.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{running.server_port}{sub_path}"
        finally:
            running.shutdown()


@contextmanager
def built_site():
    """The folder that SOLVERLAB_SITE names, or else a fresh build."""
    if folder := os.environ.get("SOLVERLAB_SITE"):
        yield Path(folder)
        return
    with TemporaryDirectory() as folder:
        site.build(Path(folder))
        yield Path(folder)
