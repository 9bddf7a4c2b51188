"""Through whom a hashtag travelled: causal rankings of a history's edges and users.

The measures are those of Wang, Wang, Ye, Pei and Li, "Propagation History Ranking in Social
Networks: A Causality-Based Approach", Tsinghua Science and Technology (2020).
"""
