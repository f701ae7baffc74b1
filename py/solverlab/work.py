"""Long computations that can report progress and be abandoned.

A browser worker cannot be interrupted from outside, so anything slow is a generator that yields
about every 10 ms and returns its result. It yields the fraction done, or None if that is unknown.
"""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")

Work: TypeAlias = Generator[float | None, None, T]


def finish(work: Work[T]) -> T:
    """The result of running the work to its end."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
