"""The wheel carries all that the `solverlab` command needs outside a checkout."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).resolve().parents[3]


def test_an_installed_wheel_serves_the_site_with_its_licenses(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "node_modules" in name]
        archive.extractall(tmp_path / "installed")
    command = [sys.executable, "-m", "solverlab_site", "serve", "--port", "0"]
    env = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline().decode())[0]

            def get(path):
                with build_opener(ProxyHandler({})).open(url + path) as response:
                    return response.read()

            assets = re.findall(r"assets/[\w.-]+", get("minimize/").decode())
            assert len(assets) > 10
            assert all(get(path) for path in assets)
            licenses = get("licenses.txt").decode()
            for work in ("Pyodide", "numpy", "matplotlib", "FreeType", "katex", "preact", "inter"):
                assert work in licenses
        finally:
            server.terminate()
