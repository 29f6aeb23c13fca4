"""How a table's rows depend on each other: through time, or by belonging to one subject."""
