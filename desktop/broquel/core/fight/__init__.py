"""A fight: its state, what can be done in it, and the log of what happened."""
