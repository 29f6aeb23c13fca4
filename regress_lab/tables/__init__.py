"""File -> table -> dataset."""
