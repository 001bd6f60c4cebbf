"""Editors for records, built from each game's description of its fields."""
