"""How `LWR` computes: `one_variable` and `many_variables`, and the fast paths that they choose."""
