"""The pack format, which web/runtime/boot.js reads."""

import json

import deflate

from solverlab_site import cache

INDEX = "solverlab_packs.json"


def pack(files: dict[str, bytes]) -> bytes:
    # Files of a kind compress better side by side.
    paths = sorted(files, key=lambda path: (path.rpartition(".")[2], path))
    index = json.dumps({path: len(files[path]) for path in paths}, separators=(",", ":")).encode()
    return b"".join([len(index).to_bytes(4, "little"), index, *(files[path] for path in paths)])


def compressed(data: bytes) -> bytes:
    """Gzipped here, since static hosts do not dependably compress binary files.

    libdeflate's output is about 5% smaller than zlib's.
    """
    name = f"deflate/{cache.digest(data)}"
    return cache.file(name, lambda: bytes(deflate.gzip_compress(data, 10))).read_bytes()
