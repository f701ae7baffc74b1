"""Changes to third-party sources that shorten start-up and alter no result.

Each must match the pinned release exactly, so a new release that moves one fails the build.
"""

import re

from solverlab_site.commands import BuildError

# By file, the imported names that no first figure uses. deferring.py imports each at its use.
DEFERRED = {
    "lark/lark.py": "getpass tempfile load_grammar FromPackageLoader Grammar verify_used_files "
    "PackageResource sha256_digest",
    "lark/parser_frontends.py": "earley xearley cyk",
    "matplotlib/__init__.py": "locale pprint shutil subprocess tempfile parse_version",
    "matplotlib/_fontconfig_pattern.py": "Group Optional ParseException Regex StringEnd Suppress "
    "ZeroOrMore one_of",
    "matplotlib/backend_bases.py": "signal socket widgets ToolManager TexManager "
    "ConstrainedLayoutEngine",
    "matplotlib/backend_tools.py": "uuid",
    "matplotlib/cbook.py": "gzip shlex subprocess _c_internal_utils",
    "matplotlib/colors.py": "base64 Image PngInfo _image",
    "matplotlib/font_manager.py": "b64encode plistlib subprocess _afm",
    "matplotlib/mathtext.py": "_mathtext",
    "matplotlib/textpath.py": "urllib dviread TexManager",
    "matplotlib/ticker.py": "locale",
    "numpy/_core/_internal.py": "ctypes",
    "numpy/lib/_utils_impl.py": "platform",
    "pyodide/_package_loader.py": "shutil NamedTemporaryFile ZipFile",
    "pyodide/common.py": "shutil",
    "traceback.py": "_colorize",
}

END = r"\Z"
EVERYTHING = r"(?s)\A.+"

ASYNCIO_STAND_IN = """
import sys as _sys
_sys.modules["asyncio"] = _stand_in = type(_sys)("asyncio")
def _forward(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return lambda *args, **kwargs: getattr(__import__("asyncio"), name)(*args, **kwargs)
_stand_in.__getattr__ = _forward
"""
MATHTEXT_ON_USE = """
def __getattr__(name):
    if name in ("RasterParse", "VectorParse", "get_unicode_index"):
        return getattr(_mathtext, name)
    raise AttributeError(name)
"""
COLORMAPS_ON_USE = """
    colormaps, multivar_colormaps, bivar_colormaps = (
        property(lambda _, name=name: vars(importlib.import_module("matplotlib.cm"))[name])
        for name in ("_colormaps", "_multivar_colormaps", "_bivar_colormaps"))
"""

# Each edit is a file, a regular expression and its replacement.
EDITS = [
    # Pyodide imports asyncio, and with it ssl and subprocess, for an event loop that we never use.
    ("_pyodide/__init__.py", END, ASYNCIO_STAND_IN),
    (
        "pyodide/__init__.py",
        r"(?s)from \.webloop import.*",
        "__import__('sys').modules.pop('asyncio')",
    ),
    ("asyncio/__init__.py", END, "\nimport pyodide.webloop\n"),
    ("pyodide/webloop.py", END, "\n_initialize_event_loop()\n"),
    ("pyodide/_package_loader.py", r"if IN_PYODIDE:(?=\s+shutil)", "if False:"),
    # Docstrings are not shipped, so nothing need compose them.
    ("numpy/_core/_add_newdocs.py", EVERYTHING, ""),
    ("numpy/_core/_add_newdocs_scalars.py", EVERYTHING, ""),
    # The versions are pinned, and the default fonts' patterns are known to be valid.
    ("matplotlib/__init__.py", r"(?m)^_check_versions\(\)", ""),
    (
        "matplotlib/rcsetup.py",
        r"(?m)^    (parse_fontconfig_pattern\(s\))",
        r"    re.fullmatch('(sans|cursive|monospace)(:italic)?(:bold)?', str(s)) or \1",
    ),
    # What follows moves uses of deferred names out of import time.
    ("numpy/_core/_internal.py", r"try:\s+import ctypes\n.*\n.*ctypes = None", "import ctypes"),
    ("matplotlib/__init__.py", r"from matplotlib\.cm import .*", ""),
    ("matplotlib/__init__.py", r"(?<=class __getattr__:)", COLORMAPS_ON_USE),
    ("matplotlib/backend_bases.py", r"text\.TextToPath", "textpath.TextToPath"),
    ("matplotlib/backend_bases.py", r"_docstring, text,", "_docstring, textpath,"),
    ("matplotlib/mathtext.py", r"(?s)from \._mathtext import .*?\)\n", MATHTEXT_ON_USE),
    ("matplotlib/mathtext.py", r"get_unicode_index\.__module__ = .*", ""),
    (
        "matplotlib/mathtext.py",
        r"(?s)(_font_type_mapping =) (\{.*?\})",
        r"\1 property(lambda _: \2)",
    ),
]


def apply(files: dict[str, bytes]) -> None:
    for path, pattern, replacement in EDITS:
        source, count = re.subn(pattern, replacement, files[path].decode())
        if not count:
            raise BuildError(f"{path} has nothing that matches the patch {pattern!r}.")
        files[path] = source.encode()
