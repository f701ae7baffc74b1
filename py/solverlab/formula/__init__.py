"""Formulas: text to tree, and from there to values, derivatives and typeset math."""
