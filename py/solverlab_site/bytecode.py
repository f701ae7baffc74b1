"""Compile Python for the browser. The toolchain's Python 3.14 runs this file as a script."""

import importlib.util
import marshal
import pickle
import sys

LIBRARY = "/lib/python3.14/"


def compile_all(sources: dict[str, bytes], optimize: int) -> dict[str, bytes]:
    """Each .py file's .pyc. Bytecode does not depend on the machine, only on Python's version."""
    from solverlab_site.toolchain import tool

    # Without column numbers, bytecode is a fifth smaller.
    options = ("-I", "-W", "ignore", "-X", "no_debug_ranges")
    reply = tool("python3.14", *options, __file__, stdin=pickle.dumps((sources, optimize)))
    compiled: dict[str, bytes] = pickle.loads(reply)
    return compiled


def pyc(path: str, source: bytes, optimize: int) -> bytes:
    code = compile(source, LIBRARY + path, "exec", dont_inherit=True, optimize=optimize)
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def main() -> None:
    sources, optimize = pickle.load(sys.stdin.buffer)
    compiled = {f"{path}c": pyc(path, source, optimize) for path, source in sources.items()}
    sys.stdout.buffer.write(pickle.dumps(compiled))


if __name__ == "__main__":
    main()
