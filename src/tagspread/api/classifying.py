"""Fitting the posterior to timelines that are in memory."""

from collections.abc import Mapping
from typing import Any

import duckdb
import networkx as nx
import pyarrow as pa

from tagspread.api.arguments import (
    FOLLOW_TIMES,
    Rows,
    as_settings,
    as_table,
    edges_of,
    only_columns,
)
from tagspread.errors import InputError
from tagspread.ingest.links import normal_links
from tagspread.ingest.parsing import add_rules
from tagspread.posterior.in_memory import posterior_of
from tagspread.settings import Settings
from tagspread.warehouse.database import Database, Engine
from tagspread.windows.topics import match_topics

EVENT_LOG_NAMES = {"user_id": "author_id", "time": "posted_at"}
POST_COLUMNS = (
    *("post_id", "author_id", "posted_at", "hashtags", "item", "text"),
    *("kind", "reposted_post_id", "reposted_author_id"),
)


def classify(
    posts: Rows,
    follows: "Rows | nx.Graph[Any]",
    settings: Settings | Mapping[str, Any] | None = None,
    *,
    users: Rows | None = None,
    post_tags: Rows | None = None,
    post_links: Rows | None = None,
) -> dict[str, pa.Table]:
    """Fit the posterior to every topic with enough adopters, as a study would.

    `posts` has `author_id` and `posted_at` for every post, tagged or not. Its topics come from
    `post_tags` if that is given, and otherwise from a column `hashtags` (a list), `item` or `text`.
    It may have any other column of a study's `posts`, or be an event log of `user_id, item, time`.
    `follows` is a table like a study's, or a graph whose edge (a, b) means that a follows b.
    `users` has `user_id` and a column for each attribute, or is a study's `user_attributes`.
    Tables may be data frames. The result has `topics`, `classifications` and the posterior's other
    tables, by name.
    """
    settings = as_settings(settings)
    with Engine().connect() as db:
        add_rules(db)
        posts = as_table(posts, "posts")
        _add_posts(db, posts, post_tags, settings)
        _add_links(db, post_links, settings)
        match_topics(db, settings)
        return posterior_of(
            db.fetch("api/bare_posts"),
            db.fetch("windows/topic_posts", **settings.topic_kinds.model_dump()),
            _follows(db, follows, settings),
            settings,
            user_attributes=None if users is None else _attributes(db, users),
            is_event_log="item" in posts.column_names,
        )


def _add_posts(db: Database, posts: pa.Table, post_tags: Rows | None, settings: Settings) -> None:
    if {"item", *EVENT_LOG_NAMES} <= set(posts.column_names):
        posts = posts.select(["item", *EVENT_LOG_NAMES]).rename_columns(EVENT_LOG_NAMES)
    if post_tags is None and not {"hashtags", "item", "text"} & set(posts.column_names):
        raise InputError("posts has no column hashtags, item or text, and post_tags is not given.")
    required = ["author_id", "posted_at", *([] if post_tags is None else ["post_id"])]
    posts = only_columns(as_table(posts, "posts", required), "posts", POST_COLUMNS)
    db.register("given_posts", posts)
    try:
        db.make("api/posts", excluded=settings.inputs.exclude)
    except duckdb.ConversionException as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"posts needs times in posted_at and lists in hashtags: {cause}") from None
    if post_tags is None:
        db.make("api/post_tags")
    else:
        _add_text_table(db, post_tags, "post_tags", ["post_id", "tag"])


def _add_links(db: Database, post_links: Rows | None, settings: Settings) -> None:
    if post_links is None:
        db.make("api/written_links", wanted=settings.inputs.links)
        links = db.fetch("ingest/distinct_links")["link"].to_pylist()
        db.register("normal_links", normal_links(links))
        db.view("ingest/post_links")
    else:
        _add_text_table(db, post_links, "post_links", ["post_id", "url", "domain"])


def _add_text_table(db: Database, rows: Rows, name: str, columns: list[str]) -> None:
    table = only_columns(as_table(rows, name, columns), name, columns)
    db.register(name, table.cast(pa.schema(dict.fromkeys(columns, pa.string()))))


def _follows(db: Database, given: "Rows | nx.Graph[Any]", settings: Settings) -> pa.Table:
    ends = ["follower_id", "followee_id"]
    table = as_table(edges_of(given) if isinstance(given, nx.Graph) else given, "follows", ends)
    db.register("given_follows", only_columns(table, "follows", [*ends, *FOLLOW_TIMES]))
    try:
        db.make("api/follow_copies", excluded=settings.inputs.exclude, egos=settings.inputs.egos)
    except duckdb.ConversionException as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"follows needs times in followed_at and unfollowed_at: {cause}") from None
    db.view("ingest/follow_spells")
    follows = db.fetch("api/follows")
    if not follows.num_rows:
        raise InputError("follows has no ego who follows another user, so no feed is known.")
    return follows


def _attributes(db: Database, rows: Rows) -> pa.Table:
    users = as_table(rows, "users", ["user_id"])
    users = only_columns(users, "users", users.column_names)
    if len(users.column_names) < 2:
        raise InputError("users has only user_id. Add a column for each attribute.")
    db.register("given_users", users)
    if set(users.column_names) == {"user_id", "attribute", "value"}:
        db.define("attribute_cells", "select * from given_users")
    else:
        db.view("api/attribute_cells")
    attributes = db.fetch("api/user_attributes")
    if attributes.group_by(["user_id", "attribute"]).aggregate([]).num_rows < attributes.num_rows:
        raise InputError("users gives one user two values of an attribute. Keep one row for each.")
    return attributes
