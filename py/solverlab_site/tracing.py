"""Run Python in Pyodide, under Node, to learn which files it opens."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from solverlab_site import archive, bundles, toolchain
from solverlab_site.paths import WEB

# A job opens what it needs early, so a long one is cut short.
RUN_REQUESTS = """
import itertools, json, solverlab_jobs, solverlab.bridge

def run(requests, most):
    for request in requests:
        try:
            list(itertools.islice(solverlab.bridge.handle(request), most))
        except Exception as error:
            failures.append(f"{error!r} in {request[:200]}")
    return opened().split("\\n")

failures = []
json.dumps([run(OPENINGS, 300), run(EXAMPLES, 30), failures])
"""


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
        toolchain.tool("node", tracer, toolchain.node_modules() / "pyodide", *arguments)
        return json.loads(Path(scratch, "report").read_text(encoding="utf-8"))


def script_for(code: str) -> str:
    """A script that lists the files opened by running this code."""
    return f"import json, solverlab_jobs\n{code}\njson.dumps(opened().split('\\n'))"


def script_for_requests(openings: list[str], examples: list[str]) -> str:
    """A script that lists the files opened by the openings, then by all, and any failures."""
    return f"OPENINGS, EXAMPLES = {openings!r}, {examples!r}\n{RUN_REQUESTS}"
