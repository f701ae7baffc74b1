"""Build the whole site."""

from pathlib import Path
from tempfile import TemporaryDirectory

from solverlab_site import bundles, cache, fonts, licenses, offline, publishing
from solverlab_site.assets import Assets
from solverlab_site.lessons import write_course
from solverlab_site.pages import Pages, write_tools
from solverlab_site.paths import WEB
from solverlab_site.runtime import write_runtime


def write_styles(assets: Assets) -> None:
    css, files = bundles.stylesheet(WEB / "styles/site.css")
    for name, data in files.items():
        assets.add_as(name, data)
    inter = Path(assets.add("inter.woff2", fonts.page_font().read_bytes())).name
    assets.stylesheet = assets.add("site.css", fonts.font_face(inter).encode() + css)


def write_scripts(assets: Assets) -> None:
    assets.app_script = assets.add("app.js", bundles.script(WEB / "app.js"))
    assets.manifest["bundles"] = {
        entry.stem: assets.add(
            entry.name, bundles.script(entry, f'--global-name=solverlab.bundles["{entry.stem}"]')
        )
        for entry in sorted(WEB.glob("lazy/*.js"))
    }


def build(out: Path, lessons: Path | None = None) -> None:
    """Write the site to `out`, which changes only once the build has succeeded."""
    with TemporaryDirectory() as scratch:
        built = Path(scratch)
        assets = Assets(built, {"offline": offline.NAME})
        write_runtime(assets)
        write_styles(assets)
        write_scripts(assets)
        pages = Pages(built, assets)
        write_tools(pages)
        write_course(pages, lessons)
        (built / ".nojekyll").touch()
        (built / "licenses.txt").write_text(licenses.text(), encoding="utf-8")
        offline.write_service_worker(built)
        publishing.publish(built, out)
    cache.prune("deflate", "library", "parser", "traces", "views")
