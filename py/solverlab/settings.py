"""Declarations of what a reader can set.

One declaration gives a setting's link key, its default, its control in the page, and the check on
what was typed or passed in from Python. Links rely on defaults, so a default never changes.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from solverlab.errors import InputError
from solverlab.notation import listing, plain, read_number, short

T = TypeVar("T")


@dataclass(frozen=True)
class Setting(ABC, Generic[T]):
    """A link key with a label and a default."""

    key: str
    label: str
    default: T

    @abstractmethod
    def read(self, given: object) -> T:
        """The checked value of text from a link or a control, or of a Python argument."""

    @abstractmethod
    def control(self) -> dict[str, Any]:
        """What the page needs to draw the control: its `kind`, and `default` as link text."""

    def refuse(self, needs: str, given: object) -> InputError:
        """The error for a value that this setting cannot take."""
        return InputError(f"{self.label} must be {needs}, not “{str(given)[:40]}”.", key=self.key)


@dataclass(frozen=True)
class Number(Setting[float]):
    """A slider with a number box. The box accepts anything within `limits`, past the slider too."""

    slider: tuple[float, float] | None = None
    limits: tuple[float, float] = (-1e300, 1e300)
    log: bool = False
    whole: bool = False

    def read(self, given: object) -> float:
        try:
            value = read_number(str(given))
        except InputError as error:
            raise InputError(f"{self.label}: {error}", mend=error.mend, key=self.key) from None
        least, most = self.limits
        if self.whole and not value.is_integer():
            raise self.refuse("a whole number", given)
        if self.log and value <= 0 <= least:
            raise self.refuse("above 0", given)
        if value < least:
            raise self.refuse(f"at least {short(least)}", given)
        if value > most:
            raise self.refuse(
                f"at most {int(most):,}" if self.whole else f"at most {most:g}", given
            )
        return int(value) if self.whole else value

    def control(self) -> dict[str, Any]:
        return {
            "kind": "number",
            "default": plain(self.default),
            "slider": self.slider,
            "log": self.log,
            "whole": self.whole,
        }


@dataclass(frozen=True)
class Choice(Setting[str]):
    """One of several options, given as link text and label."""

    options: Mapping[str, str]

    def read(self, given: object) -> str:
        chosen = str(given).strip()
        for option in self.options:
            if option == chosen:
                return option
        for option in self.options:
            if option.lower() == chosen.lower():
                return option
        raise self.refuse(listing(list(self.options), "or"), given)

    def control(self) -> dict[str, Any]:
        return {"kind": "choice", "default": self.default, "options": list(self.options.items())}


@dataclass(frozen=True)
class Switch(Setting[bool]):
    """On or off: 1 or 0 in a link."""

    def read(self, given: object) -> bool:
        word = str(given).strip().lower()
        if word not in {"1", "0", "true", "false"}:
            raise self.refuse("1 or 0", given)
        return word in {"1", "true"}

    def control(self) -> dict[str, Any]:
        return {"kind": "switch", "default": str(int(self.default))}


@dataclass(frozen=True)
class Text(Setting[str]):
    """A line of text, which its reader goes on to interpret."""

    placeholder: str = ""

    def read(self, given: object) -> str:
        return str(given)

    def control(self) -> dict[str, Any]:
        return {"kind": "text", "default": self.default, "placeholder": self.placeholder}
