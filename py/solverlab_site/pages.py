"""Write the site's pages, each complete before any script runs."""

from pathlib import Path
from typing import Any, cast

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from solverlab.tools import catalog
from solverlab_site import bundles
from solverlab_site.assets import Assets
from solverlab_site.paths import WEB
from solverlab_site.prebuilt import NARROW, WIDE, Preset, prebuild_all


class Pages:
    """Fills templates, and writes each at its path."""

    def __init__(self, out: Path, assets: Assets) -> None:
        self.out, self.assets = out, assets
        self.templates = Environment(
            loader=FileSystemLoader(WEB / "templates"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        self.templates.globals |= {
            "tools": {name: catalog.tool(name) for name in catalog.NAMES},
            "icon": assets.add("icon.svg", (WEB / "icon.svg").read_bytes()),
            "before_paint": assets.add("paint.js", bundles.script(WEB / "shell/beforePaint.js")),
        }

    def write(self, path: str, template: str, opens: list[str], **values: Any) -> None:
        """Write the page at a path such as "minimize/". It opens with the tools in `opens`."""
        root = root_of(path)
        page = self.templates.get_template(template)
        html = page.render(path=path, root=root, head=self.assets.head(root, opens), **values)
        (self.out / path).mkdir(parents=True, exist_ok=True)
        (self.out / path / "index.html").write_text(html, encoding="utf-8")

    def views(self, wanted: list[tuple[str, dict[str, Any], bool]]) -> list[dict[str, Any]]:
        """The data and markup of views, each given as a path, a Prebuilt and if it stands alone."""
        views = [
            {"prebuilt": _placed(prebuilt, root_of(path)), "standalone": standalone}
            for path, prebuilt, standalone in wanted
        ]
        markup = cast("dict[str, list[str]]", self.assets.prerender({"views": views}))["views"]
        return [view | {"html": html} for view, html in zip(views, markup, strict=True)]


def root_of(path: str) -> str:
    """The way back from a page to the site's root."""
    return "../" * path.count("/")


def _placed(prebuilt: dict[str, Any], root: str) -> dict[str, Any]:
    stills = {
        name: [still | {"url": root + still["url"]} for still in each]
        for name, each in prebuilt["stills"].items()
    }
    return prebuilt | {"stills": stills}


def write_tools(pages: Pages) -> None:
    """Write each tool's own page."""
    openings = prebuild_all(
        pages.assets, [Preset(name, {}, (NARROW, WIDE)) for name in catalog.NAMES]
    )
    wanted = [(f"{each.prebuilt['tool']}/", each.checked(), True) for each in openings]
    for name, view in zip(catalog.NAMES, pages.views(wanted), strict=True):
        pages.write(f"{name}/", "tool.html", [name], tool=catalog.tool(name), view=view)
