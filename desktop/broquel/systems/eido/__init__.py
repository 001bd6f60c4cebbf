"""The Eido game: opposed rolls across linked zones, and wounds."""
