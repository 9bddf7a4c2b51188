"""The `[ranking]` section of `study.toml`."""

from pydantic import Field

from tagspread.settings.section import Section


class EvaluationSettings(Section):
    """The ranking paper's evaluation, which is no part of the daily job."""

    graph: str | None = Field(
        None,
        description="An undirected edge list, relative to the study. The paper's is SNAP's"
        " ego-Facebook. By default a clustered graph is generated.",
    )
    pairs: list[tuple[str, str]] = Field(
        [],
        max_length=20,
        description="Sources and targets of the walks. By default the paper's on ego-Facebook,"
        " and otherwise two pairs that are chosen from the graph.",
    )
    traces: int | None = Field(
        None,
        ge=2,
        le=2_000,
        description="Walks in a history. By default the paper's: 349, and 213 for the second pair.",
    )
    repeats: int | None = Field(
        None,
        ge=1,
        le=100,
        description="How often each history is regenerated. By default 5, or 1 with no `graph`.",
    )


class RankingSettings(Section):
    """Which histories are ranked, and how."""

    largest_topics: int = Field(
        20,
        ge=0,
        le=10_000,
        description="How many of the largest topics to rank, besides named ones.",
    )
    targets_per_topic: int = Field(
        3, ge=1, le=1_000, description="How many adopters with the most ancestors are targets."
    )
    targets: dict[str, list[str]] = Field(
        {}, description="Further topics to rank, each with the ids of users to add as its targets."
    )
    parents: int = Field(
        3, ge=1, le=20, description="Likeliest parents that each adopter keeps in a history."
    )
    paths: int = Field(200, ge=1, le=2_000, description="Likeliest paths that a history keeps.")
    alpha: float = Field(0.5, ge=0, le=1, description="Weight of responsibility in resp-cap.")
    chance: float = Field(0.5, gt=0, lt=1, description="Chance that a participant is up, for DCE.")
    effort: float = Field(
        0.25,
        ge=0,
        le=100,
        description="Multiplies the work spent on a history's proofs and samples."
        " `tagspread rank` spends 1. At 0, responsibility is Appresp's.",
    )
    evaluation: EvaluationSettings = EvaluationSettings()
