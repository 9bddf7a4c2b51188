"""What the sections of `study.toml` have in common."""

import unicodedata

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Settings that never change during a run, and among which an unknown name is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def topic_key(name: str) -> str:
    """A hashtag as a person types it, spelled as the tables spell it."""
    return unicodedata.normalize("NFC", name.strip().lstrip("#＃").replace("İ", "i").lower())
