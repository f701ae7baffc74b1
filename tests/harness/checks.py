"""Run every check, or those named, and say which failed."""

import subprocess
import sys
import time
from pathlib import Path

from solverlab_site import cache, toolchain
from solverlab_site.paths import WEB

ROOT = Path(__file__).resolve().parents[2]
ACTIONLINT = "actionlint=1.7"


def python(*arguments):
    return subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, check=False).returncode


def npm_tool(name, *arguments):
    # tsc looks for packages beside the sources.
    link, modules = WEB / "node_modules", toolchain.node_modules()
    if link.is_symlink() and link.readlink() != modules:
        link.unlink()
    if not link.exists():
        link.symlink_to(modules)
    command = [modules / ".bin" / name, *arguments]
    return subprocess.run(command, cwd=ROOT, env=toolchain.environment(), check=False).returncode


def actionlint():
    prefix = cache.folder(ACTIONLINT, lambda path: toolchain.conda_install(path, [ACTIONLINT]))
    workflows = sorted(ROOT.glob(".github/workflows/*.yml"))
    return subprocess.run([prefix / "bin/actionlint", *workflows], check=False).returncode


CHECKS = {
    "ruff": lambda: python("ruff", "check") | python("ruff", "format", "--check"),
    "biome": lambda: npm_tool("biome", "ci", "--error-on-warnings", "--colors=off"),
    "mypy": lambda: python("mypy"),
    "tsc": lambda: npm_tool("tsc", "-p", "web"),
    "actionlint": actionlint,
    "unit": lambda: python("pytest", "-q", "tests/unit"),
    "browser": lambda: python("pytest", "-q", "tests/browser"),
}


def main(names):
    if unknown := [name for name in names if name not in CHECKS]:
        sys.exit(f"There is no check {unknown[0]!r}. Choose from: {', '.join(CHECKS)}.")
    failed = []
    for name in names or CHECKS:
        print(f"== {name}", flush=True)
        began = time.monotonic()
        if CHECKS[name]():
            failed.append(name)
        print(f"   {'FAILED' if name in failed else 'passed'} in {time.monotonic() - began:.0f} s")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")
    print("Every check passed.")


if __name__ == "__main__":
    main(sys.argv[1:])
