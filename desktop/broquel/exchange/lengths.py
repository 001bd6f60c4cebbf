"""How long a cell is, in the units that files use."""

from fractions import Fraction

FEET_A_CELL, METRES_A_CELL = Fraction(5), Fraction(3, 2)
