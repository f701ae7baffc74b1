"""Running other programs, and telling the user how the build is going."""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path


class BuildError(Exception):
    """The build cannot go on, for a reason that the message gives in full."""


def report(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def run(
    *command: str | Path,
    stdin: bytes = b"",
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> bytes:
    """The command's output."""
    result = subprocess.run(
        command, input=stdin, cwd=cwd, env=env, capture_output=True, check=False
    )
    if result.returncode:
        output = (result.stdout[-2000:] + result.stderr[-6000:]).decode(errors="replace")
        raise BuildError(f"{Path(command[0]).name} failed:\n{output}")
    return result.stdout
