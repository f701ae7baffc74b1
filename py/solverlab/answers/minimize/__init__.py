"""The dependable minimum: local from a start, global within bounds, and then proven."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solverlab.answers.minimize.api import minimize

__all__ = ["minimize"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # A first figure needs only the local answer, so the search and the proof load on demand.
        if name != "minimize":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from solverlab.answers.minimize.api import minimize

        return minimize
