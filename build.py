#!/usr/bin/env python3
"""Build, serve and check Solver Lab. Only Python 3.11 or later is needed.

python3 build.py [site [DIR]]        write the site to dist/, or to DIR
python3 build.py serve [--port N]    build the site and serve it on this machine
python3 build.py test [CHECK...]     run every check, or those named
python3 build.py bench [NAME...]     print every benchmark's tables, or those named

With --lessons FOLDER, site and serve build a course of your own.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# Each command's pinned requirements, and the module that it hands over to.
COMMANDS = {
    "site": ("site", ["solverlab_site", "build"]),
    "serve": ("site", ["solverlab_site", "serve"]),
    "test": ("dev", ["harness.checks"]),
    "bench": ("dev", ["harness.benchmarks"]),
}


def environment(name: str) -> Path:
    """The Python of a virtual environment that holds exactly these pins."""
    import fcntl

    pins = ROOT / "py/solverlab_site/pins" / f"{name}.txt"
    folder = ROOT / ".environments" / name
    python, mark = folder / "bin/python", folder / ".complete"
    wanted = hashlib.sha256(pins.read_bytes() + sys.version.encode()).hexdigest()
    folder.parent.mkdir(exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (python.exists() and mark.exists() and mark.read_text() == wanted):
            print(f"Installing Python packages in {folder} (once)", file=sys.stderr, flush=True)
            venv.create(folder, clear=True, with_pip=True, symlinks=True)
            options = ["--quiet", "--require-hashes", "--disable-pip-version-check"]
            subprocess.run([python, "-m", "pip", "install", *options, "-r", pins], check=True)
            mark.write_text(wanted)
    return python


def main() -> None:
    command, *arguments = sys.argv[1:] or ["site"]
    if command in ("-h", "--help"):
        print(__doc__)
        return
    if command not in COMMANDS:
        sys.exit(f"There is no command {command!r}.\n\n{__doc__}")
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Solver Lab needs Python 3.11 or later.")
    if os.name == "nt":
        sys.exit("The site does not build on Windows itself. Build it inside WSL.")
    if command == "site" and (not arguments or arguments[0].startswith("-")):
        arguments.insert(0, str(ROOT / "dist"))
    pins, module = COMMANDS[command]
    try:
        python = environment(pins)
    except subprocess.CalledProcessError:
        sys.exit("The Python packages could not be installed: see the message above.")
    paths = os.pathsep.join(str(ROOT / folder) for folder in ("py", "tests"))
    handover = [str(python), "-P", "-m", *module, *arguments]
    os.execve(python, handover, os.environ | {"PYTHONPATH": paths})


if __name__ == "__main__":
    main()
