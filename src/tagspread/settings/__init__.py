"""A study's settings, as `study.toml` gives them. Every one has a default."""

from typing import Self

from pydantic import Field, field_validator

from tagspread.settings.inputs import InputSettings
from tagspread.settings.operations import ComputeSettings, ScheduleSettings
from tagspread.settings.posterior import PosteriorSettings
from tagspread.settings.ranking import RankingSettings
from tagspread.settings.replication import ReplicationSettings
from tagspread.settings.report import ReportSettings
from tagspread.settings.section import Section, topic_key
from tagspread.settings.simulation import SimulationSettings
from tagspread.settings.windows import WindowSettings


class Settings(Section):
    """The whole of `study.toml`."""

    seed: int = Field(0, ge=0, lt=2**63, description="Seed of every random choice.")
    inputs: InputSettings = InputSettings()
    topics: dict[str, list[str]] = Field(
        {},
        description="Named topics, each with the other hashtags that count as it."
        " A named topic is fitted even if it is not among the largest.",
    )
    windows: WindowSettings = WindowSettings()
    simulation: SimulationSettings = SimulationSettings()
    posterior: PosteriorSettings = PosteriorSettings()
    ranking: RankingSettings = RankingSettings()
    replication: ReplicationSettings = ReplicationSettings()
    report: ReportSettings = ReportSettings()
    compute: ComputeSettings = ComputeSettings()
    schedule: ScheduleSettings = ScheduleSettings()

    @field_validator("topics")
    @classmethod
    def _one_topic_per_tag(cls, topics: dict[str, list[str]]) -> dict[str, list[str]]:
        owners: dict[str, str] = {}
        for name, variants in topics.items():
            for tag in map(topic_key, [name, *variants]):
                if owners.setdefault(tag, name) != name:
                    raise ValueError(f"#{tag} is in both {owners[tag]} and {name}")
        return {
            topic_key(name): sorted(tag for tag, owner in owners.items() if owner == name)
            for name in topics
        }

    @property
    def topic_of_tag(self) -> dict[str, str]:
        """The named topic that each of their hashtags belongs to."""
        return {tag: topic for topic, tags in self.topics.items() for tag in tags}

    def only(self, *names: str) -> Self:
        """A copy with just these parts, in which reading any other is an AttributeError."""
        subset = self.model_copy()
        for name in type(self).model_fields.keys() - names:
            del subset.__dict__[name]
        return subset
