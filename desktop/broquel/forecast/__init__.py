"""Tactics, many fights, and what they add up to."""
