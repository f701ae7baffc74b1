"""Inter, cut down to the characters that formulas, column names and prose use."""

import io
from pathlib import Path

from solverlab_site import cache, toolchain

WEIGHTS = (400, 700)
CHARACTERS = (
    "20-7e,a0-17f,218-21b,2c6,2dc,302,304,307,"  # Latin, with hats, bars and dots
    "386-3ce,3d1,3d5,3f5,400-45f,490-491,"  # Greek, Cyrillic
    "2009-200b,2010-2026,202f,2030-2033,2039-203a,2044,20ac,2113,2116,2122,2126,"
    "2b0-2b8,2e1-2e3,1d40,1d43-1d65,2070-209c,2c7c,"  # superscripts and subscripts
    "2190-2199,21a9-21aa,21ba-21bb,21d0-21d4,2200-22ff,25a0-25cf,2605,26a0,2713,2717"
)


def subset(source: str, *, for_page: bool) -> bytes:
    from fontTools import subset as subsetting
    from fontTools.ttLib import TTFont
    from fontTools.varLib.instancer import instantiateVariableFont

    font = TTFont(toolchain.node_modules() / "inter-ui" / source, recalcTimestamp=False)
    features = ["kern", "tnum", "mark", "ccmp"] if for_page else []
    subsetter = subsetting.Subsetter(subsetting.Options(layout_features=features, hinting=False))
    subsetter.populate(unicodes=subsetting.parse_unicodes(CHARACTERS))
    subsetter.subset(font)
    if for_page:
        font = instantiateVariableFont(font, {"opsz": 14, "wght": WEIGHTS})
    font.flavor = "woff2" if for_page else None
    saved = io.BytesIO()
    font.save(saved)
    return saved.getvalue()


def cached(name: str, source: str) -> Path:
    key = cache.digest(Path(__file__), toolchain.node_modules() / "inter-ui" / source)
    return cache.file(f"fonts/{key}/{name}", lambda: subset(source, for_page="woff" in name))


def figure_font() -> Path:
    return cached("Inter-Regular.ttf", "web/Inter-Regular.woff2")


def page_font() -> Path:
    return cached("inter.woff2", "variable/InterVariable.woff2")


def font_face(url: str) -> str:
    return (
        f"@font-face{{font-family:Inter;font-weight:{WEIGHTS[0]} {WEIGHTS[1]};"
        f'font-display:swap;src:url({url}) format("woff2")}}'
    )
