"""The site's content-hashed files, and the <head> markup that loads them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from solverlab_site import bundles, cache, fonts
from solverlab_site.paths import WEB

FOLDER = "assets"


@dataclass
class Assets:
    out: Path
    manifest: dict[str, object] = field(default_factory=dict)
    """What web/runtime/site.js calls a Manifest."""
    tool_packs: dict[str, str] = field(default_factory=dict)
    early_script: str = ""
    stylesheet: str = ""
    app_script: str = ""

    @property
    def figure_font(self) -> Path:
        """The TrueType file of the family "Inter", the same that the browser draws with."""
        return fonts.figure_font()

    def add(self, name: str, data: bytes) -> str:
        """Write a file under a content-hashed name, and give its path from the site's root."""
        stem, dot, ending = name.replace("/", "-").partition(".")
        return self.add_as(f"{stem}.{cache.digest(data)[:10]}{dot}{ending}", data)

    def add_as(self, hashed_name: str, data: bytes) -> str:
        (self.out / FOLDER).mkdir(parents=True, exist_ok=True)
        (self.out / FOLDER / hashed_name).write_bytes(data)
        return f"{FOLDER}/{hashed_name}"

    def loader(self, root: str, tools: Sequence[str] = ()) -> str:
        """The script that sets the policy and starts Python. `root` is a prefix such as "../"."""
        packs = [self.tool_packs[tool] for tool in dict.fromkeys(tools or [*self.tool_packs][:1])]
        for_page = self.manifest | {"pagePacks": packs}
        manifest = escape(json.dumps(for_page, separators=(",", ":")), quote=False)
        return (
            f"<script data-root=\"{root}\" data-manifest='{manifest}'>{self.early_script}</script>"
        )

    def head(self, root: str, tools: Sequence[str] = ()) -> str:
        """All that a page loads. It goes straight after <meta charset>.

        `tools` are those that the page opens with, by default the first. Others load on demand.
        """
        build = cache.digest(self.loader(""), self.stylesheet, self.app_script)
        return (
            f"{self.loader(root, tools)}\n"
            f'<meta name="build" content="{build}">\n'
            f'<link rel="stylesheet" href="{root}{self.stylesheet}">\n'
            f'<script defer src="{root}{self.app_script}"></script>'
        )

    def prerender(self, payload: object) -> object:
        """What web/prerender.js, run by Node, answers to this JSON."""
        return bundles.run_in_node(WEB / "prerender.js", payload)
