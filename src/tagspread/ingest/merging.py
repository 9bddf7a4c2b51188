"""From the items of all files to the study's tables."""

import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest.cache import Parsed, parse_new_files
from tagspread.ingest.discovery import find_inputs
from tagspread.ingest.parsing import add_rules
from tagspread.ingest.settling import missing_owner, settle_sources
from tagspread.ingest.sources import MB
from tagspread.ingest.summary import summarise
from tagspread.tables import ingest as tables
from tagspread.warehouse.build import Build
from tagspread.warehouse.database import select_parquet

LEAST_MEMORY_MB = 350
BYTES_PER_RECORD = 64


def write_inputs(build: Build) -> None:
    """Read the study's files into every table of `tables/ingest.py`."""
    inputs = build.settings.inputs
    if not inputs.posts and not inputs.follows:
        raise InputError("The study has no input. Give it files with --posts and --follows.")
    parsed = parse_new_files(build, find_inputs(inputs, build.root))
    _refuse_empty_roles(build, parsed)
    _gather(build, parsed)
    _account_for_records(build)
    _write_posts(build)
    _write_network(build)
    build.write_query(tables.DATA_FITNESS, "ingest/data_fitness", time_zone=inputs.time_zone)
    summarise(build, parsed.files_parsed)


def _refuse_empty_roles(build: Build, parsed: Parsed) -> None:
    inputs = build.settings.inputs
    if inputs.posts and not any(source["gives_posts"] for source in parsed.sources):
        raise _nothing_usable("posts", inputs.posts, parsed)
    if inputs.follows and not any(source["gives_follows"] for source in parsed.sources):
        raise _nothing_usable("follows", inputs.follows, parsed)


def _nothing_usable(role: str, paths: list[str], parsed: Parsed) -> InputError:
    skipped = [source for source in parsed.sources if source["skipped_because"]]
    # The longest reason is the most specific.
    source = max(skipped, key=lambda source: len(source["skipped_because"] or ""), default=None)
    why = f" {source['path']} was skipped: {source['skipped_because']}." if source else ""
    return InputError(f"No {role} were found in {', '.join(paths[:3])}.{why}")


def _gather(build: Build, parsed: Parsed) -> None:
    """Name every copy of a post and of a follow, under one id for each account."""
    db, inputs = build.db, build.settings.inputs
    add_rules(db)
    # Every join has its small side on the right, and estimates through the views would swap them.
    db.connection.execute(
        "set disabled_optimizers = 'join_order,build_side_probe_side,common_subplan'"
    )
    db.define("cached_items", select_parquet(parsed.items))
    db.register("parsed_sources", pa.Table.from_pylist(parsed.sources))
    sources = settle_sources(db.fetch("ingest/source_facts"), inputs)
    db.register("sources", sources)
    _limit_memory(build, sum(sources["records"].to_pylist()))
    db.view("ingest/written_posts")
    db.view("ingest/written_follows")
    db.make("ingest/sightings")
    db.make("ingest/handle_owners")
    if inputs.posts:
        for path in db.fetch("ingest/unknown_owners")["path"].to_pylist():
            raise missing_owner(path)
    db.make("ingest/respellings", egos=inputs.egos)
    db.make("ingest/look_alikes")
    db.view("ingest/post_copies")
    db.make("ingest/repeated_ids")
    db.make("ingest/repeated_posts")
    db.make("ingest/distinct_follows")


def _limit_memory(build: Build, records: int) -> None:
    """DuckDB sorts in all the memory that it may take, though it is no slower with far less."""
    enough = LEAST_MEMORY_MB * max(1, build.engine.threads // 4) + records * BYTES_PER_RECORD // MB
    limit = f"{min(enough, build.engine.memory_mb)}MiB"
    build.db.connection.execute("set memory_limit = $limit", {"limit": limit})


def _account_for_records(build: Build) -> None:
    db, inputs = build.db, build.settings.inputs
    db.make("ingest/set_aside")
    build.write_query(tables.REJECTED_RECORDS, "ingest/rejected_records")
    build.write_query(tables.INPUT_FILES, "ingest/input_files")
    for file in db.fetch("ingest/overly_rejected", share=inputs.max_rejected_share).to_pylist():
        raise InputError(
            f"{file['path']}: {file['rejected']:,} of {file['records']:,} records were rejected;"
            f" line {file['line']}: {file['reason']}. Repair the file, or raise"
            " inputs.max_rejected_share in study.toml."
        )
    [totals] = db.fetch("ingest/totals").to_pylist()
    for role, paths in (("posts", inputs.posts), ("follows", inputs.follows)):
        if paths and not totals[role]:
            hint = " Name a list's owner under [inputs.owners]." if role == "follows" else ""
            raise InputError(
                f"No {role} were found in {', '.join(paths[:3])}: there are only headers, notices,"
                f" profiles or unfinished lines.{hint}"
            )


def _write_posts(build: Build) -> None:
    db = build.db
    db.view("ingest/accepted_posts")
    db.view("ingest/originals")
    db.make("ingest/whole_days")
    db.make("ingest/original_authors")
    db.make("ingest/bare_reposts")
    db.make("ingest/inherited_tags")
    build.write_query(tables.POSTS, "ingest/posts", time_zone=build.settings.inputs.time_zone)
    build.write_query(tables.POST_TAGS, "ingest/post_tags")
    db.make("ingest/authors")


def _write_network(build: Build) -> None:
    db, inputs = build.db, build.settings.inputs
    build.write_query(tables.FOLLOWS, "ingest/follows")
    if inputs.posts and inputs.follows:
        _refuse_mismatch(build)
    db.make("ingest/named_egos", egos=inputs.egos)
    if inputs.follows:
        for ego in db.fetch("ingest/egos_without_followees")["spelling"].to_pylist():
            raise InputError(
                f"inputs.egos names {ego}, who follows nobody in the input. Remove it."
            )
    build.write_query(tables.EGOS, "ingest/egos")
    build.write_query(tables.USERS, "ingest/users")


def _refuse_mismatch(build: Build) -> None:
    sides = {row["side"]: row for row in build.db.fetch("ingest/account_kinds").to_pylist()}
    author = sides["author"]
    for side in (sides["follower"], sides["followee"]):
        if not side["authors"] and side["are_ids"] != author["are_ids"]:
            kinds = ("handles", "ids")
            raise InputError(
                f"Posts and follows do not match: authors are {kinds[author['are_ids']]}, such as"
                f" {author['example']}, and {side['side']}s are {kinds[side['are_ids']]}, such as"
                f" {side['example']}. Add a table with the columns user_id and handle to the inputs."
            )
