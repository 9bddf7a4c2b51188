"""From the items of all files to the study's tables. Each query builds on those named before it."""

from pathlib import Path

import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest import refusals, tables
from tagspread.ingest.attributes import read_user_tables
from tagspread.ingest.cache import Parsed, parse_new_files
from tagspread.ingest.discovery import find_inputs
from tagspread.ingest.formats import EVENT_LOG
from tagspread.ingest.links import normal_links
from tagspread.ingest.parsing import add_rules
from tagspread.ingest.slices import write_sliced
from tagspread.ingest.sources import MB
from tagspread.ingest.summary import summary
from tagspread.ingest.whole_file_facts import settle_sources
from tagspread.ingest.workspace import Workspace
from tagspread.settings.inputs import InputSettings
from tagspread.warehouse.database import Database, select_parquet

# What DuckDB needs for each pair of threads, and beyond that for each record, to merge the items.
LEAST_MEMORY_MB = 350
BYTES_PER_RECORD = 64


def write_inputs(inputs: InputSettings, root: Path, work: Workspace) -> list[str]:
    """Read the files into every table of `tables.py`, and return what the user is to be told.

    Relative paths start at `root`.
    """
    if not inputs.posts and not inputs.follows:
        raise InputError(
            "The study has no input. Name its files in study.toml, as inputs.posts and"
            " inputs.follows, or give them with --posts and --follows."
        )
    db, files = work.db, find_inputs(inputs, root)
    parsed = parse_new_files(work, files, inputs)
    refusals.refuse_unread_roles(parsed.sources, inputs)
    refusals.refuse_idle_settings(parsed.sources, inputs)
    _open_items(work, parsed, inputs)
    _identify_accounts(db, read_user_tables([f for f in files if "users" in f.roles]), inputs)
    _account_for_records(work)
    refusals.refuse_unknown_owners(db)
    [totals] = db.fetch("ingest/totals").to_pylist()
    refusals.refuse_losses(db, totals, parsed.sources, inputs)
    _write_posts(work, totals["posts"], inputs)
    _write_network(work, totals["follows"], inputs)
    if inputs.links:
        _write_links(work)
    else:
        work.write_empty(tables.POST_LINKS)
    if inputs.users:
        _write_attributes(work)
    else:
        work.write_empty(tables.USER_ATTRIBUTES)
    work.write(
        tables.DATA_FITNESS,
        "ingest/data_fitness",
        time_zone=inputs.time_zone,
        has_events=any(source["format"] == EVENT_LOG.name for source in parsed.sources),
    )
    return list(summary(db, totals, parsed.files_parsed, inputs))


def _open_items(work: Workspace, parsed: Parsed, inputs: InputSettings) -> None:
    db = work.db
    add_rules(db, ("ids", "times", "hashtags"))
    # Every join has its small side on the right, and estimates through the views would swap them.
    # Scanning the items again is cheaper than holding them.
    db.connection.execute(
        "set disabled_optimizers = 'join_order,build_side_probe_side,common_subplan'"
    )
    db.define("cached_items", select_parquet(parsed.items))
    db.register("parsed_sources", pa.Table.from_pylist(parsed.sources))
    sources = settle_sources(db.fetch("ingest/source_facts"), inputs)
    db.register("sources", sources)
    _limit_memory(work, sum(sources["records"].to_pylist()))
    db.view("ingest/written_posts")
    db.make("ingest/unfollows")
    db.view("ingest/written_follows")


def _limit_memory(work: Workspace, records: int) -> None:
    """DuckDB sorts in all the memory that it may take, though it is no slower with far less."""
    enough = LEAST_MEMORY_MB * max(1, work.engine.threads // 2) + records * BYTES_PER_RECORD // MB
    limit = f"{min(enough, work.engine.memory_mb)}MiB"
    work.db.connection.execute("set memory_limit = $limit", {"limit": limit})


def _identify_accounts(db: Database, user_tables: pa.Table, inputs: InputSettings) -> None:
    db.register("user_tables", user_tables)
    db.make("ingest/attribute_cells")
    db.make("ingest/sightings")
    refusals.refuse_mixed_servers(db)
    db.make("ingest/handle_owners")
    db.make("ingest/respellings", names=[*inputs.egos, *inputs.exclude])
    db.make("ingest/excluded", names=inputs.exclude)


def _account_for_records(work: Workspace) -> None:
    db = work.db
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
    db.make("ingest/set_aside")
    work.write(tables.REJECTED_RECORDS, "ingest/rejected_records")
    work.write(tables.INPUT_FILES, "ingest/input_files")


def _write_posts(work: Workspace, size: int, inputs: InputSettings) -> None:
    db = work.db
    db.view("ingest/accepted_posts")
    db.view("ingest/originals")
    db.make("ingest/whole_days")
    db.make("ingest/original_authors")
    write_sliced(work, tables.POSTS, "ingest/posts", size, time_zone=inputs.time_zone)
    db.make("ingest/bare_reposts")
    db.make("ingest/inherited_tags")
    db.view("ingest/long_forms")
    write_sliced(work, tables.POST_TAGS, "ingest/post_tags", size)
    work.write(tables.REPOST_PARENTS, "ingest/repost_parents")
    db.make("ingest/authors")


def _write_network(work: Workspace, size: int, inputs: InputSettings) -> None:
    db = work.db
    write_sliced(work, tables.FOLLOWS, "ingest/follows", size)
    db.make("ingest/named_egos", egos=inputs.egos)
    if inputs.follows:
        refusals.refuse_unknown_egos(db)
    if inputs.follows and inputs.posts:
        refusals.refuse_mismatch(db)
    work.write(tables.EGOS, "ingest/egos")
    work.write(tables.USERS, "ingest/users")


def _write_links(work: Workspace) -> None:
    db = work.db
    db.make("ingest/written_links")
    db.register("normal_links", normal_links(db.fetch("ingest/distinct_links")["link"].to_pylist()))
    work.write(tables.POST_LINKS, "ingest/post_links")


def _write_attributes(work: Workspace) -> None:
    work.db.make("ingest/matched_attributes")
    refusals.refuse_conflicting_attributes(work.db)
    work.write(tables.USER_ATTRIBUTES, "ingest/user_attributes")
