"""Experiment 5 of Andres et al. (2025): what the published classifiers say of real adoptions."""
