"""Adoptions, stimuli and ego windows: what each ego had seen before taking up a topic."""
