"""Node, Python 3.14 and Emscripten from conda-forge, and the npm packages, all in the cache."""

import asyncio
import os
import shutil
from functools import cache as remembered
from pathlib import Path

from solverlab_site import cache
from solverlab_site.commands import BuildError, report, run
from solverlab_site.paths import PINS, WEB

NPM_FILES = [WEB / "package.json", WEB / "package-lock.json"]
PINNED = PINS / "toolchain.txt"
WANTED = ["emscripten=4.0.9", "python=3.14", "zlib"]


def conda_install(prefix: Path, specs: list[str]) -> None:
    import rattler
    from rattler.exceptions import GatewayError, InstallerError, SolverError

    async def solve_and_install() -> None:
        system = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=system)
        megabytes = sum(record.size or 0 for record in records) // 10**6
        report(f"Installing tools from conda-forge ({megabytes} MB, once)")
        await rattler.install(records, prefix, cache_dir=cache.root() / "conda")

    try:
        asyncio.run(solve_and_install())
    except (GatewayError, InstallerError, SolverError) as error:
        raise BuildError(f"conda-forge did not supply the tools: {error}") from error


def install(prefix: Path) -> None:
    import rattler

    subdir = str(rattler.Subdir.current())
    if subdir.startswith("win"):
        raise BuildError("The site does not build on Windows itself. Build it inside WSL.")
    rows = map(str.split, PINNED.read_text().splitlines())
    specs = [f"{spec}[sha256={sha256}]" for system, spec, sha256 in rows if system == subdir]
    if not specs:
        report(f"No exact builds are pinned for {subdir}: using the channel's own hashes")
    conda_install(prefix, specs or WANTED)


@remembered
def prefix() -> Path:
    return cache.folder(f"toolchain/{cache.digest(PINNED)}", install)


def environment() -> dict[str, str]:
    """Environment variables under which the toolchain's programs find one another."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "EM_", "EMCC_"))}
    return {**kept, "PATH": f"{prefix() / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}"}


def tool(name: str, *arguments: str | Path, stdin: bytes = b"", cwd: Path | None = None) -> bytes:
    """The output of one of the toolchain's programs."""
    return run(prefix() / "bin" / name, *arguments, stdin=stdin, cwd=cwd, env=environment())


@remembered
def node_modules() -> Path:
    def npm_install(folder: Path) -> None:
        report("Installing npm packages")
        for file in NPM_FILES:
            shutil.copy(file, folder)
        tool("npm", "ci", "--ignore-scripts", "--include=dev", "--no-audit", cwd=folder)

    return cache.folder(f"npm/{cache.digest(*NPM_FILES)}", npm_install) / "node_modules"
