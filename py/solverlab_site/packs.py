"""Divide the library into packs: those that a first figure needs, and the rest, on demand."""

import json
from collections.abc import Iterable

from solverlab_site import archive
from solverlab_site.library import Files, Library
from solverlab_site.traces import Traces

# What each start-up pack lets the worker import while the next one is still downloading.
STAGES = {
    "python": [],
    "numpy": ["numpy"],
    "matplotlib": ["matplotlib.backends.backend_agg"],
    "solverlab": [],
}
# Fetched once the first figure is up, so that other examples and tools open at once.
PREFETCH = ["examples", "random"]


def pack_of(tool: str) -> str:
    """The pack of what this tool's first figure needs, beyond what every tool's does."""
    return f"tool-{tool}"


def stage_of(path: str, library: Library) -> str:
    if path in library.standard:
        return "python"
    package = path.partition("/")[0]
    return package if package in STAGES else "matplotlib"


def remainder_of(path: str, library: Library) -> str:
    """The pack of a file that no trace opened."""
    if path in library.standard:
        return "more-encodings" if path.startswith("encodings/") else "more-python"
    if path.endswith(".ttf"):
        return "font-" + path.rpartition("/")[2].removesuffix(".ttf").lower()
    return "more-" + path.partition("/")[0].partition(".")[0].lower()


def on_demand(traces: Traces, own: Files) -> dict[str, set[str]]:
    """The traced packs. They overlap, and a missing file is fetched in the smallest that has it."""
    tools = {pack_of(tool): paths for tool, paths in traces.openings.items()}
    others = {
        f"{pack_of(tool)}-more": {path for path in paths if not path.startswith("numpy/random/")}
        - traces.openings.get(tool, set())
        for tool, paths in traces.examples.items()
    }
    examples = set(own).union(*tools.values(), *others.values())
    return tools | others | traces.features | {"examples": examples}


def divide(library: Library, own: Files, traces: Traces) -> dict[str, Files]:
    """Every pack's files. The first pack also says which pack to fetch for each file it lacks."""
    files = library.files | own

    def select(paths: Iterable[str]) -> Files:
        return {path: files[path] for path in sorted(paths)}

    first = set(files).intersection(*traces.openings.values())
    startup = {s: select(p for p in first if stage_of(p, library) == s) for s in STAGES}
    traced = on_demand(traces, own)
    later = {name: select(paths & files.keys() - first) for name, paths in traced.items()}
    owners: dict[str, str] = {}
    for name in sorted(later, key=lambda name: sum(map(len, later[name].values()))):
        owners = dict.fromkeys(later[name], name) | owners
    for path in sorted(files.keys() - first - owners.keys()):
        owners[path] = remainder_of(path, library)
        later.setdefault(owners[path], {})[path] = files[path]
    index: dict[str, list[str]] = {}
    for path in sorted(owners):
        index.setdefault(owners[path], []).append(path)
    startup["python"][archive.INDEX] = json.dumps(index, separators=(",", ":")).encode()
    return startup | later
