"""Pin the newest builds of the toolchain for this system: python -m solverlab_site.repin."""

import asyncio

import rattler

from solverlab_site.toolchain import PINNED, WANTED


def repin() -> None:
    subdir = str(rattler.Subdir.current())
    system = rattler.VirtualPackage.detect()
    records = asyncio.run(rattler.solve(["conda-forge"], WANTED, virtual_packages=system))
    ours = [
        f"{subdir} {r.name.normalized}=={r.version} {r.sha256.hex()}" for r in records if r.sha256
    ]
    others = [line for line in PINNED.read_text().splitlines() if line.split()[0] != subdir]
    PINNED.write_text("".join(f"{line}\n" for line in sorted(ours + others)))


if __name__ == "__main__":
    repin()
