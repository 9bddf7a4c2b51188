"""The `[simulation]` section of `study.toml`."""

import math
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from tagspread.settings.inputs import Account
from tagspread.settings.section import Section, topic_key


class SimulationSettings(Section):
    """The simulated runs on which the forest is trained."""

    sample_size: int = Field(
        100_000, ge=10, le=1_000_000, description="Most users in the snowball sample."
    )
    sample_seeds: list[Account] = Field(
        [],
        description="User ids from which to sample wave by wave. With none, the sample is the "
        "paper's walk from a random user.",
    )
    calibration: Literal["auto", "published"] = Field(
        "auto",
        description="`auto` calibrates on the study's own adoptions where that passes its checks. "
        "`published` always takes the paper's calibration.",
    )
    percentile: float = Field(
        80, ge=40, le=100, description="Percentile of the estimates at which β and φ are cut."
    )
    outside_rate: float = Field(
        0.005, ge=0, le=1, description="Chance that a susceptible user's post adopts spontaneously."
    )
    training_rows: int = Field(
        18_000,
        ge=300,
        le=200_000,
        description="Simulated adoptions to train on. A third as many are held out for scoring. "
        "A small graph gives at most 100 per user.",
    )
    trees: int = Field(100, ge=1, le=1_000, description="Trees in the forest.")
    own_forests: list[Annotated[str, AfterValidator(topic_key)]] = Field(
        [], description="Topics that get a calibration and a forest of their own."
    )

    @field_validator("sample_seeds")
    @classmethod
    def _leave_room_for_neighbours(cls, seeds: list[str], info: ValidationInfo) -> list[str]:
        if len(set(seeds)) >= info.data.get("sample_size", math.inf):
            raise ValueError("the seeds fill the sample; raise simulation.sample_size")
        return seeds
