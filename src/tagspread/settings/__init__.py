"""A study's settings, as `study.toml` gives them. Every one has a default."""

import re
from typing import Self

from pydantic import Field, field_validator, model_validator

from tagspread.settings.collect import CollectSettings
from tagspread.settings.inputs import InputSettings
from tagspread.settings.operations import ComputeSettings, ScheduleSettings
from tagspread.settings.posterior import PosteriorSettings
from tagspread.settings.ranking import RankingSettings
from tagspread.settings.replication import ReplicationSettings
from tagspread.settings.report import ReportSettings
from tagspread.settings.section import Section, kind_of, pattern_regex, topic_key, topic_label
from tagspread.settings.simulation import SimulationSettings
from tagspread.settings.windows import PeriodSettings, TopicKindSettings, WindowSettings


class Settings(Section):
    """The whole of `study.toml`."""

    seed: int = Field(0, ge=0, lt=2**63, description="Seed of every random choice.")
    groups: list[str] | None = Field(
        None,
        description="The users' attributes whose groups are compared. By default, every column"
        " with 2 to 10 values. It goes at the top of the file, above every heading.",
    )
    collect: CollectSettings = CollectSettings()
    inputs: InputSettings = InputSettings()
    topics: dict[str, list[str]] = Field(
        {},
        description="Named topics, each with the other hashtags, domains, links, phrases or"
        " patterns that count as it. A named topic is fitted even if it is not among the largest.",
    )
    topic_kinds: TopicKindSettings = TopicKindSettings()
    categories: dict[str, list[str]] = Field(
        {},
        description="Categories to compare, each with its topics or with patterns such as"
        " `*iran*`. A topic is in at most one.",
    )
    period: PeriodSettings = PeriodSettings()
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
    def _spell_topics(cls, topics: dict[str, list[str]]) -> dict[str, list[str]]:
        members = _spelled({name: [name, *others] for name, others in topics.items()})
        # A hashtag is merged into its named topic. Anything else may count for several.
        _refuse_shared(
            {name: [m for m in own if kind_of(m) == "hashtag"] for name, own in members.items()}
        )
        _refuse_shared({name: [topic_key(name)] for name in topics})
        return {topic_key(name): own for name, own in members.items()}

    @field_validator("categories")
    @classmethod
    def _spell_categories(cls, categories: dict[str, list[str]]) -> dict[str, list[str]]:
        members = _spelled(categories)
        _refuse_shared(members)
        return members

    @model_validator(mode="after")
    def _read_links_for_topics(self) -> Self:
        """Links are slow to normalise, so they are read only if a topic may be made of them."""
        named = (entry for entries in self.topics.values() for entry in entries)
        is_named = any("." in entry and kind_of(entry) != "phrase" for entry in named)
        if is_named or self.topic_kinds.links or self.topic_kinds.domains:
            self.__dict__["inputs"] = self.inputs.model_copy(update={"links": True})
        return self

    @property
    def named_topics(self) -> list[str]:
        """Every topic that `[topics]` names, of whatever kind, spelled as the tables spell it."""
        return list(self.topics)

    @property
    def topic_of_tag(self) -> dict[str, str]:
        """The named topic into which each of their hashtags is merged."""
        return {
            member: topic
            for topic, members in self.topics.items()
            for member in members
            if kind_of(member) == "hashtag"
        }

    def category_of(self, topic: str) -> str | None:
        """The category that lists the topic, or else the one with the longest matching pattern.

        This reads `topics` as well as `categories`.
        """
        key, merged = topic_key(topic), self.topic_of_tag
        matches = [
            (kind_of(entry) == "pattern", -len(entry), category)
            for category, entries in self.categories.items()
            for entry in entries
            if key == merged.get(entry, entry)
            or (self.is_category_pattern(entry) and re.fullmatch(pattern_regex(entry), key))
        ]
        return min(matches)[-1] if matches else None

    def is_category_pattern(self, entry: str) -> bool:
        """Whether a category's entry is a pattern. The name of a family means that one topic."""
        return kind_of(entry) == "pattern" and entry not in self.topics

    def only(self, *names: str) -> Self:
        """A copy with just these parts, in which reading any other is an AttributeError."""
        subset = self.model_copy()
        for name in type(self).model_fields.keys() - names:
            del subset.__dict__[name]
        return subset


def _spelled(lists: dict[str, list[str]]) -> dict[str, list[str]]:
    spelled = {name: sorted(set(map(topic_key, typed))) for name, typed in lists.items()}
    for name, keys in spelled.items():
        if "" in keys:
            raise ValueError(f"{name!r} has an empty entry")
    return spelled


def _refuse_shared(lists: dict[str, list[str]]) -> None:
    owners: dict[str, str] = {}
    for name, keys in lists.items():
        for key in keys:
            if owners.setdefault(key, name) != name:
                raise ValueError(f"{topic_label(key)} is in both {owners[key]} and {name}")
