"""What a GM can do: each action with its transaction and its undo."""
