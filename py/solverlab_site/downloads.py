"""The Python wheels and source releases that go into the site, each checked against its pin."""

import hashlib
import os
from functools import cache as remembered
from pathlib import Path

from solverlab_site import cache
from solverlab_site.commands import BuildError, report
from solverlab_site.paths import PINS

PINNED = PINS / "browser.sha256"


@remembered
def pins() -> dict[str, str]:
    """Each pinned file's SHA-256, by file name."""
    return {name: sha256 for sha256, name in map(str.split, PINNED.read_text().splitlines())}


def pinned_name(project: str, ending: str = ".whl") -> str:
    (name,) = (n for n in pins() if n.startswith(f"{project}-") and n.endswith(ending))
    return name


def version(project: str) -> str:
    return pinned_name(project).split("-")[1]


def checked(name: str, data: bytes, sha256: str) -> bytes:
    if hashlib.sha256(data).hexdigest() != sha256:
        raise BuildError(f"The download of {name} does not match its pinned hash.")
    return data


def fetch(name: str) -> bytes:
    # pip would run a source release's build script just to download it.
    from unearth import PackageFinder

    report(f"Downloading {name}")
    finder = PackageFinder(
        index_urls=os.environ.get("PIP_INDEX_URL", "").split(), ignore_compatibility=True
    )
    for package in finder.find_all_packages(name.split("-", maxsplit=1)[0], allow_yanked=True):
        if package.link.filename == name:
            with finder.session.get_stream(package.link.normalized) as response:
                response.raise_for_status()
                return checked(name, b"".join(response.iter_bytes()), pins()[name])
    raise BuildError(f"The package index does not offer {name}. Is the network up?")


def download(project: str, ending: str = ".whl", folder: str = "sources") -> Path:
    name = pinned_name(project, ending)
    return cache.file(f"{folder}/{name}", lambda: fetch(name))
