"""A finished smooth of a table: its curves, its sentence on the method and its figure."""
