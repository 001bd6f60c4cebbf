"""Readers of fifth-edition creatures and equipment, which give `d20` campaigns."""
