"""The steps of `tables.read`: `formats` picks a reader, which gives a grid, and `tidy` a table."""
