"""Write the service worker, with the list of every file in the build."""

import base64
import hashlib
import json
from pathlib import Path

from solverlab_site import bundles, cache, publishing
from solverlab_site.paths import WEB

NAME = "service-worker.js"


def integrity(path: Path) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()


def write_service_worker(built: Path) -> None:
    """Call this last: what is written afterward is not kept for offline use."""
    # Hosts do not serve hidden files.
    names = [name for name in publishing.files_in(built) if "/." not in f"/{name}"]
    files = {name: integrity(built / name) for name in names}
    build = json.dumps({"version": cache.digest(json.dumps(files)), "files": files})
    script = bundles.script(WEB / "runtime/offline-worker.js")
    (built / NAME).write_bytes(f"self.BUILD={build};".encode() + script)
