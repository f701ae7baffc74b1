"""Assemble the stock page, the baseline of every speed ratio, from the site's own wheels."""

import json
import shutil
from pathlib import Path

from solverlab_site import library, toolchain

SOURCES = Path(__file__).resolve().parents[1] / "bench/stock"
NOT_FOR_PLOTTING = ("lark", "charset_normalizer", "openpyxl", "et_xmlfile")


def write_stock_page(folder):
    shutil.copytree(SOURCES, folder, dirs_exist_ok=True)
    shutil.copytree(toolchain.node_modules() / "pyodide", folder, dirs_exist_ok=True)
    wheels = [wheel for wheel in library.wheels() if not wheel.name.startswith(NOT_FOR_PLOTTING)]
    for wheel in wheels:
        shutil.copy(wheel, folder)
    (folder / "wheels.json").write_text(json.dumps([wheel.name for wheel in wheels]))
    fonts = json.loads(library.third_party().files[library.FONT_LIST])
    fonts["ttflist"] = [font for font in fonts["ttflist"] if font["name"] != "Inter"]
    (folder / Path(library.FONT_LIST).name).write_text(json.dumps(fonts))
