"""Draws from one topic's posterior, by Markov chain Monte Carlo.

These modules are the parts of one kernel, `sweep.run_chain`. They use plain loops, which compile
several times faster than array expressions.
"""
