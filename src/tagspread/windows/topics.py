"""Matching the topics and categories that the settings define to the posts."""

import re
import unicodedata

import pyarrow as pa

from tagspread.ingest.links import normal_link
from tagspread.settings import Settings
from tagspread.settings.section import QUOTES, kind_of, topic_label
from tagspread.warehouse.database import Database

# The expressions are RE2's. These scripts put no spaces between words, so a phrase in one of them
# may start or end next to any letter.
UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
# A phrase is not found inside a longer word, a hashtag, a mention or the path of a link.
BEFORE_A_WORD = r"(?:^|[^\pL\pM\pN_#＃@/])"
AFTER_A_WORD = r"(?:$|[^\pL\pM\pN_])"
BETWEEN_WORDS = r"[\s\pZ]+"
MOST_ENTRIES_IN_A_NOTE = 10

TOPIC_ENTRIES = pa.schema(dict.fromkeys(("topic", "entry", "kind", "sought"), pa.string()))
CATEGORY_ENTRIES = pa.schema(
    {"category": pa.string(), "entry": pa.string(), "is_pattern": pa.bool_(), "sought": pa.string()}
)
PHRASE_POSTS = pa.schema(dict.fromkeys(("entry", "post_id"), pa.string()))


def match_topics(db: Database, settings: Settings) -> None:
    """Find the posts of the named topics, which `windows/topic_posts` then reads.

    `db` needs `posts`, `post_tags` and `post_links`.
    """
    entries = [
        {"topic": topic, "entry": entry, "kind": kind_of(entry), "sought": _sought(entry)}
        for topic, own in settings.topics.items()
        for entry in own
    ]
    db.register("topic_entries", pa.Table.from_pylist(entries, TOPIC_ENTRIES))
    phrases = {row["entry"]: row["sought"] for row in entries if row["kind"] == "phrase"}
    db.register("phrase_posts", _phrase_posts(db, phrases))
    db.make("windows/named_tags")
    db.make("windows/named_posts")


def list_categories(db: Database, settings: Settings) -> None:
    """List the entries of the categories, which `windows/topic_definitions` then reads."""
    merged, entries = settings.topic_of_tag, []
    for category, own in settings.categories.items():
        for entry in own:
            is_pattern = settings.is_category_pattern(entry)
            sought = _like(entry) if is_pattern else merged.get(entry, entry)
            entries.append(
                {"category": category, "entry": entry, "is_pattern": is_pattern, "sought": sought}
            )
    db.register("category_entries", pa.Table.from_pylist(entries, CATEGORY_ENTRIES))


def unmatched_note(db: Database) -> str | None:
    """A sentence on the entries in `topic_definitions` that match nothing, if there are any."""
    entries = [
        f"{topic_label(row['entry'])} (in {row['section']}.{row['name']})"
        for row in db.fetch("windows/unmatched_entries").to_pylist()
    ]
    if not entries:
        return None
    shown, others = entries[:MOST_ENTRIES_IN_A_NOTE], entries[MOST_ENTRIES_IN_A_NOTE:]
    more = f" and {len(others):,} more" if others else ""
    return f"No post matches {', '.join(shown)}{more}. The table topic_definitions has the matches."


def _sought(entry: str) -> str:
    """What the queries look for: a normalised link, a regular expression or a LIKE pattern."""
    if kind_of(entry) == "link":
        normal = normal_link(entry)
        return normal[0] if normal else entry
    return _phrase_regex(entry.strip(QUOTES)) if kind_of(entry) == "phrase" else _like(entry)


def _like(pattern: str) -> str:
    return re.sub(r"\*+", "%", re.sub(r"([\\%_])", r"\\\1", pattern))


def _phrase_regex(phrase: str) -> str:
    words = re.sub("['’]", "['’]", BETWEEN_WORDS.join(map(re.escape, phrase.split())))
    before = BEFORE_A_WORD if _is_spaced(phrase[0]) else ""
    after = AFTER_A_WORD if _is_spaced(phrase[-1]) else ""
    return f"{before}{words}{after}"


def _is_spaced(character: str) -> bool:
    return character.isalnum() and not unicodedata.name(character, "").startswith(UNSPACED_SCRIPTS)


def _phrase_posts(db: Database, phrases: dict[str, str]) -> pa.Table:
    """The posts of each phrase. All texts are read once, however many phrases there are."""
    if not phrases:
        return PHRASE_POSTS.empty_table()
    db.make("windows/phrased_texts", any_phrase="|".join(phrases.values()))
    return pa.concat_tables(
        db.fetch("windows/posts_with_phrase", entry=entry, phrase=regex)
        for entry, regex in phrases.items()
    )
