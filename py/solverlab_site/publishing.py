"""Move a finished site into its folder, replacing the last build and nothing else."""

import shutil
from contextlib import suppress
from pathlib import Path

from solverlab_site.commands import BuildError

RECORD = ".solverlab-files"


def files_in(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def last_build(out: Path) -> set[str]:
    record = out / RECORD
    names = record.read_text(encoding="utf-8").splitlines() if record.exists() else []
    return {name for name in names if (out / name).resolve().is_relative_to(out.resolve())}


def refuse_to_overwrite(built: Path, out: Path, names: set[str]) -> None:
    for name in sorted(names):
        target = out / name
        blocked = any(parent.is_file() for parent in target.parents) or target.is_dir()
        if blocked or (target.exists() and target.read_bytes() != (built / name).read_bytes()):
            raise BuildError(
                f"Writing {target} would replace something that no build made. "
                "Move it away, or choose another folder."
            )


def remove(out: Path, name: str) -> None:
    (out / name).unlink(missing_ok=True)
    with suppress(OSError):  # A folder that still holds something stays.
        for folder in Path(name).parents[:-1]:
            (out / folder).rmdir()


def publish(built: Path, out: Path) -> None:
    new, old = files_in(built), last_build(out)
    refuse_to_overwrite(built, out, set(new) - old)
    out.mkdir(parents=True, exist_ok=True)
    # Recorded first, so that after an interruption the next build still knows its own files.
    (out / RECORD).write_text("\n".join(sorted(old.union(new))), encoding="utf-8")
    for name in new:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built / name, out / name)
    for name in old.difference(new):
        remove(out, name)
    (out / RECORD).write_text("\n".join(new), encoding="utf-8")
