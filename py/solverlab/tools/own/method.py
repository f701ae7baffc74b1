"""The reader's method as the race sees it: a declaration, made from its signature."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from textwrap import indent
from typing import Any

from solverlab.errors import InputError
from solverlab.methods.base import SEED, Method, Step
from solverlab.notation import listing
from solverlab.own_code.orders import METHOD
from solverlab.settings import Number, Setting, Switch
from solverlab.tools.link import Link
from solverlab.tools.own.errands import CodeError
from solverlab.tools.own.signature import Signature
from solverlab.tools.own.steps import explain
from solverlab.tools.race import OWN, OWN_LABEL, OWN_LOOK


@dataclass(frozen=True)
class OwnMethod(Method):
    """`asks` are its parameters that the problem fills, and `sets` maps the others to link keys."""

    source: str = ""
    entry: str = ""
    asks: tuple[str, ...] = ()
    sets: tuple[tuple[str, str], ...] = ()
    base: Method | None = None

    @property
    def parameters(self) -> tuple[str, ...]:
        return (*self.asks, *(name for name, _ in self.sets))

    def arguments(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The value of each parameter that has a control. For `rng`, that is its seed."""
        return {name: settings[key] for name, key in self.sets}

    def definition(self) -> str:
        """For an exported script: the code, inside a function that keeps its names to itself."""
        return (
            f"def your_method(**given):\n{indent(self.source.strip(), '    ')}\n\n"
            f"    for step in {self.entry}(**given):\n"
            '        yield Step(np.array(getattr(step, "point", step), dtype=float))\n'
        ).replace("\n\n\n", "\n\n")

    def call(self, settings: Mapping[str, Any], spelled: Mapping[str, str]) -> str:
        """For an exported script: the call. `spelled` has its words for what the problem fills."""
        given = {name: spelled.get(name, name) for name in self.asks}
        for name, value in self.arguments(settings).items():
            given[name] = f"np.random.default_rng({value})" if name == "rng" else repr(value)
        return f"your_method({', '.join(f'{name}={text}' for name, text in given.items())})"


def _elsewhere() -> Iterator[Step]:
    raise RuntimeError("A reader's method runs only in the sandbox.")


def declare(
    link: Link, signature: Signature | None, base: Method | None, offered: tuple[str, ...]
) -> OwnMethod:
    """The method in the link. With no signature it has no settings, and cannot run."""
    settings = {
        name: setting
        for name in (signature.defaults if signature else ())
        if signature and name not in offered
        if (setting := _setting(link, name, signature, base, offered))
    }
    return OwnMethod(
        OWN,
        OWN_LABEL,
        _elsewhere,
        tuple(dict.fromkeys(settings.values())),
        *OWN_LOOK,
        explain,
        summary="These are the parts that its step names, and the move that follows.",
        searches=base is not None and base.searches,
        source=link.params[METHOD],
        entry=signature.name if signature else "",
        asks=tuple(name for name in offered if signature and name in signature.defaults),
        sets=tuple((name, setting.key) for name, setting in settings.items()),
        base=base,
    )


def _setting(
    link: Link, name: str, signature: Signature, base: Method | None, offered: tuple[str, ...]
) -> Setting[Any] | None:
    """The control for a parameter: the original method's, or else one to suit its default."""
    word, default = "seed" if name == "rng" else name.replace("_", "-"), signature.defaults[name]
    inherited = {each.key: each for each in (SEED, *(base.settings if base else ()))}.get(word)
    if default is not None:
        return _suited(f"{OWN}.{word}", name, default)
    if name != "rng" and name not in signature.required:
        return None
    if inherited is None:
        known = listing([*offered, "rng"])
        message = f"Give {name} a number, as in {name}=0.5. The page fills in only {known}."
        raise CodeError(METHOD, message, signature.line)
    # Until its own slider is moved, it keeps up with the original's.
    for key in (word, f"{base.name if base else OWN}.{word}"):
        with suppress(InputError):
            inherited = replace(inherited, default=link.read(replace(inherited, key=key)))
    return replace(inherited, key=f"{OWN}.{word}")


def _suited(key: str, label: str, default: float) -> Setting[Any]:
    if isinstance(default, bool):
        return Switch(key, label, default)
    if isinstance(default, int):
        reach = max(4 * abs(default), 10)
        slider = (-reach if default < 0 else min(default, 1), reach)
        return Number(key, label, default, slider=slider, whole=True)
    if 0.5 <= default < 1:  # Most likely a share, such as a momentum.
        return Number(key, label, default, slider=(0, 1))
    if not 1e-290 < default < 1e290:
        return Number(key, label, default, slider=(-2 * abs(default) or -1, 2 * abs(default) or 1))
    power = 10.0 ** round(math.log10(default))
    return Number(key, label, default, slider=(power / 1000, power * 100), log=True)
