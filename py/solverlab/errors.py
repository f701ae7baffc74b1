"""The one error that bad input raises."""

from typing import NamedTuple


class Mend(NamedTuple):
    """A one-click correction: `text` replaces everything that was typed."""

    label: str
    text: str


class InputError(ValueError):
    """Input that cannot be used. The message says what is wrong and where.

    `span` holds the start and end offsets of the fault in the typed text, and `key` names the
    setting that the text was typed into.
    """

    def __init__(
        self,
        message: str,
        *,
        span: tuple[int, int] | None = None,
        mend: Mend | None = None,
        key: str | None = None,
    ) -> None:
        super().__init__(message)
        self.span = span
        self.mend = mend
        self.key = key
