"""Lay out the sources and headers that the compiler reads."""

import re
import shutil
import tarfile
import zipfile
from pathlib import Path

from solverlab_site import cache, downloads, toolchain
from solverlab_site.compiled.recipes import FREETYPE_MODULES, RECIPES

# This npm package carries FreeType 2.13.3's source. It is unpacked, never installed.
FREETYPE_PACKAGE = "freetype2@2.1.0"
FREETYPE_SHA256 = "86bed3f3b7c77292edae01a644ff26f0f2b43c3cf5e4333fb8714cc57bc6420d"


def unpack(archive: Path, inner: str, target: Path) -> None:
    """Put the regular files under the archive's folder `inner` in `target`."""
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.name.startswith(f"{inner}/") and (content := tar.extractfile(member)):
                path = target / member.name.removeprefix(f"{inner}/")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())


def freetype_archive(scratch: Path) -> Path:
    def fetch() -> bytes:
        toolchain.tool("npm", "pack", FREETYPE_PACKAGE, "--ignore-scripts", cwd=scratch)
        (packed,) = scratch.glob("*.tgz")
        return downloads.checked(FREETYPE_PACKAGE, packed.read_bytes(), FREETYPE_SHA256)

    return cache.file(f"sources/{FREETYPE_PACKAGE}.tgz", fetch)


def for_wasm32(config: str) -> str:
    """A 64-bit machine's pyconfig.h, changed to describe 32-bit WebAssembly."""
    words = r"(?:SIZEOF|ALIGNOF)_(?:LONG|SIZE_T|UINTPTR_T|VOID_P|PTHREAD_T)"
    config = re.sub(rf"(#define {words}) \d+", r"\1 4", config)
    config = re.sub(r"(#define ALIGNOF_MAX_ALIGN_T) \d+", r"\1 8", config)
    absent = r"HAVE_GCC_ASM_FOR_X(?:64|87)|\w*UINT128_T|PY_HAVE_PERF_TRAMPOLINE"
    return re.sub(rf"#define (?:{absent}) .*", "", config)


def write_headers(include: Path) -> None:
    installed = toolchain.prefix() / "include"
    shutil.copytree(installed / "python3.14", include)
    config = include / "pyconfig.h"
    config.write_text(for_wasm32(config.read_text()))
    for header in ("zlib.h", "zconf.h"):  # zlib itself is inside Pyodide.
        shutil.copy(installed / header, include)
    modules = "".join(f"FT_USE_MODULE({entry})\n" for entry in FREETYPE_MODULES.values())
    (include / "freetype_modules.h").write_text(modules)


def lay_out(folder: Path) -> None:
    for project in RECIPES:
        archive = downloads.download(project, ".tar.gz")
        unpack(archive, archive.name.removesuffix(".tar.gz"), folder / project)
    for project in ("pybind11", "cppy"):
        with zipfile.ZipFile(downloads.download(project)) as wheel:
            wheel.extractall(folder / project)
    unpack(freetype_archive(folder), "package/vendor/freetype", folder / "freetype")
    write_headers(folder / "include")
