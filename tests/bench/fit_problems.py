"""Generated fitting problems: many shapes, at random scales and far from the origin."""

import numpy as np

import solverlab as sl


def _peaks(count):
    def make(r, low, span):
        values = {"c": r.normal()}
        for k, place in enumerate(r.permutation(np.linspace(0.1, 0.9, 7))[:count], 1):
            values[f"a{k}"] = r.uniform(0.4, 2)
            values[f"m{k}"] = low + span * (place + r.uniform(-0.03, 0.03))
            values[f"s{k}"] = span * r.uniform(0.015, 0.06)
        return values

    return make


def _wave(r, span, most=30):
    return 2 * np.pi * np.exp(r.uniform(0, np.log(most))) / span


def _peak_terms(count, shape):
    return "c + " + " + ".join(shape.replace("#", str(k)) for k in range(1, count + 1))


GAUSSIAN, LORENTZIAN = "a# exp(-(x - m#)^2/(2 s#^2))", "a#/(1 + ((x - m#)/s#)^2)"

# Name: the model, whether x may lie far from 0, and true values from (random, least x, span).
FAMILIES = {
    "decay": (
        "a exp(-x/tau) + c",
        False,
        lambda r, _, s: {"a": r.normal(), "tau": s * r.uniform(0.03, 1), "c": r.normal()},
    ),
    "two decays": (
        "a exp(-b x) + c exp(-d x) + f",
        False,
        lambda r, _, s: {
            "a": 1,
            "b": r.uniform(1, 4) / s,
            "c": r.choice([-1, 1, 2]),
            "d": r.uniform(10, 40) / s,
            "f": r.normal(),
        },
    ),
    "three decays": (
        "a1 exp(-x/t1) + a2 exp(-x/t2) + a3 exp(-x/t3)",
        False,
        lambda r, _, s: {
            "a1": 1,
            "a2": 2,
            "a3": r.uniform(1, 4),
            "t1": s * r.uniform(0.5, 2),
            "t2": s * r.uniform(0.08, 0.15),
            "t3": s * r.uniform(0.01, 0.025),
        },
    ),
    "stretched decay": (
        "a exp(-(x/tau)^b) + c",
        False,
        lambda r, _, s: {
            "a": 2,
            "tau": s * r.uniform(0.1, 0.5),
            "b": r.uniform(0.4, 4),
            "c": r.normal(),
        },
    ),
    "exponent with intercept": (
        "exp(a + b x)",
        True,
        lambda r, x, s: {
            "b": (b := r.uniform(1, 5) * r.choice([-1, 1]) / s),
            "a": r.uniform(-20, 20) - b * x,
        },
    ),
    "compound growth": (
        "a (1 + r)^x",
        False,
        lambda r, _, s: {"a": 3, "r": np.expm1(min(r.uniform(1, 4) / s, 3))},
    ),
    "shifted power": (
        "a (x - x0)^b + c",
        True,
        lambda r, x, s: {
            "a": s ** -(b := r.choice([-1.5, -0.5, 0.4, 2.5])),
            "x0": x - s * r.uniform(0.02, 0.3),
            "b": b,
            "c": r.normal(),
        },
    ),
    "shifted logarithm": (
        "a ln(x - x0) + c",
        True,
        lambda r, x, s: {"a": r.normal(), "x0": x - s * r.uniform(0.002, 0.3), "c": r.normal()},
    ),
    "logistic": (
        "L/(1 + exp(-k (x - x0))) + c",
        True,
        lambda r, x, s: {
            "L": 2,
            "k": r.choice([-1, 1]) * r.uniform(5, 60) / s,
            "x0": x + s * r.uniform(0.2, 0.8),
            "c": r.normal(),
        },
    ),
    "logit": (
        "L/(1 + exp(a - b x))",
        True,
        lambda r, x, s: {
            "L": 2,
            "b": (b := r.uniform(5, 30) / s),
            "a": b * (x + s * r.uniform(0.2, 0.8)),
        },
    ),
    "two steps": (
        "a tanh((x - p)/u) + b tanh((x - q)/v) + c",
        True,
        lambda r, x, s: {
            "a": 1,
            "b": r.choice([-1, 0.5]),
            "c": 0,
            "p": x + s * r.uniform(0.15, 0.35),
            "q": x + s * r.uniform(0.6, 0.85),
            "u": s * r.uniform(0.02, 0.1),
            "v": s * r.uniform(0.02, 0.1),
        },
    ),
    "Hill": (
        "d + (a - d)/(1 + (x/c)^b)",
        False,
        lambda r, _, s: {
            "a": 2,
            "d": r.normal(),
            "c": s * r.uniform(0.05, 0.5),
            "b": r.uniform(0.8, 6),
        },
    ),
    "Gompertz": (
        "a exp(-b exp(-c x))",
        False,
        lambda r, _, s: {"a": 2, "b": r.uniform(2, 60), "c": r.uniform(5, 15) / s},
    ),
    "inhibition": (
        "V x/(K + x + x^2/J)",
        False,
        lambda r, _, s: {"V": 2, "K": s * r.uniform(0.03, 0.2), "J": s * r.uniform(0.1, 1)},
    ),
    "resonance": (
        "a/sqrt((w^2 - x^2)^2 + (g x)^2)",
        False,
        lambda r, _, s: {"a": s * s, "w": s * r.uniform(0.2, 0.8), "g": s * r.uniform(0.02, 0.2)},
    ),
    "rational": (
        "(a + b x + c x^2)/(1 + d x + f x^2)",
        False,
        lambda r, _, s: {
            "a": r.normal(),
            "b": 3 * r.normal() / s,
            "c": 9 * r.normal() / s**2,
            "d": -r.uniform(0, 5) / s,
            "f": r.uniform(8, 20) / s**2,
        },
    ),
    "broken line": (
        "a + b x + c max(x - x0, 0)",
        True,
        lambda r, x, s: {
            "a": -x / s,
            "b": 1 / s,
            "c": r.choice([-3, 2]) / s,
            "x0": x + s * r.uniform(0.2, 0.8),
        },
    ),
    "peak": (_peak_terms(1, GAUSSIAN), True, _peaks(1)),
    "three peaks": (_peak_terms(3, GAUSSIAN), True, _peaks(3)),
    "five peaks": (_peak_terms(5, GAUSSIAN), True, _peaks(5)),
    "two Lorentzians": (_peak_terms(2, LORENTZIAN), True, _peaks(2)),
    "sine": (
        "a sin(w x + p) + c",
        True,
        lambda r, _, s: {"a": 1, "w": _wave(r, s), "p": r.uniform(-3, 3), "c": 5 * r.normal()},
    ),
    "period and trend": (
        "a cos(2 pi (x - x0)/T) + b x + c",
        True,
        lambda r, x, s: {
            "a": 1,
            "T": 2 * np.pi / _wave(r, s),
            "x0": x + s * r.random(),
            "b": 5 / s,
            "c": -5 * x / s,
        },
    ),
    "two sines": (
        "a sin(w x + p) + b sin(v x + q)",
        True,
        lambda r, _, s: {
            "a": 1,
            "b": r.uniform(0.2, 1),
            "w": (w := _wave(r, s, 15)),
            "v": w + 4 / s + _wave(r, s, 15),
            "p": r.uniform(-3, 3),
            "q": r.uniform(-3, 3),
        },
    ),
    "damped sine": (
        "a exp(-x/tau) cos(w x + p) + c",
        False,
        lambda r, _, s: {
            "a": 1,
            "tau": s * r.uniform(0.1, 1),
            "w": 2 * _wave(r, s, 15),
            "p": r.uniform(-3, 3),
            "c": r.normal(),
        },
    ),
    "wave packet": (
        "a exp(-((x - m)/s)^2) sin(w x + p)",
        True,
        lambda r, x, s: {
            "a": 1,
            "m": x + s * r.uniform(0.3, 0.7),
            "s": s * r.uniform(0.08, 0.25),
            "w": 5 * _wave(r, s, 6),
            "p": r.uniform(-3, 3),
        },
    ),
}


def generate(family, seed, rows=None):
    """A model, a noisy table, and the RSS of the true values, which a right fit must reach."""
    model, may_be_far, truth = FAMILIES[family]
    r = np.random.default_rng([seed, *family.encode()])
    span = 10 ** r.uniform(-6, 8) if family != "compound growth" else 10 ** r.uniform(0, 4)
    low = span * r.choice([0, 100, 1e6]) if may_be_far else 0.0
    rows = rows or int(r.choice([120, 400, 3000]))
    x = low + span * (np.linspace(0, 1, rows) if r.random() < 0.5 else r.random(rows))
    values = truth(r, low, span)
    clean = np.broadcast_to(sl.evaluate(model, x=x, **values), x.shape)
    noise = np.std(clean) * r.choice([1e-3, 0.02, 0.1]) * r.normal(size=rows)
    unit = 10 ** r.uniform(-9, 9)
    return f"y = {model}", {"x": x, "y": (clean + noise) * unit}, float(noise @ noise) * unit**2
