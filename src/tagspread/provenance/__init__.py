"""The tables that say where published results came from."""
