"""Named streams of random numbers, which make results independent of the order of work."""

import hashlib

import numpy as np


def named_rng(seed: int, *names: object) -> np.random.Generator:
    """Random numbers that depend on the seed and the names alone."""
    digest = hashlib.sha256("\0".join(map(str, names)).encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:16])])
