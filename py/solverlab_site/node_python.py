"""Run Python in Pyodide, under Node, as the browser would run it."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from solverlab_site import archive, bundles, toolchain
from solverlab_site.paths import WEB


def evaluate(script: str, files: dict[str, bytes], standard: frozenset[str]) -> Any:
    """The JSON that is the script's last expression. It can call `opened()` for a list of paths."""
    with TemporaryDirectory() as scratch:
        inputs = {
            "trace.mjs": bundles.for_node(WEB / "runtime/trace.js"),
            "empty": b"",
            "script": script.encode(),
            "report": b"",
            "first": archive.pack({p: files[p] for p in standard} | {archive.INDEX: b"{}"}),
            "rest": archive.pack({p: data for p, data in files.items() if p not in standard}),
        }
        for name, data in inputs.items():
            Path(scratch, name).write_bytes(data)
        tracer, *arguments = (Path(scratch, name) for name in inputs)
        pyodide = toolchain.node_modules() / "pyodide"
        # For so short a run, optimizing the interpreter costs more than it saves.
        toolchain.tool("node", "--liftoff-only", tracer, pyodide, *arguments)
        return json.loads(Path(scratch, "report").read_text(encoding="utf-8"))
