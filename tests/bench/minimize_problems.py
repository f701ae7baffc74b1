"""Standard test functions that the reference files leave out, in the same form as those files.

The local ones are from Moré, Garbow and Hillstrom (1981); the global ones are as collected by Jamil
and Yang (2013), with symmetric boxes moved off center.
"""

import math


def total(term, first, last, joiner="+"):
    return "(" + joiner.join(f"({term(i)})" for i in range(first, last + 1)) + ")"


def local(name, residuals, start, minimum, last_digit=0.0, alternatives=()):
    return {
        "name": name,
        "objective": "+".join(f"({residual})^2" for residual in residuals),
        "start": {f"x{i}": float(x) for i, x in enumerate(start, 1)},
        "minimum": minimum,
        "alternatives": list(alternatives),
        "published_last_digit": last_digit,
    }


def bard():
    ys = [0.14, 0.18, 0.22, 0.25, 0.29, 0.32, 0.35, 0.39, 0.37, 0.58, 0.73, 0.96, 1.34, 2.1, 4.39]
    return [f"{y}-x1-{i}/({16 - i}*x2+{min(i, 16 - i)}*x3)" for i, y in enumerate(ys, 1)]


def gulf():
    times = [i / 100 for i in range(1, 11)]
    return [f"exp(-abs({25 + (-50 * math.log(t)) ** (2 / 3)}-x2)^x3/x1)-{t}" for t in times]


def osborne():
    ys = """844 908 932 936 925 908 881 850 818 784 751 718 685 658 628 603 580 558 538 522 506 490
    478 467 457 448 438 431 424 420 414 411 406""".split()  # noqa: SIM905
    return [f"0.{y}-x1-x2*exp(-{10 * i}*x4)-x3*exp(-{10 * i}*x5)" for i, y in enumerate(ys)]


def watson(n):
    def residual(t):
        slope = f"+{t}*(".join(f"{j - 1}*x{j}" for j in range(2, n + 1)) + ")" * (n - 2)
        value = f"+{t}*(".join(f"x{j}" for j in range(1, n + 1)) + ")" * (n - 1)
        return f"{slope}-({value})^2-1"

    return [*(residual(f"{i}/29") for i in range(1, 30)), "x1", "x2-x1^2-1"]


def powell(n):
    blocks = [[f"x{i + k}" for k in range(4)] for i in range(1, n, 4)]
    forms = ["{0}+10*{1}", "sqrt(5)*({2}-{3})", "({1}-2*{2})^2", "sqrt(10)*({0}-{3})^2"]
    return [form.format(*block) for block in blocks for form in forms]


def trigonometric(n):
    cosines = total(lambda j: f"cos(x{j})", 1, n)
    return [f"{n}-{cosines}+{i}*(1-cos(x{i}))-sin(x{i})" for i in range(1, n + 1)]


def integral_equation(n):
    def residual(i):
        def term(j):
            weight = min(i, j) * (n + 1 - max(i, j)) / (n + 1) ** 3 / 2
            return f"{weight}*(x{j}+{j}/{n + 1}+1)^3"

        return f"x{i}+{total(term, 1, n)}"

    return [residual(i) for i in range(1, n + 1)]


def chebyquad(n):
    def residual(i):
        def chebyshev(j):
            def term(k):
                factor = (-1) ** k * i * math.comb(i - k, k) * 2 ** (i - 2 * k) / (2 * (i - k))
                return f"{factor}*(2*x{j}-1)^{i - 2 * k}"

            return total(term, 0, i // 2)

        return f"{total(chebyshev, 1, n)}/{n}" + ("" if i % 2 else f"+1/{i * i - 1}")

    return [residual(i) for i in range(1, n + 1)]


def local_problems():
    freudenstein = ["x1-13+((5-x2)*x2-2)*x2", "x1-29+((x2+1)*x2-14)*x2"]
    beale = [f"{y}-x1*(1-x2^{i})" for i, y in enumerate([1.5, 2.25, 2.625], 1)]
    wood = ["10*(x2-x1^2)", "1-x1", "sqrt(90)*(x4-x3^2)", "1-x3"]
    wood += ["sqrt(10)*(x2+x4-2)", "(x2-x4)/sqrt(10)"]
    linear = [f"{f'x{i}' if i <= 5 else 0}-0.2*(x1+x2+x3+x4+x5)-1" for i in range(1, 11)]
    chain = [r for i in range(1, 50) for r in (f"10*(x{i + 1}-x{i}^2)", f"1-x{i}")]
    grid = [j / 11 for j in range(1, 11)]
    return [
        local("Freudenstein-Roth", freudenstein, [0.5, -2], 0, 1e-4, [48.9842]),
        local("Beale", beale, [1, 1], 0),
        local("Bard", bard(), [1, 1, 1], 8.21487e-3, 1e-8),
        local("Gulf", gulf(), [5, 2.5, 0.15], 0),
        local("Wood", wood, [-3, -1, -3, -1], 0),
        local("Osborne 1", osborne(), [0.5, 1.5, -1, 0.01, 0.02], 5.46489e-5, 1e-10),
        local("Watson (6)", watson(6), [0] * 6, 2.28767e-3, 1e-8),
        local("Watson (9)", watson(9), [0] * 9, 1.39976e-6, 1e-11),
        local("Watson (12)", watson(12), [0] * 12, 4.72238e-10, 1e-15),
        local("Extended Powell (12)", powell(12), [3, -1, 0, 1] * 3, 0),
        local("Trigonometric (10)", trigonometric(10), [0.1] * 10, 0, 1e-10, [2.79506e-5]),
        local("Integral equation (10)", integral_equation(10), [t * (t - 1) for t in grid], 0),
        local("Linear full rank (5)", linear, [1] * 5, 5),
        local("Chebyquad (8)", chebyquad(8), [j / 9 for j in range(1, 9)], 3.51687e-3, 1e-8),
        local("Chained Rosenbrock (50)", chain, [-1.2, 1] * 25, 0, 1e-5, [3.98662]),
    ]


def boxed(name, objective, size, low, high, minimum, *, shifted=False):
    shifts = [(high - low) * (0.13, -0.21, 0.07)[i % 3] * shifted for i in range(size)]
    bounds = {f"x{i}": [low + shift, high + shift] for i, shift in enumerate(shifts, 1)}
    return {"name": name, "objective": objective, "bounds": bounds, "minimum": minimum}


def global_problems():
    def rastrigin(n):
        return total(lambda i: f"10+x{i}^2-10*cos(2*pi*x{i})", 1, n)

    def griewank(n):
        waves = total(lambda i: f"cos(x{i}/sqrt({i}))", 1, n, "*")
        return f"1+{total(lambda i: f'x{i}^2', 1, n)}/4000-{waves}"

    def w(i):
        return f"(1+(x{i}-1)/4)"

    levy = total(lambda i: f"({w(i)}-1)^2*(1+10*sin(pi*{w(i)}+1)^2)", 1, 7)
    levy += f"+sin(pi*{w(1)})^2+({w(8)}-1)^2*(1+sin(2*pi*{w(8)})^2)"
    weighted = total(lambda i: f"{i / 2}*x{i}", 1, 8)
    zakharov = f"{total(lambda i: f'x{i}^2', 1, 8)}+{weighted}^2+{weighted}^4"
    goldstein = "(1+(x1+x2+1)^2*(19-14*x1+3*x1^2-14*x2+6*x1*x2+3*x2^2))"
    goldstein += "*(30+(2*x1-3*x2)^2*(18-32*x1+12*x1^2+48*x2-36*x1*x2+27*x2^2))"
    eggholder = "-(x2+47)*sin(sqrt(abs(x1/2+x2+47)))-x1*sin(sqrt(abs(x1-x2-47)))"
    tray = "-0.0001*(abs(sin(x1)*sin(x2)*exp(abs(100-sqrt(x1^2+x2^2)/pi)))+1)^0.1"
    langermann = "+".join(
        f"{c}*exp(-((x1-{a})^2+(x2-{b})^2)/pi)*cos(pi*((x1-{a})^2+(x2-{b})^2))"
        for c, a, b in [(1, 3, 5), (2, 5, 2), (5, 2, 1), (2, 1, 4), (3, 7, 9)]
    )
    minus, plus = "sqrt(abs(x2-x1+1))", "sqrt(abs(x2+x1+1))"
    rana = f"x1*sin({minus})*cos({plus})+(x2+1)*cos({minus})*sin({plus})"
    schaffer = "0.5+(cos(sin(abs(x1^2-x2^2)))^2-0.5)/(1+0.001*(x1^2+x2^2))^2"
    perm = total(lambda k: total(lambda i: f"({i**k}+0.5)*((x{i}/{i})^{k}-1)", 1, 4) + "^2", 1, 4)
    bohachevsky = "x1^2+2*x2^2-0.3*cos(3*pi*x1)-0.4*cos(4*pi*x2)+0.7"
    return [
        boxed("Rastrigin (2)", rastrigin(2), 2, -5.12, 5.12, 0, shifted=True),
        boxed("Rastrigin (10)", rastrigin(10), 10, -5.12, 5.12, 0, shifted=True),
        boxed("Griewank (2)", griewank(2), 2, -600, 600, 0, shifted=True),
        boxed("Griewank (10)", griewank(10), 10, -600, 600, 0, shifted=True),
        boxed("Levy (8)", levy, 8, -10, 10, 0),
        boxed("Zakharov (8)", zakharov, 8, -5, 10, 0),
        boxed("Perm (4)", perm, 4, -4, 4, 0),
        boxed("Goldstein-Price", goldstein, 2, -2, 2, 3),
        boxed("Eggholder", eggholder, 2, -512, 512, -959.6406627),
        boxed("Cross-in-tray", tray, 2, -10, 10, -2.06261187),
        boxed("Langermann", langermann, 2, 0, 10, -4.15580929),
        boxed("Rana", rana, 2, -512, 512, -511.7328819),
        boxed("Schaffer 4", schaffer, 2, -100, 100, 0.29257863, shifted=True),
        boxed("Bukin 6", "100*sqrt(abs(x2-0.01*x1^2))+0.01*abs(x1+10)", 2, -15, 3, 0),
        boxed("Himmelblau", "(x1^2+x2-11)^2+(x1+x2^2-7)^2", 2, -5, 5, 0),
        boxed("McCormick", "sin(x1+x2)+(x1-x2)^2-1.5*x1+2.5*x2+1", 2, -3, 4, -1.91322295),
        boxed("Bohachevsky", bohachevsky, 2, -100, 100, 0, shifted=True),
        boxed("Step (5)", total(lambda i: f"floor(x{i}+0.5)^2", 1, 5), 5, -100, 100, 0),
    ]
