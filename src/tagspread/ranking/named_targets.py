"""The topics and targets that the settings ask to have ranked."""

import pyarrow as pa

from tagspread.settings import Settings
from tagspread.warehouse.database import Database
from tagspread.windows.lookup import find_topic


def named_targets(db: Database, settings: Settings) -> dict[str, set[str]]:
    """Return the topics that the settings name, as the study spells them, with any targets."""
    named: dict[str, set[str]] = {topic: set() for topic in settings.named_topics}
    for typed, users in settings.ranking.targets.items():
        named.setdefault(find_topic(db.connection, typed, settings), set()).update(users)
    return named


def untraced(named: dict[str, set[str]], histories: pa.Table) -> list[tuple[str, str]]:
    """Return those of the named topics and targets that have no history."""
    found = zip(histories["topic"].to_pylist(), histories["target_id"].to_pylist(), strict=True)
    return sorted({(topic, user) for topic in named for user in named[topic]}.difference(found))
