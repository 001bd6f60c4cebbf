"""Sample campaigns, icons and translations."""
