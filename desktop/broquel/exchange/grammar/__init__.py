"""One grammar for each kind of value that any game has. Those of `d20` alone are in `dnd5e`."""
