"""What each command of the fight window does."""
