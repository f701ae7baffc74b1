"""Edits to third-party sources that shorten start-up and change no result."""


def apply(files: dict[str, bytes]) -> None:
    pass
