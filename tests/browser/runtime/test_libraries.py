"""The compiled, patched and divided libraries behave in the browser as they do anywhere."""

import inspect
from textwrap import dedent

import pytest

from harness.probe import SnippetError, run_python
from solverlab.methods import base
from solverlab_site import patches

FIGURE = """
import io
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

figure = Figure(figsize=(2, 1), dpi=100)
canvas = FigureCanvasAgg(figure)
"""
DRAWING = FIGURE + dedent("""
    axes = figure.add_axes((0, 0, 1, 1))
    axes.contourf([[0, 1], [0, 1]], levels=[0, 0.5, 1], colors=["red", "blue"])
    axes.text(0.4, 0.8, "θ₁ − x²", family="Inter")
""")


def test_draws_the_right_pixels(python):
    code = "canvas.draw()\nnp.asarray(canvas.buffer_rgba())[70, [30, 170]].tolist()"
    assert python(DRAWING + code) == [[255, 0, 0, 255], [0, 0, 255, 255]]


@pytest.mark.parametrize(
    ("kind", "start", "end"),
    [("pdf", "%PDF", "%%EOF"), ("svg", "<?xml", "</svg>"), ("png", "\x89PNG", "IEND")],
)
def test_exports(python, kind, start, end):
    code = "figure.savefig(out := io.BytesIO(), format=data)\nout.getvalue().decode('latin-1')"
    file = python(DRAWING + code, kind)
    assert file.startswith(start)
    assert end in file[-12:]


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("from matplotlib.backends._backend_agg import *\nRendererAgg(1, 1, -1)", "ValueError"),
        ("import io, matplotlib.ft2font as f\nf.FT2Font(io.BytesIO(b'x' * 99))", "RuntimeError"),
        ("import kiwisolver as k\nk.Solver().removeConstraint(k.Variable() >= 0)", "UnknownConstr"),
    ],
)
def test_a_cpp_exception_becomes_a_python_one(python, code, error):
    with pytest.raises(SnippetError, match=f"^{error}"):
        python(code)
    assert python("1 + 1") == 2


@pytest.mark.parametrize(
    "use",
    [
        "figure.add_subplot(projection='3d').plot_surface(*np.indices((3, 3)), np.eye(3))",
        "figure.add_subplot(projection='polar').plot([0, 1])",
        "figure.add_subplot(yscale='log').plot([1, 1000])",
        r"figure.text(0, 0, r'$\frac{\alpha}{\sqrt{x}}$', math_fontfamily='stix')",
        "figure.text(0, 0, 'bold', fontproperties='DejaVu Serif:bold')",
        "figure.add_subplot().plot(np.array(['2020-01-01', '2021-01-01'], 'M8[D]'), [1, 2])",
        "figure.add_subplot().bar(['a', 'b'], [1, 2], label='bars'); figure.legend()",
        "figure.colorbar(figure.add_subplot().imshow(np.eye(2), cmap='RdBu_r'))",
        "figure.add_subplot().quiver([1], [1])",
        "figure.add_subplot().streamplot(np.arange(3), np.arange(3), np.eye(3), np.eye(3))",
        "figure.add_subplot().table([['a']])",
        "figure.set_layout_engine('constrained'); figure.subplots(1, 2)",
        "figure.add_subplot().secondary_xaxis('top'); figure.tight_layout()",
        "import matplotlib.pyplot as plt\nwith plt.style.context('ggplot'): figure.add_subplot()",
    ],
)
def test_ordinary_matplotlib_leaves_ink(python, use):
    assert python(f"{FIGURE}{use}\ncanvas.draw()\nint(np.min(canvas.buffer_rgba()))") < 200


def test_other_libraries_give_the_same_results_as_here(python):
    code = dedent("""
        import io, statistics, charset_normalizer, dateutil.parser, numpy as np, openpyxl
        book = openpyxl.Workbook()
        book.active["A1"] = 2.5
        book.save(file := io.BytesIO())
        result = [
            np.random.default_rng(1).random(),
            np.fft.rfft([1, 2, 3, 4]).real.tolist(),
            statistics.median([3, 1, 2]),
            str(charset_normalizer.from_bytes("größe;länge".encode("utf-16")).best()),
            "щ".encode("koi8-r").hex(),
            dateutil.parser.parse("3 March 2020").isoformat(),
            openpyxl.load_workbook(file).active["A1"].value,
        ]
    """)
    here = {}
    exec(code, here)  # noqa: S102
    assert python(code + "result") == here["result"]


def test_a_letter_that_the_usual_font_lacks_comes_from_another(python):
    code = """
        import warnings
        from solverlab.figures.lettering import font_for, text_width
        with warnings.catch_warnings(action="error"):  # matplotlib warns of a missing glyph.
            text_width("Thời gian")
        [font_for(words).get_family() for words in ("Zeit µ θ₁", "Thời gian")]
    """
    assert python(code) == [["Inter"], ["Inter", "DejaVu Sans"]]


def test_our_source_can_be_read(python):
    code = "import inspect, solverlab.methods.base as b\n[inspect.getsource(b.Step), b.__doc__]"
    assert python(code) == [inspect.getsource(base.Step), base.__doc__]


def test_every_patched_module_and_all_of_ours_import(python):
    code = """
        import importlib, solverlab_packs as packs
        ours = [p[:-1] for p in {*packs.present, *packs.absent} if p.startswith("solverlab/")]
        stems = [path[:-3] for path in sorted(data + ours) if path.endswith(".py")]
        names = [stem.removesuffix("/__init__").replace("/", ".") for stem in stems]
        [importlib.import_module(name).__name__ for name in names]
    """
    imported = python(code, [*patches.DEFERRED, *(edit[0] for edit in patches.EDITS)])
    assert {"asyncio", "matplotlib.mathtext", "solverlab.bridge"} <= set(imported)


def test_a_pack_is_fetched_only_when_needed_and_only_once(page, probe):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(probe)
    run_python(page, "import numpy\n1")
    assert not [url for url in requests if "/workbook." in url]
    swallowing = """
        try:
            import openpyxl
        except BaseException:
            openpyxl = None
        openpyxl is not None
    """
    assert run_python(page, swallowing)
    assert run_python(page, swallowing)
    assert len([url for url in requests if "/workbook." in url]) == 1


def test_an_import_cut_off_by_a_missing_pack_resumes_whole(page, probe):
    page.goto(probe)
    # pyplot needs several packs in turn, each found missing in the middle of an import.
    code = "import matplotlib.pyplot, matplotlib as m\n[m.style.core.__name__, m.cm.jet.name]"
    assert run_python(page, code) == ["matplotlib.style.core", "jet"]
