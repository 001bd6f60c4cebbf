"""The forecast, the odds table and the choice of tactics."""
