"""The pack format, which web/runtime/boot.js reads."""

import gzip
import json

from solverlab_site import cache

INDEX = "solverlab_packs.json"


def pack(files: dict[str, bytes]) -> bytes:
    # Files of a kind compress better side by side.
    paths = sorted(files, key=lambda path: (path.rpartition(".")[2], path))
    index = json.dumps({path: len(files[path]) for path in paths}, separators=(",", ":")).encode()
    return b"".join([len(index).to_bytes(4, "little"), index, *(files[path] for path in paths)])


def compressed(data: bytes) -> bytes:
    """Gzipped here, since static hosts do not dependably compress binary files."""
    entry = cache.file(f"gzip/{cache.digest(data)}", lambda: gzip.compress(data, 7, mtime=0))
    return entry.read_bytes()
