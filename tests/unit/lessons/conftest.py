import pytest

from solverlab_site.assets import Assets
from solverlab_site.lessons import pieces, write_course
from solverlab_site.pages import Pages
from solverlab_site.prebuilt import Result, _compute


def undrawn(_assets, presets) -> list[Result]:
    return [_compute(preset._replace(widths=())) for preset in presets]


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Builds a course from its files' contents, with no stills. Returns its pages by path."""
    monkeypatch.setattr(pieces, "prebuild_all", undrawn)
    folder, out = tmp_path / "course", tmp_path / "site"
    folder.mkdir()

    def build_course(files):
        lessons = "\n".join(name for name in files if name.endswith(".md"))
        usual = {"home.md": "# Home", "course.md": f"# Course\n```lessons\n{lessons}\n```"}
        for name, content in (usual | files).items():
            if content is not None:
                (folder / name).write_bytes(
                    content.encode() if isinstance(content, str) else content
                )
        monkeypatch.setattr(Assets, "head", lambda *_: "")
        write_course(Pages(out, Assets(out)), folder)
        pages = out.rglob("index.html")
        return {page.parent.relative_to(out).as_posix(): page.read_text("utf-8") for page in pages}

    return build_course
