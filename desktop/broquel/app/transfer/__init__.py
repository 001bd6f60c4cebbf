"""Bringing files into a library, and taking records out."""
