"""Pyodide's WebAssembly, with a block that does nothing at the top of Python's main loop.

V8 optimizes that loop on a guess of what it calls, and throws the result away each time the guess
fails: up to ten times, at a tenth of a second each. It makes no such guess in a function that has
an exception handler.
"""

from collections.abc import Iterator

from solverlab_site import toolchain

MAIN_LOOP = b"_PyEval_EvalFrameDefault"
NEVER_CALLED = b"PyErr_Clear"  # Any function with no parameters and no result.
TRY, IF, CALL, CATCH_ALL, END, CONSTANT, NO_RESULT = 0x06, 0x04, 0x10, 0x19, 0x0B, 0x41, 0x40
HEADER_BYTES = 8
IMPORTS, EXPORTS, CODE = 2, 7, 10
FUNCTION, TABLE, MEMORY, GLOBAL, TAG = range(5)


class Reader:
    """Reads the numbers and counted strings that a module is made of."""

    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def number(self) -> int:
        value = shift = 0
        while True:
            byte, self.at = self.data[self.at], self.at + 1
            value, shift = value | (byte & 0x7F) << shift, shift + 7
            if byte < 0x80:
                return value

    def string(self) -> bytes:
        length = self.number()
        self.at += length
        return self.data[self.at - length : self.at]

    def skip(self, numbers: int) -> None:
        for _ in range(numbers):
            self.number()


def number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)


def string(data: bytes) -> bytes:
    return number(len(data)) + data


def sections(module: bytes) -> Iterator[tuple[int, bytes]]:
    reader = Reader(module[HEADER_BYTES:])
    while reader.at < len(reader.data):
        yield reader.number(), reader.string()


def imported_functions(imports: bytes) -> int:
    """How many there are. They come before the module's own in the numbering."""
    reader, kinds = Reader(imports), []
    for _ in range(reader.number()):
        _, _, kind = reader.string(), reader.string(), reader.number()
        reader.skip({FUNCTION: 1, TABLE: 1, MEMORY: 0, GLOBAL: 2, TAG: 2}[kind])
        if kind in (TABLE, MEMORY):
            reader.skip(1 + reader.number() % 2)
        kinds.append(kind)
    return kinds.count(FUNCTION)


def exported_indices(exports: bytes) -> dict[bytes, int]:
    reader = Reader(exports)
    entries = ((reader.string(), reader.number(), reader.number()) for _ in range(reader.number()))
    return {name: index for name, _, index in entries}


def idle_handler(callee: int) -> bytes:
    """`try { if (0) callee() } catch {}`: with no call in it, V8 would drop the handler unread."""
    call = bytes([CALL]) + number(callee)
    return bytes([TRY, NO_RESULT, CONSTANT, 0, IF, NO_RESULT, *call, END, CATCH_ALL, END])


def prefixed(code: bytes, index: int, instructions: bytes) -> bytes:
    """The code section, with these instructions at the top of one function."""
    reader = Reader(code)
    bodies = [reader.string() for _ in range(reader.number())]
    body = Reader(bodies[index])
    body.skip(2 * body.number())  # The declarations of locals.
    bodies[index] = body.data[: body.at] + instructions + body.data[body.at :]
    return number(len(bodies)) + b"".join(map(string, bodies))


def interpreter() -> bytes:
    module = (toolchain.node_modules() / "pyodide/pyodide.asm.wasm").read_bytes()
    parts = list(sections(module))
    by_kind = dict(parts)
    indices = exported_indices(by_kind[EXPORTS])
    index = indices[MAIN_LOOP] - imported_functions(by_kind[IMPORTS])
    code = prefixed(by_kind[CODE], index, idle_handler(indices[NEVER_CALLED]))
    return module[:HEADER_BYTES] + b"".join(
        number(kind) + string(code if kind == CODE else part) for kind, part in parts
    )
