"""Write Python's side of the site: the worker, the interpreter, the packs and their manifest."""

from concurrent.futures import ThreadPoolExecutor

from solverlab_site import archive, bundles, library, packs, traces
from solverlab_site.assets import Assets
from solverlab_site.interpreter import interpreter
from solverlab_site.paths import WEB


def write_runtime(
    assets: Assets, entry: str = "solverlab.bridge", extra: library.Files | None = None
) -> None:
    """`entry` is the module that runs jobs; `extra` are sources to ship beside our package."""
    from solverlab_site.openings import example_requests, opening_requests

    third_party = library.third_party()
    own = library.own_package(library.own_sources())
    traced = traces.trace(third_party, own, opening_requests(), example_requests())
    divided = packs.divide(third_party, own, traced)
    divided["solverlab"] |= library.compiled(extra) if extra else {}
    contents = {
        "worker": bundles.worker(WEB / "runtime/worker.js"),
        "interpreter": interpreter(),
    } | {name: archive.pack(files) for name, files in divided.items()}
    with ThreadPoolExecutor() as pool:
        gzipped = dict(zip(contents, pool.map(archive.compressed, contents.values()), strict=True))
    stages = packs.STAGES | {"solverlab": [entry]}
    # Not named .gz, which some hosts would unzip on the way.
    assets.manifest |= {
        "files": {
            name: {
                "path": assets.add(f"{name}.pack", data),
                "size": len(data),
                "unzipped": len(contents[name]),
            }
            for name, data in gzipped.items()
        },
        "stages": [{"pack": pack, "imports": imports} for pack, imports in stages.items()],
        "prefetch": packs.PREFETCH,
    }
    assets.tool_packs = {tool: packs.pack_of(tool) for tool in traced.openings}
    assets.early_script = bundles.script(WEB / "runtime/early.js").decode().strip()
