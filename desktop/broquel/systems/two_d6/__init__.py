"""The 2d6 grid game: facing, shields and protection by type of damage."""
