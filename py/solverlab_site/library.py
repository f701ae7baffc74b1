"""Every file that Python in the browser can open, by its path in the library folder."""

import json
import pickle
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from solverlab_site import (
    bytecode,
    cache,
    deferring,
    downloads,
    fonts,
    node_python,
    patches,
    toolchain,
)
from solverlab_site.commands import report
from solverlab_site.compiled.wheels import compiled_wheels
from solverlab_site.paths import PACKAGE, WEB

Files = dict[str, bytes]

PUBLISHED = (
    "numpy contourpy cycler fonttools packaging pyparsing python_dateutil six "
    "lark charset_normalizer openpyxl et_xmlfile"
)
NEVER_OPENED = re.compile(
    r"\.dist-info/|\.data/|(^|/)(tests|__pycache__|_pyinstaller|sample_data|web_backend|f2py)/"
    r"|mpl-data/(images|plot_directive)/|^numpy/_core/(include|lib)/|^numpy/random/(_examples|lib)/"
    r"|\.(pyi|pxd|pyx|h|c|a|typed|build|md)$|_tests\.cpython|/$"
)
FONT_LIST = "matplotlib/config/fontlist-v390.json"
FIGURE_FONT = "matplotlib/mpl-data/fonts/ttf/Inter-Regular.ttf"
# Without a font list, matplotlib starts a thread while it makes one, and Pyodide has no threads.
LIST_FONTS = f"""
import json, threading, unittest.mock
threading.Timer = unittest.mock.Mock()
import matplotlib.font_manager
fonts = json.load(open("{bytecode.LIBRARY}{FONT_LIST}"))
for kind in ("ttflist", "afmlist"):
    fonts[kind].sort(key=lambda font: font["fname"])
json.dumps(fonts)
"""


@dataclass(frozen=True)
class Library:
    key: str
    files: Files
    standard: frozenset[str]
    """The paths of the standard library and the runtime's own modules."""


def wheels() -> list[Path]:
    published = [downloads.download(project, folder="wheels") for project in PUBLISHED.split()]
    return published + compiled_wheels()


def unzip(archive: Path) -> Files:
    with zipfile.ZipFile(archive) as opened:
        return {n: opened.read(n) for n in opened.namelist() if not NEVER_OPENED.search(n)}


def compiled(files: Files, optimize: int = 0, deferred: dict[str, str] | None = None) -> Files:
    """The files, with bytecode in place of source."""
    sources = {path: data for path, data in files.items() if path.endswith(".py")}
    others = {path: data for path, data in files.items() if path not in sources}
    return others | bytecode.compile_all(sources, optimize, deferred or {})


def assemble(key: str, archives: list[Path], runtime: list[Path]) -> Library:
    report("Compiling Python's libraries to bytecode")
    files = unzip(archives[0]) | {path.name: path.read_bytes() for path in runtime}
    standard = frozenset(f"{path}c" if path.endswith(".py") else path for path in files)
    for wheel in archives[1:]:
        files |= unzip(wheel)
    files["mpl_toolkits/__init__.py"] = b""
    files[FIGURE_FONT] = fonts.figure_font().read_bytes()
    patches.apply(files)
    files = compiled(files, optimize=2, deferred=patches.DEFERRED)
    files[FONT_LIST] = json.dumps(node_python.evaluate(LIST_FONTS, files, standard)).encode()
    return Library(key, files, standard)


def third_party() -> Library:
    """The standard library and the wheels, without docstrings."""
    archives = [toolchain.node_modules() / "pyodide/python_stdlib.zip", *wheels()]
    runtime = sorted((WEB / "runtime/python").glob("*.py"))
    code = [Path(module.__file__ or "") for module in (bytecode, deferring, patches)]
    key = cache.digest(*archives, *runtime, *code, Path(__file__), fonts.figure_font())
    path = cache.file(f"library/{key}", lambda: pickle.dumps(assemble(key, archives, runtime)))
    library: Library = pickle.loads(path.read_bytes())
    return library


def own_sources() -> Files:
    paths = (p for p in sorted(PACKAGE.rglob("*")) if p.is_file() and "__pycache__" not in p.parts)
    return {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}


def own_package(sources: Files) -> Files:
    """Our package as bytecode, with its source and docstrings, which readers are shown."""
    from solverlab.formula.parser import saved_parser

    # A saved parser differs from run to run, and an unchanged package must keep its name.
    grammar = [data for path, data in sources.items() if path.startswith("solverlab/formula/")]
    saved = cache.file(f"parser/{cache.digest(downloads.PINNED, *grammar)}", saved_parser)
    parser = {"solverlab/formula/grammar.lark.saved": saved.read_bytes()}
    return sources | compiled(sources) | parser
