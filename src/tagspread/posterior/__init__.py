"""Which mechanism made each ego adopt: a Bayesian model of all egos' posts, one topic at a time."""
