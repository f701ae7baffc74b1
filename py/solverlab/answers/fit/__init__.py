"""Least squares with no starting guess."""

from solverlab.answers.fit.api import fit, fitting
from solverlab.answers.fit.result import Fit

__all__ = ["Fit", "fit", "fitting"]
