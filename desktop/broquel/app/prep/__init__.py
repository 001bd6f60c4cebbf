"""Preparing at home: sheets, gear, NPCs and encounters."""
