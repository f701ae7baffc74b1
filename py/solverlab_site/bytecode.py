"""Compile Python for the browser. The toolchain's Python 3.14 runs this module as a program."""

import ast
import importlib.util
import marshal
import pickle
import sys
from collections.abc import Mapping

from solverlab_site.deferring import defer

LIBRARY = "/lib/python3.14/"


def compile_all(
    sources: dict[str, bytes], optimize: int, deferred: Mapping[str, str]
) -> dict[str, bytes]:
    """Each .py file's .pyc. Bytecode does not depend on the machine, only on Python's version."""
    from solverlab_site.paths import BUILDER
    from solverlab_site.toolchain import tool

    # Without column numbers, bytecode is a fifth smaller.
    options = ("-I", "-B", "-W", "ignore", "-X", "no_debug_ranges")
    program = f"import sys; sys.path.append(sys.argv[1]); import {__name__} as m; m.main()"
    order = pickle.dumps((sources, optimize, deferred))
    compiled: dict[str, bytes] = pickle.loads(
        tool("python3.14", *options, "-c", program, BUILDER.parent, stdin=order)
    )
    return compiled


def pyc(path: str, source: bytes, optimize: int, deferred: str) -> bytes:
    module = defer(ast.parse(source), set(deferred.split())) if deferred else source
    code = compile(module, LIBRARY + path, "exec", dont_inherit=True, optimize=optimize)
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def main() -> None:
    sources, optimize, deferred = pickle.load(sys.stdin.buffer)
    compiled = {
        f"{path}c": pyc(path, source, optimize, deferred.get(path, ""))
        for path, source in sources.items()
    }
    sys.stdout.buffer.write(pickle.dumps(compiled))
