"""The shipped interpreter is Pyodide's own, but for one idle block."""

from solverlab_site import toolchain
from solverlab_site.interpreter import CODE, TRY, Reader, interpreter, sections


def bodies(parts):
    reader = Reader(parts.pop(CODE))
    return [reader.string() for _ in range(reader.number())]


def test_one_function_gains_a_few_bytes_and_nothing_else_changes():
    released = dict(sections((toolchain.node_modules() / "pyodide/pyodide.asm.wasm").read_bytes()))
    shipped = dict(sections(interpreter()))
    pairs = zip(bodies(released), bodies(shipped), strict=True)
    ((old, new),) = [(old, new) for old, new in pairs if old != new]
    assert shipped == released
    at = next(i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    assert new[at] == TRY
    assert new.endswith(old[at:])
    assert 0 < len(new) - len(old) < 16
