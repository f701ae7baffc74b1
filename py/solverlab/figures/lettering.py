"""The type that figures are lettered in."""

from functools import cache, lru_cache

from matplotlib import font_manager, rcParams
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from solverlab.figures.theme import POINTS_PER_PIXEL, TYPE_SIZE

# From the baseline to the middle of a digit, in CSS pixels.
MIDLINE = 0.365 * TYPE_SIZE / POINTS_PER_PIXEL
_FALLBACK = "DejaVu Sans"

rcParams["text.parse_math"] = False  # A dollar sign in a reader's label stays a dollar sign.
rcParams["text.hinting"] = "none"


@cache
def _usual_family() -> str:
    known = {each.name for each in font_manager.fontManager.ttflist}
    return "Inter" if "Inter" in known else _FALLBACK


@lru_cache(maxsize=1024)
def font_for(words: str, scale: float = 1) -> FontProperties:
    """The usual font, and another only if the words need it: in the page, that is a download."""
    usual = _font((_usual_family(),), scale)
    glyphs = font_manager.get_font(font_manager.findfont(usual))
    covered = all(glyphs.get_char_index(ord(letter)) for letter in words)
    return usual if covered else _font((_usual_family(), _FALLBACK), scale)


@cache
def _font(families: tuple[str, ...], scale: float) -> FontProperties:
    return FontProperties(family=families, size=TYPE_SIZE * scale)


@lru_cache(maxsize=1024)
def text_width(words: str) -> float:
    """The width of a line at the usual size, in CSS pixels."""
    width, _, _ = text_to_path.get_text_width_height_descent(words, font_for(words), ismath=False)
    return float(width) / POINTS_PER_PIXEL
