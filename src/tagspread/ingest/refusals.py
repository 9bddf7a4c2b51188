"""Refusing input that can be read, but would give an empty or misleading study."""

from collections.abc import Mapping, Sequence

from tagspread.errors import InputError
from tagspread.ingest.formats import ACCOUNT_TABLE
from tagspread.ingest.owners import missing_owner, setting_for
from tagspread.ingest.parsing import ParsedSource
from tagspread.ingest.recognition import unknown_columns
from tagspread.settings.inputs import InputSettings
from tagspread.warehouse.database import Database


def refuse_unread_roles(sources: Sequence[ParsedSource], inputs: InputSettings) -> None:
    """Fail if posts or follows were given and every file of them was skipped."""
    if inputs.posts and not any(source["gives_posts"] for source in sources):
        raise _none_found("posts", inputs.posts, sources)
    if inputs.follows and not any(source["gives_follows"] for source in sources):
        raise _none_found("follows", inputs.follows, sources)


def refuse_idle_settings(sources: Sequence[ParsedSource], inputs: InputSettings) -> None:
    """Fail if the settings name a file or a column that is not there, as a typo would."""
    for section, patterns in (("columns", inputs.columns.files), ("select", inputs.select)):
        for pattern in patterns:
            if not any(setting_for(source["path"], {pattern: True}) for source in sources):
                raise InputError(
                    f"inputs.{section} names {pattern}, which is none of the input files."
                    " Correct it in study.toml."
                )
    found = {name for source in sources for name in source["mapped"]}
    for name, theirs in inputs.columns.names.items():
        is_follow = "followe" in name or name == "relation"
        if theirs and name not in found and (inputs.follows if is_follow else inputs.posts):
            tables = (s for s in sources if (s["gives_follows"] if is_follow else s["gives_posts"]))
            header = next((table["header"] for table in tables if table["header"]), "none")
            raise InputError(
                f"inputs.columns.{name} is {theirs}, and no table has that column (found:"
                f" {header}). Correct it in study.toml."
            )


def refuse_unknown_owners(db: Database) -> None:
    """Fail if a file's name was taken for its owner and nothing else names that account."""
    for path in db.fetch("ingest/unknown_owners")["path"].to_pylist():
        raise missing_owner(path)


def refuse_mixed_servers(db: Database) -> None:
    """Fail if Mastodon ids come from several servers, as they would merge or split people."""
    for conflict in db.fetch("ingest/server_conflicts")["conflict"].to_pylist():
        raise InputError(
            f"The files come from several Mastodon servers, each with its own ids: {conflict}."
            " Collect them all from one server. Or read them by web address: in study.toml, under"
            ' [inputs.columns."FOLDER"], add post_id = "uri", author_id = "account.url" and, if'
            ' there are boosts, reposted_post_id = "reblog.uri" and'
            ' reposted_author_id = "reblog.account.url".'
        )


def refuse_conflicting_attributes(db: Database) -> None:
    """Fail if the tables of users give someone two values of one attribute."""
    for row in db.fetch("ingest/conflicting_attributes").to_pylist():
        raise InputError(
            f"{row['one']} and {row['other']} give the user {row['user_id']} different values of"
            f" {row['attribute']}. Keep one row for each user."
        )


def refuse_losses(
    db: Database, totals: Mapping[str, int], sources: Sequence[ParsedSource], inputs: InputSettings
) -> None:
    """Fail if too many of a file's records were rejected, or no record is a post or a follow."""
    for file in db.fetch("ingest/overly_rejected", share=inputs.max_rejected_share).to_pylist():
        raise InputError(
            f"{file['path']}: {file['rejected']:,} of {file['records']:,} records were rejected;"
            f" line {file['line']}: {file['reason']}. Repair the file, or raise"
            " inputs.max_rejected_share in study.toml."
        )
    for role, paths in (("posts", inputs.posts), ("follows", inputs.follows)):
        if paths and not totals[role]:
            raise _none_found(role, paths, sources)


def refuse_mismatch(db: Database) -> None:
    """Fail if posts use handles and follows use ids, or the reverse, with nothing to join them."""
    sides = {row["side"]: row for row in db.fetch("ingest/account_kinds").to_pylist()}
    author, kinds = sides["author"], ("handles", "ids")
    for side in (sides["follower"], sides["followee"]):
        if not side["authors"] and side["are_ids"] != author["are_ids"]:
            raise InputError(
                f"Posts and follows do not match: authors are {kinds[author['are_ids']]}, such as"
                f" {author['example']}, and {side['side']}s are {kinds[side['are_ids']]}, such as"
                f" {side['example']}. Add a table of user_id and handle to the inputs."
            )


def refuse_unknown_egos(db: Database) -> None:
    """Fail if the settings name an ego of whom no followee is known."""
    for ego in db.fetch("ingest/egos_without_followees")["spelling"].to_pylist():
        raise InputError(f"inputs.egos names {ego}, who follows nobody in the input. Remove it.")


def _none_found(role: str, paths: Sequence[str], sources: Sequence[ParsedSource]) -> InputError:
    # The longest reason is the most specific.
    reasons = (f"{s['path']}: {why}" for s in sources if (why := _why_none(s, role)))
    reason = max(reasons, key=len, default="There is no file in it")
    return InputError(f"No {role} were found in {', '.join(paths[:3])}. {reason}.")


def _why_none(source: ParsedSource, role: str) -> str:
    if source["skipped_because"]:
        return source["skipped_because"]
    if not (source["gives_posts"] if role == "posts" else source["gives_follows"]):
        return ""
    if source["format"] == ACCOUNT_TABLE.name:
        return unknown_columns(source["header"], role)
    owners = (
        ", or a list whose owner is to be set under [inputs.owners]" if role == "follows" else ""
    )
    return f"it holds only a header, notices or profiles{owners}"
