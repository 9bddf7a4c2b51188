"""Contagion with known mechanisms, simulated on a sample of the follow graph."""
