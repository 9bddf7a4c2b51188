"""Contagion in discrete steps, all nodes updating together, and the classifiers that suit it."""
