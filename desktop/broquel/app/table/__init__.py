"""Running a fight at the table."""
