"""From the items of all files to the study's tables. Each query builds on those named before it."""

import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest import refusals, tables
from tagspread.ingest.attributes import read_user_tables
from tagspread.ingest.cache import Parsed, parse_new_files
from tagspread.ingest.discovery import find_inputs
from tagspread.ingest.links import normal_links
from tagspread.ingest.parsing import add_rules
from tagspread.ingest.slices import write_sliced
from tagspread.ingest.sources import MB
from tagspread.ingest.summary import summarise
from tagspread.ingest.whole_file_facts import settle_sources
from tagspread.warehouse.context import Build
from tagspread.warehouse.database import select_parquet

LEAST_MEMORY_MB = 350
BYTES_PER_RECORD = 64


def write_inputs(build: Build) -> None:
    """Read the study's files into every table of `tables/ingest.py`."""
    inputs = build.settings.inputs
    if not inputs.posts and not inputs.follows:
        raise InputError("The study has no input. Give it files with --posts and --follows.")
    parsed = parse_new_files(build, find_inputs(inputs, build.root, ("posts", "follows")))
    refusals.refuse_unread_roles(parsed.sources, inputs)
    refusals.refuse_unknown_columns(parsed.sources, inputs)
    _open_items(build, parsed)
    _identify_accounts(build)
    _account_for_records(build)
    refusals.refuse_losses(build.db, parsed.sources, inputs)
    [totals] = build.db.fetch("ingest/totals").to_pylist()
    _write_posts(build, totals["posts"])
    _write_network(build, totals["follows"])
    build.write_query(tables.DATA_FITNESS, "ingest/data_fitness", time_zone=inputs.time_zone)
    summarise(build, parsed.files_parsed)


def _open_items(build: Build, parsed: Parsed) -> None:
    db = build.db
    add_rules(db)
    # Every join has its small side on the right, and estimates through the views would swap them.
    # Scanning the items again is cheaper than holding them.
    db.connection.execute(
        "set disabled_optimizers = 'join_order,build_side_probe_side,common_subplan'"
    )
    db.define("cached_items", select_parquet(parsed.items))
    db.register("parsed_sources", pa.Table.from_pylist(parsed.sources))
    sources = settle_sources(db.fetch("ingest/source_facts"), build.settings.inputs)
    db.register("sources", sources)
    _limit_memory(build, sum(sources["records"].to_pylist()))
    db.view("ingest/written_posts")
    db.make("ingest/unfollows")
    db.view("ingest/written_follows")


def _limit_memory(build: Build, records: int) -> None:
    """DuckDB sorts in all the memory that it may take, though it is no slower with far less."""
    enough = LEAST_MEMORY_MB * max(1, build.engine.threads // 2) + records * BYTES_PER_RECORD // MB
    limit = f"{min(enough, build.engine.memory_mb)}MiB"
    build.db.connection.execute("set memory_limit = $limit", {"limit": limit})


def _identify_accounts(build: Build) -> None:
    db, inputs = build.db, build.settings.inputs
    db.register("user_tables", read_user_tables(find_inputs(inputs, build.root, ["users"])))
    db.make("ingest/attribute_cells")
    db.make("ingest/sightings")
    db.make("ingest/handle_owners")
    refusals.refuse_unknown_owners(db, inputs)
    db.make("ingest/respellings", names=[*inputs.egos, *inputs.exclude])
    db.make("ingest/excluded", names=inputs.exclude)


def _account_for_records(build: Build) -> None:
    db = build.db
    db.make("ingest/look_alikes")
    db.make("ingest/versions")
    db.view("ingest/post_copies")
    db.make("ingest/repeated_ids")
    db.make("ingest/repeated_posts")
    db.view("ingest/sound_posts")
    db.view("ingest/follow_copies")
    db.make("ingest/distinct_follows")
    db.make("ingest/follow_spells")
    db.view("ingest/kept_follows")
    db.view("ingest/accounts_seen")
    for name in db.fetch("ingest/unknown_exclusions")["spelling"].to_pylist():
        build.note(f"inputs.exclude names {name}, which matches no account.")
    db.make("ingest/set_aside")
    build.write_query(tables.REJECTED_RECORDS, "ingest/rejected_records")
    build.write_query(tables.INPUT_FILES, "ingest/input_files")


def _write_posts(build: Build, size: int) -> None:
    db, zone = build.db, build.settings.inputs.time_zone
    db.view("ingest/accepted_posts")
    db.view("ingest/originals")
    db.make("ingest/whole_days")
    db.make("ingest/original_authors")
    write_sliced(build, tables.POSTS, "ingest/posts", size, time_zone=zone)
    db.make("ingest/bare_reposts")
    db.make("ingest/inherited_tags")
    db.view("ingest/long_forms")
    write_sliced(build, tables.POST_TAGS, "ingest/post_tags", size)
    db.make("ingest/written_links", wanted=build.settings.inputs.links)
    db.register("normal_links", normal_links(db.fetch("ingest/distinct_links")["link"].to_pylist()))
    build.write_query(tables.POST_LINKS, "ingest/post_links")
    build.write_query(tables.REPOST_PARENTS, "ingest/repost_parents")
    db.make("ingest/authors")


def _write_network(build: Build, size: int) -> None:
    db, inputs = build.db, build.settings.inputs
    write_sliced(build, tables.FOLLOWS, "ingest/follows", size)
    db.make("ingest/named_egos", egos=inputs.egos)
    if inputs.follows:
        refusals.refuse_unknown_egos(db)
    if inputs.follows and inputs.posts:
        refusals.refuse_mismatch(db)
    build.write_query(tables.EGOS, "ingest/egos")
    build.write_query(tables.USERS, "ingest/users")
    db.make("ingest/matched_attributes")
    build.write_query(tables.USER_ATTRIBUTES, "ingest/user_attributes")
