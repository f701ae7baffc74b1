"""Links in format 1 are in people's courses. Add to this file, but never change a row."""

from urllib.parse import parse_qsl

import pytest

from harness.viewing import controls
from solverlab_site.viewer import Viewer

LINKS = [
    (("solve/#v=1"), {"m": 2.5, "roots": 1, "root": 2.5}),
    (
        (
            "solve/#v=1&f=y%3Dm%20x&unknown=m&given.x=2&given.y=5&method=proportional&"
            "rate=0.25&start=0.5&steps=9"
        ),
        {"m": 2.49609375, "roots": 1, "root": 2.5},
    ),
    (
        ("solve/#v=1&f=x%5E3-2x%2B2&method=newton&start=0&between=-3,3&embed=1&hide=answer"),
        {"x": 0.0, "roots": 1, "root": -1.76929235},
    ),
    (("minimize/#v=1"), {"x": -1.11286844, "y": 1.24637366, "minimum": 0.0}),
    (
        ("minimize/#v=1&f=x%5E2%2By%5E2&method=gradient-descent&rate=0.1&start=1,1&steps=10"),
        {"x": 0.107374182, "y": 0.107374182, "minimum": 0.0},
    ),
    (
        (
            "minimize/#v=1&f=x%5E4-3x%5E2%2Bx&method=momentum,adam&focus=adam&rate=0.01&"
            "adam.rate=0.05&start=2&steps=20&bounds=-3,3"
        ),
        {"x": 1.19479025, "minimum": -3.51390504},
    ),
    (
        ("minimize/#v=1&method=differential-evolution&seed=3&steps=5"),
        {"x": -1.15951175, "y": 1.18399389, "minimum": 0.0},
    ),
    (("fit/#v=1"), {"b": 2.31179271, "k": 2.14473627, "rss": 98.8111565}),
    (("fit/#v=1&data=x,y%0A0,0%0A1,1%0A2,2%0A3,3%0A4,14"), {"b": -2.0, "k": 3.0, "rss": 40.0}),
    (
        ("fit/#v=1&mode=learn&k=1&b=2&sample-seed=4"),
        {"best_k": 1.97058723, "k": 1.0, "b": 2.0, "rss": 1137.76949},
    ),
    (("differentiate/#v=1&f=1/e%5Ex&at=1"), {"slope": -0.367879441}),
    (("differentiate/#v=1&f=x%5E2%2B2xy%2By%5E2&at=10,-20"), {"slope": -20.0, "slope_y": -20.0}),
    (
        ("classify/#v=1"),
        {"b": -0.0656300819, "w1": -2.88926365, "linear": True, "loss": 0.0326468561},
    ),
    (
        ("classify/#v=1&sample=rings&x2=1&y2=1&method=adam&steps=20&sample-seed=2"),
        {"b": 1.94151167, "w1": 0.523610399, "linear": False, "loss": 0.17643457},
    ),
]
DEFAULTS = [
    (
        ("solve/#v=1&method=brute-force,split-search,proportional,secant,differential-evolution"),
        (
            "f=2m = 5|start=0|method=brute-force,jump-back,split-search,proportional|"
            "brute-force.step=0.25|close-enough=0|split-search.step=1|smallest-step=0.01|"
            "rate=0.25|spacing=0.5|members=10|weight=0.8|slip=0|seed=0|steps=100|stop=auto|"
            "swap=0|follow=0"
        ),
    ),
    (
        (
            "minimize/#v=1&f=x%5E2&method=gradient-descent,momentum,nesterov,adagrad,rmsprop,"
            "adam,nelder-mead,split-search,grid-search,differential-evolution"
        ),
        (
            "f=(1-x)^2 + 100(y-x^2)^2|plot=function|method=gradient-descent|"
            "gradient-descent.rate=0.001|momentum.rate=0.001|momentum.beta=0.9|"
            "nesterov.rate=0.0005|nesterov.beta=0.9|adagrad.rate=0.5|rmsprop.rate=0.01|"
            "decay=0.9|adam.rate=0.1|beta1=0.9|beta2=0.999|size=0.5|step=1|smallest-step=1e-7|"
            "points=21|members=20|weight=0.7|crossover=0.9|seed=0|start=-1.5|against=steps|"
            "steps=500|stop=auto|goal=minimum"
        ),
    ),
    (
        ("fit/#v=1"),
        (
            "mode=data|f=y = k x + b|sample=2x + 3|sample-range=0, 10|points=20|noise=2|"
            "noise-kind=normal|sample-seed=0|level=95|pick=0|log-x=0|log-y=0|band=1"
        ),
    ),
    (("differentiate/#v=1"), ("f=x e^(-x^2/4)|figure=tangent|order=1|at=1|practice=0")),
    (
        ("classify/#v=1"),
        (
            "sample=blobs|add=first|x2=0|y2=0|xy=0|method=gradient-descent|rate=0.5|steps=200|"
            "stop=auto|scale=1|penalty=0|points=120|noise=0.1|sample-seed=0"
        ),
    ),
]


def opened(link):
    tool, _, fragment = link.partition("/#")
    return Viewer(tool, dict(parse_qsl(fragment))).show(widths={"main": 300, "side": 240})


@pytest.mark.parametrize(("link", "facts"), LINKS)
def test_a_link_gives_the_same_result(link, facts):
    found = opened(link).session.facts
    assert {name: found[name] for name in facts} == pytest.approx(facts, rel=1e-6)


@pytest.mark.parametrize(("link", "defaults"), DEFAULTS)
def test_keys_keep_their_defaults(link, defaults):
    shown = {name: control["default"] for name, control in controls(opened(link)).items()}
    expected = dict(pair.split("=", 1) for pair in defaults.split("|"))
    assert {name: shown[name] for name in expected} == expected
