import pytest

from solverlab_site.commands import BuildError
from solverlab_site.publishing import RECORD, files_in, publish


def folder(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    return path


def contents(path):
    return {name: (path / name).read_text() for name in files_in(path) if name != RECORD}


def test_a_rebuild_replaces_its_own_files_and_keeps_the_users(tmp_path):
    out = folder(tmp_path / "out", {"CNAME": "mine", "assets/logo.svg": "mine"})
    publish(folder(tmp_path / "1", {"index.html": "1", "assets/a.js": "1", "old/x": "1"}), out)
    publish(folder(tmp_path / "2", {"index.html": "2", "assets/b.js": "2"}), out)
    assert contents(out) == {
        "CNAME": "mine",
        "assets/logo.svg": "mine",
        "assets/b.js": "2",
        "index.html": "2",
    }
    assert not (out / "old").exists()


@pytest.mark.parametrize("mine", ["index.html", "index.html/inside", "assets"])
def test_a_users_file_in_the_way_stops_the_build_before_it_writes(tmp_path, mine):
    out = folder(tmp_path / "out", {mine: "mine"})
    with pytest.raises(BuildError, match="no build made"):
        publish(folder(tmp_path / "1", {"a.txt": "1", "assets/a.js": "1", "index.html": "1"}), out)
    assert files_in(out) == [mine]
    assert contents(out) == {mine: "mine"}


def test_a_damaged_record_deletes_nothing_outside_the_folder(tmp_path):
    folder(tmp_path, {"thesis.txt": "mine", f"out/{RECORD}": "../thesis.txt"})
    publish(folder(tmp_path / "1", {"index.html": "1"}), tmp_path / "out")
    assert (tmp_path / "thesis.txt").read_text() == "mine"
