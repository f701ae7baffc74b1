"""JavaScript and CSS, bundled by esbuild."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from solverlab_site import toolchain
from solverlab_site.commands import run
from solverlab_site.paths import WEB

TARGET = "--target=chrome119,firefox124,safari17.4"
PREACT = ("--jsx=automatic", "--jsx-import-source=preact", "--loader:.js=jsx")
# Pyodide imports these only when it runs under Node.
NODE_ONLY = ("--external:node:*", "--external:ws")


def esbuild(entry: Path, *options: str) -> bytes:
    modules = toolchain.node_modules()
    (program,) = modules.glob("@esbuild/*/bin/esbuild")
    env = toolchain.environment() | {"NODE_PATH": str(modules)}
    shared = ("--bundle", "--log-level=error", "--legal-comments=none", *PREACT)
    return run(program, entry, *shared, *options, cwd=WEB, env=env)


def script(entry: Path, *options: str) -> bytes:
    """A classic script: unlike a module, it runs in a sandboxed frame on any host."""
    return esbuild(entry, "--format=iife", "--minify", TARGET, "--loader:.css=empty", *options)


def worker(entry: Path) -> bytes:
    return esbuild(entry, "--format=esm", "--minify", TARGET, *NODE_ONLY)


def for_node(entry: Path) -> bytes:
    return esbuild(entry, "--format=esm", "--platform=node", "--loader:.css=empty", *NODE_ONLY)


def stylesheet(entry: Path) -> tuple[bytes, dict[str, bytes]]:
    """The CSS, and the files that it names, which are content-hashed and belong beside it."""
    files = (f"--loader:.{kind}=file" for kind in ("woff2", "svg", "png"))
    with TemporaryDirectory() as out:
        options = ("--minify", TARGET, "--external:*.woff", "--external:*.ttf", *files)
        esbuild(entry, *options, "--asset-names=[name].[hash]", f"--outfile={out}/site.css")
        outputs = {path.name: path.read_bytes() for path in Path(out).iterdir()}
    older_fonts = rb',\s*url\([^)]*\.(?:woff|ttf)"?\)\s*format\("\w+"\)'
    return re.sub(older_fonts, b"", outputs.pop("site.css")), outputs


def run_in_node(entry: Path, payload: object) -> object:
    """Run a script with JSON on its standard input, and read JSON from its output."""
    with TemporaryDirectory() as scratch:
        program = Path(scratch, "program.mjs")
        program.write_bytes(for_node(entry))
        return json.loads(toolchain.tool("node", program, stdin=json.dumps(payload).encode()))
