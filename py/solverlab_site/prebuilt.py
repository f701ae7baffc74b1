"""Views computed at build time, by the same code that runs in the page."""

import io
import pickle
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib import font_manager

from solverlab.errors import InputError
from solverlab.figures.theme import THEMES
from solverlab.tools import catalog
from solverlab_site import cache
from solverlab_site.assets import Assets
from solverlab_site.commands import report
from solverlab_site.sources import tool_digest
from solverlab_site.viewer import Viewer

# The widths that the style sheet gives a tool's figures on a laptop, and on a phone.
WIDE = {"main": 784, "side": 340}
NARROW = {"main": 343, "side": 343}


class Preset(NamedTuple):
    """A view to compute. It gets stills in both themes at each of `widths`, if any."""

    tool: str
    params: Mapping[str, str]
    widths: Sequence[Mapping[str, int]] = ()
    goal: str = ""
    tallest: int = 560
    density: float = 2


class Result(NamedTuple):
    """What web/state/types.js calls Prebuilt, with URLs from the site's root. Or else an error."""

    prebuilt: dict[str, Any]
    facts: dict[str, float | str]
    error: str = ""

    def checked(self) -> dict[str, Any]:
        """The view, or its error raised."""
        if self.error:
            raise InputError(self.error)
        return self.prebuilt


def prebuild_all(assets: Assets, presets: Sequence[Preset]) -> list[Result]:
    """Each preset's result: from the cache, or computed on every core."""
    builder = cache.digest(
        Path(__file__), Path(__file__).with_name("viewer.py"), assets.figure_font
    )
    names = [
        f"views/{cache.digest(tool_digest(preset.tool), builder, repr(preset))}"
        for preset in presets
    ]
    missing = {
        name: preset
        for name, preset in zip(names, presets, strict=True)
        if not (cache.root() / name).exists()
    }
    if missing:
        report(f"Drawing {len(missing)} views")
        with ProcessPoolExecutor(initializer=_use_font, initargs=(assets.figure_font,)) as pool:
            for name, data in zip(missing, pool.map(_pickled, missing.values()), strict=True):
                cache.file(name, partial(bytes, data))
    return [_publish(assets, pickle.loads((cache.root() / name).read_bytes())) for name in names]


def _use_font(path: Path) -> None:
    font_manager.fontManager.addfont(path)


def _pickled(preset: Preset) -> bytes:
    try:
        return pickle.dumps(_compute(preset))
    except InputError as error:
        return pickle.dumps(Result({"tool": preset.tool, "stills": {}}, {}, str(error)))


def _compute(preset: Preset) -> Result:
    viewer = Viewer(preset.tool, dict(preset.params))
    stills: dict[str, list[dict[str, Any]]] = {}
    if not preset.widths:
        viewer.show(goal=preset.goal, widths=NARROW)
    for widths in preset.widths:
        for theme in THEMES:
            look = {"widths": widths, "tallest": preset.tallest, "density": preset.density}
            viewer.show(goal=preset.goal, theme=theme, **look)
            for name, _ in viewer.view["figures"]:
                file = io.BytesIO()
                viewer.image(name).save(file, "webp", quality=80, method=0)
                size = viewer.pictures[name]["size"]
                still = {"theme": theme, "narrow": widths == NARROW, "size": size}
                stills.setdefault(name, []).append(still | {"image": file.getvalue()})
    tool = catalog.tool(preset.tool)
    prebuilt = {
        "tool": preset.tool,
        "title": tool.title,
        "params": dict(preset.params),
        "goal": preset.goal,
        "view": viewer.view,
        "pictures": viewer.pictures,
        "stills": stills,
        "examples": [each._asdict() for each in tool.examples if viewer.view["examples"]],
    }
    return Result(prebuilt, viewer.session.facts)


def _publish(assets: Assets, result: Result) -> Result:
    for name, stills in result.prebuilt["stills"].items():
        for still in stills:
            still["url"] = assets.add(f"{result.prebuilt['tool']}-{name}.webp", still.pop("image"))
    return result
