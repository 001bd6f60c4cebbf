"""The d20 game with cover, of the fifth-edition family."""
