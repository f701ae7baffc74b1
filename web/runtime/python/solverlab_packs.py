"""Imports and file reads that know which pack holds each file of the library."""

import builtins
import io
import json
import os
import sys
import tokenize
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    ModuleSpec,
    SourcelessFileLoader,
)
from types import ModuleType
from typing import Any

LIBRARY = __file__.rpartition("/")[0] + "/"

present: set[str] = set()
absent: dict[str, str] = {}
# Noted as well as raised, since C code may turn the exception into another, or swallow it.
wanted: list[str] = []
interrupted: dict[str, ModuleType] = {}
plain_open = io.open


class MissingPack(BaseException):
    """A file is in a pack that is yet to be fetched. `except Exception` must not catch this."""


def require(path: str) -> None:
    if pack := absent.get(path.removeprefix(LIBRARY)):
        wanted.append(pack)
        raise MissingPack(pack)


def mounted(paths: str) -> None:
    for path in paths.split("\n"):
        present.add(path)
        absent.pop(path, None)


def add_placeholders() -> None:
    """Make empty data files, so that a look-up of a font or style finds it before it is here."""
    for path in absent:
        if not path.endswith((".pyc", ".so")):
            os.makedirs((LIBRARY + path).rpartition("/")[0], exist_ok=True)  # noqa: PTH103
            os.close(os.open(LIBRARY + path, os.O_CREAT))


def open_or_fetch(file: Any, *args: Any, **kwargs: Any) -> Any:
    if isinstance(file, str | os.PathLike):
        require(os.fsdecode(file))
    return plain_open(file, *args, **kwargs)


class BytecodeLoader(SourcelessFileLoader):
    def get_data(self, path: str) -> bytes:
        require(path)
        return super().get_data(path)

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        # Submodules that did finish hold on to their package, so its import resumes in place.
        return interrupted.pop(spec.name, None)

    def exec_module(self, module: ModuleType) -> None:
        try:
            super().exec_module(module)
        except MissingPack:
            interrupted[self.name] = module
            raise


class ExtensionLoader(ExtensionFileLoader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        require(self.path)
        return super().create_module(spec)


class Finder:
    """Finds the library's modules by name alone, with no search of the file system."""

    @staticmethod
    def find_spec(name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        for ending in (".pyc", "/__init__.pyc", EXTENSION_SUFFIXES[0]):
            if stem + ending in present or stem + ending in absent:
                path = LIBRARY + stem + ending
                loader = ExtensionLoader if ending.endswith(".so") else BytecodeLoader
                spec = ModuleSpec(name, loader(name, path), origin=path)
                spec.has_location = True
                if ending.startswith("/"):
                    spec.submodule_search_locations = [LIBRARY + stem]
                return spec
        return None


def install() -> None:
    with plain_open(LIBRARY + "solverlab_packs.json", "rb") as index:
        for pack, paths in json.load(index).items():
            absent.update(dict.fromkeys(paths, pack))
    add_placeholders()
    after_frozen = [getattr(f, "__name__", "") for f in sys.meta_path].index("FrozenImporter") + 1
    sys.meta_path.insert(after_frozen, Finder)
    builtins.open = io.open = open_or_fetch
    # inspect.getsource reads through this, which was bound before now.
    vars(tokenize)["_builtin_open"] = open_or_fetch
