import numpy as np

from benchmarks.groups import compare_groups


def test_planted_difference_between_two_groups_comes_back():
    world = compare_groups(np.random.default_rng(0), is_complex=False, is_clustered=False, blocks=8)
    assert world.difference > 0.25
    assert world.social_error <= 10
    assert world.finds_difference
