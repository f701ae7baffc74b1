"""The data panel that Fit and Classify share."""

from solverlab.tools.data.data import Data
from solverlab.tools.data.panel import data_panel
from solverlab.tools.data.roles import Role, X, Y
from solverlab.tools.data.samples import Sampler, formula_sampler

__all__ = ["Data", "Role", "Sampler", "X", "Y", "data_panel", "formula_sampler"]
