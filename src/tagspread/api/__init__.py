"""Simulating and classifying in memory, with no study on disk."""

from tagspread.api.classifying import classify
from tagspread.api.simulating import Simulation, simulate

__all__ = ["Simulation", "classify", "simulate"]
