"""The library: one SQLite file that holds campaigns."""
