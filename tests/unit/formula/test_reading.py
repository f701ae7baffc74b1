"""What typed and pasted formulas mean, and what is said when they cannot be read."""

import contextlib
import math
import random

import pytest

import solverlab as sl
from solverlab.formula import parse_equation, parse_expression, parse_function, parser
from solverlab.formula.text import text
from solverlab.formula.typeset import latex

PRODUCTS = {
    "2x": "2*x",
    "cos(3x)": "cos(3*x)",
    "2(x+1)": "2*(x + 1)",
    "(x+1)(x-1)": "(x + 1)*(x - 1)",
    "2xy": "2*x*y",
    "ax^2+bx+c": "a*x^2 + b*x + c",
    "a(x-1)": "a*(x - 1)",
    "mx + kt + abx": "m*x + k*t + a*b*x",
    "xsinx": "x*sin(x)",
    "ex + xe^2": "e*x + x*e^2",
    "sinxcosx": "sin(x)*cos(x)",
    "ae^(bx) + xe^x": "a*e^(b*x) + x*e^x",
    "Asin(wt) + bcos(x)": "A*sin(w*t) + b*cos(x)",
    "b1x + w1x1 + x1x2": "b1*x + w1*x1 + x1*x2",
    "2pix + pir^2": "2*pi*x + pi*r^2",
    "sin(2πft)": "sin(2*pi*f*t)",
    "2e + 2e3 + 2e-x": "2*e + 2000 + 2*e - x",
}
PRECEDENCE = {
    "-2^2": "-2^2",
    "exp(-(x-1)^2)": "exp(-(x - 1)^2)",
    "2^3^2": "2^(3^2)",
    "e^-x": "e^(-x)",
    "e^-x^2": "e^(-x^2)",
    "2*-x": "2*(-x)",
    "9/4x": "9/4*x",
    "sin 2x": "sin(2*x)",
    "sin2x": "sin(2*x)",
    "sin^2 x": "sin(x)^2",
    "sin^2(x)": "sin(x)^2",
    "sin^2 2x": "sin(2*x)^2",
    "sin(x)^2": "sin(x)^2",
    "sin x^2": "sin(x^2)",
    "x sin x": "x*sin(x)",
    "sin x cos x": "sin(x)*cos(x)",
    "sin x (1 + x)": "sin(x)*(1 + x)",
    "sin x e^x": "sin(x)*e^x",
    "sin 2(x + 1)": "sin(2*(x + 1))",
    "ln ln x / 2": "ln(ln(x))/2",
    "sin -x": "sin(-x)",
}
SPELLINGS = {
    "SIN(X) + Exp(X) + PI": "sin(X) + exp(X) + pi",
    "arcsin x + ArcTan(x) + arsinh(x)": "asin(x) + atan(x) + asinh(x)",
    "sin^-1 x + cos^(-1)(x) + tan⁻¹x": "asin(x) + acos(x) + atan(x)",
    "log(100)": "ln(100)",
    "1/xy^2 + 1/x y": "1/(x*y^2) + 1/x*y",
    "log_2 x + log₂(x) + log(x, 2) + log2(x)": "log2(x) + log2(x) + log2(x) + log2(x)",
    "log_10(x) + lg x + log_b x": "log10(x) + log10(x) + ln(x)/ln(b)",
    "max(x; 1; y)": "max(max(x, 1), y)",
    "x**2 + np.exp(x)": "x^2 + exp(x)",
    "math.pow(x/4, 2) + 1e-3*x": "(x/4)^2 + 0.001*x",
    "np.pi*np.e + Math.PI + numpy.maximum(x, .5)": "pi*e + pi + max(x, 0.5)",
    "lambda x, y: x*y  # area": "x*y",
    "x[0]**2 + x[1]": "x_0^2 + x_1",
    "x.^2 .* y": "x^2*y",
    "x² + x⁻¹ + e⁻ˣ + x¹⁰": "x^2 + x^(-1) + e^(-x) + x^10",
    "√x + √(x+1) + ∛x + ½x": "sqrt(x) + sqrt(x + 1) + cbrt(x) + 0.5*x",
    "2·x − π": "2*x - pi",
    "3×x ÷ 2 – 1 — y": "3*x/2 - 1 - y",
    "2\u00a0x\u2003+\u2009\u200b1\n": "2*x + 1",
    "𝑥＋１": "x + 1",
    "sin 30°": "sin(30*(pi/180))",
    "[x + {y - 1}]2": "(x + (y - 1))*2",
    "|x-1|": "abs(x - 1)",
    "||x|-1|": "abs(abs(x) - 1)",
    "|x||y| + |x-2|y": "abs(x)*abs(y) + abs(x - 2)*y",
    "|2|x|-1|": "abs(2*abs(x) - 1)",
    "|x - |y||": "abs(x - abs(y))",
    "ln|x| + ⌊x⌋": "ln(abs(x)) + floor(x)",
    r"\frac{1}{x} + e^{2x}": "1/x + e^(2*x)",
    r"$\left(x+1\right)\cdot\sqrt[3]{x}\,\times\dfrac12$": "(x + 1)*cbrt(x)*(1/2)",
    r"\left|x\right|\sin\theta + \log_{10}\left(x\right)": "abs(x)*sin(theta) + log10(x)",
    r"\operatorname{sgn}(x_{1})\mathrm{e}^{\pi x_1}": "sign(x_1)*e^(pi*x_1)",
    "θ₁ + theta1 + theta_1": "θ_1 + θ_1 + θ_1",
    "f(x, y) = x + 2y": "x + 2*y",
    "y = x^2": "x^2",
    r"J\left(\theta\right)=\theta^2": "theta^2",
    "E(m, c) = mc^2": "m*c^2",
}


@pytest.mark.parametrize(("typed", "meant"), (PRODUCTS | PRECEDENCE | SPELLINGS).items())
def test_meaning(typed, meant):
    assert text(parse_function(typed).tree) == meant


@pytest.mark.parametrize(
    "name",
    [
        *("Vmax", "Km", "rate", "RC", "Ea", "b1", "x_0", "theta", "θ", "time", "tax", "xmax"),
        *(
            "xc",
            "decay",
            "learning_rate",
            "v_x",
            "tank",
            "signal",
            "beta",
            "CO2",
            "log_price",
            "Δx",
        ),
    ],
)
def test_whole_names(name):
    assert parse_expression(f"2 {name}").names == (name,)


def test_declared_names_never_split_and_others_split_around_them():
    read = parse_expression("mx + kS + Time", declared=["mx", "S", "time"])
    assert read.names == ("k", "mx", "S", "time")
    read = parse_expression("a Body mass (g) + `2020`", declared=["Body mass (g)"])
    assert read.names == ("2020", "a", "Body mass (g)")
    assert parse_expression("sin(t/T)", declared=["t"]).names == ("T", "t")


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        (r"\Delta x/\Delta t_1", {"Δx", "Δt_1"}),
        ("[H+][OH⁻] + [a + b]", {"[H+]", "[OH-]", "a", "b"}),
        ("[A] = e^(-kt)", {"k", "t"}),
        ("P(T) = nRT/V", {"n", "R", "T", "V"}),
        ("B(λ) = 1/(λkT) + λmax", {"λ", "k", "T", "λmax"}),
        ("I(V) = V - Vth", {"V", "Vth"}),
    ],
)
def test_names_as_scientists_write_them(typed, found):
    assert set(parse_function(typed).names) == found


def test_a_percentage_taken_from_something_is_remarked_on():
    assert "0.15" in parse_expression("x - 15%").notes[0].text
    assert not parse_expression("x (1 - 15%)").notes


def test_names_come_in_natural_order():
    assert parse_expression("x10 + x2 + b + a").names == ("a", "b", "x2", "x10")


@pytest.mark.parametrize(
    ("typed", "values", "value"),
    [
        ("2x + 1", {"x": 3}, 7),
        ("-2^2", {}, -4),
        ("2^3^2", {}, 512),
        ("9/4x", {"x": 2}, 4.5),
        ("log(100)", {}, math.log(100)),
        ("x^(1/3)", {"x": -8}, -2),
        ("x^(2/3)", {"x": -8}, 4),
        ("x^(1/2)", {"x": -1}, math.nan),
        ("SIN(X)", {"x": 1}, math.sin(1)),
        ("θ^2", {"theta": 3}, 9),
        ("round(2.5) - round(-0.5)", {}, 4),
        ("9^9^9^9", {}, math.inf),
    ],
)
def test_values(typed, values, value):
    assert sl.evaluate(typed, **values) == pytest.approx(value, nan_ok=True)


def test_evaluate_says_what_is_missing():
    with pytest.raises(sl.InputError, match="a and b"):
        sl.evaluate("ax + b", x=1)
    with pytest.raises(sl.InputError, match="must be numbers"):
        sl.evaluate("x", x="seven")


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        ("log(100) + log x", "log10(100) + log10  x"),
        ("9/4x", "9/(4x)"),
        ("e^2x + 1", "e^(2x) + 1"),
        ("X^2 + x", "x^2 + x"),
        ("sin θ - 1.33 sin 40°", "sin θ° - 1.33 sin 40°"),
        ("9.8 m/s^2 * t - 20 km/h + 5°C", "9.8 * t - 20 + 5"),
    ],
)
def test_a_second_reading_is_one_click_away(typed, other):
    (note,) = parse_expression(typed).notes
    assert parse_expression(note.mend.text).tree is parse_expression(other).tree


def test_typeset_as_understood():
    assert latex(parse_expression("9/4x").tree) == r"\frac{9}{4}\,x"
    assert latex(parse_expression("log(100)").tree) == r"\ln 100"
    assert latex(parse_expression("3e8").tree) == r"3\times10^{8}"
    assert latex(parse_expression("2*3 - (x - 1)").tree) == r"2 \cdot 3 - (x - 1)"


@pytest.mark.parametrize(
    ("typed", "marked", "mended"),
    [
        ("sinn(x)", "sinn", "sin(x)"),
        ("1 + sqtr(x)", "sqtr", "1 + sqrt(x)"),
        ("In(x)", "In", "ln(x)"),
        ("rate(x + 1)", "rate", "rate*(x + 1)"),
        ("2*(x+1", "(", "2*(x+1)"),
        ("|x - 1", "|", "|x - 1|"),
        ("(x + 1]", "]", "(x + 1)"),
        ("x + 1)", ")", "x + 1"),
        ("x +", "+", "x"),
        ("*x", "*", "x"),
        ("2,5x", "2,5", "2.5x"),
        ("sin(0,5x)", "0,5", "sin(0.5x)"),
        ("1,000x", "1,000", "1000x"),
        ("1 000x", "1 000", "1000x"),
        ("2 sin", "sin", "2 sin(x)"),
        ("x?", "?", "x"),
        ("x^2 = 4", "=", "x^2 - (4)"),
        ("1.2.3", "1.2.3", None),
        ("x!", "!", None),
        ("x < 1", "<", None),
        ("max(x)", "max", None),
        ("ln^-1 x", "ln^-1", None),
        ("1e999999999", "1e999999999", None),
        ("1e-999999999", "1e-999999999", None),
    ],
)
def test_errors_mark_the_place_and_offer_the_mend(typed, marked, mended):
    with pytest.raises(sl.InputError) as caught:
        parse_function(typed)
    start, end = caught.value.span
    assert typed[start:end] == marked
    assert f"character {start + 1}" in str(caught.value)
    assert (caught.value.mend and caught.value.mend.text) == mended


def test_equations():
    assert parse_equation("5 = 2m")[:3] == (
        *(parse_expression(t).tree for t in ("5", "2m")),
        ("m",),
    )
    assert parse_equation("x^2 - 2").sides == parse_equation("f(x) = x^2 - 2").sides == 1
    assert text(parse_equation("ln(y) == x").left) == "ln(y)"
    assert text(parse_equation("a(x) = 2").left) == "a*x"
    assert text(parse_equation("h(t) = 80 - t^2").left) == "80 - t^2"
    assert text(parse_equation("h(t) = h - t").left) == "h*t"
    assert text(parse_equation("h(t) = 1 - t", declared=["h"]).left) == "h*t"
    assert text(parse_equation("v(t) = a t", declared=["v", "t"]).left) == "v"
    with pytest.raises(sl.InputError, match="character 7"):
        parse_equation("x = 1 = 2")


@pytest.mark.parametrize(
    ("typed", "limit"),
    [
        ("x+" * 5000 + "x", "10,000"),
        ("(" * 201 + "x" + ")" * 201, "200"),
        ("x^" * 4000 + "x", "200"),
        ("+".join(f"x{index}" for index in range(51)), "50"),
    ],
    ids=["characters", "brackets", "powers", "variables"],
)
def test_limits(typed, limit):
    with pytest.raises(sl.InputError, match=f"limit is {limit}"):
        parse_function(typed)


def test_the_saved_parser_reads_the_same(tmp_path, monkeypatch):
    saved = tmp_path / "grammar.lark.saved"
    saved.write_bytes(parser.saved_parser())
    monkeypatch.setattr(parser, "_SAVED", saved)
    monkeypatch.setattr(parser, "_build", None)
    parser._parser.cache_clear()
    assert text(parse_expression("17 sin^2 3x").tree) == "17*sin(3*x)^2"


PIECES = [
    *"xyet012.,;+-*/^()[]{}|=_ \\`\"'!%#$@²⁻₁√πθ½°⌊⌋\0\u0301٣㎏",
    *["sin", "log", "max", "pi", "np.", "1e9", "**", "f(x)=", "log_", "lambda x:", "__import__"],
    *[r"\frac", r"\left", r"\right", r"\sqrt", r"\sqrt[", r"\mathrm{", r"\theta", "root", "^-1"],
    *["->", "³√", "{,}", r"^\circ", "x10^", "()", "def f(x): return ", "@(x)", " plus ", "//"],
]


def test_any_text_gives_a_result_or_an_input_error():
    rng, read = random.Random(1), 0
    for _ in range(6000):
        typed = "".join(rng.choices(PIECES, k=rng.randint(0, 7)))
        with contextlib.suppress(sl.InputError):
            parse_equation(typed, declared=["y", "a b"])
        try:
            expression = parse_function(typed)
        except sl.InputError as error:
            start, end = error.span
            assert 0 <= start <= end <= len(typed), typed
            continue
        read += 1
        assert latex(expression.tree)
        assert isinstance(sl.evaluate(typed, **dict.fromkeys(expression.names, 0.5)), float)
    assert read > 300


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("d/dx x^2", "x^2"),
        ("d²/dt² (sin t)", "(sin t)"),
        (r"\frac{d}{dx} e^x", "e^x"),
        ("x + dy/dx", None),
        ("x mod 2", None),
        ("1.5 x 10^3 t", "1.5 * 10^3 t"),
        ("3x10⁻⁸", "3*10⁻⁸"),
        ("1 1/2 x", "(1 + 1/2) x"),
        ("2½", "(2 + ½)"),
        (r"2\frac{1}{2}x", r"(2 + \frac{1}{2})x"),
        ("Solve for x: 2x + 3", "2x + 3"),
        ("solve 2x + 3 for x", "2x + 3"),
        ("Find the derivative of x^3", "x^3"),
        ("differentiate x^2 y with respect to y", "x^2 y"),
        ("maximize x(1 - x)", "x(1 - x)"),
        ("square root of x", None),
        ("x divided by 2", None),
        ("7 % 2", None),
        ("x + 1{,}5", "x + 1.5"),
        ("x//2", None),
        ("6:x", None),
        ("INT(x)", "floor(x)"),
        ("gamma(x)", "gamma*(x)"),
        ("Φ(1.96)", "Φ*(1.96)"),
    ],
)
def test_notation_that_would_pass_for_a_product_is_refused(typed, mended):
    with pytest.raises(sl.InputError) as error:
        parse_function(typed)
    assert (error.value.mend and error.value.mend.text) == mended


def test_a_name_may_look_like_a_derivative():
    assert sl.evaluate("dy/dx", dy=6, dx=2) == 3
    assert parse_function("2 `dy/dx`").names == ("dy/dx",)
    assert parse_function("2 dy/dx", declared=["dy/dx"]).names == ("dy/dx",)


def test_x10_is_a_name_among_other_numbered_ones():
    assert parse_function("x9 + 2x10^2").names == ("x9", "x10")
    assert sl.evaluate("2x10^2", x10=3) == 18


@pytest.mark.parametrize(
    ("typed", "mends"),
    [
        ("2x^-1/2", ["2x^(-1/2)"]),
        ("a e^-t/tau", ["a e^(-t/tau)"]),
        ("log(2,5)", ["log(2.5)"]),
        ("x squared", ["x ^2"]),
        ("x^2/2", []),
        ("e^x/x", []),
        ("e^(-t)/tau", []),
        ("log(8, 2)", []),
        ("log(2, x)", ["log(x, 2)"]),
        ("x sin pi/6", ["x sin (pi/6)"]),
        ("sin 2*x", ["sin (2*x)"]),
        ("sin x/x + ln x / 2 + ln 2 * x", []),
        ("√2x", ["√(2x)"]),
        ("√2 x", []),
        ("x sin 30 + cos(36.9) + sin 2", ["x sin 30° + cos(36.9°) + sin 2"]),
        ("x3 - 2x2 + x", ["x^3 - 2x^2 + x"]),
        ("x1 + x2", []),
        ("mgh + mv^2", ["m g h + m v^2"]),
        ("2*RC + mv", []),
        ("Km + pH + age + mu + `mv`", []),
        ("1.8 × 10−5 + x", ["1.8 × 10^−5 + x"]),
    ],
)
def test_a_second_likely_reading_gets_a_note(typed, mends):
    assert [note.mend.text for note in parse_function(typed).notes] == mends


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("=POWER(x;2)*PI()", "x^2 pi"),
        ("=SIN(RADIANS(x))", "sin(x°)"),
        (r"\sin 30^\circ + \cos(x^{\circ})", "sin 30° + cos(x°)"),
        (r"\begin{equation} x^2 \end{equation}", "x^2"),
        ("2ᴇ-3x", "0.002x"),
        ("(1 + 4.5%)^x", "(1 + 0.045)^x"),
        (r"log3(x) + log5 x + \log _2 x + log3x", "log(x, 3) + log(x, 5) + log(x, 2) + ln(3x)"),
        ("2πrh", "2 pi r h"),
        ("2 + ³√x + x³√x", "2 + cbrt(x) + x^3 sqrt(x)"),
        ("f = @(x) x.^2;", "x^2"),
        ("def f(x, y): return x**2 + y", "x^2 + y"),
        ("f: x ↦ x²", "x^2"),
        ("(x, y) -> x y", "x y"),
    ],
)
def test_habits_from_other_programs(typed, plain):
    assert parse_function(typed).tree is parse_function(plain).tree


@pytest.mark.parametrize("between", [",", ";", " and"])
def test_a_second_equation_is_named_as_one(between):
    with pytest.raises(sl.InputError, match="begins a second equation"):
        parse_equation(f"x + y = 3{between} x - y = 1")


def test_cost_is_a_cosine_that_one_click_makes_a_name():
    (note,) = parse_function("revenue - cost").notes
    assert parse_function(note.mend.text).names == ("cost", "revenue")
    assert not parse_function("cos t + cos(t)").notes
