"""The steps of `tables.read`: `delimited` or `workbook` gives a grid, and `tidy` a table."""
