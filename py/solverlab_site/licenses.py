"""The license of everything that the site carries, in one text file."""

import json
import re
import zipfile
from collections.abc import Iterator

from solverlab_site import library, toolchain

LICENSE_FILE = re.compile(r"(?i)(^|/)(licen[sc]e|copying|notice)[^/]*$")
BUILD_ONLY = ("esbuild", "@esbuild/", "@types/")
# Pyodide's npm package carries no license text.
PYODIDE = """Pyodide is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source, and the notices of the libraries compiled into it, are at
https://github.com/pyodide/pyodide. It contains CPython and the Emscripten runtime, whose
licenses follow.

Portions of this software are copyright The FreeType Project (https://freetype.org), used under
the FreeType License. All rights reserved.

To shorten start-up, Python's libraries are shipped as bytecode with some imports deferred, and
the interpreter has one added block that does nothing. Solver Lab's source shows each change.
"""


def of_wheels() -> Iterator[tuple[str, str]]:
    for path in library.wheels():
        with zipfile.ZipFile(path) as wheel:
            for name in filter(LICENSE_FILE.search, wheel.namelist()):
                if not name.endswith("/"):
                    yield name, wheel.read(name).decode(errors="replace")


def of_npm_packages() -> Iterator[tuple[str, str]]:
    lock = json.loads(toolchain.NPM_FILES[1].read_bytes())
    for location, package in lock["packages"].items():
        name = location.removeprefix("node_modules/")
        if name and not package.get("dev") and not name.startswith(BUILD_ONLY):
            for path in sorted((toolchain.node_modules() / name).glob("*")):
                if LICENSE_FILE.search(path.name):
                    yield f"{name} {package['version']}", path.read_text(encoding="utf-8")


def of_interpreter() -> Iterator[tuple[str, str]]:
    yield "Pyodide", PYODIDE
    for name, pattern in [("CPython", "python3.14/LICENSE.txt"), ("Emscripten", "ems*/LICENSE")]:
        (path,) = (toolchain.prefix() / "lib").glob(pattern)
        yield name, path.read_text(encoding="utf-8")


def text() -> str:
    rule = "=" * 80
    parts = [*of_interpreter(), *of_wheels(), *of_npm_packages()]
    opening = "Solver Lab is under the MIT License. It carries the following works.\n"
    return opening + "".join(f"\n{rule}\n{name}\n{rule}\n\n{terms}\n" for name, terms in parts)
