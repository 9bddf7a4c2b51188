"""The `[posterior]` section of `study.toml`."""

from pydantic import Field

from tagspread.settings.section import Section


class PosteriorSettings(Section):
    """The fit of each topic."""

    min_adopters: int = Field(30, ge=10, description="Ego adopters that a topic needs for a fit.")
    max_topics: int = Field(
        500, ge=0, description="How many of the largest topics are fitted, besides the named ones."
    )
    draws: int = Field(
        1200,
        ge=200,
        le=1_000_000,
        description="The fewest draws from each topic's posterior, over all chains. Topics of under"
        " 500 adopters get up to about three times as many.",
    )
    max_draws: int = Field(
        200_000,
        ge=200,
        le=10_000_000,
        description="The most draws for a topic of up to 50 adopters; larger ones get down to half."
        " A fit that has not converged by then is `undetermined`.",
    )
    mixed_width: float = Field(
        0.25, gt=0, le=1, description="The widest interval with which a topic is called `mixed`."
    )
    shuffles: int = Field(199, ge=19, le=100_000, description="Shuffles in the time-shuffle test.")
