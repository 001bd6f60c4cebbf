"""What every game shares: dice, explained numbers, odds, sheets and fights. No Qt, no files."""
