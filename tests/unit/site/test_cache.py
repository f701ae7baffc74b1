import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from solverlab_site import cache, downloads
from solverlab_site.commands import BuildError


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SOLVERLAB_CACHE", str(tmp_path))


def test_an_interrupted_folder_is_made_again_from_nothing():
    def interrupted(path):
        (path / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.folder("tools", interrupted)
    path = cache.folder("tools", lambda path: (path / "whole").touch())
    assert [file.name for file in path.glob("[a-z]*")] == ["whole"]
    assert cache.folder("tools", interrupted) == path


def test_builds_at_the_same_time_make_a_file_once():
    calls = []

    def make():
        calls.append(1)
        time.sleep(0.05)
        return b"content"

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: cache.file("a/b", make).read_bytes(), range(4)))
    assert (results, calls) == ([b"content"] * 4, [1])


def test_pruning_keeps_what_is_still_in_use():
    unused, used = (cache.file(f"packs/{name}", bytes) for name in ("unused", "used"))
    for path in (unused, used):
        os.utime(path, (0, 0))
    cache.file("packs/used", bytes)
    cache.prune("packs")
    assert (unused.exists(), used.exists()) == (False, True)


def test_a_download_with_the_wrong_hash_is_not_kept(tmp_path):
    name = downloads.pinned_name("six")
    with pytest.raises(BuildError, match="pinned hash"):
        cache.file(name, lambda: downloads.checked(name, b"other", downloads.pins()[name]))
    assert not (tmp_path / name).exists()
