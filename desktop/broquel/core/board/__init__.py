"""Where combatants stand: a square grid, or linked zones."""
