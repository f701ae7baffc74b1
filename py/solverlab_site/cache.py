"""The user's cache. An entry is whole or absent, and one build at a time makes it."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

UNUSED_SECONDS = 14 * 24 * 3600


def root() -> Path:
    return Path(os.environ.get("SOLVERLAB_CACHE") or user_cache_path("solverlab", False)).resolve()


def digest(*inputs: bytes | str | Path) -> str:
    """A short name for these contents; a path stands for its file's bytes."""
    total = hashlib.sha256()
    for item in inputs:
        data = item.read_bytes() if isinstance(item, Path) else item
        total.update(hashlib.sha256(data.encode() if isinstance(data, str) else data).digest())
    return total.hexdigest()[:16]


def lock(name: str) -> FileLock:
    return FileLock(root() / "locks" / f"{name.replace('/', '-')}.lock")


def write_whole(path: Path, data: bytes) -> None:
    """Write so that no reader, and no interruption, ever finds a part of the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    partial.write_bytes(data)
    partial.replace(path)


def file(name: str, make: Callable[[], bytes]) -> Path:
    """The cached file of this name, made on first use."""
    path = root() / name
    with lock(name):
        if not path.exists():
            write_whole(path, make())
        path.touch()
    return path


def prune(*folders: str) -> None:
    """Delete what edits have left behind: the files here that no recent build has used."""
    for path in (path for name in folders for path in (root() / name).glob("*")):
        with suppress(FileNotFoundError):  # Another build may be pruning too.
            if path.is_file() and time.time() - path.stat().st_mtime > UNUSED_SECONDS:
                path.unlink()


def folder(name: str, fill: Callable[[Path], None]) -> Path:
    """The cached folder of this name, filled on first use.

    It is filled in place and then marked, since installed programs record their own location.
    """
    path = root() / name
    mark = path / ".complete"
    with lock(name):
        if not mark.exists():
            shutil.rmtree(path, ignore_errors=True)
            path.mkdir(parents=True)
            fill(path)
            mark.touch()
    return path
