"""Finding the topic that a person means by what they type."""

import duckdb

from tagspread.ingest.links import normal_link
from tagspread.settings import Settings
from tagspread.settings.section import kind_of, topic_key
from tagspread.warehouse.database import Database


def find_topic(connection: duckdb.DuckDBPyConnection, typed: str, settings: Settings) -> str:
    """The topic in `adoptions` that a hashtag, item, domain, link, phrase or family stands for.

    An exact spelling wins, since items may differ only in case. If the study has no such topic,
    the result is the usual spelling of what was typed. Of the settings, only `topics` is read.
    """
    key = topic_key(typed)
    usual = settings.topic_of_tag.get(key, key)
    spellings = [typed, typed.strip(), usual]
    is_address = kind_of(key) == "link" or kind_of(key.partition("/")[0]) == "domain"
    if is_address and (normal := normal_link(typed.strip())):
        url, domain = normal
        spellings += [url, domain] if url == f"https://{domain}" else [url]
    spellings += [topic for topic, entries in settings.topics.items() if key in entries]
    found = Database(connection).fetch("windows/topics_like", spellings=spellings)
    topics: list[str] = found["topic"].to_pylist()
    exact = [spelling for spelling in spellings if spelling in topics]
    return exact[0] if exact else topics[0] if len(topics) == 1 else usual
