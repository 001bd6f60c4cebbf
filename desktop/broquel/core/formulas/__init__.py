"""Formulas: a small language for the numbers and the "when" of rules that are data."""
