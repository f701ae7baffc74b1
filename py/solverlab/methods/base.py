"""What a method is: a generator of steps, and a declaration that says how to offer it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from solverlab.errors import InputError
from solverlab.floats import Array
from solverlab.notation import listing
from solverlab.settings import Number, Setting

Vector: TypeAlias = Array
Function: TypeAlias = Callable[[Vector], float]
Gradient: TypeAlias = Callable[[Vector], Vector]
Hessian: TypeAlias = Callable[[Vector], Array]
Batch: TypeAlias = Callable[[Array], Array]  # From points, one in each row, to their values.

SEED = Number("seed", "Seed", 0, slider=(0, 20), limits=(0, 2**31 - 1), whole=True)


class Step:
    """One point of a run, with the named parts that decide the next: `Step(x, gradient=g)`.

    A step is kept as it was yielded, so a method must not change its arrays afterward.
    """

    __slots__ = ("parts", "point", "value")

    def __init__(self, point: Any, value: float | None = None, **parts: Any) -> None:
        self.point = point
        self.value = value
        self.parts = parts


class Moment(NamedTuple):
    """A step in its setting: all that is needed to explain it. `after` is None at the last."""

    number: int
    step: Step
    after: Step | None
    settings: Mapping[str, Any]
    names: Sequence[str]


class Arrow(NamedTuple):
    """One named term of a step, to draw from `tail` to `tail + vector`."""

    label: str
    tail: Vector
    vector: Vector


@dataclass(frozen=True)
class Method:
    """A generator, with its name in links, its settings, its look and its explanation.

    `explain` gives lines of LaTeX: the rule, then the rule with a step's numbers in it. A method
    that `searches` yields its best point so far, which may rest while the search goes on. One that
    is `elementwise` asks for one gradient a step, and uses only operators and `np.sqrt` on `x`. It
    can therefore advance many runs at once, or each variable as a plain float.
    """

    name: str
    label: str
    generator: Callable[..., Iterator[Step]]
    settings: tuple[Setting[Any], ...]
    color: int
    marker: int
    explain: Callable[[Moment], list[str]]
    arrows: Callable[[Moment], list[Arrow]] | None = None
    summary: str = ""
    searches: bool = False
    elementwise: bool = False

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of what the generator asks for."""
        code = self.generator.__code__
        return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]

    def read(
        self, given: Mapping[str, object], also: Sequence[Setting[Any]] = ()
    ) -> dict[str, Any]:
        """Checked values, by link key, of this method's settings and of those in `also`."""
        known = {setting.key: setting for setting in (*self.settings, *also)}
        chosen = {key: setting.default for key, setting in known.items()}
        for word, value in given.items():
            key = word.replace("_", "-")
            if key not in known:
                raise InputError(
                    f"{self.label} has no setting “{word}”. It has {listing(list(known))}."
                )
            chosen[key] = known[key].read(value)
        return chosen

    def begin(self, problem: Mapping[str, Any], settings: Mapping[str, Any]) -> Iterator[Step]:
        """The steps, with each parameter filled by name from the problem or the settings."""
        offered = {key.replace("-", "_"): value for key, value in settings.items()} | dict(problem)
        if "rng" in self.parameters:
            offered["rng"] = np.random.default_rng(settings["seed"])
        return self.generator(**{name: offered[name] for name in self.parameters})


def choose(methods: Mapping[str, Method], name: str) -> Method:
    """The method with this name, however it is capitalized or spaced."""
    key = "-".join(str(name).lower().replace("_", " ").split())
    if key not in methods:
        known = listing(list(methods), "or")
        raise InputError(f"There is no method “{str(name)[:40]}”. Choose {known}.", key="method")
    return methods[key]
