"""Pasted text and files, read into named columns."""

from solverlab.tables.options import AmbiguityError, Options
from solverlab.tables.reader import read_table, reading
from solverlab.tables.table import Column, Kind, Skip, Table

__all__ = ["AmbiguityError", "Column", "Kind", "Options", "Skip", "Table", "read_table", "reading"]
