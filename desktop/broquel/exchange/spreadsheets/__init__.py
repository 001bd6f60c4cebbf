"""Spreadsheets of characters and gear, driven by each game's description of its fields."""
