"""Where marks are drawn: any matplotlib renderer, with a plotting area on it."""

from functools import lru_cache
from typing import Any

from matplotlib import rcParams
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.colors import to_rgba
from matplotlib.transforms import Affine2D, Bbox

from solverlab.figures.theme import POINTS_PER_PIXEL, Color, Theme

Rgba = tuple[float, float, float, float]

rcParams["agg.path.chunksize"] = 2000  # Agg gives up on one long, tangled path.
rcParams["path.simplify_threshold"] = 0.2


class Paper:
    """`area` is the plotting area in the renderer's units, and `pixel` is one CSS pixel in them."""

    def __init__(self, renderer: Any, area: Bbox, theme: Theme) -> None:
        self.renderer, self.area, self.theme = renderer, area, theme
        self.pixel = float(self.renderer.points_to_pixels(POINTS_PER_PIXEL))
        self.transform = Affine2D.from_values(area.width, 0, 0, area.height, area.x0, area.y0)

    def rgba(self, color: Color, alpha: float | None = None) -> Rgba:
        """A series index, a role or a hex color, as matplotlib takes it."""
        return _rgba(self.theme.color(color), alpha)

    def ink(self, color: Rgba, width: float = 0, *, clipped: bool = True) -> GraphicsContextBase:
        """A graphics context that draws lines this many CSS pixels wide. Call `restore` after."""
        context: GraphicsContextBase = self.renderer.new_gc()
        context.set_foreground(color, isRGBA=True)
        context.set_linewidth(width * POINTS_PER_PIXEL)
        context.set_clip_rectangle(self.area if clipped else None)
        return context


_rgba = lru_cache(maxsize=512)(to_rgba)
