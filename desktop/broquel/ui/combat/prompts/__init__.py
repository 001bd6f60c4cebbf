"""Questions that take the place of the turn panel until they are answered."""
