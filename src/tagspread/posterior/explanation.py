"""Why one adoption got its label, in words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tagspread.errors import InputError
from tagspread.settings.file import read_settings
from tagspread.settings.section import topic_label
from tagspread.warehouse.database import Database
from tagspread.warehouse.store import SETTINGS
from tagspread.windows.lookup import find_topic
from tagspread.windows.tables import FEATURES

if TYPE_CHECKING:
    import pyarrow as pa

    from tagspread.warehouse.reading import Study

Facts = dict[str, Any]


@dataclass(frozen=True)
class Explanation:
    summary: list[str]
    window: pa.Table  # the eight features
    story: pa.Table  # the last own posts and stimuli
    evidence: list[str]  # a line for each mechanism and one for the sources, if it is explained


def explain_adoption(study: Study, user: str, topic: str) -> Explanation:
    """`user` is an id or a handle. `topic` may have a # or capitals, or be a topic's variant."""
    study.require("topics", "classifications")
    with Database(study.connect()) as db:
        topic = find_topic(db.connection, topic, read_settings(study.path / SETTINGS))
        label = topic_label(topic)
        user_id, name = _find_user(db, user)
        rows = db.fetch("posterior/adoption_facts", user_id=user_id, topic=topic)
        if not len(rows):
            raise InputError(f"No post in the study has {label}. The table topics lists them all.")
        [facts] = rows.to_pylist()
        if facts["adopted_at"] is None:
            raise InputError(f"{name} never used {label}. The table adoptions lists who did.")
        if facts["degree"] is None:
            raise InputError(
                f"{name} is no ego, so what they saw of {label} is unknown."
                " Add their list of followees to the study's follows."
            )
        story = db.fetch(
            "posterior/adoption_story", user_id=user_id, topic=topic, own_posts=5, stimuli=8
        )
        sources = db.fetch("posterior/likeliest_sources", user_id=user_id, topic=topic).to_pylist()
    evidence = [] if facts["p_simple"] is None else _evidence(facts) + _sources(facts, sources)
    window = rows.select([feature.name for feature in FEATURES])
    return Explanation(_summary(name, label, facts), window, story, evidence)


def _find_user(db: Database, user: str) -> tuple[str, str]:
    """Their id, and a name to show."""
    match db.fetch("posterior/named_users", name=user.strip()).to_pylist():
        case []:
            raise InputError(f"No user has the id or handle {user}. The table users lists them.")
        case [{"user_id": user_id, "handle": handle}]:
            return user_id, f"@{handle} ({user_id})" if handle else user_id
        case several:
            ids = ", ".join(row["user_id"] for row in several[:5])
            raise InputError(f"Several users have had the handle {user}. Give one's id: {ids}.")


def _summary(name: str, topic: str, facts: Facts) -> list[str]:
    if not facts["is_fresh"]:
        label = (
            "undetermined: it is outside the study period, or they were probably using it before"
        )
    elif facts["mechanism"] is None:
        label = "undetermined, since the topic has no fit"
    elif facts["p_simple"] is None:
        label = "undetermined: no observed followee posted or reposted what they reposted"
    else:
        label = f"{facts['mechanism']}, with probability {facts['p_' + facts['mechanism']]:.2f}"
    how = " by a repost" if facts["is_repost"] else ""
    lines = [
        f"{name} adopted {topic}{how} at {facts['adopted_at']:%Y-%m-%d %H:%M:%S} UTC.",
        f"Mechanism: {label}. The published forest says {facts['forest_mechanism']}.",
        f"The topic's verdict: {facts['verdict']}. {facts['reason']}",
    ]
    if facts["cut_short"]:
        lines.append("The window reaches back before the data begin, so stimuli may be missing.")
    return lines


def _evidence(facts: Facts) -> list[str]:
    if facts["reposted_from_followee"] and not facts["stimuli_at_adoption"]:
        simple = complex_ = "The reposted post is older than the window, and was the only source."
    elif not facts["stimuli_at_adoption"]:
        simple = complex_ = "Ruled out: no observed followee used the topic in the window."
    else:
        simple, complex_ = _for_simple(facts), _for_complex(facts)
    outside = (
        f"Outside influence alone tags a post like this with chance {facts['outside_chance']:.2g}."
    )
    if facts["reposted_from_followee"]:
        outside = "Ruled out: they reposted what a followee had posted or reposted."
    return [
        f"{name:<11}  {facts['p_' + name]:.2f}  {line}"
        for name, line in (("simple", simple), ("complex", complex_), ("spontaneous", outside))
    ]


def _sources(facts: Facts, sources: list[Facts]) -> list[str]:
    if not sources or facts["mechanism"] == "spontaneous":
        return []
    listed = ", ".join(f"{each['source']} ({each['probability']:.2f})" for each in sources)
    opening = "The source is" if facts["reposted_from_followee"] else "The likeliest sources are"
    return [f"{opening} {listed}."]


def _for_simple(facts: Facts) -> str:
    before, total = facts["stimuli_before"], facts["stimuli_at_adoption"]
    line = (
        f"Of {total} stimuli in this episode, {total - before} came after the last untagged post."
    )
    return line if total > before else f"{line} {_hesitation(facts)}"


def _for_complex(facts: Facts) -> str:
    low, high = facts["threshold_low"], facts["threshold_high"]
    count = f"{facts['infected_at_adoption']} of {facts['observed_followees']} observed followees"
    if high > low:
        return f"Since that post the infected share rose from {low:.1%} to {high:.1%} ({count})."
    return (
        f"Since that post the infected share stayed at {high:.1%} ({count}). {_hesitation(facts)}"
    )


def _hesitation(facts: Facts) -> str:
    return f"It takes an aware user who left a post untagged (q is {facts['q']:.2f})."
