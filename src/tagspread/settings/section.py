"""What the sections of `study.toml` have in common: strictness, and the spelling of topics."""

import re
import unicodedata
from typing import Literal

from pydantic import BaseModel, ConfigDict

Kind = Literal["hashtag", "link", "domain", "phrase", "pattern"]
QUOTES = '"“”„«»'


class Section(BaseModel):
    """Settings that never change during a run, and among which an unknown name is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def kind_of(topic: str) -> Kind:
    """What a topic is, which its spelling shows. An event log's item may look like any kind."""
    if re.match(r"(?i)https?://", topic):
        return "link"
    if "*" in topic:
        return "pattern"
    if re.search(rf"\s|^[{QUOTES}]", topic):
        return "phrase"
    return "domain" if re.fullmatch(r"([\w-]+\.)+[^\W\d_][\w-]+", topic) else "hashtag"


def topic_key(typed: str) -> str:
    """A topic as a person types it, spelled as the tables spell it.

    All but links are put in lower case. A hashtag loses its `#`, and a domain its `www.`. A phrase
    keeps its quotes only if it is a single word, which would otherwise be taken for a hashtag.
    """
    typed = typed.strip()
    if kind_of(typed) == "link":
        return typed
    key = unicodedata.normalize("NFC", typed.lstrip("#＃").replace("İ", "i").lower())
    if kind_of(key) == "phrase":
        words = key.strip(QUOTES).split()
        return f'"{words[0]}"' if len(words) == 1 else " ".join(words)
    return key.removeprefix("www.") if kind_of(key) == "domain" else key


def topic_label(topic: str) -> str:
    """A topic as it is shown to people: `#sotu`, `nytimes.com`, `"middle class"` or `*iran*`."""
    if kind_of(topic) == "phrase":
        return f'"{topic.strip(QUOTES)}"'
    # Capitals and punctuation mark an event log's item. Hashtags in some scripts need marks.
    is_tag = topic == topic.lower() and not re.search(r"[!-/:-@\[-^`{-~]", topic)
    return f"#{topic}" if is_tag else topic


def pattern_regex(pattern: str) -> str:
    """The regular expression of a pattern, in which `*` stands for any characters or for none."""
    return ".*".join(map(re.escape, re.split(r"\*+", pattern)))
