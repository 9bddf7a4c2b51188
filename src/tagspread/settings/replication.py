"""The `[replication]` section of `study.toml`."""

from pydantic import Field

from tagspread.settings.section import Section


class ReplicationSettings(Section):
    """The published experiments, which `tagspread reproduce` runs."""

    full: bool = Field(
        False, description="Run the paper's sizes and all its supplements. `--full` sets this."
    )
    stop_share: float = Field(
        1.0,
        ge=0.8,
        le=1,
        description="The infected share that ends a run of experiments 2 and 3, for `replication`."
        " The paper's text has 1 and its notebooks 0.9; `replication_variants` always holds both.",
    )
    graph: str | None = Field(
        None,
        description="An edge list on which to run experiments 2 and 3 too, as the network `real`."
        " A relative path starts from the study's folder.",
    )
    repeats: int | None = Field(
        None, ge=1, le=100, description="Repeats of experiments 1 to 3: 2, or 10 if `full`."
    )
    star_egos: int = Field(
        10_000, ge=100, le=1_000_000, description="Egos per parameter value in experiment 1."
    )
    training_rows: int = Field(
        18_000,
        ge=300,
        le=90_000,
        description="Adoptions that each forest of experiments 2 and 3 is fitted to."
        " A third as many, from other runs, score it.",
    )
    activity_users: int | None = Field(
        None,
        ge=200,
        le=500_000,
        description="Users in the graph of experiment 4: 5,000, or 100,000 if `full`.",
    )
    activity_rows: int | None = Field(
        None,
        ge=900,
        le=300_000,
        description="Adoptions that experiment 4's forest is fitted to: 18,000, or 75,000 if"
        " `full`. A third as many, from other runs, score it.",
    )
