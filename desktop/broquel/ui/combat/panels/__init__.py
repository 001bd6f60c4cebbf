"""The parts of the fight window that show the fight."""
