"""Experiments 1 to 4 of Andres, Ódor, Iacopini and Karsai (2025), and their supplements."""
