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
    "matplotlib/axes/_axes.py": "minset mlegend mquiver mstream mtable mtri SecondaryAxis",
    "matplotlib/axes/_base.py": "offsetbox mtable",
    "matplotlib/backend_bases.py": "socket widgets ToolManager TexManager",
    "matplotlib/backend_tools.py": "uuid",
    "matplotlib/category.py": "dateutil",
    "matplotlib/cbook.py": "gzip shlex subprocess _c_internal_utils",
    "matplotlib/cm.py": "datad multivar_cmaps bivar_cmaps",
    "matplotlib/colors.py": "base64 Image PngInfo",
    "matplotlib/figure.py": "cbar mlegend",
    "matplotlib/font_manager.py": "b64encode plistlib subprocess _afm",
    "matplotlib/gridspec.py": "_tight_layout",
    "matplotlib/image.py": "PIL _image",
    "matplotlib/layout_engine.py": "do_constrained_layout get_subplotspec_list "
    "get_tight_layout_figure",
    "matplotlib/mathtext.py": "_mathtext",
    "matplotlib/projections/__init__.py": "AitoffAxes HammerAxes LambertAxes MollweideAxes "
    "PolarAxes Axes3D",
    "matplotlib/textpath.py": "urllib dviread TexManager",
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
SUBMODULES_ON_USE = """
def __getattr__(name, others=__getattr__):
    if name in ("colorbar", "dates", "dviread", "legend", "offsetbox", "quiver", "table",
                "texmanager", "tri", "widgets"):
        return importlib.import_module("matplotlib." + name)
    return others(name)
"""
MATHTEXT_ON_USE = """
def __getattr__(name):
    if name in ("RasterParse", "VectorParse", "get_unicode_index"):
        return getattr(_mathtext, name)
    raise AttributeError(name)
"""
RESAMPLING_ON_USE = """
def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(_image, name)
"""
PROJECTIONS_ON_USE = """
def _builtin():
    return AitoffAxes, HammerAxes, LambertAxes, MollweideAxes, PolarAxes, Axes3D

def __getattr__(name):
    for projection in _builtin() if "Axes" in name else ():
        if projection.__name__ == name:
            return projection
    raise AttributeError(name)

class _Projections(dict):
    def fill(self):
        for projection in _builtin():
            self.setdefault(projection.name, projection)
        return dict(self.items())
    def __missing__(self, name):
        return self.fill()[name]
    def __iter__(self):
        return iter(self.fill())

projection_registry._all_projection_types = _Projections(rectilinear=axes.Axes)
"""
DATES_ON_USE = """
    def __missing__(self, kind):
        if kind.__name__ in ("date", "datetime", "datetime64"):
            import matplotlib.dates
        return dict(self)[kind]
"""
WIDGET_LOCK_ON_USE = """
FigureCanvasBase.widgetlock = property(
    lambda self: vars(self).setdefault("widgetlock", widgets.LockDraw()))
"""
COLORMAPS_ON_USE = """
class _LateRegistry(ColormapRegistry):
    def __init__(self, load):
        self._load = load
    def __getattr__(self, name):
        if name not in ("_cmaps", "_builtin_cmaps"):
            raise AttributeError(name)
        super().__init__(self._load())
        return vars(self)[name]

def __getattr__(name):
    if name.startswith("_") or name not in _colormaps:
        raise AttributeError(name)
    return globals().setdefault(name, _colormaps[name])

class _Colormaps(_LateRegistry):
    def __getitem__(self, name):
        # Every collection asks for the default, which is no reason to make all the others.
        if "_cmaps" not in vars(self) and name in cmaps_listed:
            return cmaps_listed[name].copy()
        return super().__getitem__(name)

_colormaps = _Colormaps(_gen_cmap_registry)
_multivar_colormaps = _LateRegistry(lambda: multivar_cmaps)
_bivar_colormaps = _LateRegistry(lambda: bivar_cmaps)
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
    ("matplotlib/artist.py", r"(?s)cls\.set\.__signature__ = .*?\]\]\)", ""),
    ("matplotlib/artist.py", r"(?s)cls\.set\.__doc__ = .*?kwdoc\(cls\)\)", ""),
    ("matplotlib/projections/__init__.py", r"_docstring\.interpd\.register.*", ""),
    ("matplotlib/axes/_axes.py", r"@_docstring\.copy\(mquiver.*", ""),
    # The versions are pinned, and the default fonts' patterns are known to be valid.
    ("matplotlib/__init__.py", r"(?m)^_check_versions\(\)", ""),
    (
        "matplotlib/rcsetup.py",
        r"(?m)^    (parse_fontconfig_pattern\(s\))",
        r"    re.fullmatch('(sans|cursive|monospace)(:italic)?(:bold)?', str(s)) or \1",
    ),
    # What follows moves uses of deferred names out of import time.
    ("numpy/_core/_internal.py", r"try:\s+import ctypes\n.*\n.*ctypes = None", "import ctypes"),
    ("matplotlib/__init__.py", END, SUBMODULES_ON_USE),
    ("matplotlib/axes/_axes.py", r"import matplotlib\.dates .*", ""),
    (
        "matplotlib/units.py",
        r"(?<=Register types with conversion interface.\"\"\"\n)",
        DATES_ON_USE,
    ),
    (
        "matplotlib/axes/_axes.py",
        r"_make_axes_method\(((?:mtable|mstream|mtri)\.\w+)\)",
        r"(lambda self, *args, **kwargs: \1(self, *args, **kwargs))",
    ),
    ("matplotlib/backend_bases.py", r"self\.widgetlock = widgets\.LockDraw\(\)", ""),
    (
        "matplotlib/backend_bases.py",
        END,
        WIDGET_LOCK_ON_USE,
    ),
    (
        "matplotlib/cm.py",
        r"(?s)_colormaps = ColormapRegistry\(_gen.*?\(bivar_cmaps\)",
        COLORMAPS_ON_USE,
    ),
    (
        "matplotlib/image.py",
        r"isinstance\(A, PIL\.Image\.Image\)",
        r"hasattr(A, 'getbands') and \g<0>",
    ),
    ("matplotlib/image.py", r"from matplotlib\._image import \*.*", RESAMPLING_ON_USE),
    ("matplotlib/image.py", r": _image\.([A-Z\d]+),", r": '\1',"),
    ("matplotlib/image.py", r"_interpd_\[interpolation\]", r"getattr(_image, \g<0>)"),
    ("matplotlib/mathtext.py", r"(?s)from \._mathtext import .*?\)\n", MATHTEXT_ON_USE),
    ("matplotlib/mathtext.py", r"get_unicode_index\.__module__ = .*", ""),
    (
        "matplotlib/mathtext.py",
        r"(?s)(_font_type_mapping =) (\{.*?\})",
        r"\1 property(lambda _: \2)",
    ),
    (
        "matplotlib/projections/__init__.py",
        r"(?s)try:\s+(from mpl_t.*?Axes3D).*?Axes3D = None",
        r"\1",
    ),
    (
        "matplotlib/projections/__init__.py",
        r"(?s)projection_registry\.register\(\s+axes\.Axes.*?del Axes3D",
        PROJECTIONS_ON_USE,
    ),
]


def apply(files: dict[str, bytes]) -> None:
    for path, pattern, replacement in EDITS:
        source, count = re.subn(pattern, replacement, files[path].decode())
        if not count:
            raise BuildError(f"{path} has nothing that matches the patch {pattern!r}.")
        files[path] = source.encode()
