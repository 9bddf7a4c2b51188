"""What the sections of `study.toml` have in common."""

import unicodedata

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Settings that never change during a run, and among which an unknown name is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def topic_key(name: str) -> str:
    """A hashtag as a person types it, spelled as the tables spell it."""
    tag = unicodedata.normalize("NFC", name.strip().lstrip("#＃"))
    # Letter by letter, as DuckDB lowers text: a final Σ and a dotted İ get no special treatment.
    return "".join(letter.lower()[0] for letter in tag)
