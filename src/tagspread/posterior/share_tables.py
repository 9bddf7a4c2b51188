"""The columns and checks that every table of shares has."""

from tagspread.warehouse.declaration import Check, Column

MEANINGS = {
    "simple": "simple contagion",
    "complex": "complex contagion",
    "spontaneous": "something other than the observed followees' posts",
}


def estimate(name: str, description: str) -> tuple[Column, ...]:
    """A column, and the ends of its interval."""
    return (
        Column(name, "double", description),
        Column(f"{name}_low", "double", f"The lower end of the 95% interval of `{name}`."),
        Column(f"{name}_high", "double", f"The upper end of the 95% interval of `{name}`."),
    )


MECHANISM_SHARES = tuple(
    column
    for name, meaning in MEANINGS.items()
    for column in estimate(name, f"Share of the explained adoptions that are due to {meaning}.")
)
SOCIAL_SHARE = estimate("social", "Share that is due to either contagion: `simple` plus `complex`.")
SEEN_SHARE = Column(
    "reposted_from_followee",
    "double",
    "Share of the explained adoptions that were seen to be passed on: they repost what an observed"
    " followee posted or reposted. It is a floor under `social`.",
)
DRAW = (
    Column("draw", "integer", "The draw's number, from 0. Topics' draws are independent."),
    *(Column(name, "double", f"The share due to {meaning}.") for name, meaning in MEANINGS.items()),
)
SHARE_CHECKS = (
    Check(
        "shares_add_up",
        "The three shares add up to 1.",
        violation="abs(simple + complex + spontaneous - 1) > 1e-6",
    ),
    Check(
        "shares_in_intervals",
        "Each share lies in its interval.",
        violation=" or ".join(
            f"{name} not between {name}_low and {name}_high" for name in (*MEANINGS, "social")
        ),
    ),
)
