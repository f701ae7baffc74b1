"""Solver Lab: the numerical methods under machine learning, with checked answers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from solverlab.errors import InputError
from solverlab.outcomes import Outcome

if TYPE_CHECKING:
    from solverlab.answers.fit import fit
    from solverlab.answers.minimize import minimize
    from solverlab.answers.solve import solve
    from solverlab.calculus import differentiate
    from solverlab.formula import evaluate
    from solverlab.runner.api import run
    from solverlab.tables import read_table

__all__ = [
    "InputError",
    "Outcome",
    "differentiate",
    "evaluate",
    "fit",
    "minimize",
    "read_table",
    "run",
    "solve",
]

# Imported on first use, so that a page starts with only the code that it needs.
_HOMES = {
    "differentiate": "calculus",
    "evaluate": "formula",
    "fit": "answers.fit",
    "minimize": "answers.minimize",
    "read_table": "tables",
    "run": "runner.api",
    "solve": "answers.solve",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'solverlab' has no attribute {name!r}")
        return getattr(import_module(f"solverlab.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
