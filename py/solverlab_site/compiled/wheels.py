"""Compile the extension modules, and put them in each project's wheel in place of the native."""

import base64
import hashlib
import io
import os
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from solverlab_site import cache, downloads, toolchain
from solverlab_site.commands import report
from solverlab_site.compiled import workshop
from solverlab_site.compiled.recipes import RECIPES, Sources

TAG = "cp314-cp314-pyemscripten_2026_0_wasm32"
SUFFIX = ".cpython-314-wasm32-emscripten.so"
SHARED = ["-g0", "-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm"]
COMPILE = [*SHARED, "-O2", "-fPIC", "-fvisibility=hidden", "-DNDEBUG", "-Iinclude", "-w"]
# At -O2 the link fails: the toolchain's wasm-opt is too old.
LINK = [*SHARED, "-O1", "-sSIDE_MODULE=2"]


def source_files(folder: Path, parts: list[Sources]) -> dict[Path, tuple[str, ...]]:
    """Each source file, with its flags."""
    return {
        path.relative_to(folder): part.flags
        for part in parts
        for pattern in part.patterns
        for path in sorted(folder.glob(pattern))
    }


def compile_all(folder: Path) -> None:
    def compile_one(source: Path) -> None:
        language = ["-std=c++17", "-Wno-c++11-narrowing"] if source.suffix == ".cpp" else []
        flags = [*COMPILE, *language, *files[source]]
        toolchain.tool("emcc", *flags, "-c", source, "-o", f"{source}.o", cwd=folder)

    parts = [part for modules in RECIPES.values() for ps in modules.values() for part in ps]
    files = source_files(folder, parts)
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for done, _ in enumerate(pool.map(compile_one, files)):
            if done % 10 == 0:
                report(f"Compiling for WebAssembly: {done + 1} of {len(files)} files")
    finally:
        pool.shutdown(cancel_futures=True)


def link(folder: Path, module: str, parts: list[Sources]) -> bytes:
    name = module.rpartition("/")[2]
    objects = [f"{source}.o" for source in source_files(folder, parts)]
    export = f"-sEXPORTED_FUNCTIONS=_PyInit_{name}"
    toolchain.tool("em++", *LINK, export, *objects, "-o", f"{name}.so", cwd=folder)
    return (folder / f"{name}.so").read_bytes()


def record_line(name: str, data: bytes) -> str:
    sha256 = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={sha256},{len(data)}\n"


def make_wheel(folder: Path, project: str) -> bytes:
    with zipfile.ZipFile(downloads.download(project)) as native:
        unwanted = re.compile(r"/$|\.so$|\.libs/|/sboms/|/RECORD$")
        files = {name: native.read(name) for name in native.namelist() if not unwanted.search(name)}
    for module, parts in RECIPES[project].items():
        files[module + SUFFIX] = link(folder, module, parts)
    info = f"{project}-{downloads.version(project)}.dist-info"
    if project == "matplotlib":
        files[f"{info}/LICENSE_FREETYPE"] = (folder / "freetype/LICENSE.TXT").read_bytes()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    record = "".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return wheel.getvalue()


def recipe_digest() -> str:
    code = sorted(Path(__file__).parent.glob("*.py"))
    return cache.digest(*code, toolchain.PINNED, *map(downloads.version, RECIPES))


def compiled_wheels() -> list[Path]:
    """The wheels, compiled unless the cache has them from this very recipe."""
    wheels = {p: cache.root() / f"wheels/{p}-{downloads.version(p)}-{TAG}.whl" for p in RECIPES}
    mark = cache.root() / "wheels/.recipe"
    with cache.lock("compile"):
        whole = all(path.exists() for path in [mark, *wheels.values()])
        if not whole or mark.read_text() != recipe_digest():
            mark.unlink(missing_ok=True)
            with TemporaryDirectory() as scratch:
                workshop.lay_out(Path(scratch))
                compile_all(Path(scratch))
                for project, path in wheels.items():
                    report(f"Linking {project}")
                    cache.write_whole(path, make_wheel(Path(scratch), project))
            cache.write_whole(mark, recipe_digest().encode())
    return list(wheels.values())
