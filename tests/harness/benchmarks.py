"""Print the tables of every benchmark, or of those named. Each runs in a process of its own."""

import os
import platform
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "bench"
CALL_MAIN = "import importlib, sys; importlib.import_module(sys.argv.pop()).main()"


def main(names):
    known = [path.stem.removeprefix("bench_") for path in sorted(FOLDER.glob("bench_*.py"))]
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"There is no benchmark {unknown[0]!r}. Choose from: {', '.join(known)}.")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    failed = []
    for name in names or known:
        print(f"\n## {name}", flush=True)
        command = [sys.executable, "-c", CALL_MAIN, f"bench_{name}"]
        if subprocess.run(command, cwd=FOLDER, env=env, check=False).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
