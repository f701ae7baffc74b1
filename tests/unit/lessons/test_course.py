"""Courses as an instructor writes them."""

import io
import json
import re
from pathlib import Path

import openpyxl
import pytest

from solverlab_site.commands import BuildError
from solverlab_site.lessons.course import read_course
from solverlab_site.lessons.mistakes import Mistakes

MANUAL = (Path(__file__).parents[3] / "docs/lessons.md").read_text("utf-8")
FIRST_LESSON, CONTENTS = re.findall(r"````markdown\n(.*?)````", MANUAL, re.DOTALL)


def views(html):
    data = re.findall(r'<script type="application/json">(.*?)</script>', html)
    return [json.loads(each)["prebuilt"] for each in data]


def order(folder):
    mistakes = Mistakes()
    course = read_course(folder, mistakes)
    mistakes.stop_if_any()
    return list(course.lessons)


def test_the_manuals_lesson(build):
    pages = build({"rates.md": FIRST_LESSON})
    page = pages["learn/rates"]
    assert set(pages) == {".", "learn", "learn/rates"}
    assert re.search(r"takes \d+ steps", page)
    assert "the run is cycling." in page
    assert "<title>Choosing a rate" in page
    assert "How bold can a step be?" in pages["learn"]
    _, exercise = views(page)
    assert [each["met"] for each in exercise["view"]["goal"]["conditions"]] == [True, False]
    kept = json.loads(exercise["goal"])["kept"]
    assert kept.items() >= {"start": "3", "f": "x^2", "steps": None}.items()
    assert not {"rate", "view", "player"} & kept.keys()


def test_lessons_are_added_replaced_dropped_and_reordered(tmp_path):
    for name in ("week10", "week2", "derivatives", "README", "_draft"):
        (tmp_path / f"{name}.md").write_text("# Mine")
    assert order(tmp_path) == [*order(None), "week2", "week10"]
    assert read_course(tmp_path, Mistakes()).lessons["derivatives"].path.parent == tmp_path
    (tmp_path / "rates.md").write_text(FIRST_LESSON, "utf-8")
    (tmp_path / "course.md").write_text(CONTENTS)
    assert order(tmp_path) == ["derivatives", "rates", "gradient-descent"]


def test_links_to_dropped_lessons_become_text(build):
    page = build({"course.md": "# C\n```lessons\nthe-gradient\nderivatives\n```"})
    links = set(re.findall(r'href="\.\./\.\./learn/([\w-]+)/', page["learn/derivatives"]))
    assert links == {"the-gradient"}
    assert "all that gradient descent does" in page["learn/derivatives"]


def test_numbers(build):
    text = (
        "# T\n\n{{ 0.8^10 }}|{{0.8^10 to 2 digits}}|{{ 0.1 + 0.2 to all digits }}|{{ -2^20 }}|"
        "{{ a.x with steps = 2 }}|{{ 2 a.rate }}|`{{ code }}`|$5 and $6\n\n"
        "$\\frac{{{ a.rate }}}{{2}}$\n\n```figure a\nminimize\nf: x^2\nstart = 1\nrate: 0.4\n```"
    )
    page = build({"a.md": text})["learn/a"]
    assert "0.1074|0.11|0.30000000000000004|−1,048,576|0.04|0.8|<code>{{ code }}</code>" in page
    assert "|$5 and $6" in page
    assert "\\frac{{0.4}}{{2}}</annotation>" in page


@pytest.mark.parametrize(
    "link",
    [
        "https://example.org/lab/minimize/#v=1&f=x%5E2%2B1&rate=0.1&embed=1",
        '<iframe src="https://example.org/minimize/#v=1&amp;f=x%5E2%2B1&amp;rate=0.1"></iframe>',
    ],
)
def test_a_link_from_share_is_a_figure(build, link):
    (view,) = views(build({"a.md": f"# T\n```figure\n{link}\nrate: 0.3\n```"})["learn/a"])
    assert (view["tool"], view["params"]) == ("minimize", {"f": "x^2+1", "rate": "0.3"})


def test_the_courses_own_files(build, tmp_path):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["x", "y"], [0, 1], [1, 4], [2, 7]):
        book.active.append(row)
    book.save(saved)
    text = (
        "# T\n\nSlopes {{ a.k }} and {{ b.k }}. ![A dot](<my dot.svg>) [Data](prices.csv)\n\n"
        "```figure a\nfit\nfile: prices.csv\n```\n```figure b\nfit\nfile: book.xlsx\n```"
    )
    files = {
        "a.md": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "prices.csv": "x;y\r\n0;1,0\r\n1;3,5\r\n2;6,0".encode("utf-16"),
        "book.xlsx": saved.getvalue(),
        "my dot.svg": "<svg/>",
        "answers.txt": "private",
    }
    page = build(files)["learn/a"]
    assert "Slopes 2.5 and 3." in page
    (image,) = re.findall(r'<img src="([^"]+)" alt="A dot"', page)
    assert (tmp_path / "site/learn/a" / image).read_text() == "<svg/>"
    assert not list((tmp_path / "site").rglob("answers*"))


def test_other_ways_of_writing_the_same(build):
    figure = "```figure a\nminimize\nf: x^2\nrate: 0.5\nhide: answer table\n```"
    code = "```figure\nminimize\npython:\n  def f(x):\n      return x\n```"
    text = f"# T\n\n::: note On \\(y^2\\)\n\\[ r = {{{{a.rate}}}} \\]\n:::\n{figure}\n{code}"
    page = build({"a.md": text})["learn/a"]
    assert [each.strip() for each in re.findall('x-tex">(.*?)<', page)][:2] == ["y^2", "r = {0.5}"]
    first, second = views(page)
    assert first["params"]["hide"] == "answer,table"
    assert second["params"]["python"] == "def f(x):\n    return x"


def test_text_stays_text(build):
    text = "# <b>T</b>\n\n<script>alert(1)</script>\n\n<!-- secret -->\n\n::: note <i>\nHi\n:::"
    page = build({"a.md": text})["learn/a"]
    assert not re.search("<b>|<script>alert|<i>|secret", page)
    assert "&lt;script&gt;alert" in page


FIGURE = "```figure a\nminimize\nf: x^2\nrate: 0.1\n{}\n```"
EXERCISE = f"::: exercise\n{FIGURE}\n:::"
# Each has "@" on the line that is to be named.
MISTAKES = [
    ("```figure\nminimise@\n```", "Did you mean “minimize”"),
    ("```figure@\n```", "first line is a tool's name"),
    ("```@\nminimize\n```", "looks like a figure"),
    ("```figure\nminimize\nf: sinn(x)@\n```", "sin"),
    (FIGURE.format("strat: 1@"), "Did you mean “start”"),
    (FIGURE.format("steps: many@"), "not a number"),
    (FIGURE.format("rate: 2@"), "already"),
    (FIGURE.format("Drag the start.@"), "after an empty line"),
    (FIGURE.format("show: landscap@"), "Did you mean “landscape”"),
    (FIGURE.format("expect: diverged@"), "the run gives converged"),
    (FIGURE.format("expect: loss < 1@"), "The names are"),
    (FIGURE.format("\nOne\n{{ a.stepz }}@"), "Did you mean “steps”"),
    (FIGURE.format("") + "\n\n{{ a.x with rat = 1 }}@", "Did you mean “rate”"),
    (FIGURE.format("\nexpect: diverged@"), "part of the caption"),
    (FIGURE.format("show: headline@"), "no part"),
    (FIGURE.format("expect: converged and x < 1@"), "a line of its own"),
    ("```figure@\nminimize\n\n## The rest", "not closed"),
    ("::: note@\nHi\n\nThe rest", "not closed"),
    ("```figure\nfit\nfile: gone.csv@\n```", "no file"),
    ("```figure\nfit\nfile: ../outside.csv@\n```", "outside"),
    ("One\ntwo {{ b.x }}@", "No figure is named"),
    ("{{ 1/0 }}@", "undefined"),
    ("{{ 1 + 1@", "no }}"),
    ("One\n$\\frak{$@", "cannot be typeset"),
    ("[x](nowhere.md)@", "no lesson"),
    ("![x](https://example.org/a.png)@", "Copy the image"),
    ("# Second title@", "one #"),
    ("::: exersize@\nHi\n:::", "Did you mean “exercise”"),
    ("::: note@\nHi\n\n::: note\nHo\n:::", "not closed"),
    ("::: predict@\nWell?\n\n- [ ] No\n:::", "Mark the right choice"),
    ("::: exercise@\nDo it.\n:::", "one figure"),
    (EXERCISE.format("aim: converged@\nsolution: rate = 0.2"), "before the reader begins"),
    (EXERCISE.format("aim: steps < 3@\nsolution: rate = 0.2"), "misses this aim"),
    (EXERCISE.format("aim: steps < 3\nsolution: 0.5@"), "sets no key"),
    (EXERCISE.format("hide: rate\naim: steps < 3\nsolution: rate = 0.5@"), "does not show"),
]


def test_every_mistake_is_reported_at_once_with_its_file_and_line(build):
    texts = {f"m{n}.md": f"# Title\n\n{text}\n" for n, (text, _) in enumerate(MISTAKES)}
    files = {name: text.replace("@", "") for name, text in texts.items()}
    with pytest.raises(BuildError) as raised:
        build(files | {"untitled.md": "Hello"})
    report = str(raised.value)
    for (name, text), (_, words) in zip(texts.items(), MISTAKES, strict=True):
        line = text[: text.index("@")].count("\n") + 1
        assert re.search(f"{name}:{line}: .*{re.escape(words)}", report), text
    assert "untitled.md:1: Begin the file with its title" in report
    assert report.startswith(f"The course has {len(MISTAKES) + 1} mistakes.")


def test_mistakes_in_the_contents(tmp_path):
    (tmp_path / "course.md").write_text(
        "# C\n\n```lessons\nderivative\nclosing-in\nclosing-in\n```"
    )
    with pytest.raises(BuildError, match=r"md:4: .*“derivatives”\?\n.*md:6: .*twice"):
        order(tmp_path)
    with pytest.raises(BuildError, match="not a folder"):
        order(tmp_path / "absent")
