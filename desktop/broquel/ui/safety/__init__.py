"""Keeping work safe: failed writes, backups, the bin, and libraries that will not open."""
