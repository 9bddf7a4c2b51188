"""The `[collect]` section of `study.toml`."""

from datetime import date
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, IPvAnyNetwork, field_validator

from tagspread.settings.section import Section

Seeds = Annotated[
    list[Annotated[str, Field(min_length=1)]],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]


class CollectSettings(Section):
    """What `tagspread collect` and the daily schedule fetch from Bluesky."""

    seeds: Seeds = Field(
        [],
        description="The handles, DIDs, lists and starter packs to start from. Without any, nothing"
        " is collected.",
    )
    waves: int = Field(
        1, ge=1, le=5, description="How many times the followees of the last wave are added."
    )
    max_accounts: int | None = Field(
        None,
        ge=2,
        description="The most accounts to collect. An account becomes an ego only if all of its"
        " followees fit.",
    )
    since: date | None = Field(
        None, description="Posts from before this day (UTC) are left out. By default, none are."
    )
    service: str = Field("https://public.api.bsky.app", description="The address of the AppView.")
    directory: str = Field("https://plc.directory", description="The address of the PLC directory.")
    local_networks: list[IPvAnyNetwork] = Field(
        [],
        description='Private networks, such as "10.1.0.0/16", in which accounts\' servers may be.',
    )
    timeout_seconds: float = Field(
        30, gt=0, description="How long a server may stay silent before it is asked again."
    )
    max_repository_mb: float = Field(
        500, gt=0, description="An account whose repository is larger is reported as missing."
    )

    @field_validator("service", "directory")
    @classmethod
    def _is_a_web_address(cls, address: str) -> str:
        parts = urlsplit(address.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("an address starts with https:// or http://, and names a host")
        return parts.geturl().rstrip("/").removesuffix("/xrpc")
