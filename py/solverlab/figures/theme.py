"""The colors, markers and type of every figure."""

from typing import NamedTuple

from matplotlib.colors import to_rgb


class Theme(NamedTuple):
    """The colors of one theme. `surface` matches the page's `--surface`."""

    surface: str
    ink: str
    muted: str
    faint: str
    grid: str
    accent: str
    low: str
    high: str
    series: tuple[str, ...]

    def color(self, color: "Color") -> str:
        """The hex color of a series index or of a role such as "ink". Hex passes through."""
        if isinstance(color, int):
            return self.series[color % len(self.series)]
        return color if color.startswith("#") else str(getattr(self, color))

    def rgb(self, color: "Color") -> tuple[float, float, float]:
        """The same color as red, green and blue, from 0 to 1."""
        return to_rgb(self.color(color))


Color = int | str

# The series are Okabe and Ito's and Paul Tol's color-blind-safe hues, shaded to suit each surface.
LIGHT = Theme(
    surface="#ffffff",
    ink="#1b2230",
    muted="#596273",
    faint="#aeb6c3",
    grid="#eceff4",
    accent="#2757d6",
    low="#9dbbdc",
    high="#f8fafd",
    series=("#d55e00", "#0072b2", "#00916a", "#c05f96", "#b98000",
            "#5b3fb5", "#2b9bd6", "#882255", "#7b7b1f", "#555555"),
)  # fmt: skip
DARK = Theme(
    surface="#171b23",
    ink="#e9edf4",
    muted="#a2acbd",
    faint="#566074",
    grid="#252b37",
    accent="#8db0ff",
    low="#41628c",
    high="#191e28",
    series=("#ff8f45", "#4fa3f7", "#3fd0a4", "#f09bcb", "#f0c040",
            "#b39dff", "#a5eef7", "#ff7d95", "#cccc66", "#c4c4c4"),
)  # fmt: skip
THEMES = {"light": LIGHT, "dark": DARK}

MARKERS = ("o", "s", "^", "D", "v", "P", "X")

# Figures are laid out in CSS pixels, 96 to the inch; matplotlib measures type and lines in points.
PIXELS_PER_INCH = 96
POINTS_PER_PIXEL = 72 / PIXELS_PER_INCH
TYPE_SIZE = 12.5 * POINTS_PER_PIXEL


def marker(shape: int | str) -> str:
    """The matplotlib marker of a series index. A marker's own name passes through."""
    return MARKERS[shape % len(MARKERS)] if isinstance(shape, int) else shape


def swatch(color: Color, shape: int | str | None = None) -> dict[str, object]:
    """What the page needs to show a series' color and marker in either theme."""
    return {
        "light": LIGHT.color(color),
        "dark": DARK.color(color),
        "marker": None if shape is None else marker(shape),
    }
