"""Names and units that every stage shares."""

MECHANISMS = ("simple", "complex", "spontaneous")
SIMPLE, COMPLEX, SPONTANEOUS = range(len(MECHANISMS))

# Kernels and timelines count time in microseconds, as DuckDB does.
MINUTE = 60_000_000
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY


def microseconds(days: float) -> int:
    """A length of time in that unit."""
    return round(days * DAY)


# A fit has converged with R-hat below and effective sample size above these.
GOOD_RHAT, GOOD_ESS = 1.05, 100
