"""Readers and writers of outside files."""
