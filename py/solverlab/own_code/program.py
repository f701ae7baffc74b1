"""A reader's text as functions to call, and its errors in terms of the reader's own lines."""

import __future__

import inspect
from collections.abc import Callable
from numbers import Real
from typing import Any

from solverlab.methods.base import Step
from solverlab.own_code import watch
from solverlab.own_code.orders import FUNCTION, METHOD
from solverlab.own_code.watch import Stuck, Watch


class MisuseError(Exception):
    """Python has no complaint, but the code does not give what a method or a function must."""

    def __init__(self, message: str, key: str, line: int | None = None) -> None:
        super().__init__(message)
        self.key, self.line = key, line


class Program:
    """The functions that a text defines, in order. Making one runs the text."""

    def __init__(self, key: str, source: str, clock: Watch) -> None:
        self.key = key
        # Annotations are not evaluated, so a built-in method's need no imports.
        flags = __future__.annotations.compiler_flag
        code = compile(source, _file(key), "exec", flags, dont_inherit=True)
        clock.follow(code)
        scope: dict[str, Any] = {"__name__": "__main__", "Step": Step}
        exec(code, scope)  # noqa: S102
        self.functions: dict[str, Callable[..., Any]] = {
            name: value
            for name, value in scope.items()
            if callable(value) and _file_of(value) == _file(key)
        }

    def entry(self) -> tuple[str, Callable[..., Any]]:
        """The function that the page calls, and its name: the first generator, or else f."""
        if self.key == FUNCTION:
            if "f" not in self.functions:
                raise MisuseError("Define a function named f, as in def f(x, y).", FUNCTION)
            return "f", self.functions["f"]
        for name, function in self.functions.items():
            if inspect.isgeneratorfunction(inspect.unwrap(function)):
                return name, function
        raise MisuseError("A method is a function that yields its steps: none here does.", METHOD)

    def describe(self) -> dict[str, Any]:
        """The entry's name, its line, and its parameters, each with its default if it has one."""
        name, function = self.entry()
        named = [
            each
            for each in inspect.signature(function).parameters.values()
            if each.kind in {each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY}
        ]
        return {
            "name": name,
            "line": first_line(function),
            "required": [each.name for each in named if each.default is each.empty],
            "parameters": [[each.name, _default(each.default)] for each in named],
        }


def first_line(function: Callable[..., Any]) -> int:
    """Where a function of the reader's is defined."""
    return int(inspect.unwrap(function).__code__.co_firstlineno)


def describe_fault(error: BaseException, key: str) -> dict[str, Any]:
    """The error in words, at the deepest line of the reader's. Failing that it is laid at `key`."""
    keys = {_file(each): each for each in (METHOD, FUNCTION)}
    line = None
    frames = error.__traceback__
    while frames is not None:
        if (file := frames.tb_frame.f_code.co_filename) in keys:
            key, line = keys[file], frames.tb_lineno
        frames = frames.tb_next
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, MisuseError):
        key, line, message = error.key, error.line, str(error)
    elif isinstance(error, SyntaxError) and error.filename in keys:
        key, line = keys[error.filename], error.lineno
        message = f"{type(error).__name__}: {error.msg}"
    return {"key": key, "line": line, "message": _explained(error) or message}


def _explained(error: BaseException) -> str:
    if isinstance(error, Stuck):
        seconds = f"{watch.PATIENCE_SECONDS:g} seconds"
        return f"Stopped here after {seconds} with no result. Does this ever end?"
    if isinstance(error, RecursionError):
        return "RecursionError: a function keeps calling itself, and never returns."
    if isinstance(error, MemoryError):
        return "MemoryError: the code ran out of memory."
    if isinstance(error, ModuleNotFoundError):
        return f"ModuleNotFoundError: {error}. The standard library and numpy are here."
    return ""


def _default(value: object) -> bool | int | float | None:
    if isinstance(value, bool | int):
        return value
    return float(value) if isinstance(value, Real) else None


def _file(key: str) -> str:
    return f"<{key}>"


def _file_of(function: Callable[..., Any]) -> str | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code and code.co_filename
