"""Broquel: an offline character and encounter manager for tabletop game masters."""
