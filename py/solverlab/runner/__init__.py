"""Runs a method within a budget, and judges how the run ended."""
