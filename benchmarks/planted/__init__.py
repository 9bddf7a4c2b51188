"""Planted worlds, in which the truth is known, and how the posterior does in them."""
