"""The published classifier: a random forest trained on simulated adoptions."""
