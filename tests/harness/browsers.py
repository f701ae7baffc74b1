"""Find Chromium and Firefox, installing one that is missing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

NAMES = ("chromium", "firefox")
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr",),
}


def launch_options(playwright, name):
    """How to launch the system's browser or else Playwright's own; None if there is neither."""
    chosen = os.environ.get(f"SOLVERLAB_{name.upper()}")
    if path := chosen or next(filter(None, map(shutil.which, PROGRAMS[name])), None):
        return {"executable_path": path} | ({"channel": "moz-firefox"} if name == "firefox" else {})
    return {} if Path(getattr(playwright, name).executable_path).exists() else None


def install(name):
    """Take Debian's package where that is possible without asking, or else Playwright's build."""
    if Path("/etc/debian_version").exists() and os.geteuid() == 0:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        command = ["apt-get", "install", "-qq", "--no-install-recommends", PROGRAMS[name][0]]
        if subprocess.run(command, env=quiet, check=False).returncode == 0:
            return
    subprocess.run([sys.executable, "-m", "playwright", "install", name], check=True)


def launch(playwright, name):
    if launch_options(playwright, name) is None:
        install(name)
    return getattr(playwright, name).launch(**launch_options(playwright, name))
