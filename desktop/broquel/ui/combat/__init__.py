"""The combat dialog."""
