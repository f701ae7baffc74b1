import ast
import sys

import pytest

from solverlab_site import patches
from solverlab_site.commands import BuildError
from solverlab_site.deferring import defer


@pytest.fixture
def package(tmp_path, monkeypatch):
    (tmp_path / "heavy").mkdir()
    (tmp_path / "heavy/__init__.py").touch()
    (tmp_path / "heavy/part.py").write_text("value = 7")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    for name in ("heavy", "heavy.part"):
        sys.modules.pop(name, None)


@pytest.mark.usefixtures("package")
@pytest.mark.parametrize(
    ("statement", "use"),
    [
        ("import math, heavy.part", "heavy.part.value"),
        ("import heavy.part as alias", "alias.value"),
        ("from heavy import part", "part.value"),
        ("from heavy.part import value as seven", "seven"),
    ],
)
def test_a_deferred_import_happens_at_its_use(statement, use):
    module = defer(ast.parse(f"{statement}\ndef f(): return {use}"), {use.partition(".")[0]})
    scope = {}
    exec(compile(module, "module", "exec"), scope)  # noqa: S102
    assert "heavy" not in sys.modules
    assert scope["f"]() == 7


@pytest.mark.parametrize("source", ["import a\na = 1", "import a\ndef f(a): pass", "import b"])
def test_a_name_that_cannot_safely_be_deferred_is_refused(source):
    with pytest.raises((TypeError, LookupError)):
        defer(ast.parse(source), {"a"})


def test_a_patch_that_no_longer_matches_fails_the_build():
    with pytest.raises(BuildError, match="matches the patch"):
        patches.apply({path: b"" for path, _, _ in patches.EDITS})
