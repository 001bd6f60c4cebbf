"""The two boards, a grid and linked zones, for the builder, the fight and the players."""
